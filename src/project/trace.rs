//! How fast the body moves in each frame: what the timeline draws, and where it pauses.

use std::ops::Range;

use crate::skeleton::{Recording, mean, quantile};

/// Movement is measured across this long either way, which a sensor's jitter does not add up over.
const SPEED_REACH_S: f64 = 0.1;

/// A dip is a pause if it is the lowest within the first of these, and half the highest within the second.
const DIP_REACH_S: [f64; 2] = [0.2, 0.6];

/// Each level of the pyramid has one value for this many of the level below.
const FAN: usize = 8;

#[derive(Debug, PartialEq)]
pub struct Trace {
    speeds: Vec<u8>,
    /// The lowest and highest speed in each run of `FAN`, `FAN²`, ... frames.
    levels: Vec<Vec<[u8; 2]>>,
    /// Up to this speed, the body is at rest.
    rest: u8,
    period: f64,
}

fn widest(ranges: impl Iterator<Item = [u8; 2]>) -> [u8; 2] {
    ranges.fold([u8::MAX, 0], |[low, high], [a, b]| [low.min(a), high.max(b)])
}

impl Trace {
    /// The joints' mean speed in each frame, with 255 for the recording's fastest movements.
    pub fn measure(recording: &Recording) -> Vec<u8> {
        let (last, reach) = (recording.frames() - 1, frames_in(SPEED_REACH_S, recording.clock.period()));
        let speed = |frame: usize| {
            let (from, to) = (frame.saturating_sub(reach), last.min(frame.saturating_add(reach)));
            let moves = recording.frame(from).iter().zip(recording.frame(to));
            mean(moves.map(|(a, b)| Some((a - b).norm()))) / (to - from).max(1) as f32
        };
        let speeds: Vec<f32> = (0..=last).map(speed).collect();
        let fast = quantile(speeds.iter().copied().filter(|speed| *speed > 0.0), 0.98).unwrap_or(1.0);
        speeds.iter().map(|speed| (255.0 * speed / fast) as u8).collect()
    }

    pub fn new(speeds: Vec<u8>, period: f64) -> Self {
        let runs = speeds.chunks(FAN).map(|run| widest(run.iter().map(|speed| [*speed; 2])));
        let above = |level: &Vec<[u8; 2]>| {
            (level.len() > FAN).then(|| level.chunks(FAN).map(|run| widest(run.iter().copied())).collect())
        };
        let levels = std::iter::successors(Some(runs.collect()), above).collect();
        let slowest = quantile(speeds.iter().copied().step_by(speeds.len() / 4096 + 1), 0.1).unwrap_or(0);
        Self { rest: slowest + (u8::MAX - slowest) / 12, speeds, levels, period }
    }

    /// The lowest and highest speed in `frames`, in time that grows with the logarithm of their number.
    pub fn range(&self, frames: Range<usize>) -> [u8; 2] {
        let (mut at, end) = (frames.start, frames.end.min(self.speeds.len()));
        widest(std::iter::from_fn(|| {
            let mut found = [*self.speeds[..end].get(at)?; 2];
            let mut length = 1;
            for level in &self.levels {
                if at % (length * FAN) != 0 || at + length * FAN > end {
                    break;
                }
                length *= FAN;
                found = level[at / length];
            }
            at += length;
            Some(found)
        }))
    }

    /// Whether the body comes to rest at `frame`, sets off, or all but stops between two movements.
    pub fn is_pause(&self, frame: usize) -> bool {
        let Some(&[before, now]) = self.speeds.get(frame.saturating_sub(1)..=frame) else { return false };
        let [near, far] = DIP_REACH_S.map(|seconds| frames_in(seconds, self.period));
        let (earlier, later) = (|reach| frame.saturating_sub(reach), |reach| frame.saturating_add(reach));
        let is_dip = || {
            let peak = self.range(earlier(far)..frame)[1].min(self.range(frame..later(far))[1]);
            now == self.range(earlier(near)..later(near + 1))[0] && now <= peak / 2
        };
        (before <= self.rest) != (now <= self.rest) || (now > self.rest && is_dip())
    }
}

fn frames_in(seconds: f64, period: f64) -> usize {
    ((seconds / period).round() as usize).clamp(1, 1000)
}
