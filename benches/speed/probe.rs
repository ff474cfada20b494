//! The pieces of the engine that `scripts/bench` times against other libraries. In the browser, its page calls
//! them; natively, `probe PRESET DEVICE STEPS OUT` writes the starting weights, and prints the seconds that each
//! step takes.

use burn::prelude::*;
use futures::executor::block_on;
use skelseg::matching::{Scorer, blocks};
use skelseg::model::{Weights, read_back};
use skelseg::protocol::TrainOptions;
use skelseg::synth::demo;
use skelseg::train::{Trainer, Windows};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

/// A trainer on two of the demo's recordings, and one batch.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Probe {
    trainer: Trainer,
    windows: Windows,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Probe {
    pub fn small(ctc: bool) -> Self {
        Self::new(TrainOptions { ctc, matching: false, ..TrainOptions::default() }, &Device::flex())
    }

    fn new(options: TrainOptions, device: &Device) -> Self {
        let examples: Vec<_> = demo::recordings().into_iter().take(2).map(|(_, example)| example).collect();
        let trainer = block_on(Trainer::new(&examples, options, None, device)).unwrap();
        Self { windows: trainer.next_windows().clone(), trainer }
    }

    pub fn weights(&self) -> Vec<u8> {
        block_on(self.trainer.network_weights()).unwrap().to_bytes()
    }

    /// `[frames, windows, features]`
    pub fn features(&self) -> Vec<f32> {
        self.windows.features.clone()
    }

    /// `[windows, frames]`
    pub fn states(&self) -> Vec<usize> {
        self.windows.shown.concat()
    }

    pub fn learning_rate(&self, step: usize) -> f64 {
        self.trainer.recipe.learning_rate(step)
    }

    /// Forward, loss, backward and optimiser, on the one batch. Returns the loss.
    pub fn step(&mut self) -> f32 {
        block_on(read_back(self.trainer.learner.learn(self.windows.clone()))).unwrap()[0]
    }

    /// The same on a new batch, as in real training.
    pub fn step_with_synthesis(&mut self) -> f32 {
        block_on(read_back(self.trainer.step())).unwrap()[0]
    }
}

/// A weights file's network.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Network(Scorer);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Network {
    pub fn open(file: &[u8]) -> Self {
        Self(Scorer::new(&Weights::from_bytes(file).unwrap(), &Device::flex()).unwrap())
    }

    /// How a recording of `frames` is cut: the start and the end of each block, then of what it sees.
    pub fn blocks(&self, frames: usize) -> Vec<usize> {
        let with_seen = |block| [self.0.reader.seen_from(&block, frames), block];
        blocks(frames)
            .map(with_seen)
            .flat_map(|[seen, own]| [own.start, own.end, seen.start, seen.end])
            .collect()
    }

    /// `[frames, features]` to log-probabilities.
    pub fn logs(&self, features: Vec<f32>) -> Vec<f32> {
        let frames = features.len() / self.0.card().features.per_frame();
        block_on(self.0.reader.logs_of(features, 0..frames)).unwrap()
    }
}

/// Reads a recording as the page's worker does, and returns how many frames it has.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen]
pub fn frames_in(file: &[u8]) -> usize {
    use skelseg::formats::{Batch, Content, Options};

    let mut frames = 0;
    Batch::new(&Options::default()).add("long.csv", std::io::Cursor::new(file), &mut |item| {
        if let Ok(Content::Recording(opened)) = item.content {
            frames = opened.recording.frames();
        }
    });
    frames
}

/// The inner loop of a matrix product at its best, on values in the nearest cache. Returns its operations.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen]
#[target_feature(enable = "relaxed-simd")]
pub fn peak_flops() -> f64 {
    use std::arch::wasm32::{f32x4_relaxed_madd, f32x4_splat};
    use std::hint::black_box;

    const ROUNDS: usize = 30_000;
    const DEPTH: usize = 256;
    let (factors, mut sums) = ([[f32x4_splat(0.5); 6]; DEPTH], [f32x4_splat(0.0); 8]);
    for _ in 0..ROUNDS {
        for row in black_box(&factors) {
            sums = std::array::from_fn(|at| f32x4_relaxed_madd(row[at % 2], row[2 + at / 2], sums[at]));
        }
    }
    black_box(sums);
    (ROUNDS * DEPTH * 8 * 2 * 4) as f64
}

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    #[global_allocator]
    static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

    let [_, preset, device, steps, out] =
        std::env::args().collect::<Vec<_>>().try_into().expect("four arguments");
    let preset = serde_json::from_value(preset.into()).unwrap();
    let engine = block_on(skelseg::engine::Engine::start(device.parse().unwrap())).unwrap();
    let mut probe =
        Probe::new(TrainOptions { preset: Some(preset), ..TrainOptions::default() }, engine.device());
    std::fs::write(out, probe.weights()).unwrap();
    let time = |_| {
        let started = std::time::Instant::now();
        probe.step();
        started.elapsed().as_secs_f64()
    };
    println!("{:?}", (0..steps.parse().unwrap()).map(time).collect::<Vec<_>>());
}
