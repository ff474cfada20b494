//! The timeline: motion, the user's labels and the model's suggestions, under one playhead.

use std::ops::Range;

use leptos::prelude::*;
use web_sys::WheelEvent;

use super::drag::{Drag, Row, position};
use super::lanes;
use crate::project::Take;
use crate::ui::state::{Activity, App, Picked, Span};
use crate::ui::views::kit::strip::Strip;
use crate::ui::views::kit::surface::drawn_by;
use crate::ui::views::kit::words::precise_time;

/// Turning the wheel this many pixels doubles or halves the zoom.
const WHEEL_PIXELS: f64 = 240.0;

pub fn timeline(app: App) -> AnyView {
    let (drag, cursor) = (Drag::new(app), app.cursor);
    let (view, seconds) = (cursor.view, cursor.playback.seconds);
    Effect::watch(move || seconds.get(), move |seconds, _, _| follow(app, *seconds), false);
    let is_draft = || app.training.draft.read().is_some();
    let is_stale = Memo::new(move |_| app.is_outdated.get() && !is_draft());
    let trace = row(
        app,
        drag,
        Row::Trace,
        Box::new(|strip, _| {
            lanes::ruler(strip);
            app.outline().inspect(|outline| lanes::trace(strip, &outline.trace));
        }),
    );
    let labels = row(
        app,
        drag,
        Row::Labels,
        Box::new(move |strip, take| strip.labels(drag.preview.read().as_ref().unwrap_or(&take.labels))),
    );
    let suggested = row(
        app,
        drag,
        Row::Suggested,
        Box::new(move |strip, take| {
            lanes::suggestions(strip, &app.suggestions.read(), &take.labels, is_stale.get());
        }),
    );
    let whole = row(
        app,
        drag,
        Row::Whole,
        Box::new(|strip, take| strip.summary(&take.labels, &app.suggestions.read())),
    );
    let badge = move || match is_draft() {
        true => "Draft",
        false if is_stale.get() && !app.suggestions.read().is_empty() => "Out of date",
        false => "",
    };
    let awaited = || match app.training.activity.get() {
        _ if !app.suggestions.read().is_empty() => "",
        Activity::Training => "A first draft is on its way…",
        Activity::Segmenting => "Segmenting…",
        _ if app.work.read().model.is_some() => "This recording could not be segmented",
        _ => "Suggestions appear here once you have trained",
    };
    let selected = move |picked: Picked| {
        move || {
            cursor
                .selection
                .get()
                .filter(|selection| selection.picked == picked)
                .map(|selection| selection.frames)
        }
    };
    let window = move || {
        let (Span { start, length }, whole) = (view.get(), app.duration());
        format!("left:{}%;width:{}%", 100.0 * start / whole, 100.0 * length / whole)
    };
    view! {
        <div class="timeline" class:over-edge=drag.is_over_edge>
            <div class="lane-names quiet">
                <span>"Motion"</span>
                <span>"Labels"</span>
                <span>"Suggested"<b role="status" aria-label="State of the suggestions">{badge}</b></span>
            </div>
            <div
                class="lanes"
                role="slider"
                tabindex="0"
                aria-label="Timeline"
                aria-valuemin="0"
                aria-valuemax=|| format!("{:.3}", app.duration())
                aria-valuenow=move || format!("{:.3}", seconds.get())
                aria-valuetext=move || (!cursor.playback.is_playing.get()).then(|| precise_time(seconds.get()))
            >
                <div class="lane motion">{trace}</div>
                <div class="lane labels">{labels}{marker(app, "pending", || app.pending())}{marker(app, "selected", selected(Picked::Label))}</div>
                <div class="lane suggested">{suggested}<span class="quiet">{awaited}</span>{marker(app, "selected", selected(Picked::Suggestion))}</div>
                {marker(app, "range", selected(Picked::Range))}
                <div class="playhead" style:left=move || format!("{}%", 100.0 * view.get().share(seconds.get()).clamp(-0.1, 1.1))></div>
            </div>
            <div class="whole" class:unneeded=move || { view.get().length >= app.duration() }>{whole}<div style=window></div></div>
        </div>
    }
    .into_any()
}

/// Turns the page when the playhead leaves the view.
fn follow(app: App, seconds: f64) {
    let view = app.cursor.view.get_untracked();
    match view.share(seconds) {
        ..-0.001 => app.show(seconds, 0.1, view.length),
        1.001.. => app.show(
            seconds,
            if app.cursor.playback.is_playing.get_untracked() { 0.1 } else { 0.9 },
            view.length,
        ),
        _ => {}
    }
}

type Painter = Box<dyn Fn(&Strip, &Take)>;

fn row(app: App, drag: Drag, row: Row, paint: Painter) -> AnyView {
    let canvas = drawn_by(app, move |surface| {
        let (take, outline, classes) = (app.take.get()?, app.outline()?, app.classes.read());
        let view = if row == Row::Whole {
            Span { start: 0.0, length: app.duration() }
        } else {
            app.cursor.view.get()
        };
        paint(&Strip { surface: &surface, clock: &outline.clock, view, classes: &classes }, &take);
        Some(())
    });
    view! {
        <canvas
            node_ref=canvas
            aria-hidden="true"
            on:pointerdown=move |event| _ = drag.press(row, &event)
            on:pointermove=move |event| _ = drag.slide(row, &event)
            on:pointerup=move |event| _ = drag.release(row, &event)
            on:pointercancel=move |_| drag.cancel()
            on:wheel=move |event| wheel(app, &event)
        ></canvas>
    }
    .into_any()
}

/// Zooms around the pointer. Sideways, or with Shift, it scrolls.
fn wheel(app: App, event: &WheelEvent) {
    event.prevent_default();
    let (view, (share, width)) = (app.cursor.view.get(), position(event));
    let pixels = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
    let (right, down) = (event.delta_x() * pixels, event.delta_y() * pixels);
    match event.shift_key() || right.abs() > down.abs() {
        true => app.show(view.at((right + down) / width), 0.0, view.length),
        false => app.show(view.at(share), share, view.length * (down / WHEEL_PIXELS).exp2()),
    }
}

/// A box over some frames.
fn marker(
    app: App,
    class: &'static str,
    frames: impl Fn() -> Option<Range<usize>> + Send + 'static,
) -> AnyView {
    let place = move || {
        let Some(frames) = frames() else { return "display:none".into() };
        let [left, right] = [frames.start, frames.end]
            .map(|frame| app.cursor.view.get().share(app.seconds(frame)).clamp(-0.1, 1.1));
        format!("left:{}%;width:{}%", 100.0 * left, 100.0 * (right - left))
    };
    view! { <div class=class style=place></div> }.into_any()
}
