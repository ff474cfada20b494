//! Burn's takes six launches each way.
#![expect(clippy::needless_range_loop, reason = "kernels have no iterator adapters")]

use burn::backend::{Cube, TensorMetadata};
use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;

use super::{buffer, empty_beside, one_unit_each, values};
use crate::model::operation::{Operation, run};

/// Of each row.
pub fn log_softmax(x: burn::Tensor<2>) -> burn::Tensor<2> {
    let [rows, columns] = x.dims();
    run(LogSoftmax { rows, columns }, [x], values)
}

#[derive(Debug)]
struct LogSoftmax {
    rows: usize,
    columns: usize,
}

impl Operation<Cube, 1> for LogSoftmax {
    fn forward(&mut self, [x]: &[CubeTensor; 1]) -> CubeTensor {
        let (logs, (count, units)) = (empty_beside(x, x.shape()), one_unit_each(self.rows));
        normalise::launch(&x.client, count, units, buffer(x), buffer(&logs), self.rows, self.columns);
        logs
    }

    fn backward(
        &self,
        [x]: &[CubeTensor; 1],
        logs: &CubeTensor,
        for_logs: CubeTensor,
        _: bool,
    ) -> [Option<CubeTensor>; 1] {
        let (for_x, (count, units)) = (empty_beside(x, x.shape()), one_unit_each(self.rows));
        let [logs, for_logs, into] = [logs, &into_contiguous(for_logs), &for_x].map(buffer);
        carry_back::launch(&x.client, count, units, logs, for_logs, into, self.rows, self.columns);
        [Some(for_x)]
    }
}

#[cube(launch)]
fn normalise(x: &[f32], logs: &mut [f32], rows: usize, columns: usize) {
    if ABSOLUTE_POS < rows {
        let (first, end) = (ABSOLUTE_POS * columns, (ABSOLUTE_POS + 1) * columns);
        let mut most = x[first];
        for at in first..end {
            most = most.max(x[at]);
        }
        let mut total = 0.0f32;
        for at in first..end {
            total += (x[at] - most).exp();
        }
        for at in first..end {
            logs[at] = x[at] - most - total.ln();
        }
    }
}

#[cube(launch)]
fn carry_back(logs: &[f32], for_logs: &[f32], for_x: &mut [f32], rows: usize, columns: usize) {
    if ABSOLUTE_POS < rows {
        let (first, end) = (ABSOLUTE_POS * columns, (ABSOLUTE_POS + 1) * columns);
        let mut total = 0.0f32;
        for at in first..end {
            total += for_logs[at];
        }
        for at in first..end {
            for_x[at] = for_logs[at] - logs[at].exp() * total;
        }
    }
}
