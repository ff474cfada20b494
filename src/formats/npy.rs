//! Writes NumPy's `.npy`, version 1.

const SIGNATURE: &[u8] = b"\x93NUMPY\x01\x00";

/// A matrix of 32-bit floats, row after row.
pub fn write(values: &[f32], columns: usize) -> Vec<u8> {
    let rows = values.len() / columns;
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns})}}");
    // The values must start at a multiple of 64 bytes.
    let header = format!("{header:117}\n");
    let mut file = [SIGNATURE, &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat();
    file.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    file
}
