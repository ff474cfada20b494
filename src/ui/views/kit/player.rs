//! Moves a playhead in real time.

use std::ops::Range;
use std::rc::Rc;

use leptos::prelude::*;

use super::Icon;
use crate::ui::browser::prefers_stillness;
use crate::ui::state::Playback;

/// A hidden tab draws no frames, and should not jump ahead when it is shown again.
const LONGEST_STEP_S: f64 = 0.25;

/// The seconds that may be played, and whether they repeat.
pub type Course = (Range<f64>, bool);

/// Plays for as long as the view that calls this is shown.
pub fn keep_playing(playback: Playback, course: impl Fn() -> Course + 'static) {
    // Each start begins a new run of frames, and the run before must then end.
    let (run, course): (_, Rc<dyn Fn() -> Course>) = (StoredValue::new(0), Rc::new(course));
    Effect::new(move |_| {
        *run.write_value() += 1;
        if playback.is_playing.get() {
            advance(playback, course.clone(), (run, run.get_value()), js_sys::Date::now());
        }
    });
}

fn advance(playback: Playback, course: Rc<dyn Fn() -> Course>, run: (StoredValue<u32>, u32), since: f64) {
    request_animation_frame(move || {
        if run.0.try_get_value() != Some(run.1) {
            return;
        }
        let (now, (seconds, repeats)) = (js_sys::Date::now(), course());
        let passed = ((now - since) / 1000.0).clamp(0.0, LONGEST_STEP_S);
        let next = playback.seconds.get() + passed * playback.speed.get().unwrap_or(1.0);
        if seconds.contains(&next) || repeats {
            playback.seconds.set(if seconds.contains(&next) { next } else { seconds.start });
            advance(playback, course, run, now);
        } else {
            playback.seconds.set(seconds.end);
            playback.is_playing.set(false);
        }
    });
}

/// One button with two names, so that it keeps the focus.
pub fn play_button(playback: Playback, toggle: impl Fn() + 'static) -> AnyView {
    let face = move || if playback.is_playing.get() { ("Pause", Icon::PAUSE) } else { ("Play", Icon::PLAY) };
    let face = Memo::new(move |_| face());
    view! {
        <button class="play" aria-label=move || face.get().0 title=move || face.get().0 on:click=move |_| toggle()>
            {move || face.get().1.view()}
        </button>
    }
    .into_any()
}

/// For a motion that is only looked at: it plays in a loop, unless the user prefers stillness.
pub fn looping(duration: f64) -> (Playback, AnyView) {
    let playback = Playback::default();
    playback.is_playing.set(!prefers_stillness());
    keep_playing(playback, move || (0.0..duration, true));
    (
        playback,
        play_button(playback, move || playback.is_playing.update(|is_playing| *is_playing = !*is_playing)),
    )
}
