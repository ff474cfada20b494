//! Every take as a strip. Only the rows in view exist, so that hundreds cost no more than a few.

use leptos::html::Div;
use leptos::prelude::*;

use super::kit::strip::Strip;
use super::kit::surface::drawn_by;
use crate::project::{Id, Take};
use crate::report::clock_time;
use crate::ui::state::{App, Span, Tab};

/// `row` is a row's height in pixels.
pub fn recording_list(app: App, row: usize) -> AnyView {
    let (list, top) = (NodeRef::<Div>::new(), RwSignal::new(0));
    let shown = Memo::new(move |_| {
        app.look.track();
        let height = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize;
        let ids = app.names.with(|names| names.iter().map(|(id, _)| *id).enumerate().collect::<Vec<_>>());
        ids.into_iter().skip((top.get() / row).saturating_sub(2)).take(height / row + 4).collect::<Vec<_>>()
    });
    let open = Memo::new(|_| app.take.read().as_ref().map(|take| take.id));
    Effect::new(move |_: Option<Option<()>>| {
        let (list, open) = (list.get()?, open.get()?);
        let above = (app.names.read_untracked().iter().position(|(id, _)| *id == open)? * row) as i32;
        list.set_scroll_top(list.scroll_top().max(above + row as i32 - list.client_height()).min(above));
        Some(())
    });
    let on_key = |event: web_sys::KeyboardEvent| {
        match event.key().as_str() {
            "ArrowUp" => app.open_neighbour(-1),
            "ArrowDown" => app.open_neighbour(1),
            "Home" => app.open_neighbour(isize::MIN),
            "End" => app.open_neighbour(isize::MAX),
            "Enter" => app.tab.set(Tab::Label),
            _ => return,
        }
        event.prevent_default();
    };
    let active = move || {
        open.get().filter(|open| shown.read().iter().any(|(_, id)| id == open)).map(|id| format!("take-{id}"))
    };
    view! {
        <div
            class="recordings"
            node_ref=list
            role="listbox"
            tabindex="0"
            aria-label="Recordings"
            aria-activedescendant=active
            on:keydown=on_key
            on:scroll=move |event| top.set(event_target::<web_sys::Element>(&event).scroll_top().max(0) as usize)
        >
            <div role="presentation" style:height=move || format!("{}px", app.names.read().len() * row)>
                <For each=move || shown.get() key=|item| *item children=move |(index, id)| item(app, id, index, row, open) />
            </div>
        </div>
    }
    .into_any()
}

fn item(app: App, id: Id, index: usize, row: usize, open: Memo<Option<Id>>) -> AnyView {
    let shown = Memo::new(move |_| {
        let work = app.work.read();
        let take = work.project.take(id)?.clone();
        Some((work.found.get(&take.motion.id).cloned().unwrap_or_default(), take))
    });
    let outline = move || Some(app.media(shown.get()?.1.motion.id)?.outline);
    let canvas = drawn_by(app, move |surface| {
        let ((found, take), outline, classes) = (shown.get()?, outline()?, app.classes.read());
        let view = Span { start: 0.0, length: outline.clock.duration() };
        let strip = Strip { surface: &surface, clock: &outline.clock, view, classes: &classes };
        strip.summary(&take.labels, &app.work.read_untracked().project.up_to_date(&found));
        Some(())
    });
    let name = move || app.name(id);
    let state =
        move || shown.get().map(|(found, take)| status(&take, !found.is_empty(), app.is_outdated.get()));
    let choose = move |_| {
        app.open_take(id);
        if app.tab.get() == Tab::Overview {
            app.tab.set(Tab::Label);
        }
    };
    view! {
        <div
            id=format!("take-{id}")
            role="option"
            aria-selected=move || (open.get() == Some(id)).to_string()
            aria-posinset=index + 1
            aria-setsize=|| app.names.read().len()
            style=format!("top:{}px;height:{}px", index * row, row - 2)
            on:click=choose
        >
            <span class="name" title=name>{name}</span>
            <span class="quiet state">{state}</span>
            <span class="quiet length">{move || outline().map(|outline| clock_time(outline.clock.duration()))}</span>
            <canvas node_ref=canvas aria-hidden="true"></canvas>
        </div>
    }
    .into_any()
}

fn status(take: &Take, is_suggested: bool, is_outdated: bool) -> &'static str {
    match take.labels.labelled_frames() {
        0 if !take.order.is_empty() => "Order only",
        0 if is_suggested && is_outdated => "Out of date",
        0 if is_suggested => "Suggested",
        0 => "No labels",
        _ if !take.teaches => "Kept for checking",
        frames if frames < take.motion.frames => "Partly labelled",
        _ => "Labelled",
    }
}
