//! The Newton-Schulz iteration at the heart of the Muon optimiser.

use burn::prelude::*;

use super::cpu;

/// Muon's usual five train no better here, and cost more.
pub const ITERATIONS: usize = 3;
/// Each iteration applies `a x + b x^3 + c x^5` to a matrix's singular values.
pub const COEFFICIENTS: (f32, f32, f32) = (3.4445, -4.775, 2.0315);
/// The least that a matrix's norm is taken to be.
pub const EPSILON: f32 = 1e-7;

/// A row-major matrix among others in a flat tensor.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub start: usize,
    pub shape: [usize; 2],
}

impl Place {
    pub fn range(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.shape[0] * self.shape[1]
    }
}

/// Brings every singular value of each of the `matrices` in `flat` towards the number beside it.
/// What lies between them is left as anything.
pub fn orthogonalised(flat: Tensor<1>, matrices: &[(Place, f32)]) -> Tensor<1> {
    #[cfg(feature = "gpu")]
    if !cpu::holds(&flat) {
        return super::gpu::orthogonalised(flat, matrices);
    }
    cpu::orthogonalised(flat, matrices)
}
