//! What pressing and dragging do in each row of the timeline.

use std::ops::Range;

use leptos::prelude::*;
use web_sys::{Element, MouseEvent, PointerEvent};

use crate::project::{Labelling, Stretch, Tag};
use crate::ui::state::{App, Picked};

/// In pixels: how near an edge is grabbed, how near it snaps, and how far a click may wander.
const GRAB: f64 = 5.0;
const SNAP: f64 = 7.0;
const CLICK: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Trace,
    Labels,
    Suggested,
    Whole,
}

#[derive(Clone)]
enum Gesture {
    Scrub,
    Pan,
    /// The edge at this frame, of the action that is given.
    Edge(usize, Stretch),
    /// From this frame, within these.
    Draw(usize, Range<usize>),
    Mark(usize),
}

#[derive(Clone, Copy)]
pub struct Drag {
    app: App,
    /// With where it began, until the pointer has really moved.
    gesture: StoredValue<Option<(Gesture, Option<f64>)>>,
    /// The labels as they would be if the button were let go.
    pub preview: RwSignal<Option<Labelling>>,
    pub is_over_edge: RwSignal<bool>,
}

/// Where the pointer is along its row, from 0 to 1, and the row's width.
pub fn position(event: &MouseEvent) -> (f64, f64) {
    let width = f64::from(event_target::<Element>(event).client_width().max(1));
    (f64::from(event.offset_x()) / width, width)
}

impl Drag {
    pub fn new(app: App) -> Self {
        let drag = Self {
            app,
            gesture: StoredValue::new(None),
            preview: RwSignal::default(),
            is_over_edge: RwSignal::default(),
        };
        // A key can undo or open another take in mid-drag, and the preview must not be written over that.
        let dragged = Memo::new(|_| app.take.get().map(|take| (take.motion.id, take.labels.clone())));
        Effect::watch(move || dragged.with(|_| ()), move |_, _, _| drag.cancel(), false);
        drag
    }

    fn frame(self, event: &MouseEvent) -> usize {
        self.app.frame_at(self.app.cursor.view.get().at(position(event).0))
    }

    fn frames_in(self, pixels: f64, event: &MouseEvent) -> Option<usize> {
        Some(
            (pixels / position(event).1 * self.app.cursor.view.get().length
                / self.app.take.get()?.motion.period) as usize,
        )
    }

    /// Alt leaves the frame as it is.
    fn snapped(self, event: &MouseEvent, dragged: Option<usize>) -> Option<usize> {
        let (outline, reach) =
            (self.app.outline()?, if event.alt_key() { 0 } else { self.frames_in(SNAP, event)? });
        Some(self.app.take.get()?.labels.snap(
            self.frame(event),
            reach,
            dragged,
            &outline.trace,
            &outline.clock,
        ))
    }

    /// Where two actions touch, the one under the pointer.
    fn edge_near(self, event: &MouseEvent) -> Option<Gesture> {
        let (take, view, (share, width)) =
            (self.app.take.get()?, self.app.cursor.view.get(), position(event));
        let (frame, reach) = (self.frame(event), self.frames_in(GRAB, event)? + 1);
        let offset = |edge: usize| (share - view.share(self.app.seconds(edge))) * width;
        let near = take
            .labels
            .within(frame.saturating_sub(reach)..frame + reach)
            .filter_map(|part| take.labels.at(part.start));
        let edges = near
            .filter(Stretch::is_action)
            .flat_map(|action| [(action.start, action, 1.0), (action.end, action, -1.0)]);
        let distance = |(edge, _, inwards): &(usize, Stretch, f64)| (offset(*edge) - 0.1 * inwards).abs();
        let (edge, action, _) = edges
            .filter(|found| distance(found) <= GRAB)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(Gesture::Edge(edge, action))
    }

    pub fn press(self, row: Row, event: &PointerEvent) -> Option<()> {
        let take = self.app.take.get().filter(|_| event.button() == 0)?;
        let room = take.labels.room_around(self.frame(event));
        let gesture = match (row, self.edge_near(event)) {
            (Row::Trace, _) => Gesture::Scrub,
            (Row::Whole, _) => Gesture::Pan,
            (Row::Labels, Some(edge)) if !event.shift_key() => edge,
            (Row::Labels, None) if !event.shift_key() && !room.is_empty() => {
                Gesture::Draw(self.snapped(event, None)?.clamp(room.start, room.end), room)
            }
            _ => Gesture::Mark(self.snapped(event, None)?),
        };
        event_target::<Element>(event).set_pointer_capture(event.pointer_id()).ok()?;
        let may_be_click = matches!(row, Row::Labels | Row::Suggested);
        self.gesture.set_value(Some((gesture, may_be_click.then(|| event.offset_x().into()))));
        self.slide(row, event)
    }

    pub fn slide(self, row: Row, event: &PointerEvent) -> Option<()> {
        let app = self.app;
        let Some((gesture, origin)) = self.gesture.get_value() else {
            self.is_over_edge.set(row == Row::Labels && self.edge_near(event).is_some());
            return None;
        };
        if origin.is_some_and(|x| (x - f64::from(event.offset_x())).abs() <= CLICK) {
            return None;
        }
        self.gesture.set_value(Some((gesture.clone(), None)));
        let mut labels = app.take.get()?.labels.clone();
        let (picked, from, to) = match gesture {
            Gesture::Scrub => {
                app.jump(self.frame(event));
                return None;
            }
            Gesture::Pan => {
                app.show(position(event).0 * app.duration(), 0.5, app.cursor.view.get().length);
                return None;
            }
            Gesture::Mark(from) => (Picked::Range, from, self.snapped(event, None)?),
            Gesture::Edge(edge, action) => {
                let other = if edge == action.start { action.end } else { action.start };
                let to = self.snapped(event, Some(edge))?;
                (Picked::Label, other, labels.move_edge(edge, to, &app.suggestions.read()))
            }
            Gesture::Draw(from, room) => {
                let to = self.snapped(event, None)?.clamp(room.start, room.end);
                labels.paint(from.min(to)..from.max(to), app.brush().unwrap_or(Tag::Background));
                (Picked::Label, from, to)
            }
        };
        // The body shows the frame under the pointer, so that the edge can be placed by eye.
        app.cursor.playback.is_playing.set(false);
        app.jump(to);
        app.select(picked, from.min(to)..from.max(to));
        self.preview.set(Some(labels));
        Some(())
    }

    pub fn release(self, row: Row, event: &PointerEvent) -> Option<()> {
        let (app, preview) = (self.app, self.preview.get());
        let gesture = self.gesture.get_value();
        self.cancel();
        match gesture? {
            (_, Some(_)) => {
                app.jump(self.frame(event));
                app.select_at(self.frame(event), row == Row::Suggested);
            }
            (Gesture::Edge(..), _) => {
                preview.map(|labels| app.edit_take("moving an edge", |take| take.labels = labels))?
            }
            (Gesture::Draw(..), _) => app.draw(app.cursor.selection.get()?.frames, app.brush()),
            _ => {}
        }
        Some(())
    }

    pub fn cancel(self) {
        self.gesture.set_value(None);
        self.preview.set(None);
    }
}
