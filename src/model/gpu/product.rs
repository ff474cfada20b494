//! Matrix products whose factors are worked out as they are read.

use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::tensor::CubeTensor;

/// A cube has this many units a side, which makes the 256 that any WebGPU device allows.
const SIDE: usize = 16;
/// It works out a square of this side, and each of its units two rows by two columns.
const TILE: usize = 2 * SIDE;
/// Rows of a tile lie this far apart, so that a column is spread over the memory's banks.
const PITCH: usize = TILE + 1;

/// One product for each layer. Nothing is read or written outside its `sizes`.
#[cube]
pub trait Product: LaunchArg + Send + Sync {
    /// Rows, inner dimension and columns.
    fn sizes(this: &Self, layer: usize) -> (usize, usize, usize);
    fn left(this: &Self, layer: usize, row: usize, inner: usize) -> f32;
    fn right(this: &Self, layer: usize, inner: usize, column: usize) -> f32;
    fn write(this: &mut Self, layer: usize, row: usize, column: usize, sum: f32);
}

/// On the device of `beside`. No layer is larger than the `sizes` given.
pub fn multiply<P: Product>(
    beside: &CubeTensor,
    product: P::RuntimeArg,
    layers: usize,
    [rows, inner, columns]: [usize; 3],
) {
    let [down, depth, across] = [rows, inner, columns].map(|size| size.div_ceil(TILE));
    let cubes = CubeCount::Static(down as u32, across as u32, layers as u32);
    tiles::launch::<P>(&beside.client, cubes, CubeDim::new_2d(SIDE as u32, SIDE as u32), product, depth);
}

#[cube(launch)]
fn tiles<P: Product>(product: &mut P, depth: usize) {
    let (layer, x, y) = (CUBE_POS_Z as usize, UNIT_POS_X as usize, UNIT_POS_Y as usize);
    let (first_row, first_column) = (CUBE_POS_X as usize * TILE, CUBE_POS_Y as usize * TILE);
    let (rows, inner, columns) = P::sizes(&*product, layer);
    let mut lefts = Shared::<[f32]>::new_slice(TILE * PITCH);
    let mut rights = Shared::<[f32]>::new_slice(TILE * PITCH);
    let mut sums = Array::<f32>::new(4usize);
    #[unroll]
    for part in 0..4usize {
        sums[part] = 0.0;
    }
    for tile in 0..depth {
        #[unroll]
        for part in 0..4usize {
            let (down, across) = (y + part / 2 * SIDE, x + part % 2 * SIDE);
            let mut left = 0.0f32;
            let mut right = 0.0f32;
            if first_row + down < rows && tile * TILE + across < inner {
                left = P::left(&*product, layer, first_row + down, tile * TILE + across);
            }
            if tile * TILE + down < inner && first_column + across < columns {
                right = P::right(&*product, layer, tile * TILE + down, first_column + across);
            }
            lefts[down * PITCH + across] = left;
            rights[down * PITCH + across] = right;
        }
        sync_cube();
        for at in 0..TILE {
            #[unroll]
            for part in 0..4usize {
                let (down, across) = (y + part / 2 * SIDE, x + part % 2 * SIDE);
                sums[part] += lefts[down * PITCH + at] * rights[at * PITCH + across];
            }
        }
        sync_cube();
    }
    #[unroll]
    for part in 0..4usize {
        let (row, column) = (first_row + y + part / 2 * SIDE, first_column + x + part % 2 * SIDE);
        if row < rows && column < columns {
            P::write(product, layer, row, column, sums[part]);
        }
    }
}
