use std::sync::Arc;

use burn::prelude::*;
use futures::executor::block_on;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use skelseg::model::{Card, Weights};
use skelseg::protocol::{Event, Preset, Request, TrainOptions};
use skelseg::synth::{Library, Random};
use skelseg::train::{Batch, Care, Trainer};

use crate::support::*;

#[test]
fn a_saved_and_reloaded_model_gives_the_same_output() {
    let device = Device::flex();
    for preset in [Preset::Small, Preset::Paper] {
        let options = TrainOptions { preset: Some(preset), ..steps(1) };
        let mut trainer = block_on(Trainer::new(&DEMO[..1], options, None, &device)).unwrap();
        trainer.step();
        let saved = block_on(trainer.weights(Care::DRAFT)).unwrap();
        let reloaded = Weights::from_bytes(&saved.to_bytes()).unwrap();
        assert!(reloaded == saved);

        let library = Library::cut(&DEMO[1..2], saved.card.rate).unwrap();
        let batch = Batch::new(&[(&library.stretches[0], 0..60)], 60, &saved.card, &device);
        let [before, after] = [trainer.learner.network().valid(), reloaded.network(&device).unwrap()]
            .map(|network| batch.forward(&network, None).pop().unwrap().into_data());
        before.assert_eq(&after, true);
    }
}

#[test]
fn the_file_holds_no_recording() {
    // Its size depends on the classes alone, give or take the digits of their durations and order.
    let [few, many] = [&DEMO[..1], &DEMO[..]]
        .map(|examples| Weights::from_bytes(&train(examples, steps(1), None).weights).unwrap());
    let shapes =
        |weights: &Weights| weights.tensors.values().map(|matrix| matrix.shape.clone()).collect::<Vec<_>>();
    assert_eq!(shapes(&few), shapes(&many));
    assert!(serde_json::to_string(&many.card).unwrap().len() < 1500);
}

#[test]
fn damaged_and_newer_files_are_refused_with_the_cause() {
    let good = train(&DEMO[..1], steps(1), None).weights;
    let refusal =
        |bytes: Vec<u8>| run(Request::OpenModel { weights: Arc::new(bytes) }).unwrap_err().to_string();
    let edited = |from: &str, to: &str| {
        let at = good.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        refusal([&good[..at], to.as_bytes(), &good[at + from.len()..]].concat())
    };
    for length in [0, 5, 100, good.len() - 1] {
        assert!(refusal(good[..length].to_vec()).starts_with("not a weights file"));
    }
    assert!(edited("skelseg", "someone").contains("not made by skelseg"));
    assert!(edited(r#"format_version\":3"#, r#"format_version\":9"#).contains("update skelseg"));
    assert!(refusal([&u64::MAX.to_le_bytes(), &good[8..]].concat()).starts_with("not a weights file"));
    assert!(refusal([&good[..good.len() - 4], &0.5f32.to_le_bytes()].concat()).contains("checksum"));
    assert!(edited(r#"phases\":3"#, r#"phases\":0"#).contains("out of range"));
    assert!(edited(r#"rate\":15"#, r#"rate\":95"#).contains("checksum"));
    let rewritten = |change: fn(&mut Card)| {
        let mut weights = Weights::from_bytes(&good).unwrap();
        change(&mut weights.card);
        refusal(weights.to_bytes())
    };
    assert!(rewritten(|card| card.architecture.first_stage.channels = 1 << 40).contains("out of range"));
    assert!(rewritten(|card| card.habits.successions = vec![[0, 1, 1]; 2]).contains("out of range"));
    assert!(
        rewritten(|card| card.architecture.refinement.channels += 1).contains("at tensor refinements.0.")
    );
    assert!(
        rewritten(|card| card.matching.as_mut().unwrap().prototypes[0] += 1).contains("at tensor prototypes")
    );
    assert!(
        edited("base.layers.0.dilated.bias", "base.layers.0.dilated.BIAS")
            .contains("at tensor base.layers.0")
    );
    assert!(
        refusal([&good[..good.len() - 4], &f32::NAN.to_le_bytes()].concat()).contains("damaged at tensor")
    );
}

#[test]
fn a_checksum_in_format_2_is_not_held_to_the_present_rule() {
    let (mut file, version) =
        (include_bytes!("../fixtures/version-3.safetensors").to_vec(), br#"version\":3"#);
    let end = file.windows(version.len()).position(|window| window == version).unwrap() + version.len();
    file[end - 1] = b'2';
    assert_eq!(Weights::from_bytes(&file).unwrap().card.classes.len(), 6);
}

#[test]
fn settings_changed_at_random_are_refused_or_used_without_a_panic() {
    let good = Weights::from_bytes(&train(&DEMO[..1], steps(1), None).weights).unwrap();
    let (json, recording) =
        (serde_json::to_string(&good.card).unwrap(), Arc::new(DEMO[1].recording.until(4.0)));
    let digits: Vec<usize> =
        json.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).collect();
    let (mut random, mut outcomes) = (Random::seed_from_u64(0), [0; 2]);
    for _ in 0..300 {
        let (mut json, at) = (json.clone(), *digits.choose(&mut random).unwrap());
        json.replace_range(
            at..=at,
            ["0", "1", "9", "255", "4294967296", "1e-30", "1e30"].choose(&mut random).unwrap(),
        );
        let Ok(card) = serde_json::from_str(&json) else { continue };
        let weights = Arc::new(Weights { card, tensors: good.tensors.clone() }.to_bytes());
        outcomes[usize::from(run(Request::Segment { weights, recording: recording.clone() }).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 20), "{outcomes:?}");
}

/// Never regenerate these files: users hold others like them. Features, layers, matching and decoding
/// must go on giving them the meaning that they were trained with.
#[test]
fn a_file_of_every_version_still_opens_and_segments() {
    let files: [&[u8]; 3] = [
        include_bytes!("../fixtures/version-1.safetensors"),
        include_bytes!("../fixtures/version-2.safetensors"),
        include_bytes!("../fixtures/version-3.safetensors"),
    ];
    for (file, base_weight) in files.into_iter().zip([None, Some(0.7), Some(1.0)]) {
        let Some(Event::Model(model)) =
            run(Request::OpenModel { weights: Arc::new(file.to_vec()) }).unwrap().pop()
        else {
            panic!("no model")
        };
        assert_eq!(
            model.classes,
            ["arm curl", "jumping jack", "knee lift", "side bend", "squat", "toe touch"]
        );
        assert_eq!(Weights::from_bytes(file).unwrap().card.base().map(|(_, weight)| weight), base_weight);
        assert_f1_above(95.0, &model, &DEMO[2..]);
        assert_f1_above(90.0, &train(&DEMO[..1], network_alone(20), Some(&model)), &DEMO[2..]);
    }
}
