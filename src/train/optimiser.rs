use burn::module::ParamGroup;
use burn::optim::decay::WeightDecayConfig;
use burn::optim::momentum::{Momentum, MomentumConfig};
use burn::optim::{AdamWConfig, AdjustLrFn, LearningRate, ModuleOptimizer, MuonConfig, MuonState, Optimizer};
use burn::prelude::*;

use crate::model::{is_cpu, orthogonalised};

/// Muon's usual five iterations train no better here, and cost more.
const ORTHOGONALISING_STEPS: usize = 3;
const COEFFICIENTS: (f32, f32, f32) = (3.4445, -4.775, 2.0315);
const EPSILON: f32 = 1e-7;
const MOMENTUM: MomentumConfig = MomentumConfig { momentum: 0.95, dampening: 0.0, nesterov: true };

#[derive(Clone, Copy, Debug)]
pub enum Optimiser {
    AdamW,
    /// Muon for the hidden layers' matrices, and AdamW for the rest. It needs about a quarter of the steps.
    Muon,
}

impl Optimiser {
    pub fn init(self, weight_decay: f32, device: &Device) -> ModuleOptimizer {
        // PyTorch's epsilon, which the paper used. Burn's is a thousand times larger.
        let adam = AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(weight_decay).init();
        let hidden =
            ParamGroup::from_any_predicates(vec!["dilated.weight", "pointwise.weight", "flatten.weight"]);
        match self {
            Self::AdamW => adam,
            Self::Muon if is_cpu(device) => adam.with_group(hidden, CpuMuon { weight_decay }, None),
            Self::Muon => adam.with_group(hidden, burns_muon(weight_decay), None),
        }
    }
}

fn burns_muon(weight_decay: f32) -> impl Optimizer {
    MuonConfig::new()
        .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW)
        .with_momentum(MOMENTUM)
        .with_ns_coefficients(COEFFICIENTS)
        .with_ns_steps(ORTHOGONALISING_STEPS)
        .with_epsilon(EPSILON)
        .with_weight_decay(Some(WeightDecayConfig::new(weight_decay)))
        .build()
}

/// The same, on the CPU's own kernel.
#[derive(Clone)]
struct CpuMuon {
    weight_decay: f32,
}

impl Optimizer for CpuMuon {
    type State<const D: usize> = MuonState<D>;

    fn step<const D: usize>(
        &self,
        rate: LearningRate,
        weight: Tensor<D>,
        gradient: Tensor<D>,
        state: Option<MuonState<D>>,
    ) -> (Tensor<D>, Option<MuonState<D>>) {
        let (ahead, momentum) =
            Momentum::new(&MOMENTUM).transform(gradient, state.map(|state| state.momentum));
        let shape = weight.dims();
        let update = orthogonalised(ahead.flatten(1, D - 1), COEFFICIENTS, ORTHOGONALISING_STEPS, EPSILON);
        // An update then has the size that AdamW's would.
        let step = rate * 0.2 * (shape[0].max(shape[1]) as f64).sqrt();
        let decayed = weight * (1.0 - rate * f64::from(self.weight_decay));
        (decayed - update.reshape(shape) * step, Some(MuonState::new(momentum)))
    }

    fn to_device<const D: usize>(state: MuonState<D>, _: &Device) -> MuonState<D> {
        state
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Tolerance;

    use super::*;
    use crate::model::Init;

    fn after_three_steps(optimiser: impl Optimizer, shape: [usize; 2]) -> TensorData {
        let device = Device::flex();
        let mut init = Init::new(0, &device);
        let mut draw = || init.uniform(shape, 1).val().detach();
        let start = (draw(), None);
        (0..3).fold(start, |(weight, state), _| optimiser.step(0.1, weight, draw(), state)).0.into_data()
    }

    #[test]
    fn the_cpus_muon_takes_the_same_steps_as_burns() {
        for shape in [[96, 32], [40, 40], [7, 21]] {
            after_three_steps(CpuMuon { weight_decay: 0.2 }, shape).assert_approx_eq::<f32>(
                &after_three_steps(burns_muon(0.2), shape),
                Tolerance::absolute(1e-4),
            );
        }
    }
}
