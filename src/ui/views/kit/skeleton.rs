//! The body in 3D, on a floor. Dragging or the arrow keys turn it.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use nalgebra::Rotation3;

use super::surface::{Surface, drawn_by};
use crate::project::Motion;
use crate::skeleton::{Dims, Joint, Recording, Side, Vec3};
use crate::ui::browser::read;
use crate::ui::state::{App, Media};
use crate::ui::views::focus::focused;

const RADIANS_PER_PIXEL: f32 = 0.008;
const PIXELS_PER_KEY: f32 = 25.0;

/// The eye's distance, in body heights.
const DISTANCE: f32 = 3.2;

/// Frames are read in blocks of this many, with a block to spare on either side.
const BLOCK: usize = 256;

/// The first of some frames, and their positions.
type Window = Option<(usize, Arc<Recording>)>;

pub fn skeleton(app: App, motion: Motion, media: Media, seconds: RwSignal<f64>) -> AnyView {
    let (outline, last, size) = (media.outline.clone(), motion.frames - 1, motion.body_size);
    let frame = Memo::new(move |_| outline.clock.frame_at(seconds.get()).min(last));
    let angles = RwSignal::new(if motion.dims == Dims::Two { (0.0, 0.0) } else { (0.45f32, 0.2f32) });
    let window = window_around(frame, motion, media);
    let canvas = drawn_by(app, move |surface| {
        let ((first, recording), (yaw, pitch)) = (window.get()?, angles.get());
        let turn = Rotation3::from_axis_angle(&Vec3::x_axis(), -pitch)
            * Rotation3::from_axis_angle(&Vec3::y_axis(), yaw);
        // Until the right frames have been read, the nearest is better than a flicker.
        let frame = frame.get().saturating_sub(first).min(recording.frames() - 1);
        let camera = Camera { surface, turn, size, footing: footing(&recording, frame)? };
        camera.draw_floor();
        camera.draw_body(recording.with_trunk(frame));
        Some(())
    });
    let orbit = move |right: f32, down: f32| {
        angles.update(|(yaw, pitch)| {
            *yaw += right * RADIANS_PER_PIXEL;
            *pitch = (*pitch + down * RADIANS_PER_PIXEL).clamp(0.0, 1.3);
        });
    };
    let on_move = move |event: web_sys::PointerEvent| {
        if event.buttons() == 1 {
            orbit(event.movement_x() as f32, event.movement_y() as f32);
        }
    };
    // A click does not take the focus, so that the arrow keys go on stepping, but it does end any typing.
    let on_press = |event: web_sys::MouseEvent| {
        event.prevent_default();
        focused("input").map(|input| input.blur());
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let arrows = [
            ("ArrowLeft", -1.0, 0.0),
            ("ArrowRight", 1.0, 0.0),
            ("ArrowUp", 0.0, -1.0),
            ("ArrowDown", 0.0, 1.0),
        ];
        if let Some((_, right, down)) = arrows.into_iter().find(|(key, ..)| *key == event.key()) {
            event.prevent_default();
            orbit(right * PIXELS_PER_KEY, down * PIXELS_PER_KEY);
        }
    };
    view! {
        <div class="figure">
            <canvas
                node_ref=canvas
                role="img"
                tabindex="0"
                aria-label="The moving skeleton. Arrow keys turn it."
                on:mousedown=on_press
                on:pointermove=on_move
                on:keydown=on_key
            ></canvas>
            <p class="sides quiet"><span class="left">"Left"</span><span class="right">"Right"</span>"Drag to turn"</p>
        </div>
    }
    .into_any()
}

/// Follows `frame`, with one read at a time however fast that moves.
fn window_around(frame: Memo<usize>, motion: Motion, media: Media) -> RwSignal<Window> {
    let (window, is_reading, frames) = (RwSignal::new(None), RwSignal::new(false), motion.frames);
    let wanted = Memo::new(move |_| {
        let block = frame.get() / BLOCK;
        block.saturating_sub(1) * BLOCK..frames.min((block + 2) * BLOCK)
    });
    Effect::new(move |asked: Option<Range<usize>>| {
        let (asked, wanted) = (asked.unwrap_or(0..0), wanted.get());
        if is_reading.get() || asked == wanted {
            return asked;
        }
        is_reading.set(true);
        let (motion, blob, frames) = (motion.clone(), media.blob.clone(), wanted.clone());
        spawn_local(async move {
            let bytes = read(&blob, motion.position_bytes(frames.clone())).await;
            window.try_set(bytes.map(|bytes| (frames.start, Arc::new(motion.excerpt(&bytes)))));
            is_reading.try_set(false);
        });
        wanted
    });
    window
}

/// The point on the floor under the body, averaged over a second either way so that the view is steady.
fn footing(recording: &Recording, frame: usize) -> Option<Vec3> {
    let reach = (1.0 / recording.clock.period()).min(120.0) as usize;
    let nearby = frame.saturating_sub(reach)..recording.frames().min(frame + reach + 1);
    let under = |(low, high): (Vec3, Vec3)| Vec3::new((low.x + high.x) / 2.0, low.y, (low.z + high.z) / 2.0);
    let points: Vec<Vec3> = nearby.filter_map(|frame| recording.bounds(frame)).map(under).collect();
    (!points.is_empty()).then(|| points.iter().sum::<Vec3>() / points.len() as f32)
}

/// Looks along +z, as the sensor did, before `turn`.
struct Camera {
    surface: Surface,
    turn: Rotation3<f32>,
    size: f32,
    footing: Vec3,
}

impl Camera {
    fn seen(&self, position: Vec3) -> Vec3 {
        self.turn * ((position - self.footing) / self.size - Vec3::y() * 0.54)
    }

    fn project(&self, position: Vec3) -> (f64, f64) {
        let (seen, Surface { width, height, .. }) = (self.seen(position), &self.surface);
        let scale = f64::from(DISTANCE / (DISTANCE + seen.z).max(0.1)) * height * 0.66;
        (width / 2.0 - f64::from(seen.x) * scale, height / 2.0 - f64::from(seen.y) * scale)
    }

    /// The grid is fixed to the world, so that walking shows, and fades away from the body.
    fn draw_floor(&self) {
        let cell = self.size / 4.0;
        let snapped = |value: f32| (value / cell).round() * cell;
        let centre = Vec3::new(snapped(self.footing.x), self.footing.y, snapped(self.footing.z));
        for (along, across) in [(Vec3::x(), Vec3::z()), (Vec3::z(), Vec3::x())] {
            for (line, piece) in
                (-4..=4).flat_map(|line| (-4..4).map(move |piece| (line as f32, piece as f32)))
            {
                let at = |share: f32| centre + (across * line + along * (piece + share)) * cell;
                let nearness = 1.0 - (at(0.5) - self.footing).norm() / self.size;
                if nearness > 0.0 {
                    self.surface.ink(f64::from(0.34 * nearness)).line(
                        self.project(at(0.0)),
                        self.project(at(1.0)),
                        1.0,
                    );
                }
            }
        }
    }

    fn draw_body(&self, joints: [Option<Vec3>; Joint::ALL.len()]) {
        let bone = |joint: Joint| {
            let parent = std::iter::successors(joint.parent(), |joint| joint.parent())
                .find_map(|joint| joints[joint as usize]);
            Some((joint, parent?, joints[joint as usize]?))
        };
        let mut bones: Vec<_> = Joint::ALL.into_iter().filter_map(bone).collect();
        bones.sort_by(|(_, _, a), (_, _, b)| self.seen(*b).z.total_cmp(&self.seen(*a).z));
        let thickness = self.surface.height / 56.0;
        for (joint, from, to) in bones {
            let colour = match joint.side() {
                Side::Left => "#3d8bfd",
                Side::Middle => "#8793a3",
                Side::Right => "#f08a3c",
            };
            let (end, knob) = (self.project(to), if joint == Joint::Head { 4.4 } else { 1.4 });
            self.surface.colour(colour, 1.0).line(self.project(from), end, thickness);
            self.surface.line(end, (end.0, end.1 + 0.1), thickness * knob);
        }
    }
}
