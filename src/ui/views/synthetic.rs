//! A sample of the spliced sequences that training learns from.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::kit::player::looping;
use super::kit::skeleton::skeleton;
use super::kit::strip::Strip;
use super::kit::surface::drawn_by;
use super::kit::words::counted;
use super::kit::{button, checkbox};
use crate::protocol::Generated;
use crate::synth::Order;
use crate::ui::state::{App, Media, Span};

pub fn order(is_free: bool) -> Order {
    if is_free { Order::Free } else { Order::Routine }
}

pub fn preview(app: App) -> AnyView {
    let (seed, is_free, sample) = (RwSignal::new(0), app.report.is_order_free, RwSignal::new_local(None));
    Effect::new(move |_| {
        let wanted = app.preview(order(is_free.get()), seed.get());
        spawn_local(async move { drop(sample.try_set(Some(wanted.await))) });
    });
    let shown = move || match &*sample.read() {
        Some(Ok((generated, media))) => sequence(app, generated, media.clone()),
        Some(Err(cause)) => {
            view! { <p class="viewer empty">{format!("Nothing to splice: {cause}.")}</p> }.into_any()
        }
        None => view! { <p class="viewer empty">"Splicing…"</p> }.into_any(),
    };
    view! {
        <div class="row">
            <p class="quiet">"Spliced from your labelled actions. Training sees thousands like it."</p>
            {checkbox("In any order", move || is_free.get(), move |is_on| is_free.set(is_on))}
            {button("Another", move || *seed.write() += 1).view()}
        </div>
        {shown}
    }
    .into_any()
}

fn sequence(app: App, Generated { motion, segments, joins, .. }: &Generated, media: Media) -> AnyView {
    let mut project = app.work.read_untracked().project.clone();
    let (labels, outline) = (project.labelling_for(segments, motion.frames), media.outline.clone());
    let (view, marks) = (Span { start: 0.0, length: outline.clock.duration() }, joins.clone());
    let canvas = drawn_by(app, move |surface| {
        let strip = Strip { surface: &surface, clock: &outline.clock, view, classes: &project.classes };
        strip.labels(&labels);
        for x in marks.iter().map(|join| strip.x(join.start.midpoint(join.end))) {
            surface.ink(1.0).line((x, surface.height - 4.1), (x, surface.height - 4.0), 5.0);
        }
        Some(())
    });
    let (playback, play) = looping(view.length);
    view! {
        <div class="viewer">{skeleton(app, motion.clone(), media, playback.seconds)}</div>
        <div class="row">
            {play}
            <div class="lane">
                <canvas node_ref=canvas aria-hidden="true"></canvas>
                <div class="playhead" style:left=move || format!("{}%", 100.0 * view.share(playback.seconds.get()))></div>
            </div>
        </div>
        <p class="quiet">{format!("The dots are {}, where each bone is turned smoothly from one example into the next.", counted(joins.len(), "join"))}</p>
    }
    .into_any()
}
