//! Repetitions and their durations, per recording and class.

use std::collections::BTreeMap;

use crate::formats::sheet;
use crate::project::{Id, Labelling, Project};
use crate::skeleton::Clock;

/// Of one class in one recording. Times are seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Statistics {
    pub repetitions: usize,
    /// How many of them are the user's own labels, and not suggestions.
    pub labelled: usize,
    pub total: f64,
    pub mean: Option<f64>,
    /// The sample standard deviation, from two repetitions up.
    pub deviation: Option<f64>,
}

impl Statistics {
    /// The coefficient of variation, as a percentage.
    pub fn variation(&self) -> Option<f64> {
        Some(100.0 * self.deviation? / self.mean.filter(|mean| *mean > 0.0)?)
    }
}

/// For every class of the project, from the segments `shown`, of which some are the user's `labels`. A
/// recording of which nothing is known has none, which is not the same as no repetitions.
pub fn statistics(
    project: &Project,
    shown: &Labelling,
    labels: &Labelling,
    clock: &Clock,
) -> Vec<Statistics> {
    let mut by_class = BTreeMap::<Option<Id>, (Vec<f64>, usize)>::new();
    for action in shown.actions() {
        let (durations, labelled) = by_class.entry(action.tag.class()).or_default();
        durations.push(action.seconds(clock));
        *labelled += usize::from(labels.at(action.start) == Some(*action));
    }
    let of = |class: Id| {
        let (durations, labelled) = by_class.remove(&Some(class)).unwrap_or_default();
        let (repetitions, total) = (durations.len(), durations.iter().fold(0.0, |sum, length| sum + length));
        let mean = total / repetitions as f64;
        let squares: f64 = durations.iter().map(|length| (length - mean).powi(2)).sum();
        let deviation = (repetitions > 1).then(|| (squares / (repetitions - 1) as f64).sqrt());
        Statistics { repetitions, labelled, total, mean: (repetitions > 0).then_some(mean), deviation }
    };
    let is_known = shown.labelled_frames() > 0;
    project.classes.iter().filter(|_| is_known).map(|class| class.id).map(of).collect()
}

/// For each recording: its name, the seconds of it that are covered, and its statistics.
pub fn statistics_csv(project: &Project, recordings: &[(&str, f64, Vec<Statistics>)]) -> Vec<u8> {
    let header = "recording label repetitions total_s mean_s sd_s cv_percent labelled_by_user covered_s";
    let number = |value: Option<f64>| value.map_or(String::new(), |value| format!("{value:.3}"));
    let rows = recordings.iter().flat_map(|(name, covered, all)| {
        all.iter().zip(&project.classes).map(move |(of, class)| {
            let names = [sheet::inert(name), sheet::inert(&class.name), of.repetitions.to_string()];
            let times = [Some(of.total), of.mean, of.deviation, of.variation()].map(number);
            names.into_iter().chain(times).chain([of.labelled.to_string(), number(Some(*covered))]).collect()
        })
    });
    sheet::write(std::iter::once(header.split(' ').map(String::from).collect()).chain(rows))
}
