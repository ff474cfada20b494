//! Reads many inputs in order, on all cores.

use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{MAIN_SEPARATOR, Path};

use rayon::prelude::*;
use skelseg::formats::names::passed_over;
use skelseg::formats::{Batch, Item, Options, Unread, limits};

use crate::inputs::{Input, open};
use crate::output;

const SMALL_FILE_BYTES: u64 = 10_000_000;
const FILES_TOGETHER: usize = 32;

trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

fn source(path: &Path) -> std::io::Result<Box<dyn Source>> {
    let file = open(path)?;
    if file.metadata()?.is_file() {
        return Ok(Box::new(BufReader::new(file)));
    }
    // A pipe cannot go back to its start.
    let mut bytes = Vec::new();
    file.take(limits::FILE_BYTES.most + 1).read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(bytes)))
}

/// A file that has been read, or a zip that has been opened.
struct Begun<'a> {
    input: &'a Input,
    batch: Batch<'a>,
    items: Vec<Item>,
    zip: Option<Unread<Box<dyn Source>>>,
}

fn begin<'a>(input: &'a Input, options: &'a Options) -> Begun<'a> {
    let (mut batch, mut items, path) = (Batch::new(options), Vec::new(), input.path.to_string_lossy());
    let zip = match source(&input.path) {
        Ok(file) => batch.begin(&path.replace(MAIN_SEPARATOR, "/"), file, &mut |item| items.push(item)),
        Err(error) => {
            items.push(Item::refused(&path, error.into()));
            None
        }
    };
    Begun { input, batch, items, zip }
}

/// Small files are read together, on all cores. A large one is read alone, to spare memory.
fn begin_each<'a>(files: &'a [Input], options: &'a Options) -> impl Iterator<Item = Begun<'a>> {
    let is_small = |input: &Input| input.path.metadata().is_ok_and(|file| file.len() < SMALL_FILE_BYTES);
    let runs = files.chunk_by(move |a, b| is_small(a) && is_small(b));
    runs.flat_map(|run| run.chunks(FILES_TOGETHER))
        .flat_map(move |some| some.par_iter().map(|input| begin(input, options)).collect::<Vec<_>>())
}

/// What the files hold, one at a time. Other kinds of file in a folder or a zip are passed over with a note.
pub fn items<'a>(files: &'a [Input], options: &'a Options) -> impl Iterator<Item = Item> + 'a {
    let (mut unfinished, mut files) = (Some(Batch::new(options)), begin_each(files, options));
    let (mut input, mut zip) = (None::<&Input>, None);
    let step = move || {
        let (batch, mut items) = (unfinished.as_mut()?, Vec::new());
        if !zip.as_mut().is_some_and(|zip| batch.add_next(zip, &mut |item| items.push(item))) {
            if let Some(next) = files.next() {
                batch.absorb(next.batch);
                (input, items, zip) = (Some(next.input), next.items, next.zip);
            } else {
                input = None;
                unfinished.take()?.finish(&mut |item| items.push(item));
            }
        }
        let is_named =
            |item: &Item| input.is_some_and(|input| input.is_named) && item.sources == [item.path.as_str()];
        for item in items.extract_if(.., |item| item.is_foreign() && !is_named(item)) {
            output::note(format!("{} is {}", item.path, passed_over(&item.path)));
        }
        Some(items)
    };
    std::iter::from_fn(step).flatten()
}
