//! One cell's text as a number or a time.

use crate::skeleton::words::{among, is_numeral};

/// What exporters and spreadsheets write where there is no value.
const NO_VALUE: &str = "na n/a #n/a null none nil - -- ? nan(ind) -nan(ind) -1.#ind -1.#ind00 1.#qnan \
                        1.#inf -1.#inf ∞ -∞ () []";

/// NaN where the cell holds no value, and `None` where it holds text.
#[inline(always)]
pub fn number(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell).ok().or_else(|| unusual_number(cell))
}

fn unusual_number(cell: &[u8]) -> Option<f64> {
    let cell = cell.trim_ascii();
    if cell.is_empty() {
        return Some(f64::NAN);
    }
    // Decimal commas fill whole files, so they get by without an allocation.
    let mut copy = [0; 40];
    if let (Some(comma), Some(copy)) = (memchr::memchr(b',', cell), copy.get_mut(..cell.len())) {
        copy.copy_from_slice(cell);
        copy[comma] = b'.';
        if let Ok(value) = fast_float2::parse(copy) {
            return Some(value);
        }
    }
    let text = str::from_utf8(cell).ok()?;
    if among(&text.to_lowercase(), NO_VALUE) {
        return Some(f64::NAN);
    }
    // Python prints NumPy's and PyTorch's numbers with their type around them.
    if let Some((kind, value)) = text.strip_suffix(')').and_then(|call| call.split_once('('))
        && among(kind, "np.float32 np.float64 tensor")
    {
        return fast_float2::parse(value).ok();
    }
    // "(1, 2, 3)" cut at its commas leaves single brackets. A pair could be an accountant's minus.
    let bare = match (text.starts_with(['(', '[']), text.ends_with([')', ']'])) {
        (true, true) => return None,
        _ => text.trim_matches(['(', '[', ')', ']', ' ']),
    };
    fast_float2::parse(bare.replace('−', "-").replacen(',', ".", 1)).ok()
}

/// The seconds in `1:02.5`, `0 days 00:01:02.5` or `2024-05-06T13:01:02,5Z`. The date is passed over, since
/// its order is anyone's guess and only differences matter.
pub fn clock(cell: &[u8]) -> Option<f64> {
    let text = str::from_utf8(cell).ok()?.to_ascii_lowercase();
    let text = if text.contains(':') { text } else { with_colons(&text)? };
    let tokens: Vec<&str> = text.split([' ', 't', '_']).filter(|token| !token.is_empty()).collect();
    let at = tokens.iter().position(|token| token.contains(':'))?;
    let time = tokens[at].split(['z', '+', '-', 'a', 'p']).next()?;
    let time = time.replace(',', ".");
    let mut fields: Vec<&str> = time.split(':').collect();
    let mut seconds = 0.0;
    if let [_, _, .., fraction] = fields[..]
        && (fields.len() == 4 || (fraction.len() == 3 && is_numeral(fraction)))
    {
        seconds = fraction.parse::<u32>().ok()? as f64 / 10f64.powi(fraction.len().max(3) as i32);
        fields.pop();
    }
    if !(2..=3).contains(&fields.len()) || !fields.iter().all(|field| is_numeral(&field.replacen('.', "", 1)))
    {
        return None;
    }
    for (field, unit) in fields.iter().rev().zip([1.0, 60.0, 3600.0]) {
        seconds += field.parse::<f64>().ok()? * unit;
    }
    if text.ends_with("am") || text.ends_with("pm") {
        seconds = seconds % 43200.0 + if text.ends_with("pm") { 43200.0 } else { 0.0 };
    }
    if let [days, "day" | "days" | "day," | "days,"] = tokens[..at] {
        seconds += days.parse::<f64>().ok()? * 86400.0;
    }
    Some(seconds)
}

/// A clock that was written to suit a file's name, as `13-01-02-500` or `2024_05_06_13_01_02_500`.
fn with_colons(text: &str) -> Option<String> {
    let fields: Vec<&str> = text.rsplit(' ').next()?.split(['-', '_', '.']).collect();
    let time = fields.last_chunk::<4>().filter(|_| matches!(fields.len(), 4 | 7))?;
    time[..3].iter().all(|field| field.len() == 2 && *field < "60").then(|| time.join(":"))
}

/// Whether a clock's fourth field may count a video's frames, as in `00:01:02:15`.
pub fn is_timecode(cell: &[u8]) -> bool {
    cell.split(|byte| *byte == b':').map(<[u8]>::len).skip(1).eq([2, 2, 2])
}

/// Empty where R, pandas or a spreadsheet wrote that there is no label. The rest of [`NO_VALUE`], such as
/// "none", may be a class.
pub fn label(text: &str) -> &str {
    let is_missing = ["na", "n/a", "#n/a", "nan"].iter().any(|missing| text.eq_ignore_ascii_case(missing));
    if is_missing { "" } else { text }
}

/// A class's name as a cell gives it: `1.000e+00` is 1.
pub fn class_name(text: &str) -> String {
    match text.parse::<f64>() {
        Ok(id) if id.fract() == 0.0 && id.abs() < 1e9 && text.contains('.') => format!("{}", id + 0.0),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them_and_never_guessed() {
        let read = |text: &str| number(text.as_bytes());
        assert_eq!(["-1,5", "−1.5", "(-1.5", "-15e-001", "tensor(-1.5)"].map(read), [Some(-1.5); 5]);
        assert!(["", "N/A", "NaN"].map(read).iter().all(|value| value.is_some_and(f64::is_nan)));
        assert_eq!(["(1.5)", "1.234.567", "1.234,5", "about 3", "1.5-"].map(read), [None; 5]);
    }

    #[test]
    fn clocks_and_dates_give_seconds() {
        let times = [
            "13:01:02.5",
            "781:02,5",
            "13:01:02:500",
            "781:02:500",
            "2024-05-06-13-01-02-500",
            "2024-05-06 13.01.02.500",
            "0 days 13:01:02.500000",
            "2024-05-06T13:01:02.5+02:00",
            "5/6/2024 1:01:02.5 PM",
        ];
        assert_eq!(times.map(|time| clock(time.as_bytes())), [Some(46862.5); 9]);
        assert_eq!(clock(b"Subject:Head"), None);
    }
}
