//! Weighted sums of a few equally long slices.

use macerator::{Scalar, Simd, Vector, vload_unaligned, vstore_unaligned, with_simd};

/// Slices are mixed in whole vectors, and no processor's has more values than this.
pub const MOST_LANES: usize = 16;

/// A matrix that is known when compiling, so that its zeros and ones cost nothing.
pub trait Mixture<const FROM: usize, const TO: usize>: Copy {
    const FACTORS: [[f32; FROM]; TO];
}

/// The transpose, which carries gradients back through `M`.
#[derive(Clone, Copy)]
pub struct Back<M>(pub M);
impl<M: Mixture<FROM, TO>, const FROM: usize, const TO: usize> Mixture<TO, FROM> for Back<M> {
    const FACTORS: [[f32; TO]; FROM] = {
        let (mut factors, mut at) = ([[0.0; TO]; FROM], 0);
        while at < FROM * TO {
            factors[at / TO][at % TO] = M::FACTORS[at % TO][at / TO];
            at += 1;
        }
        factors
    };
}

/// Writes the mixtures of `from`, which have one length, to places in `to` that start `step` apart.
#[with_simd]
#[allow(clippy::needless_range_loop)]
pub fn mix<'a, S: Simd, M: Mixture<FROM, TO>, const FROM: usize, const TO: usize>(
    _mixture: M,
    from: [&'a [f32]; FROM],
    to: &'a mut [f32],
    step: usize,
) {
    let (length, lanes) = (from[0].len(), f32::lanes::<S>());
    assert!(length % lanes == 0 && from.iter().all(|part| part.len() == length));
    assert!((TO - 1) * step + length <= to.len());
    // Adding to a negative zero changes nothing, so the compiler drops it.
    let nothing: Vector<S, f32> = (-0.0).splat();
    for at in (0..length).step_by(lanes) {
        let mut values = [nothing; FROM];
        for part in 0..FROM {
            // SAFETY: the assertions keep a whole vector at `at` inside each part, here and below.
            values[part] = unsafe { vload_unaligned(from[part].as_ptr().add(at)) };
        }
        for place in 0..TO {
            let mut sum = nothing;
            for part in 0..FROM {
                if M::FACTORS[place][part] != 0.0 {
                    sum = values[part].mul_add(M::FACTORS[place][part].splat(), sum);
                }
            }
            unsafe { vstore_unaligned(to.as_mut_ptr().add(place * step + at), sum) };
        }
    }
}
