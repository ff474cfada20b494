//! Frame scores for tests, written as text.

use super::{Run, States};

pub const STATES: States = States { classes: 2, phases: 2, has_other: true };

/// Each character is five frames in which one state is likely: `.` is background, `aA` and `bB` are the
/// classes' phases, `oO` other movement, and `xX` either class.
pub fn frames(script: &str) -> impl Iterator<Item = Vec<f32>> {
    script.chars().flat_map(|letter| {
        let likely = |state: char| {
            state == letter || ["xa", "xb", "XA", "XB"].contains(&format!("{letter}{state}").as_str())
        };
        vec![".aAbBoO".chars().map(|state| if likely(state) { 0.45f32 } else { 0.0005 }.ln()).collect(); 5]
    })
}

/// Each run's letter, and the character at which it ends.
pub fn spelled(runs: &[Run]) -> String {
    let name = |run: &Run| run.class.map_or('.', |class| ['a', 'b'][class]);
    runs.iter().map(|run| format!("{}{} ", name(run), run.frames.end / 5)).collect()
}
