//! CTC's forward-backward algorithm, in logarithms. Burn's takes twenty launches, and sums in no fixed order.

use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::tensor::CubeTensor;

use super::{buffer, empty_beside, upload};
use crate::model::ctc::path_of;

/// WGSL has no infinity.
const IMPOSSIBLE: f32 = -1e30;
/// In a cube, which sweeps one window in one direction.
const UNITS: usize = 64;

/// Launches the sweeps over `logs`, for each window's `(frames, transcript)`.
pub fn align(
    logs: &CubeTensor,
    [rows, states]: [usize; 2],
    transcripts: &[(usize, Vec<usize>)],
) -> AlignmentLaunch {
    let paths: Vec<Vec<usize>> = transcripts.iter().map(|(_, transcript)| path_of(transcript)).collect();
    let (windows, width) = (paths.len(), paths.iter().map(Vec::len).fold(0, usize::max));
    let entries = transcripts.iter().zip(paths).flat_map(|((frames, _), mut path)| {
        let sizes = [*frames, path.len()];
        path.resize(width, 0);
        sizes.into_iter().chain(path).map(|value| value as f32)
    });
    let (paths, sweeps) = (upload(logs, &entries.collect::<Vec<_>>()), empty_beside(logs, [2, rows, width]));
    let alignment =
        || AlignmentLaunch::new(buffer(logs), buffer(&paths), buffer(&sweeps), rows, windows, states, width);
    sweep::launch(
        &logs.client,
        CubeCount::new_2d(windows as u32, 2),
        CubeDim::new_1d(UNITS as u32),
        alignment(),
    );
    alignment()
}

#[derive(CubeLaunch, CubeType)]
pub struct Alignment {
    pub logs: Box<[f32]>,
    /// For each window: its real frames, its path's length, and its path, padded to `width`.
    paths: Box<[f32]>,
    /// `[2, rows, width]`: the log-probability of all up to each place on the path, and of all from it on.
    sweeps: Box<[f32]>,
    pub rows: usize,
    pub windows: usize,
    pub states: usize,
    width: usize,
}

#[cube]
impl Alignment {
    /// The negative log-likelihood of a window's transcript.
    pub fn loss(&self, window: usize) -> f32 {
        // A path starts at either of its first two places.
        let first = self.cell(1usize, window, 0usize);
        let second = if self.places(window) > 1 { self.sweeps[first + 1] } else { IMPOSSIBLE };
        -log_of_sum(self.sweeps[first], second, IMPOSSIBLE)
    }

    /// The probability that a path which spells the transcript is in `state` at `row`.
    pub fn occupancy(&self, row: usize, state: usize) -> f32 {
        let window = row % self.windows;
        let mut total = 0.0f32;
        if row / self.windows < self.frames(window) {
            let rest = self.loss(window) - self.logs[row * self.states + state];
            for place in 0..self.places(window) {
                if self.state(window, place) == state {
                    let both = self.sweeps[self.cell(0usize, row, place)]
                        + self.sweeps[self.cell(1usize, row, place)];
                    total += (both + rest).exp();
                }
            }
        }
        total
    }

    fn frames(&self, window: usize) -> usize {
        usize::cast_from(self.paths[window * (self.width + 2)])
    }

    fn places(&self, window: usize) -> usize {
        usize::cast_from(self.paths[window * (self.width + 2) + 1])
    }

    fn state(&self, window: usize, place: usize) -> usize {
        usize::cast_from(self.paths[window * (self.width + 2) + 2 + place])
    }

    fn cell(&self, direction: usize, row: usize, place: usize) -> usize {
        (direction * self.rows + row) * self.width + place
    }
}

#[cube(launch)]
fn sweep(alignment: &mut Alignment) {
    let (window, direction) = (CUBE_POS_X as usize, CUBE_POS_Y as usize);
    let (frames, places) = (alignment.frames(window), alignment.places(window));
    for step in 0..alignment.rows / alignment.windows {
        if step < frames {
            let row = nth(direction, step, frames) * alignment.windows + window;
            for passed in range_stepped(UNIT_POS as usize, places, UNITS) {
                let place = nth(direction, passed, places);
                let state = alignment.state(window, place);
                let mut arrival = select(passed < 2, 0.0f32, IMPOSSIBLE);
                if step > 0 {
                    let before = nth(direction, step - 1, frames) * alignment.windows + window;
                    let first = alignment.cell(direction, before, 0usize);
                    let mut advanced = f32::new(IMPOSSIBLE);
                    let mut skipped = f32::new(IMPOSSIBLE);
                    if passed >= 1 {
                        advanced = alignment.sweeps[first + nth(direction, passed - 1, places)];
                    }
                    if passed >= 2 {
                        let from = nth(direction, passed - 2, places);
                        skipped = select(
                            alignment.state(window, from) != state,
                            alignment.sweeps[first + from],
                            skipped,
                        );
                    }
                    arrival = log_of_sum(alignment.sweeps[first + place], advanced, skipped);
                }
                let cell = alignment.cell(direction, row, place);
                alignment.sweeps[cell] = arrival + alignment.logs[row * alignment.states + state];
            }
        }
        sync_storage();
    }
}

/// Of `count` things, from the first in direction 0, and otherwise from the last.
#[cube]
fn nth(direction: usize, index: usize, count: usize) -> usize {
    select(direction == 0, index, count - 1 - index)
}

#[cube]
fn log_of_sum(a: f32, b: f32, c: f32) -> f32 {
    let most = a.max(b).max(c);
    most + ((a - most).exp() + (b - most).exp() + (c - most).exp()).ln()
}
