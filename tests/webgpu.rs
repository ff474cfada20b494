//! The GPU against the CPU. `scripts/test` runs this in Chromium, on its software WebGPU adapter. On a machine's own
//! GPU: `cargo test --release --test webgpu -- --ignored`.
#![cfg(feature = "gpu")]

use burn::prelude::*;
use burn::tensor::activation::log_softmax;
use skelseg::engine::{Engine, Fingerprint};
use skelseg::model::{Init, LossWeights, Targets, read_back};
use skelseg::protocol::{DeviceKind, Preset, Request, TrainOptions};
use skelseg::synth::demo;
use skelseg::train::Trainer;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

#[cfg(not(target_arch = "wasm32"))]
#[test]
#[ignore = "needs a GPU"]
fn natively() {
    futures::executor::block_on(the_gpu_agrees_with_the_cpu());
}

// One test, because a page can open the GPU only once.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
async fn the_gpu_agrees_with_the_cpu() {
    let engine = Engine::start(DeviceKind::Gpu).await.unwrap();
    let (cpu, gpu) = (&Device::flex(), engine.device());
    assert_ne!(gpu, cpu);
    for preset in [Preset::Small, Preset::Paper] {
        let on_cpu = Fingerprint::of(preset, cpu).await.unwrap();
        let on_gpu = Fingerprint::of(preset, gpu).await.unwrap();
        assert!(on_cpu.gradients.iter().filter(|gradient| gradient.abs() > 1e-4).count() > 500);
        assert!(on_cpu.losses[1] < 0.98 * on_cpu.losses[0], "a step must show: {:?}", on_cpu.losses);
        assert!(on_cpu.agrees_with(&on_gpu), "{preset:?}: {:?} and {:?}", on_cpu.losses, on_gpu.losses);
    }

    let long: Vec<usize> = (0..150).map(|frame| frame / 2 % 5).collect();
    for windows in [vec![vec![2]], vec![long, vec![0; 9], vec![1, 0, 1, 1, 0, 1], vec![3]]] {
        for (smoothing, ctc) in [(0.0, 0.0), (5.0, 0.0), (0.0, 1.0)] {
            let weights = LossWeights { smoothing, ctc };
            let (on_cpu, on_gpu) = (loss(&windows, weights, cpu).await, loss(&windows, weights, gpu).await);
            assert!(on_cpu.agrees_with(&on_gpu), "{weights:?}: {:?} and {:?}", on_cpu.losses, on_gpu.losses);
        }
    }

    for ((name, on_cpu), (_, on_gpu)) in changes(cpu).await.into_iter().zip(changes(gpu).await) {
        let [size, error] = [0.0, 1.0]
            .map(|share| on_cpu.iter().zip(&on_gpu).map(|(a, b)| (a - share * b).abs()).sum::<f32>());
        assert!(error < 0.02 * size, "{name}: off by {error} in {size}");
    }

    // Every request fails once the GPU has logged an error.
    engine.run(Request::Demo, &mut drop).await.unwrap();
    log::error!("a shader failed validation");
    let error = engine.run(Request::Demo, &mut drop).await.unwrap_err();
    assert_eq!(error.to_string(), "the GPU cannot be used: a shader failed validation");
}

/// Of scores far enough apart for some jumps to be truncated.
async fn loss(windows: &[Vec<usize>], weights: LossWeights, device: &Device) -> Fingerprint {
    let (device, frames) = (device.clone().autodiff(), windows[0].len());
    let scores = Init::new(0, &device).uniform([frames * windows.len(), 5], 1).val();
    let loss =
        Targets::new(windows, frames, 5, &device).loss(vec![log_softmax(scores.clone() * 4.0, 1)], weights);
    let gradients = read_back(scores.grad(&loss.backward()).unwrap()).await.unwrap();
    Fingerprint { losses: read_back(loss.without_autodiff()).await.unwrap(), gradients }
}

/// What two steps of training add to each parameter of the default network.
async fn changes(device: &Device) -> Vec<(String, Vec<f32>)> {
    let options = TrainOptions { matching: false, ..TrainOptions::default() };
    let mut trainer = Trainer::new(&[demo::recordings().remove(0).1], options, None, device).await.unwrap();
    let before = trainer.network_weights().await.unwrap().tensors;
    (0..2).for_each(|_| drop(trainer.step()));
    let after = trainer.network_weights().await.unwrap().tensors.into_iter();
    let since =
        |name: &str, now: Vec<f32>| now.iter().zip(&before[name].values).map(|(a, b)| a - b).collect();
    after.map(|(name, matrix)| (name.clone(), since(&name, matrix.values))).collect()
}
