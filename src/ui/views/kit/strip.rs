//! Segments as coloured bars along a recording. A canvas, because a long one has tens of thousands.

use super::surface::Surface;
use super::words::class_of;
use crate::project::{Class, Labelling, Stretch, Suggestion, Tag};
use crate::skeleton::Clock;
use crate::ui::state::Span;

const NAMED_FROM_HEIGHT: f64 = 20.0;
const NAMED_FROM_WIDTH: f64 = 11.0;
const HATCH_GAP: f64 = 7.0;

/// About how wide a letter is, and how far apart lines are.
const LETTER: f64 = 5.8;
const LINE: f64 = 12.0;

/// `name` in one or two lines of `room` letters, cut short if need be. None if too little would be left.
fn caption(name: &str, room: usize) -> Option<Vec<String>> {
    let fits = |text: &str| text.chars().count() <= room;
    match name.split_once(' ') {
        _ if fits(name) => Some(vec![name.into()]),
        Some((first, rest)) if fits(first) && fits(rest) => Some(vec![first.into(), rest.into()]),
        _ => (room > 4).then(|| vec![name.chars().take(room - 1).chain(['…']).collect()]),
    }
}

pub struct Strip<'a> {
    pub surface: &'a Surface,
    pub clock: &'a Clock,
    pub view: Span,
    pub classes: &'a [Class],
}

impl Strip<'_> {
    pub fn x(&self, frame: usize) -> f64 {
        self.view.share(self.clock.seconds(frame)) * self.surface.width
    }

    /// Those of `items` that are in view, but no more than one for each pixel.
    pub fn visible<'i, T>(&self, items: &'i [T], stretch: fn(&T) -> Stretch) -> impl Iterator<Item = &'i T> {
        let (mut rest, mut drawn_to) = (items, 0.0);
        std::iter::from_fn(move || {
            let next = rest
                .get(rest.partition_point(|item| self.x(stretch(item).end) <= drawn_to)..)?
                .split_first()?;
            (rest, drawn_to) = (next.1, self.x(stretch(next.0).end).floor().max(drawn_to + 1.0));
            (self.x(stretch(next.0).start) < self.surface.width).then_some(next.0)
        })
    }

    /// Background is a flat grey, and what nobody looked at is hatched.
    pub fn labels(&self, labels: &Labelling) {
        for stretch in self.visible(labels.stretches(), |stretch| *stretch) {
            let (left, right) = self.edges(stretch);
            match stretch.tag {
                Tag::Unlabelled => self.hatch(left, right),
                Tag::Background => {
                    self.surface.ink(0.14).pen.fill_rect(left, 0.0, right - left, self.surface.height)
                }
                Tag::Class(_) => self.bar(stretch, 0.0, 1.0),
            }
        }
    }

    /// The labels, and the suggestions as thinner bars where there are none.
    pub fn summary(&self, labels: &Labelling, suggestions: &[Suggestion]) {
        for stretch in
            self.visible(labels.accepting(suggestions, 0..labels.frames()).stretches(), |stretch| *stretch)
        {
            let is_labelled = labels.at(stretch.start) == Some(*stretch);
            self.bar(stretch, if is_labelled { 0.0 } else { (self.surface.height / 4.0).round() }, 1.0);
        }
    }

    fn edges(&self, stretch: &Stretch) -> (f64, f64) {
        (self.x(stretch.start).max(-2.0), self.x(stretch.end).min(self.surface.width + 2.0))
    }

    /// An action, this far in from the top and the bottom.
    pub fn bar(&self, stretch: &Stretch, inset: f64, opacity: f64) {
        let (Some(class), (left, right), surface) =
            (class_of(self.classes, stretch.tag), self.edges(stretch), self.surface)
        else {
            return;
        };
        // The slit tells repetitions apart.
        let (width, height) = ((right - left - 1.0).max(1.0), surface.height - 2.0 * inset);
        surface.colour(&class.colour.to_string(), opacity).pen.fill_rect(left, inset, width, height);
        if height >= NAMED_FROM_HEIGHT && width >= NAMED_FROM_WIDTH {
            let ink = if opacity < 1.0 { surface.ink.clone() } else { class.colour.ink().to_string() };
            let number = 1 + self.classes.iter().take_while(|other| other.id != class.id).count();
            let lines =
                caption(&class.name, ((width - 5.0) / LETTER) as usize).unwrap_or(vec![number.to_string()]);
            let top = (surface.height - LINE * (lines.len() - 1) as f64) / 2.0;
            surface.clipped(left, right - 1.0, || {
                for (line, row) in lines.iter().zip(0..) {
                    surface.colour(&ink, 1.0).text(line, left.max(0.0) + 3.0, top + LINE * f64::from(row));
                }
            });
        }
    }

    fn hatch(&self, left: f64, right: f64) {
        let Surface { pen, height, .. } = self.surface;
        self.surface.clipped(left, right, || {
            self.surface.ink(0.22).pen.set_line_width(1.0);
            pen.begin_path();
            for line in ((left - height) / HATCH_GAP) as i32..=(right / HATCH_GAP) as i32 {
                pen.move_to(f64::from(line) * HATCH_GAP, *height);
                pen.line_to(f64::from(line) * HATCH_GAP + height, 0.0);
            }
            pen.stroke();
        });
    }
}
