//! Hand-written operations for the CPU device, where Burn's general ones are slow. Each is tested
//! against a plainer form.

mod conv;
mod ctc;
mod kernel;
mod mixture;
mod norm;
mod orthogonalise;
mod product;
mod rows;
mod softmax;
mod view;
mod winograd;

pub use conv::{Tap, conv};
pub use ctc::ctc;
pub use kernel::{holds, is_cpu};
pub use norm::{moments, normalise};
pub use orthogonalise::orthogonalised;
pub use product::add_product;
use product::{add_block_product, write_product};
use rows::{add_rows, total};
pub use softmax::{exp, exponentials, log_softmax, normalise_logs};
pub use view::View;
pub use winograd::{suits_winograd, winograd};

/// Checks that two forms of one operation give the same output, and the same gradient for each input.
#[cfg(test)]
pub fn assert_same<const N: usize>(shapes: [[usize; 2]; N], forms: [&dyn Fn([Tensor; N]) -> Tensor; 2]) {
    let device = burn::tensor::Device::flex().autodiff();
    let [ours, plain] = forms.map(|form| {
        let mut init = super::Init::new(1, &device);
        let inputs = shapes.map(|shape| init.uniform(shape, 1).val());
        let output = form(inputs.clone());
        let gradients = (output.clone() * init.uniform(output.dims(), 1).val()).sum().backward();
        inputs.iter().map(|input| input.grad(&gradients).unwrap()).chain([output]).collect::<Vec<_>>()
    });
    for (ours, plain) in ours.into_iter().zip(plain) {
        ours.into_data().assert_approx_eq::<f32>(&plain.into_data(), burn::tensor::Tolerance::absolute(1e-4));
    }
}

#[cfg(test)]
type Tensor = burn::Tensor<2>;
