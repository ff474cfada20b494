//! The Label tab: the open take's body, over its timeline.

mod drag;
mod lanes;
mod selection_bar;
mod timeline;
mod transport;
mod video;

use leptos::prelude::*;

use super::kit::player::keep_playing;
use super::kit::skeleton::skeleton;
use super::kit::words::{class_of, counted, tag_name};
use super::kit::{Icon, button, checkbox, file_input, swatch};
use crate::project::Tag;
use crate::ui::state::{App, Dialog};

pub fn label_tab(app: App) -> AnyView {
    keep_playing(app.cursor.playback, || {
        app.looped().map_or_else(|| (0.0..app.duration(), false), |seconds| (seconds, true))
    });
    on_cleanup(|| app.cursor.playback.is_playing.set(false));
    let motion = Memo::new(|_| app.take.get().map(|take| take.motion.clone()));
    let body = move || {
        let motion = motion.get()?;
        app.media(motion.id).map(|media| skeleton(app, motion, media, app.cursor.playback.seconds))
    };
    view! {
        {title(app)}
        <div class="viewer">{body}{video::video(app)}{captions(app)}</div>
        {order(app)}
        <div class="editor">{transport::transport(app)}{timeline::timeline(app)}{selection_bar::selection_bar(app)}</div>
    }
    .into_any()
}

fn title(app: App) -> AnyView {
    let name = || app.take.get().map(|take| app.name(take.id));
    let facts = || {
        let take = app.take.get()?;
        let joints = take.report.as_ref().map_or(take.motion.joints.len(), |report| report.joints);
        let assumed =
            if take.report.as_ref().is_some_and(|report| report.is_rate_assumed) { " (assumed)" } else { "" };
        Some(format!(
            "{joints} joints · {} · {:.0} fps{assumed}",
            counted(take.motion.frames, "frame"),
            1.0 / take.motion.period
        ))
    };
    let teaches = checkbox(
        "Learn from this",
        || app.take.get().is_some_and(|take| take.teaches),
        |teaches| app.edit_take("choosing what to learn from", |take| take.teaches = teaches),
    );
    let add_video = Box::new(|files: Vec<_>| files.into_iter().for_each(|(_, file)| app.add_video(file)));
    let remove = || {
        let open = app.take.get().map(|take| take.id);
        let is_last = app.names.read().last().map(|(id, _)| *id) == open;
        app.open_neighbour(if is_last { -1 } else { 1 });
        app.edit("removing a recording", |project| project.takes.retain(|take| Some(take.id) != open));
    };
    view! {
        <div class="title">
            <h2 title=name>{name}</h2>
            <span class="quiet">{facts}</span>
            <span title="Untick to keep its labels only for checking the results">{teaches}</span>
            {button("Order only", || app.dialog.set(Some(Dialog::Order))).class("plain").hint("Give only the order of its actions").view()}
            {file_input("Add video", Signal::stored("plain"), ("accept", "video/*"), add_video)}
            {button("Remove", remove).only_icon(Icon::BIN).hint("Remove this recording").view()}
        </div>
    }
    .into_any()
}

/// What each lane has at the playhead.
fn captions(app: App) -> AnyView {
    let caption = move |name: &'static str, at: fn(App, usize) -> Option<Tag>| {
        let tag = Memo::new(move |_| at(app, app.frame().min(app.take.read().as_ref()?.motion.frames - 1)));
        move || {
            let (tag, classes) = (tag.get()?, app.classes.read());
            let colour = class_of(&classes, tag).map(|class| swatch(class.colour));
            Some(
                view! { <dt>{name}</dt><dd class:quiet=tag.class().is_none()>{colour}{tag_name(&classes, tag)}</dd> },
            )
        }
    };
    let label = caption("Label", |app, frame| Some(app.take.read().as_ref()?.labels.at(frame)?.tag));
    let suggestion = caption("Suggested", |app, frame| Some(app.suggestion_at(frame)?.stretch.tag));
    view! { <dl class="captions">{label}{suggestion}</dl> }.into_any()
}

fn order(app: App) -> AnyView {
    let text = || {
        app.take.get().map(|take| app.work.read().project.order_names(&take).join(" → ")).unwrap_or_default()
    };
    view! {
        <p class="order" hidden=move || text().is_empty()><span class="quiet">"Order"</span><span title=text>{text}</span></p>
    }
    .into_any()
}
