/// The value that `share` of the finite `values` lie below.
pub fn quantile<T: Copy + Into<f64>>(values: impl IntoIterator<Item = T>, share: f32) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().filter(|value| (*value).into().is_finite()).collect();
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, |a, b| f64::total_cmp(&(*a).into(), &(*b).into())).1)
}

/// The higher of the middle two, where their number is even.
pub fn median<T: Copy + Into<f64>>(values: impl IntoIterator<Item = T>) -> Option<T> {
    quantile(values, 0.5)
}
