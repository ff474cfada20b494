//! Under the timeline: what is selected, and what can be done with it.

use leptos::prelude::*;

use crate::project::Tag;
use crate::ui::state::{App, Picked, Selection};
use crate::ui::views::kit::words::{precise_time, tags};
use crate::ui::views::kit::{Button, Icon, button, choice, or_none};

pub fn selection_bar(app: App) -> AnyView {
    let selection = app.cursor.selection;
    let picked = Memo::new(move |_| selection.read().as_ref().map(|selection| selection.picked));
    let shown_for = move |button: Button, kinds: &'static [Option<Picked>]| {
        button.shown(move || kinds.contains(&picked.get())).view()
    };
    let tag = move || {
        let Selection { picked, frames } = selection.get()?;
        match picked {
            Picked::Label => Some(app.take.get()?.labels.at(frames.start)?.tag),
            Picked::Suggestion => Some(app.suggestion_at(frames.start)?.stretch.tag),
            Picked::Range => None,
        }
    };
    let options =
        move || or_none("Label as…", tags(&app.classes.read())).split_off(usize::from(tag().is_some()));
    let relabel =
        choice("Action", options, tag, |tag| tag.into_iter().for_each(|tag| app.label_selection(tag)));
    let whole = || 0..app.take.get().map_or(0, |take| take.motion.frames);
    let can_accept = move || selection.get().is_some_and(|selection| app.can_accept(selection.frames));
    let accept = button("Accept", || app.accept_selection()).icon(Icon::CHECK).key("A").enabled(can_accept);
    let reject =
        button("Reject", || app.delete()).hint("Make it background (Del)").enabled(|| app.can_reject());
    let accept_all =
        button("Accept all", || app.accept_all()).hint("Accept every suggestion in this recording (Shift+A)");
    let rest = button("The rest is background", || app.rest_is_background()).key("B");
    let split = button("Split", || app.split()).hint("Split at the playhead (S)").enabled(|| app.can_split());
    let merge = button("Merge", || app.merge())
        .hint("Merge with the next, or all in the range (M)")
        .enabled(|| app.merged().is_some());
    let delete = button("Delete", || app.delete()).key("Del").enabled(|| app.selected_labels().is_some());
    view! {
        <div class="selection-bar">
            <span hidden=move || picked.get().is_none()>{relabel}</span>
            <p class="quiet" role="status" aria-label="Selection">{move || selection.get().map_or_else(|| hint(app), |selection| describe(app, selection))}</p>
            {shown_for(accept, &[Some(Picked::Suggestion), Some(Picked::Range)])}
            {shown_for(reject, &[Some(Picked::Suggestion)])}
            {shown_for(split, &[Some(Picked::Label)])}
            {shown_for(merge, &[Some(Picked::Label), Some(Picked::Range)])}
            {shown_for(delete, &[Some(Picked::Label), Some(Picked::Range)])}
            {rest.shown(|| app.can_make_rest_background()).view()}
            {accept_all.shown(move || picked.get() != Some(Picked::Label) && app.can_accept(whole())).view()}
        </div>
    }
    .into_any()
}

fn hint(app: App) -> String {
    let is_open = app
        .take
        .get()
        .is_some_and(|take| take.labels.stretches().iter().any(|stretch| stretch.tag == Tag::Unlabelled));
    match (is_open, app.suggestions.read().is_empty()) {
        (true, true) => "Drag along Labels, or play and press a number as each action ends.",
        (true, false) => "Click a suggestion to accept or correct it. Dotted ones are unsure.",
        (false, _) => "Click a segment to change it, or drag its edges.",
    }
    .into()
}

fn describe(app: App, Selection { picked, frames }: Selection) -> String {
    let [start, end] = [frames.start, frames.end].map(|frame| app.seconds(frame));
    let times = format!("{} to {} · {:.1} s", precise_time(start), precise_time(end), end - start);
    match app.suggestion_at(frames.start).filter(|_| picked == Picked::Suggestion) {
        Some(found) => format!("Suggested, confidence {:.2} · {times}", found.confidence),
        None => times,
    }
}
