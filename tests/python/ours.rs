//! Our side of the comparisons with PyTorch and onnxruntime. Each command prints a safetensors file.
//!
//! `ours batch WEIGHTS LENGTH...`: a batch with a window of each length, and all that is made of it.
//! `ours scores WEIGHTS RECORDING`: the network's frame scores, as segmenting computes them.

use std::fs::{self, File};
use std::io::Write;

use anyhow::{Result, bail};
use burn::prelude::*;
use futures::executor::block_on;
use rand::SeedableRng;
use skelseg::engine::tracks;
use skelseg::formats::{self, Content, Options};
use skelseg::matching::{Scorer, blocks};
use skelseg::model::{LossWeights, Matrix, Parameters, Tensors, Training, Weights, read_back, tensor_file};
use skelseg::synth::{Library, Random, demo};
use skelseg::train::{Batch, Recipe};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [command, weights, rest @ ..] = &args[..] else { bail!("too few arguments") };
    let weights = Weights::from_bytes(&fs::read(weights)?)?;
    let found = match command.as_str() {
        "batch" => {
            block_on(batch(&weights, rest.iter().map(|text| text.parse()).collect::<Result<_, _>>()?))?
        }
        "scores" => block_on(scores(weights, &rest[0]))?,
        _ => bail!("unknown command {command}"),
    };
    Ok(std::io::stdout().write_all(&tensor_file::write(&found, None))?)
}

fn matrix(values: Vec<f32>, columns: usize) -> Matrix {
    Matrix { shape: vec![values.len() / columns, columns], values }
}

async fn scores(mut weights: Weights, path: &str) -> Result<Tensors> {
    let Content::Recording(opened) = formats::read(File::open(path)?, &Options::default())? else {
        bail!("{path} is no recording")
    };
    weights.card.matching = None;
    let (scorer, mut values) = (Scorer::new(&weights, &Device::flex())?, Vec::new());
    for track in tracks(&weights.card, &opened.recording)? {
        for block in blocks(track.poses.len()) {
            values.extend(scorer.scores(&track.poses, block).await?);
        }
    }
    Ok(Tensors::from([("scores".into(), matrix(values, weights.card.states().count()))]))
}

async fn batch(weights: &Weights, lengths: Vec<usize>) -> Result<Tensors> {
    let (card, device, mut found) = (&weights.card, Device::flex().autodiff(), Tensors::new());
    let examples: Vec<_> = demo::recordings().into_iter().map(|(_, example)| example).collect();
    let library = Library::cut(&examples[..lengths.len()], card.rate)?;
    let windows: Vec<_> =
        library.stretches.iter().zip(lengths.iter().map(|length| 20..20 + length)).collect();
    for (index, (sequence, frames)) in windows.iter().enumerate() {
        let features = card.features.extract(&sequence.poses, frames.clone(), card.dims, card.rate);
        let states = sequence.marks[frames.clone()].iter().map(|mark| card.states().of_mark(*mark) as f32);
        found.insert(format!("features/{index}"), matrix(features, card.features.per_frame()));
        found.insert(format!("states/{index}"), matrix(states.collect(), 1));
    }

    let batch = Batch::new(&windows, lengths.into_iter().fold(0, usize::max), card, &device);
    let random = &mut Random::seed_from_u64(0);
    for (mode, training) in [("inference", None), ("training", Some(Training { dropout: 0.0, random }))] {
        for (index, stage) in batch.forward(&weights.network(&device)?, training).into_iter().enumerate() {
            found.insert(format!("{mode}/{index}"), matrix(read_back(stage).await?, card.states().count()));
        }
    }
    let factors = [
        ("cross_entropy", LossWeights { smoothing: 0.0, ctc: 0.0 }),
        ("with_smoothing", LossWeights { smoothing: 1.0, ctc: 0.0 }),
        ("with_ctc", LossWeights { smoothing: 0.0, ctc: 1.0 }),
        ("preset", Recipe::of(card.training.preset.unwrap_or_default()).loss),
    ];
    for (case, factors) in factors {
        let network = weights.network(&device)?;
        let loss = batch.loss(&network, factors, Training { dropout: 0.0, random });
        let gradients = network.gradients(loss.backward()).await?;
        found.extend(gradients.into_iter().map(|(name, gradient)| (format!("{case}/{name}"), gradient)));
        found.insert(case.into(), matrix(read_back(loss).await?, 1));
    }
    Ok(found)
}
