use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rand::RngExt;
use skelseg::project::{Id, Labelling, Learned, Motion, Stretch, Suggestion, Tag, Work};
use skelseg::report::Export;
use skelseg::skeleton::{Dims, Pose, Recording, Vec3};
use skelseg::synth::Random;

/// A letter a frame: `.` is unlabelled, `-` background, and `a` class 1. A capital begins a new repetition.
pub fn labels(text: &str) -> Labelling {
    let mut end = 0;
    let stretch = |run: &[u8]| {
        end += run.len();
        let tag = match run[0].to_ascii_lowercase() {
            b'.' => Tag::Unlabelled,
            b'-' => Tag::Background,
            letter => Tag::Class(Id::from(letter - b'a') + 1),
        };
        Stretch::new(end - run.len()..end, tag)
    };
    Labelling::of(text.as_bytes().chunk_by(|a, b| a.to_ascii_lowercase() == *b).map(stretch), text.len())
}

pub fn suggestions(text: &str) -> Vec<Suggestion> {
    labels(text).stretches().iter().map(|stretch| Suggestion { stretch: *stretch, confidence: 0.9 }).collect()
}

pub fn random_text(random: &mut Random, frames: usize, letters: &[u8]) -> String {
    let mut text = String::new();
    while text.len() < frames {
        let letter = char::from(letters[random.random_range(0..letters.len())]);
        text.push(letter.to_ascii_uppercase());
        text.extend(std::iter::repeat_n(letter, random.random_range(0..9)));
    }
    text[..frames].into()
}

pub fn random_range(random: &mut Random, frames: usize) -> Range<usize> {
    let start = random.random_range(0..frames);
    start..random.random_range(start..=frames)
}

/// A body at rest that is carried along x, at 10 frames a second.
pub fn carried(frames: usize, x: impl Fn(usize) -> f32) -> Recording {
    let poses: Vec<Pose> =
        (0..frames).map(|frame| Pose { root: Vec3::x() * x(frame), ..Pose::rest() }).collect();
    Recording::from_poses(&poses, Dims::Three, 10.0)
}

#[derive(Default)]
pub struct Study {
    pub work: Work,
    pub motions: HashMap<Id, Vec<u8>>,
}

impl Study {
    /// The classes a, b and c, and a take for each text.
    pub fn of(texts: &[&str]) -> Self {
        let mut study = Self::default();
        for name in ["a", "b", "c"] {
            study.work.project.class_for(name);
        }
        for (text, number) in texts.iter().zip(1u8..) {
            let recording = carried(text.len(), |frame| frame as f32 * f32::from(number));
            study.add(&format!("P{number}/take.csv"), &recording, labels(text));
        }
        study
    }

    pub fn add(&mut self, path: &str, recording: &Recording, labels: Labelling) {
        let (project, mut file) = (&mut self.work.project, Vec::new());
        let motion =
            Motion { id: project.new_id(), ..Motion::write(recording, None, |piece| file.extend(piece)) };
        self.motions.insert(motion.id, file);
        let id = project.add_take(path.into(), motion, None);
        project.change_take(id, |take| take.labels = labels);
    }

    pub fn id(&self, take: usize) -> Id {
        self.work.project.takes[take].id
    }

    /// As if it had been trained now, and had found these.
    pub fn trained(mut self, found: &[&str]) -> Self {
        let (work, names) = (&mut self.work, ["a", "b", "c"].map(String::from));
        let origin: Learned = work.project.origin_of_model(work.model.as_ref());
        work.model = Some(origin.knowing(&names, &mut work.project));
        work.weights = Arc::new(b"weights".to_vec());
        work.found = work
            .project
            .takes
            .iter()
            .zip(found)
            .map(|(take, text)| (take.motion.id, suggestions(text).into()))
            .collect();
        self
    }

    pub fn export(&mut self, export: Export) -> (String, Vec<u8>) {
        let mut bytes = Vec::new();
        (export.write(&self.work, &mut self.motions, &mut bytes).unwrap(), bytes)
    }
}
