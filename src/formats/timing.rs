//! When each frame was taken, from times in any unit, from frame numbers, or from a rate alone.

use super::capture::{Capture, Stamp, TimeUnit};
use super::{FormatError, Options, Result};
use crate::skeleton::{Clock, DEFAULT_FPS, median};

/// For times that state no unit: the unit's name, how many make a second, and the step between frames up
/// to which it is the likeliest.
const UNITS: [(&str, f64, f64); 7] = [
    ("days", 1.0 / 86_400.0, 2e-5),
    ("minutes", 1.0 / 60.0, 9e-4),
    ("seconds", 1.0, 1.5),
    ("milliseconds", 1e3, 2_000.0),
    ("microseconds", 1e6, 120_000.0),
    ("100 ns ticks", 1e7, 3e6),
    ("nanoseconds", 1e9, f64::INFINITY),
];

/// Few systems record a whole body faster than this.
const HIGHEST_USUAL_FPS: f64 = 500.0;

pub const RATES: std::ops::RangeInclusive<f64> = 0.1..=5000.0;

pub struct Timing {
    pub clock: Clock,
    /// Where the times came from, for the user.
    pub source: String,
    pub is_assumed: bool,
}

/// The median of the steps forwards.
pub fn usual_step(values: &[f64]) -> Option<f64> {
    // Negated, so that of one step and one gap the step is taken.
    Some(-median(values.windows(2).map(|pair| pair[0] - pair[1]).filter(|step| *step < 0.0))?)
}

/// The file's own frame numbers, if it has them and they never fall.
pub fn numbers(frames: &[Stamp]) -> Option<Vec<f64>> {
    let mut numbers: Vec<f64> = frames.iter().map(|stamp| stamp.number).collect();
    (interpolate(&mut numbers) > 0 && numbers.is_sorted()).then_some(numbers)
}

pub fn find(
    capture: &Capture,
    frames: &[Stamp],
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Timing> {
    if options.fps.is_some_and(|fps| !RATES.contains(&fps)) {
        return Err(FormatError::whole(format!(
            "the rate must be from {} to {} fps",
            RATES.start(),
            RATES.end()
        )));
    }
    let mut times: Vec<f64> = frames.iter().map(|stamp| stamp.time).collect();
    drop_unset(&mut times);
    let first_unknown = times.iter().position(|time| !time.is_finite());
    let known = interpolate(&mut times);
    let is_row_count = capture.time_unit == TimeUnit::Unstated
        && usual_step(&times) == Some(1.0)
        && times.iter().all(|time| time.fract() == 0.0)
        && !is_coarse(&times);
    if options.fps.is_none() && known > 1 && usual_step(&times).is_some() && !is_row_count {
        if let Some(stamp) = first_unknown.map(|at| frames[at]) {
            let count = frames.len() - known;
            notes.push(format!(
                "the time is missing in {count} of the frames, from line {}, and is estimated",
                stamp.line
            ));
        }
        return from_times(times, capture.time_unit, frames, notes);
    }
    let stated = options.fps.or(capture.fps);
    let fps = stated.unwrap_or(DEFAULT_FPS);
    if stated.is_none() {
        notes.push(format!("the file gives no time, so {fps} fps is assumed"));
    }
    let numbers = numbers(frames).filter(|numbers| usual_step(numbers).is_some());
    if let Some(stamp) = frames.windows(2).find(|pair| pair[1].number < pair[0].number) {
        notes.push(format!(
            "line {}: the frame numbers start again, so rows are counted instead",
            stamp[1].line
        ));
    }
    let numbered = |numbers: Vec<f64>| Clock::new(numbers.iter().map(|at| (at - numbers[0]) / fps).collect());
    let (clock, counted) = match numbers.map(numbered) {
        Some(clock) if is_believable(&clock) => (clock, "frame numbers"),
        other => {
            let note = "the frame numbers give no believable frame rate, so rows are counted instead";
            notes.extend(other.map(|_| note.into()));
            (Clock::steady(frames.len(), fps), "rows")
        }
    };
    let source = format!("{counted} at {} fps", (fps * 100.0).round() / 100.0);
    Ok(Timing { clock, source, is_assumed: stated.is_none() })
}

fn is_believable(clock: &Clock) -> bool {
    RATES.contains(&(1.0 / clock.period())) && clock.duration().is_finite()
}

fn from_times(
    mut times: Vec<f64>,
    unit: TimeUnit,
    frames: &[Stamp],
    notes: &mut Vec<String>,
) -> Result<Timing> {
    if unit == TimeUnit::Clock {
        unwrap_clock(&mut times);
        // A timecode's frames were read as milliseconds, which then never get far into the second.
        if usual_step(&times).is_some_and(|step| step < 0.0025) && times.iter().all(|time| time.fract() < 0.1)
        {
            times.iter_mut().for_each(|time| *time = time.floor());
        }
    }
    let step = usual_step(&times).unwrap_or(1.0);
    // A rare slip is forgiven, but a column that keeps falling holds something else, such as durations.
    let falls = times.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let slip = if 4 * falls > times.len() { 0.0 } else { 3.0 * step };
    for at in 1..times.len() {
        if times[at] < times[at - 1] - slip {
            let cause =
                "the time goes backwards; if the rows are in order, give the frame rate (--fps) instead";
            return Err(FormatError::at(frames[at].line, cause));
        }
        times[at] = times[at].max(times[at - 1]);
    }
    if is_coarse(&times) {
        spread(&mut times, step);
        notes.push("many frames share each time, so they are spread evenly between them".into());
    }
    let usual = usual_step(&times).unwrap_or(step);
    let guessed = UNITS.into_iter().find(|(_, _, most)| usual <= *most).unwrap_or(UNITS[2]);
    let (name, per_second, _) = match unit {
        TimeUnit::Clock => ("clock times", 1.0, 0.0),
        // .NET's and Kinect's ticks are 100 ns, but other programs' are not.
        TimeUnit::PerSecond(stated) if stated != 1e7 => {
            UNITS.into_iter().find(|unit| unit.1 == stated).unwrap_or(guessed)
        }
        _ => guessed,
    };
    // At these steps, a slow camera's microseconds look like a fast one's ticks.
    let is_doubtful = (70_000.0..250_000.0).contains(&usual) || usual < 1.0 / HIGHEST_USUAL_FPS;
    if unit == TimeUnit::Unstated && is_doubtful {
        let fps = per_second / usual;
        notes.push(format!(
            "the times are taken as {name}, which gives {fps:.0} fps; if that is wrong, give the rate (--fps)"
        ));
    }
    unpack_digits(&mut times, per_second);
    let seconds: Vec<f64> =
        times.iter().map(|time| ((time - times[0]) / per_second * 1e6).round() / 1e6).collect();
    let clock = Clock::new(seconds);
    if !is_believable(&clock) || usual / per_second < 1e-5 {
        let cause =
            format!("as {name}, the times give no believable frame rate; give the rate (--fps) instead");
        return Err(FormatError::whole(cause));
    }
    Ok(Timing { clock, source: name.into(), is_assumed: false })
}

/// Beside times that count from long ago, a 0 is one that was never set.
fn drop_unset(times: &mut [f64]) {
    let set: Vec<f64> = times.iter().copied().filter(|time| *time > 0.0).collect();
    if usual_step(&set).is_some_and(|step| set[0] > 1e5 * step) {
        times.iter_mut().filter(|time| **time == 0.0).for_each(|time| *time = f64::NAN);
    }
}

/// Reads numbers such as 130102.5 as the clock times that they are, where the seconds go from 59 to 0.
fn unpack_digits(times: &mut [f64], per_second: f64) {
    let second = |time: f64| time % (100.0 * per_second) / per_second;
    let turns = |pair: &[f64]| second(pair[0]) > 59.0 && second(pair[1]) < 1.0;
    if times.iter().all(|time| second(*time) < 60.0) && times.windows(2).any(turns) {
        let field = |time: f64, place: f64| (time / per_second / place).floor() % 100.0;
        times
            .iter_mut()
            .for_each(|time| *time = second(*time) + 60.0 * field(*time, 1e2) + 3600.0 * field(*time, 1e4));
        unwrap_clock(times);
        times.iter_mut().for_each(|time| *time *= per_second);
    }
}

/// Carries a clock on past midnight, and past the hour or noon where it does not show those.
fn unwrap_clock(times: &mut [f64]) {
    let mut added = 0.0;
    for at in 1..times.len() {
        let fall = times[at - 1] - (times[at] + added);
        added += [3600.0, 43200.0, 86400.0]
            .into_iter()
            .find(|turn| (0.0..60.0).contains(&(turn - fall)))
            .unwrap_or(0.0);
        times[at] += added;
    }
}

/// Whether the clock ticks more slowly than frames come.
fn is_coarse(times: &[f64]) -> bool {
    5 * times.chunk_by(|a, b| a == b).count() < 3 * times.len()
}

fn spread(times: &mut [f64], step: f64) {
    let lengths: Vec<f64> = times.chunk_by(|a, b| a == b).map(|run| run.len() as f64).collect();
    for (at, run) in times.chunk_by_mut(|a, b| a == b).enumerate() {
        // The first and last ticks are seen only in part.
        let neighbour = if at == 0 { 1 } else { at - usize::from(at + 1 == lengths.len()) };
        let full = lengths[at].max(lengths.get(neighbour).copied().unwrap_or(0.0));
        let missed = if at == 0 { full - lengths[at] } else { 0.0 };
        run.iter_mut().enumerate().for_each(|(frame, time)| *time += step * (missed + frame as f64) / full);
    }
}

/// Fills in what is not finite, and returns how many values were.
fn interpolate(values: &mut [f64]) -> usize {
    let known: Vec<usize> = (0..values.len()).filter(|at| values[*at].is_finite()).collect();
    let (Some(&first), Some(&last)) = (known.first(), known.last()) else { return 0 };
    let step = usual_step(values).unwrap_or(0.0);
    for pair in known.windows(2) {
        let slope = (values[pair[1]] - values[pair[0]]) / (pair[1] - pair[0]) as f64;
        (pair[0] + 1..pair[1]).for_each(|at| values[at] = values[at - 1] + slope);
    }
    (0..first).rev().for_each(|at| values[at] = values[at + 1] - step);
    (last + 1..values.len()).for_each(|at| values[at] = values[at - 1] + step);
    known.len()
}
