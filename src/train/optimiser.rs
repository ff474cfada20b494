use burn::optim::momentum::{Momentum, MomentumConfig, MomentumState};
use burn::optim::{AdamW, AdamWConfig, AdamWState, GradientsParams, LearningRate, Optimizer};
use burn::prelude::*;
use burn::tensor::Gradients;

use super::flat::Flat;
use crate::model::{Parameters, Place, orthogonalised};

const MOMENTUM: MomentumConfig = MomentumConfig { momentum: 0.95, dampening: 0.0, nesterov: true };
const HIDDEN: [&str; 3] = ["dilated.weight", "pointwise.weight", "flatten.weight"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    AdamW,
    /// Muon for the hidden layers' matrices, and AdamW for the rest. It needs about a quarter of the steps.
    Muon,
}

/// Holds the parameters of the module that it was made for.
pub struct Optimiser {
    weight_decay: f32,
    adam: AdamW,
    by_adam: Option<Flat>,
    moments: Option<AdamWState<1>>,
    by_muon: Option<Flat>,
    velocity: Option<MomentumState<1>>,
}

impl Optimiser {
    pub fn new(rule: Rule, weight_decay: f32, module: &impl Module) -> Self {
        let learned = module.parameters().into_iter().filter(|listed| listed.is_learned);
        let (hidden, rest): (Vec<_>, Vec<_>) = learned
            .partition(|listed| rule == Rule::Muon && HIDDEN.iter().any(|end| listed.name.ends_with(end)));
        let (by_adam, by_muon) = (Flat::of(&rest), Flat::of(&hidden));
        // PyTorch's epsilon, which the paper used. Burn's is a thousand times larger.
        let adam = AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(weight_decay).build();
        Self { weight_decay, adam, by_adam, moments: None, by_muon, velocity: None }
    }

    pub fn step<M: Module>(&mut self, rate: LearningRate, mut module: M, gradients: Gradients) -> M {
        let mut gradients = GradientsParams::from_grads(gradients, &module);
        if let Some(flat) = &mut self.by_adam {
            let gradient = flat.gathered(|id| gradients.remove(id));
            (flat.values, self.moments) =
                self.adam.step(rate, flat.values.clone(), gradient, self.moments.take());
            module = module.map(flat);
        }
        if let Some(flat) = &mut self.by_muon {
            let gradient = flat.gathered(|id| gradients.remove(id));
            let (ahead, velocity) = Momentum::new(&MOMENTUM).transform(gradient, self.velocity.take());
            // An update then has the size that AdamW's would.
            let size = |Place { shape: [rows, columns], .. }| rate * 0.2 * (rows.max(columns) as f64).sqrt();
            let sized: Vec<_> = flat.places().map(|place| (place, size(place) as f32)).collect();
            let decayed = flat.values.clone() * (1.0 - rate * f64::from(self.weight_decay));
            (flat.values, self.velocity) = (decayed - orthogonalised(ahead, &sized), Some(velocity));
            module = module.map(flat);
        }
        module
    }
}

#[cfg(test)]
mod tests {
    use burn::module::ParamGroup;
    use burn::optim::decay::WeightDecayConfig;
    use burn::optim::{AdjustLrFn, MuonConfig};
    use futures::executor::block_on;

    use super::*;
    use crate::features::FeatureSet;
    use crate::model::{Base, BaseShape, EncoderShape, Init, Pass, StageShape};

    #[test]
    fn it_takes_the_same_steps_as_burns_own() {
        for (rule, channels) in [(Rule::AdamW, 7), (Rule::Muon, 7), (Rule::Muon, 40)] {
            let device = Device::flex().autodiff();
            let (init, features) = (&mut Init::new(0, &device), FeatureSet::Centred);
            let encoder = EncoderShape::MixOnce { joint_channels: 1 };
            let start =
                Base::new(BaseShape { encoder, stage: StageShape { channels, layers: 2 } }, features, init);
            let [x, y] = [features.per_frame(), channels].map(|width| init.uniform([90, width], 1).val());
            let gradients =
                |base: &Base| (base.embed(x.clone(), &mut Pass::inference()) * y.clone()).sum().backward();

            let mut burns = AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(0.2).init();
            if rule == Rule::Muon {
                let muon = MuonConfig::new()
                    .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW)
                    .with_momentum(MOMENTUM)
                    .with_ns_steps(3)
                    .with_weight_decay(Some(WeightDecayConfig::new(0.2)));
                burns =
                    burns.with_group(ParamGroup::from_any_predicates(HIDDEN.to_vec()), muon.build(), None);
            }
            let mut own = Optimiser::new(rule, 0.2, &start);
            let (mut ours, mut theirs) = (start.clone(), start);
            for _ in 0..3 {
                ours = own.step(0.02, ours.clone(), gradients(&ours));
                let found = GradientsParams::from_grads(gradients(&theirs), &theirs);
                theirs = burns.step(0.02, theirs, found);
            }
            let [ours, theirs] = [ours, theirs].map(|base| block_on(base.tensors()).unwrap());
            for ((name, ours), theirs) in ours.iter().zip(theirs.values()) {
                let is_close = ours.values.iter().zip(&theirs.values).all(|(a, b)| (a - b).abs() < 1e-4);
                assert!(is_close, "{rule:?}: {name}");
            }
        }
    }
}
