//! What was understood of the open take's file, beside the body that this gives.

use leptos::prelude::*;

use super::corrections::corrections;
use crate::ui::state::App;
use crate::ui::views::kit::player::looping;
use crate::ui::views::kit::skeleton::skeleton;
use crate::ui::views::kit::words::{counted, without_flags};

pub fn reading(app: App) -> AnyView {
    let subject = Memo::new(|_| {
        let take = app.take.get()?;
        Some((app.files.origins.read().get(&take.motion.id)?.clone(), take.report.clone()))
    });
    let rate = Signal::derive(|| {
        let Some(take) = app.take.get() else { return String::new() };
        let is_assumed = take.report.as_ref().is_some_and(|report| report.is_rate_assumed);
        format!("{:.1} ({})", 1.0 / take.motion.period, if is_assumed { "assumed" } else { "found" })
    });
    let motion = Memo::new(|_| app.take.get().map(|take| take.motion.clone()));
    let body = move || {
        let motion = motion.get()?;
        let media = app.media(motion.id)?;
        let (playback, play) = looping(media.outline.clock.duration());
        Some(view! { <div class="viewer">{skeleton(app, motion, media, playback.seconds)}{play}</div> })
    };
    let facts = || {
        let take = app.take.get()?;
        let Some(report) = &take.report else {
            return Some(
                view! { <p class="quiet">"This recording was generated, not read from a file."</p> }
                    .into_any(),
            );
        };
        let facts = format!(
            "{} · {}D · {} · {}, timed by {}",
            report.format,
            take.motion.dims.count(),
            counted(report.joints, "joint"),
            counted(take.motion.frames, "frame"),
            report.time
        );
        let labels = app
            .unedited_labels(take.id)
            .map(|given| format!("Labels from {} ({}).", given.path, given.file.format));
        let warnings =
            report.warnings.iter().map(|warning| view! { <p class="remark">{without_flags(warning)}</p> });
        Some(view! { <p class="path">{take.path.clone()}</p><p class="quiet">{facts}</p><p class="quiet">{labels}</p>{warnings.collect_view()} }.into_any())
    };
    let (has_origin, is_read) = (Memo::new(move |_| subject.read().is_some()), || {
        app.take.get().is_some_and(|take| take.report.is_some())
    });
    view! {
        <section class="card">
            <div class="reading"><div><h2>"How it was read"</h2>{facts}</div>{body}</div>
            {move || has_origin.get().then(|| corrections(app, subject, rate))}
            <p class="quiet" hidden=move || has_origin.get() || !is_read()>"To correct how it was read, add its file again. Your labels stay."</p>
        </section>
    }
    .into_any()
}
