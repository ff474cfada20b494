//! The controls that play and zoom.

use leptos::prelude::*;

use crate::ui::state::{App, SPEEDS};
use crate::ui::views::kit::player::play_button;
use crate::ui::views::kit::words::precise_time;
use crate::ui::views::kit::{Icon, button, choice};

pub fn transport(app: App) -> AnyView {
    let (cursor, playback) = (app.cursor, app.cursor.playback);
    let speed = choice(
        "Speed",
        || SPEEDS.map(|speed| (speed, format!("{speed}×"))).into(),
        move || playback.speed.get().unwrap_or(1.0),
        move |speed| playback.speed.set(Some(speed)),
    );
    let loops = button("Loop the selection", || app.toggle_loop()).only_icon(Icon::LOOP).key("L");
    let is_zoomed = move || cursor.view.get().length < app.duration();
    view! {
        <div class="transport">
            {button("Step back", || app.step(-1)).only_icon(Icon::STEP_BACK).key("←").view()}
            {play_button(playback, || app.play_or_pause())}
            {button("Step forward", || app.step(1)).only_icon(Icon::STEP_FORWARD).key("→").view()}
            {loops.enabled(move || cursor.selection.read().is_some()).pressed(|| app.looped().is_some()).view()}
            {speed}
            <p class="clock">
                <b>{move || precise_time(playback.seconds.get())}</b>
                <span class="quiet">{|| format!(" / {} · frame {}", precise_time(app.duration()), app.frame())}</span>
            </p>
            <p class="key quiet"><i class="swatch background"></i>"Background"<i class="swatch unlabelled"></i>"Not looked at"</p>
            {button("Zoom out", || app.zoom(0.5)).only_icon(Icon::MINUS).key("−").enabled(is_zoomed).view()}
            {button("Zoom in", || app.zoom(2.0)).only_icon(Icon::PLUS).key("+").view()}
            {button("Show it all", || app.zoom(0.0)).only_icon(Icon::FIT).key("F").enabled(is_zoomed).view()}
        </div>
    }
    .into_any()
}
