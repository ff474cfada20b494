//! The files that were chosen or dropped, with their paths inside any folders.

use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use crate::formats::names::could_hold_data;

/// A file's path, and the file.
pub type Dropped = (String, File);

/// A folder's videos and pictures are passed over, but a file that was picked by itself never is.
fn is_wanted(path: &str) -> bool {
    !path.contains('/') || could_hold_data(path)
}

fn in_order(mut files: Vec<Dropped>) -> Vec<Dropped> {
    files.retain(|(path, _)| is_wanted(path));
    // Loose files keep the order that they were given in.
    files.sort_by_cached_key(|(path, _)| path.contains('/').then(|| by_numbers(path)));
    files
}

/// Sorts `take_2` before `take_10`.
fn by_numbers(path: &str) -> String {
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| {
        format!("{:0>1$}", String::from_utf8_lossy(run), if run[0].is_ascii_digit() { 20 } else { 0 })
    };
    runs.map(padded).collect()
}

pub fn from_input(list: &FileList) -> Vec<Dropped> {
    let with_path = |file: File| {
        let inside = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        (inside.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)
    };
    in_order((0..list.length()).filter_map(|index| list.get(index)).map(with_path).collect())
}

/// `data` is readable only during its event, so this takes what it needs before it waits.
pub fn from_drop(data: &DataTransfer) -> impl Future<Output = Vec<Dropped>> + use<> {
    let (items, mut files, mut pending) = (data.items(), Vec::new(), Vec::new());
    for item in (0..items.length()).filter_map(|index| items.get(index)) {
        match item.webkit_get_as_entry().ok().flatten().filter(FileSystemEntry::is_directory) {
            Some(folder) => pending.push(folder),
            None => files.extend(item.get_as_file().ok().flatten().map(|file| (file.name(), file))),
        }
    }
    async move {
        while let Some(entry) = pending.pop() {
            let path = entry.full_path().trim_start_matches('/').to_owned();
            if entry.is_directory() {
                pending.extend(children(entry.unchecked_into()).await);
            } else if is_wanted(&path) {
                let entry: FileSystemFileEntry = entry.unchecked_into();
                let file =
                    Promise::new(&mut |done, fail| entry.file_with_callback_and_callback(&done, &fail));
                files.extend(JsFuture::from(file).await.map(|file| (path, file.unchecked_into())));
            }
        }
        in_order(files)
    }
}

async fn children(folder: FileSystemDirectoryEntry) -> Vec<FileSystemEntry> {
    let (reader, mut children) = (folder.create_reader(), Vec::new());
    // Browsers list a folder a hundred entries at a time.
    loop {
        let more = Promise::new(&mut |done, fail| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&done, &fail) {
                fail.call1(&JsValue::NULL, &error).ok();
            }
        });
        match JsFuture::from(more).await.map(|more| Array::from(&more)) {
            Ok(more) if more.length() > 0 => children.extend(more.iter().map(JsCast::unchecked_into)),
            _ => return children,
        }
    }
}
