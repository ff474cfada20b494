use std::ops::Range;

/// A row-major matrix, a block of one, or the transpose of either. All of it lies inside its slice.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) values: &'a [f32],
    pub(super) shape: [usize; 2],
    pub(super) strides: [usize; 2],
}

impl<'a> View<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, shape: [values.len() / columns, columns], strides: [columns, 1] }
    }

    /// Neither range is empty.
    pub fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.shape[0] && columns.end <= self.shape[1]);
        let first = rows.start * self.strides[0] + columns.start * self.strides[1];
        Self { values: &self.values[first..], shape: [rows.len(), columns.len()], ..self }
    }

    pub fn transposed(self) -> Self {
        Self { shape: [self.shape[1], self.shape[0]], strides: [self.strides[1], self.strides[0]], ..self }
    }

    /// A row-major copy, with each row filled up to `width` with zeros.
    pub fn packed(self, width: usize) -> Vec<f32> {
        let mut packed = vec![0.0; self.shape[0] * width];
        for (row, packed) in packed.chunks_mut(width).enumerate() {
            let values = &self.values[row * self.strides[0]..];
            for (column, packed) in packed[..self.shape[1]].iter_mut().enumerate() {
                *packed = values[column * self.strides[1]];
            }
        }
        packed
    }
}
