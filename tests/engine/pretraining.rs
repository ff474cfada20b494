use burn::prelude::*;
use skelseg::skeleton::Recording;
use skelseg::train::{Corpus, Pretrainer};

use crate::support::*;

#[test]
fn the_base_model_learns_from_motion_without_labels() {
    let recordings: Vec<Recording> = DEMO.iter().map(|example| (*example.recording).clone()).collect();
    assert!(Corpus::new(&[], &[recordings[0].until(1.0)]).is_none());
    let corpus = Corpus::new(&[vec![recordings[0].until(3.0)]], &recordings).unwrap();
    let mut pretrainer = Pretrainer::new(corpus, 300, &Device::flex());
    let losses: Vec<f32> = (0..300).map(|_| pretrainer.step().unwrap().into_scalar()).collect();
    let [first, last] = [&losses[..20], &losses[280..]].map(|some| some.iter().sum::<f32>());
    assert!(last < 0.85 * first, "from {first} to {last}");
}
