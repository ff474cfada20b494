use burn::module::ParamGroup;
use burn::optim::decay::WeightDecayConfig;
use burn::optim::{AdamWConfig, AdjustLrFn, ModuleOptimizer, MuonConfig};

/// Muon's usual five iterations train no better here, and cost more.
const ORTHOGONALISING_STEPS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Optimiser {
    AdamW,
    /// Muon for the hidden layers' matrices, and AdamW for the rest. It needs about a quarter of the steps.
    Muon,
}

impl Optimiser {
    pub fn init(self, weight_decay: f32) -> ModuleOptimizer {
        // PyTorch's epsilon, which the paper used. Burn's is a thousand times larger.
        let adam = AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(weight_decay).init();
        let muon = MuonConfig::new()
            .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW)
            .with_ns_steps(ORTHOGONALISING_STEPS)
            .with_weight_decay(Some(WeightDecayConfig::new(weight_decay)));
        let hidden =
            ParamGroup::from_any_predicates(vec!["dilated.weight", "pointwise.weight", "flatten.weight"]);
        match self {
            Self::AdamW => adam,
            Self::Muon => adam.with_group(hidden, muon.build(), None),
        }
    }
}
