//! Matrix products, on slices.
//!
//! `gemm`, which Burn uses, sums twelve vectors at a time. A browser has too few registers for that, and runs
//! it at half the speed of the eight here.

use std::ops::Range;

use macerator::{Scalar, Simd, Vector, vload_unaligned, vstore_unaligned, with_simd};

use super::View;

/// The inner dimension is taken in pieces, so that the right matrix's share stays in the nearest cache.
const PIECE: usize = 128;

/// `sum += left * right`
pub fn add_product(sum: &mut [f32], left: View, right: View) {
    assert_eq!(sum.len(), left.shape[0] * right.shape[1]);
    add_block_product(sum, right.shape[1], left, right);
}

/// The same for a block of a wider matrix, whose rows start `stride` apart.
pub fn add_block_product(sum: &mut [f32], stride: usize, left: View, right: View) {
    multiply(sum, stride, [left, right], true);
}

/// `product = left * right`
pub fn write_product(product: &mut [f32], left: View, right: View) {
    assert_eq!(product.len(), left.shape[0] * right.shape[1]);
    multiply(product, right.shape[1], [left, right], false);
}

#[with_simd]
fn multiply<'a, S: Simd>(sum: &'a mut [f32], stride: usize, factors: [View<'a>; 2], adds: bool) {
    let [left, right] = factors;
    let ([rows, inner], [right_inner, columns]) = (left.shape, right.shape);
    assert!(inner == right_inner && columns <= stride);
    let width = columns.next_multiple_of(f32::lanes::<S>());
    let packed = (width > columns || right.strides[1] > 1).then(|| right.packed(width));
    let right = packed.as_ref().map_or(right, |packed| View::new(packed, width));
    let mut wider = (width > columns).then(|| vec![0.0; rows * width]);
    let (into, into_stride) = wider.as_mut().map_or((&mut *sum, stride), |wider| (wider, width));
    for first in (0..inner).step_by(PIECE).take_while(|_| rows > 0) {
        let piece = first..inner.min(first + PIECE);
        let (left, right) = (left.block(0..rows, piece.clone()), right.block(piece, 0..width));
        Product { sum: into, stride: into_stride, left, right, adds: adds || first > 0 }.add::<S>();
    }
    for (sum, wider) in sum.chunks_mut(stride).zip(wider.iter().flat_map(|wider| wider.chunks(width))) {
        sum[..columns]
            .iter_mut()
            .zip(wider)
            .for_each(|(sum, value)| *sum = if adds { *sum + value } else { *value });
    }
}

/// Each row of `right` is a whole number of vectors, side by side.
struct Product<'a> {
    sum: &'a mut [f32],
    stride: usize,
    left: View<'a>,
    right: View<'a>,
    /// Whether what `sum` holds counts.
    adds: bool,
}

impl Product<'_> {
    #[cfg_attr(
        all(target_arch = "wasm32", feature = "relaxed-simd"),
        target_feature(enable = "relaxed-simd")
    )]
    #[cfg_attr(not(all(target_arch = "wasm32", feature = "relaxed-simd")), inline(always))]
    fn add<S: Simd>(mut self) {
        let (lanes, [rows, _], [_, columns]) = (f32::lanes::<S>(), self.left.shape, self.right.shape);
        assert!((rows - 1) * self.stride + columns <= self.sum.len());
        let has_32_registers = lanes == 16 || cfg!(target_arch = "aarch64");
        let in_fours = if has_32_registers { columns - columns % (4 * lanes) } else { 0 };
        let in_twos = columns - columns % (2 * lanes);
        self.add_columns::<S, 4, 4>(0..in_fours);
        self.add_columns::<S, 4, 2>(in_fours..in_twos);
        self.add_columns::<S, 8, 1>(in_twos..columns);
    }

    #[inline(always)]
    fn add_columns<S: Simd, const ROWS: usize, const VECTORS: usize>(&mut self, columns: Range<usize>) {
        let (rows, columns) = (self.left.shape[0], columns.step_by(VECTORS * f32::lanes::<S>()));
        if columns.len() == 0 {
            return;
        }
        let in_tiles = rows - rows % ROWS;
        for row in (0..in_tiles).step_by(ROWS) {
            for column in columns.clone() {
                // SAFETY: the tile is inside both views' shapes, and so inside `sum`, which `add` measured.
                unsafe { self.add_tile::<S, ROWS, VECTORS>(row, column) };
            }
        }
        for row in in_tiles..rows {
            for column in columns.clone() {
                // SAFETY: as above.
                unsafe { self.add_tile::<S, 1, VECTORS>(row, column) };
            }
        }
    }

    /// The tile stays in registers. Closures would not be compiled for the processor's widest vectors.
    #[inline(always)]
    #[expect(clippy::needless_range_loop)]
    unsafe fn add_tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &mut self,
        row: usize,
        column: usize,
    ) {
        let (lanes, [down, across]) = (f32::lanes::<S>(), self.left.strides);
        let zero: Vector<S, f32> = 0.0.splat();
        let (mut tile, mut theirs) = ([[zero; VECTORS]; ROWS], [zero; VECTORS]);
        unsafe {
            let sum = self.sum.as_mut_ptr().add(row * self.stride + column);
            let mut left = self.left.values.as_ptr().add(row * down);
            let mut right = self.right.values.as_ptr().add(column);
            if self.adds {
                for row in 0..ROWS {
                    for vector in 0..VECTORS {
                        tile[row][vector] = vload_unaligned(sum.add(row * self.stride + vector * lanes));
                    }
                }
            }
            for _ in 0..self.left.shape[1] {
                for vector in 0..VECTORS {
                    theirs[vector] = vload_unaligned(right.add(vector * lanes));
                }
                for row in 0..ROWS {
                    let ours: Vector<S, f32> = left.add(row * down).read().splat();
                    for vector in 0..VECTORS {
                        tile[row][vector] = mul_add(ours, theirs[vector], tile[row][vector]);
                    }
                }
                (left, right) = (left.wrapping_add(across), right.wrapping_add(self.right.strides[0]));
            }
            for row in 0..ROWS {
                for vector in 0..VECTORS {
                    vstore_unaligned(sum.add(row * self.stride + vector * lanes), tile[row][vector]);
                }
            }
        }
    }
}

/// macerator fuses these in WebAssembly only if every crate is built anew for it.
#[inline(always)]
fn mul_add<S: Simd>(a: Vector<S, f32>, b: Vector<S, f32>, c: Vector<S, f32>) -> Vector<S, f32> {
    cfg_select! {
        all(target_arch = "wasm32", feature = "relaxed-simd") => {
            use bytemuck::cast;
            cast(std::arch::wasm32::f32x4_relaxed_madd(cast(a), cast(b), cast(c)))
        }
        _ => a.mul_add(b, c),
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::synth::Random;

    #[test]
    fn any_shapes_give_the_sums_of_the_definition_and_touch_nothing_else() {
        let mut random = Random::seed_from_u64(0);
        for case in 0..200 {
            let [rows, inner, columns] = [20, 2 * PIECE + 9, 130].map(|most| random.random_range(1..=most));
            let columns = if case % 3 == 0 { columns.next_multiple_of(16) } else { columns };
            let stride = columns + random.random_range(0..3);
            let [left, right, mut sum] = [rows * inner, inner * columns, rows * stride]
                .map(|count| (0..count).map(|_| random.random_range(-9..9) as f32).collect::<Vec<_>>());
            let [left, right] =
                [(&left, [rows, inner]), (&right, [inner, columns])].map(|(values, shape)| {
                    if random.random() {
                        View::new(values, shape[1])
                    } else {
                        View::new(values, shape[0]).transposed()
                    }
                });
            let at = |view: View, row, column| view.values[row * view.strides[0] + column * view.strides[1]];
            let (mut expected, mut product) = (sum.clone(), vec![f32::NAN; rows * columns]);
            write_product(&mut product, left, right);
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
                let value: f32 = (0..inner).map(|k| at(left, row, k) * at(right, k, column)).sum();
                assert_eq!(product[row * columns + column], value);
                expected[row * stride + column] += value;
            }
            add_block_product(&mut sum, stride, left, right);
            assert_eq!(sum, expected, "{rows} x {inner} x {columns}");
        }
    }
}
