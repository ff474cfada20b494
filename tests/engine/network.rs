use burn::prelude::*;
use burn::tensor::Tolerance;
use futures::executor::block_on;
use rand::SeedableRng;
use skelseg::model::{Card, Init, LossWeights, MsGcn, Parameters, Training};
use skelseg::protocol::{Preset, TrainOptions};
use skelseg::synth::{Library, Random};
use skelseg::train::{Batch, Recipe};

use crate::support::DEMO;

const PRESETS: [Preset; 2] = [Preset::Small, Preset::Paper];

fn setting(preset: Preset) -> (Library, Card) {
    let library = Library::cut(&DEMO[..1], 6.0).unwrap();
    let card = Recipe::of(preset).card(&library, TrainOptions::default());
    (library, card)
}

#[test]
fn the_paper_preset_has_the_papers_parameters() {
    let (library, card) = setting(Preset::Paper);
    let (states, layer) = (library.classes.len() + 1, |inputs: usize, outputs: usize| (inputs + 1) * outputs);
    // A batch norm has a scale, a shift and two running statistics.
    let block = 3 * 20 * 20 + layer(3 * 64, 64) + 4 * 64 + layer(3 * 64, 64) + 4 * 64;
    let first = 4 * 120 + layer(6, 64) + 10 * block + layer(64, states);
    let refinement = layer(states, 64) + 10 * (layer(3 * 64, 64) + layer(64, 64)) + layer(64, states);
    assert_eq!(MsGcn::new(&card, &mut Init::new(0, &Device::flex())).num_params(), first + 3 * refinement);
}

#[test]
fn padding_never_changes_a_real_frames_output_or_the_loss() {
    let device = Device::flex();
    for preset in PRESETS {
        let (library, card) = setting(preset);
        let windows = [(&library.stretches[0], 0..30), (&library.stretches[0], 40..61)];
        let outputs = |frames: usize| {
            let network = MsGcn::new(&card, &mut Init::new(0, &device));
            let (batch, mut random) =
                (Batch::new(&windows, frames, &card, &device), Random::seed_from_u64(0));
            let inferred = batch.forward(&network, None);
            let trained = batch.forward(&network, Some(Training { dropout: 0.0, random: &mut random }));
            let loss =
                batch.loss(&network, Recipe::of(preset).loss, Training { dropout: 0.0, random: &mut random });
            let both_real = |stage: Tensor<2>| stage.narrow(0, 0, 2 * 21).flatten(0, 1);
            Tensor::cat(inferred.into_iter().chain(trained).map(both_real).chain([loss]).collect(), 0)
                .into_data()
        };
        outputs(30).assert_approx_eq::<f32>(&outputs(77), Tolerance::absolute(1e-4));

        let network = MsGcn::new(&card, &mut Init::new(0, &device));
        let last =
            |frames| Batch::new(&windows[1..], frames, &card, &device).forward(&network, None).pop().unwrap();
        last(21)
            .into_data()
            .assert_approx_eq::<f32>(&last(50).narrow(0, 0, 21).into_data(), Tolerance::absolute(1e-5));
    }
}

#[test]
fn gradients_match_finite_differences() {
    let device = Device::flex().autodiff();
    for preset in PRESETS {
        let (library, mut card) = setting(preset);
        let shape = &mut card.architecture;
        (shape.encoder, shape.refinement.layers, shape.refinements) = (shape.encoder.with_depth(2), 2, 1);
        let batch = Batch::new(
            &[(&library.stretches[0], 0..20), (&library.stretches[0], 30..45)],
            20,
            &card,
            &device,
        );
        // Smoothing holds its earlier frame constant, so its gradient is not its slope.
        let weights = LossWeights { smoothing: 0.0, ctc: 0.05 };
        let loss = |network: &MsGcn| {
            batch.loss(network, weights, Training { dropout: 0.3, random: &mut Random::seed_from_u64(0) })
        };
        let fresh = || MsGcn::new(&card, &mut Init::new(0, &device));
        let (network, start) = (fresh(), block_on(fresh().tensors()).unwrap());
        let gradients = block_on(network.clone().gradients(loss(&network).backward())).unwrap();

        let mut checked = 0;
        for (name, gradient) in &gradients {
            // Along the gradient, the slope is its length.
            let length = gradient.values.iter().map(|value| value * value).sum::<f32>().sqrt();
            if length < 0.02 || name.ends_with(".mean") || name.ends_with(".variance") {
                continue;
            }
            let loss_at = |distance: f32| {
                let mut tensors = start.clone();
                let values = &mut tensors.get_mut(name).unwrap().values;
                values
                    .iter_mut()
                    .zip(&gradient.values)
                    .for_each(|(value, slope)| *value += distance * slope / length);
                loss(&fresh().with_tensors(&tensors).unwrap()).into_scalar::<f32>()
            };
            let slope = (loss_at(0.004) - loss_at(-0.004)) / 0.008;
            assert!((slope / length - 1.0).abs() < 0.05, "{preset:?} {name}: {slope} against {length}");
            checked += 1;
        }
        assert!(checked > gradients.len() / 2, "{checked} of {}", gradients.len());
    }
}
