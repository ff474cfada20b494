//! Writes tables that are safe to open in a spreadsheet.

/// Keeps a spreadsheet from running `text` as a formula.
pub fn inert(text: &str) -> String {
    if is_formula(text) { format!("'{text}") } else { text.to_owned() }
}

/// The reverse of [`inert`].
pub fn original(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    write_with(b',', rows)
}

/// The rows under `header`, if [`write()`] would give `file` from them, byte for byte.
pub fn rows_as_written(file: &[u8], header: &[&str]) -> Option<Vec<Vec<String>>> {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(file).into_records();
    let cells =
        |record: csv::Result<csv::StringRecord>| Some(record.ok()?.iter().map(String::from).collect());
    let mut rows: Vec<Vec<String>> = records.map(cells).collect::<Option<_>>()?;
    (rows.first()? == header && write(rows.clone()) == file).then(|| rows.split_off(1))
}

pub fn write_with(separator: u8, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("rows are equally long");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}
