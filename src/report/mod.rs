//! What leaves a project: counts and durations, a figure, clips, and labels for other programs.

mod export;
mod figure;
mod statistics;

pub use export::{Export, Scope, write_synthetic};
pub use figure::{Row, timeline_svg};
pub use statistics::{Statistics, statistics, statistics_csv};

/// `1:05`, or `2:01:05` from an hour up.
pub fn clock_time(seconds: f64) -> String {
    let whole = seconds as u64;
    match whole / 3600 {
        0 => format!("{}:{:02}", whole / 60, whole % 60),
        hours => format!("{hours}:{:02}:{:02}", whole / 60 % 60, whole % 60),
    }
}

/// A round number of seconds between the marks of a time axis, no less than `least`.
pub fn tick_step(least: f64) -> f64 {
    let steps = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0];
    steps.into_iter().find(|step| *step >= least).unwrap_or((least / 3600.0).ceil() * 3600.0)
}
