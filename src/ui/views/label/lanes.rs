//! Draws each row of the timeline.

use crate::project::{Labelling, Suggestion, Trace};
use crate::report::{clock_time, tick_step};
use crate::ui::views::kit::strip::Strip;
use crate::ui::views::kit::words::precise_time;

const PIXELS_PER_TICK: f64 = 70.0;

/// On real recordings, most wrong segments are below this and most right ones above.
const SURE: f32 = 0.5;

/// The height of the ruler's figures, above the trace.
const RULER: f64 = 18.0;

pub fn ruler(Strip { surface, view, .. }: &Strip) {
    let step = tick_step(view.length * PIXELS_PER_TICK / surface.width);
    for tick in (view.start / step) as u32..=(view.at(1.0) / step) as u32 {
        let seconds = f64::from(tick) * step;
        let x = (view.share(seconds) * surface.width).round() + 0.5;
        surface.ink(0.12).line((x, 2.0), (x, surface.height), 1.0);
        let text = if step < 1.0 { precise_time(seconds) } else { clock_time(seconds) };
        surface.ink(0.68).text(&text, x + 4.0, RULER / 2.0);
    }
}

/// The highest speed under each pixel as a light area, and the lowest as a darker one.
pub fn trace(Strip { surface, view, clock, .. }: &Strip, trace: &Trace) {
    let frame = |x: f64| clock.frame_at(view.at(x / surface.width)).min(clock.frames() - 1);
    let columns = (0..=surface.width as u32).map(f64::from);
    let speeds: Vec<[u8; 2]> =
        columns.map(|x| trace.range(frame(x)..frame(x + 1.0).max(frame(x) + 1))).collect();
    for (side, opacity) in [(1, 0.3), (0, 0.3)] {
        let pen = &surface.colour("#5b8fd9", opacity).pen;
        pen.begin_path();
        pen.move_to(0.0, surface.height);
        for (x, range) in speeds.iter().enumerate() {
            pen.line_to(
                x as f64,
                surface.height - 1.0 - f64::from(range[side]) / 255.0 * (surface.height - RULER - 3.0),
            );
        }
        pen.line_to(surface.width, surface.height);
        pen.fill();
    }
}

/// Those that are `are_stale`, or that the user's labels have settled, are faint.
pub fn suggestions(strip: &Strip, suggestions: &[Suggestion], labels: &Labelling, are_stale: bool) {
    for found in strip.visible(suggestions, |found| found.stretch) {
        let is_open = labels.open_part(found).is_some();
        strip.bar(
            &found.stretch,
            3.0,
            if !is_open {
                0.35
            } else if are_stale {
                0.6
            } else {
                1.0
            },
        );
        if is_open && found.confidence > 0.0 && found.confidence < SURE {
            let [left, right] = [found.stretch.start, found.stretch.end]
                .map(|frame| strip.x(frame).clamp(0.0, strip.surface.width));
            let pen = &strip.surface.ink(0.8).pen;
            (left as u32..right as u32)
                .step_by(4)
                .for_each(|x| pen.fill_rect(x.into(), strip.surface.height - 2.0, 2.0, 2.0));
        }
    }
}
