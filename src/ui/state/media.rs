//! The bulk behind each take. Positions stay in their blob, off the page's thread.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::{Blob, File};

use super::State;
use crate::project::{Id, Motion, Outline, Video};
use crate::ui::browser::{breathe, read};

#[derive(Clone)]
pub struct Media {
    pub blob: Blob,
    pub outline: Arc<Outline>,
}

impl Media {
    pub async fn load(motion: &Motion, blob: Blob) -> Result<Self, String> {
        let outline = motion.outline(async |bytes| read(&blob, bytes).await).await;
        let outline = outline.filter(|_| blob.size() as usize == motion.file_length());
        let outline =
            outline.ok_or("the browser could not keep its motion; it may be out of memory or disk space")?;
        breathe().await;
        Ok(Self { blob, outline: Arc::new(outline) })
    }
}

impl State {
    /// Of any motion that the project has, or had in this visit.
    pub fn media(&self, motion: Id) -> Option<Media> {
        self.media.read_value().get(&motion).cloned()
    }

    /// That of the open take.
    pub fn outline(&self) -> Option<Arc<Outline>> {
        Some(self.media(self.take.read().as_ref()?.motion.id)?.outline)
    }

    /// Gives a motion its id. It is in no take yet.
    pub(super) fn keep_media(&self, motion: Motion, media: Media) -> Motion {
        let id = self.work.write_untracked().project.new_id();
        self.media.write_value().insert(id, media);
        Motion { id, ..motion }
    }

    /// Plays `file` beside the open take. The same film keeps its offset.
    pub fn add_video(&self, file: File) {
        let (Some(take), name) = (self.take.get_untracked(), file.name()) else { return };
        self.videos.write().insert(take.id, gloo_file::File::from(file).into());
        let offset = take.video.as_ref().filter(|video| video.name == name).map_or(0.0, |video| video.offset);
        self.edit_take("adding a video", |take| take.video = Some(Video { name, offset }));
    }
}
