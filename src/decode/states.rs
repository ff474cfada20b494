use std::ops::Range;

use crate::synth::Mark;

/// What the network tells apart: background, then each class's phases from its start to its end.
///
/// Phases are what separates one repetition from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct States {
    pub classes: usize,
    pub phases: usize,
    /// Whether one more class follows the last, for movement that is none of them.
    pub has_other: bool,
}

impl States {
    pub const BACKGROUND: usize = 0;

    pub fn count(self) -> usize {
        1 + (self.classes + usize::from(self.has_other)) * self.phases
    }

    pub fn other(self) -> Option<usize> {
        self.has_other.then_some(self.classes)
    }

    /// Those of the user's classes.
    pub fn taught(self) -> Range<usize> {
        1..1 + self.classes * self.phases
    }

    pub fn of_class(self, class: usize) -> Range<usize> {
        1 + class * self.phases..1 + (class + 1) * self.phases
    }

    pub fn of_mark(self, mark: Mark) -> usize {
        match mark {
            Mark::Background => Self::BACKGROUND,
            Mark::Action { class, progress } => {
                self.of_class(class).start + ((progress * self.phases as f32) as usize).min(self.phases - 1)
            }
        }
    }
}
