use burn::module::{Param, RunningState};
use burn::prelude::*;

use super::conv::Activation;
use super::{Init, Pass, cpu};

const MOMENTUM: f32 = 0.1;
const EPSILON: f32 = 1e-5;

/// Batch normalisation that, unlike Burn's, leaves padding out of its statistics.
#[derive(Module, Debug)]
pub struct BatchNorm {
    scale: Param<Tensor<2>>,
    shift: Param<Tensor<2>>,
    mean: RunningState<Tensor<2>>,
    variance: RunningState<Tensor<2>>,
}

impl BatchNorm {
    pub fn new(channels: usize, init: &Init) -> Self {
        Self {
            scale: init.constant([1, channels], 1.0),
            shift: init.constant([1, channels], 0.0),
            mean: RunningState::new(Tensor::zeros([1, channels], init.device)),
            variance: RunningState::new(Tensor::ones([1, channels], init.device)),
        }
    }

    /// `[rows, channels]` to the same.
    pub fn forward(&self, x: Tensor<2>, activation: Activation, pass: &Pass) -> Tensor<2> {
        // The fused gradient is right only for the batch's own moments.
        let form = if cpu::holds(&x) && pass.training.is_some() == x.is_autodiff() { FUSED } else { PLAIN };
        let moments = if pass.training.is_some() {
            let moments = (form.moments)(&x, pass);
            for (running, batch) in [&self.mean, &self.variance].into_iter().zip(moments.clone()) {
                running
                    .update((running.value_sync() * (1.0 - MOMENTUM) + batch.detach() * MOMENTUM).detach());
            }
            moments
        } else {
            [self.mean.value(), self.variance.value()]
        };
        (form.normalise)([x, self.scale.val(), self.shift.val()], with_deviation(moments), activation, pass)
    }
}

fn with_deviation([mean, variance]: [Tensor<2>; 2]) -> [Tensor<2>; 2] {
    [mean, (variance + EPSILON).sqrt()]
}

type Moments = [Tensor<2>; 2];

struct Form {
    /// The mean and the variance of the real rows.
    moments: fn(&Tensor<2>, &Pass) -> Moments,
    /// Takes the input, scale and shift; then the mean and the deviation.
    normalise: fn([Tensor<2>; 3], Moments, Activation, &Pass) -> Tensor<2>,
}

const PLAIN: Form = Form {
    moments: |x, pass| {
        let mean_of_real = |values: Tensor<2>| {
            let mean = pass.without_padding(values).mean_dim(0);
            pass.real.iter().fold(mean, |mean, real| mean / real.clone().mean_dim(0))
        };
        let mean = mean_of_real(x.clone());
        [mean.clone(), mean_of_real((x.clone() - mean).square())]
    },
    normalise: |[x, scale, shift], [mean, deviation], activation, _| {
        activation.of((x - mean) * (scale / deviation) + shift)
    },
};

const FUSED: Form = Form {
    moments: |x, pass| cpu::moments(x, pass.real.as_ref()),
    normalise: |inputs, moments, activation, pass| {
        cpu::normalise(inputs, moments, pass.real.as_ref(), activation)
    },
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cpu_kernel_matches_the_plain_form() {
        let padded = Tensor::<2>::from_data([[1.0], [0.0], [1.0], [1.0]], &Device::flex().autodiff());
        for (real, activation) in [(None, Activation::None), (Some(padded), Activation::Relu)] {
            let pass = Pass { real, ..Pass::inference() };
            let run = |form: Form, inputs: [Tensor<2>; 3]| {
                let moments = with_deviation((form.moments)(&inputs[0], &pass));
                (form.normalise)(inputs, moments, activation, &pass)
            };
            cpu::assert_same(
                [[600, 5], [1, 5], [1, 5]],
                [&|inputs| run(FUSED, inputs), &|inputs| run(PLAIN, inputs)],
            );
        }
    }
}
