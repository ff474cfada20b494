//! A lone `label` column: a label for each frame if it is as long as its recording, or else the order of actions.

use super::place::FRAME_SLACK;
use super::{Choices, LabelFile, Mark, Unplaced};
use crate::labels::Label;
use crate::skeleton::Clock;

/// More equal rows than this in succession are frames, not repetitions.
const MOST_REPETITIONS: usize = 50;

/// No action is briefer, so a recording holds no more than one for each such stretch.
const BRIEFEST_ACTION_S: f64 = 0.25;

fn rows(mark: &Mark) -> usize {
    (mark.end - mark.start) as usize
}

impl LabelFile {
    /// The actions from first to last, if that is all that this file gives. Without the recording's `clock`,
    /// the file is judged by its own looks.
    pub fn order(&self, clock: Option<&Clock>, choices: &Choices) -> Result<Option<Vec<String>>, Unplaced> {
        let Some(count) = self.frames.filter(|_| self.is_lone_column) else { return Ok(None) };
        // Nobody lists "background" twice in succession.
        let most = |mark: &Mark| if mark.label.action().is_some() { MOST_REPETITIONS } else { 1 };
        let reads_as_list = self.marks.iter().all(|mark| rows(mark) <= most(mark));
        let is_order = match clock {
            None => reads_as_list && (count <= MOST_REPETITIONS || count < 2 * self.marks.len()),
            Some(clock) if count.abs_diff(clock.frames()) <= FRAME_SLACK => false,
            Some(clock) if reads_as_list && count as f64 * BRIEFEST_ACTION_S <= clock.duration() => true,
            Some(clock) => {
                return Err(Unplaced::Fault(format!(
                    "it labels {count} frames one by one, but the recording has {}; if it is meant as the \
                     order of actions, it has too many rows, or too many equal ones in succession",
                    clock.frames()
                )));
            }
        };
        if !is_order {
            return Ok(None);
        }
        let marks = self.chosen(choices, &mut Vec::new())?;
        let labels = marks.iter().flat_map(|mark| std::iter::repeat_n(&mark.label, rows(mark)));
        let order: Vec<String> = labels.filter_map(Label::action).map(str::to_owned).collect();
        match order.is_empty() {
            true => Err(Unplaced::Fault("its order of actions names no action".into())),
            false => Ok(Some(order)),
        }
    }
}
