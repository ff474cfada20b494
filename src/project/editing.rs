//! The edits that the timeline offers.

use std::ops::Range;

use super::{Labelling, Stretch, Suggestion, Tag, Trace};
use crate::labels::{UNLABELLED_ELSEWHERE, UNLABELLED_TAIL};
use crate::skeleton::Clock;

/// However far out the timeline is zoomed, an edge is pulled no further than this to a pause.
const PAUSE_PULL_S: f64 = 0.3;

impl Labelling {
    fn before(&self, frame: usize) -> Option<Stretch> {
        self.at(frame.checked_sub(1)?)
    }

    /// Paints `frames`. As in a label file, a short gap beside them becomes background, unless an action is
    /// suggested there.
    pub fn draw(&mut self, frames: Range<usize>, tag: Tag, clock: &Clock, suggestions: &[Suggestion]) {
        self.paint(frames.clone(), tag);
        for gap in [self.before(frames.start), self.at(frames.end)].into_iter().flatten() {
            let (_, longest) = if gap.end == self.frames() { UNLABELLED_TAIL } else { UNLABELLED_ELSEWHERE };
            let is_suggested = |found: &Suggestion| {
                found.stretch.is_action()
                    && self.open_part(found).is_some_and(|part| gap.frames().contains(&part.start))
            };
            if gap.tag == Tag::Unlabelled
                && gap.seconds(clock) <= longest
                && !suggestions.iter().any(is_suggested)
            {
                self.paint(gap.frames(), Tag::Background);
            }
        }
    }

    /// What a number key labels at `frame`: from where the last segment ended. `entry` is where the user last
    /// pressed one or jumped to, which counts instead where it skips much, or lies inside a label.
    pub fn pending(&self, frame: usize, entry: usize, clock: &Clock) -> Range<usize> {
        let Some(around) = self.before(frame) else { return 0..0 };
        let counts = (around.start..frame).contains(&entry)
            && (around.tag != Tag::Unlabelled
                || around.within(&(0..entry)).seconds(clock) > UNLABELLED_ELSEWHERE.1);
        (if counts { entry } else { around.start })..frame
    }

    /// The frames between the actions on either side of `frame`; none if it is in one.
    pub fn room_around(&self, frame: usize) -> Range<usize> {
        let next =
            self.actions().find(|action| action.end > frame).map_or(self.frames(), |action| action.start);
        let last =
            self.actions().take_while(|action| action.start <= frame).last().map_or(0, |action| action.end);
        last..next.max(last)
    }

    /// Moves the edge at frame `edge` towards `to`, as far as leaves every action a frame, and says where it went.
    /// Between two touching actions, it moves both.
    pub fn move_edge(&mut self, edge: usize, to: usize, suggestions: &[Suggestion]) -> usize {
        let (left, right) = (self.before(edge), self.at(edge));
        let outside = Stretch::new(edge..edge, Tag::Background);
        let (left, right) = (left.unwrap_or(outside), right.unwrap_or(outside));
        if left.end != edge {
            return edge;
        }
        let least =
            if left.is_action() { left.start + 1 } else { self.room_around(left.start).start.min(edge) };
        let most = if right.is_action() { right.end - 1 } else { self.room_around(edge).end.max(edge) };
        let to = to.clamp(least, most);
        match to < edge {
            true => self.paint(to..right.end, right.tag),
            false => self.paint(left.start..to, left.tag),
        }
        let (trimmed, beyond) = if to < edge { (left, right) } else { (right, left) };
        if trimmed.is_action() && beyond.tag == Tag::Unlabelled {
            let kept = if to < edge { left.start..to } else { to..right.end };
            self.reject_rest(kept, to.min(edge)..to.max(edge), suggestions);
        }
        to
    }

    /// What was `cut` from the action that is suggested at `kept` is no further repetition of it.
    fn reject_rest(&mut self, kept: Range<usize>, cut: Range<usize>, suggestions: &[Suggestion]) {
        let middle = kept.start.midpoint(kept.end);
        if let [Suggestion { stretch, .. }] = Suggestion::touching(suggestions, middle..middle + 1)
            && stretch.is_action()
        {
            self.paint(stretch.within(&cut).frames(), Tag::Background);
        }
    }

    /// Makes two repetitions of the action around `frame`.
    pub fn split(&mut self, frame: usize) {
        if let Some(action) = self.at(frame).filter(Stretch::is_action) {
            self.paint(frame..action.end, action.tag);
        }
    }

    /// What merging makes of the actions in `frames`, or of a single one and the next.
    pub fn merged(&self, frames: Range<usize>) -> Option<Stretch> {
        let mut from_here = self.actions().skip_while(|action| action.end <= frames.start);
        let first = from_here.next().filter(|action| action.start < frames.end)?;
        let second = from_here.next()?;
        let last = from_here.take_while(|action| action.start < frames.end).last().unwrap_or(second);
        Some(Stretch { end: last.end, ..*first })
    }

    /// A single action amid labels leaves background. Anything else is no longer looked at.
    pub fn delete(&mut self, frames: Range<usize>) {
        let is_action =
            self.at(frames.start).is_some_and(|found| found.is_action() && found.frames() == frames);
        let mut beside = [self.before(frames.start), self.at(frames.end)].into_iter().flatten();
        let is_amid_labels = beside.any(|stretch| stretch.tag != Tag::Unlabelled);
        self.paint(frames, if is_action && is_amid_labels { Tag::Background } else { Tag::Unlabelled });
    }

    /// The nearest edge within `reach` frames of `frame`, other than `dragged`; or else the nearest pause.
    pub fn snap(
        &self,
        frame: usize,
        reach: usize,
        dragged: Option<usize>,
        trace: &Trace,
        clock: &Clock,
    ) -> usize {
        let near = |reach: usize| frame.saturating_sub(reach)..=self.frames().min(frame + reach);
        let distance = |other: &usize| other.abs_diff(frame);
        let edges = self.stretches().iter().map(|stretch| stretch.end).chain([0]);
        let edges = edges.filter(|edge| near(reach).contains(edge) && Some(*edge) != dragged);
        let pauses =
            near(reach.min((PAUSE_PULL_S / clock.period()) as usize)).filter(|at| trace.is_pause(*at));
        edges.min_by_key(distance).or_else(|| pauses.min_by_key(distance)).unwrap_or(frame)
    }
}
