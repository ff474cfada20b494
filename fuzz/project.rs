//! The frozen project with other JSON parts, zipped here because no mutation gets past a zip's checksums.
#![no_main]

use std::collections::HashMap;
use std::io::{Cursor, Read, sink};
use std::sync::LazyLock;

use serde_json::{Deserializer, Value};
use skelseg::formats::{LabelFormat, archive as zipped};
use skelseg::project::archive;
use skelseg::report::{Export, Scope};

static PARTS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut zip =
        zip::ZipArchive::new(Cursor::new(include_bytes!("../tests/fixtures/version-1.skelseg"))).unwrap();
    let count = zip.len();
    let part = |index| {
        let (entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        let name = entry.name().unwrap().into_owned();
        // The weights are not looked into, and would take most of the time.
        entry
            .take(if name.ends_with(".safetensors") { 0 } else { u64::MAX })
            .read_to_end(&mut bytes)
            .unwrap();
        (name, bytes)
    };
    (0..count).map(part).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(values) = Deserializer::from_slice(bytes).into_iter().collect::<Result<Vec<Value>, _>>() else {
        return;
    };
    let mut parts = PARTS.clone();
    for ((_, part), value) in parts.iter_mut().filter(|(name, _)| name.ends_with(".json")).zip(values) {
        *part = value.to_string().into_bytes();
    }
    let (file, mut motions) = (Cursor::new(zipped(parts).unwrap()), HashMap::new());
    let Ok(work) = archive::read(file, |id, bytes| drop(motions.insert(id, bytes))) else { return };
    drop((work.model_file(), work.project.lessons().examples(&mut motions)));
    let scope = Scope { take: None, with_suggestions: true };
    let labels = LabelFormat::ALL.map(|format| Export::Labels(scope, format));
    let others = [Export::Segments, Export::Statistics(scope), Export::Figure(scope), Export::Clips(scope)];
    for export in others.into_iter().chain(labels) {
        drop(export.write(&work, &mut motions, &mut sink()));
    }
});
