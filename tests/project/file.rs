use std::collections::HashMap;
use std::io::{Cursor, Read};

use rand::{RngExt, SeedableRng};
use skelseg::formats::archive as zipped;
use skelseg::project::{Motions, Video, archive};
use skelseg::report::Export;
use skelseg::synth::Random;

use crate::support::*;

pub fn open(file: &[u8]) -> Result<Study, String> {
    let mut motions = HashMap::new();
    let work = archive::read(Cursor::new(file), |id, bytes| drop(motions.insert(id, bytes)));
    Ok(Study { work: work.map_err(|error| error.to_string())?, motions })
}

fn example() -> Study {
    let mut study = Study::of(&["aaAa-bb..", "....."]).trained(&["aaaa-bbcc", "-cc--"]);
    study.work.project.change_take(study.id(1), |take| {
        take.order = vec![3, 1];
        take.video = Some(Video { name: "film.mp4".into(), offset: -1.5 });
    });
    study.work.project.merge_class(2, 1.into());
    study
}

/// The example's file, with `from` made `to` in every part that is text.
fn altered(from: &str, to: &str) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(Cursor::new(example().export(Export::Project).1)).unwrap();
    let part = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (
            entry.name().unwrap().into_owned(),
            str::from_utf8(&bytes).map_or(bytes.clone(), |text| text.replace(from, to).into()),
        )
    };
    zipped((0..8).map(part)).unwrap()
}

#[test]
fn a_project_file_gives_everything_back() {
    let mut study = example();
    let again = open(&study.export(Export::Project).1).unwrap();
    assert_eq!((again.work, again.motions), (study.work, study.motions));
}

#[test]
fn a_file_of_format_1_keeps_opening() {
    let Study { work, mut motions } = open(include_bytes!("../fixtures/version-1.skelseg")).unwrap();
    let (project, take) = (&work.project, &work.project.takes[0]);
    assert_eq!(project.names(), ["walk", "run"]);
    let segments =
        project.segments(&take.labels).into_iter().map(|found| format!("{} {}, ", found.label, found.end));
    assert_eq!(segments.collect::<String>(), "wave 8, background 12, bow 20, unlabelled 30, ");
    assert_eq!(project.order_names(&project.takes[1]), ["bow", "wave"]);
    assert_eq!(take.report.as_ref().unwrap().layout, "kinect_v1_20");
    assert_eq!(motions.recording(&take.motion, 0..30).unwrap().positions.len(), 600);
    assert_eq!(work.model_file().unwrap().names[..2], ["arm curl", "jumping jack"]);
    assert_eq!(*work.weights, include_bytes!("../fixtures/version-1.safetensors"));
    assert_eq!(work.suggestions(take).last().unwrap().stretch.end, 30);
}

#[test]
fn a_newer_or_inconsistent_file_is_refused() {
    assert!(open(&altered("", "")).is_ok());
    let refusal = |from, to| open(&altered(from, to)).err().unwrap_or_else(|| panic!("{from} may be {to}"));
    assert!(refusal(r#""format_version":1"#, r#""format_version":2,"classes":7"#).contains("format 2"));
    for (from, to) in [
        ("[0,2,1]", "[0,3,1]"),
        ("[0,2,1]", "[0,2,99]"),
        ("[[0,4,1],", "[[0,400,1],"),
        (r#""frames":5"#, r#""frames":6"#),
        (r#""has_numbers":false"#, r#""has_numbers":true"#),
        (r#""last_id":7"#, r#""last_id":2"#),
        (r#""recordings":[5,7]"#, r#""recordings":[5,5]"#),
        (r#""recordings":[5,7]"#, r#""recordings":[5,3]"#),
    ] {
        assert!(refusal(from, to).contains("damaged"));
    }
}

#[test]
fn a_part_that_claims_too_much_is_refused_unread() {
    let file = example().export(Export::Project).1;
    for (name, size) in [("project.json", 100_000_000u32), ("motion/4.bin", 100_000)] {
        // In the zip's directory, a file's size stands 22 bytes before its name.
        let (mut file, at) =
            (file.clone(), file.windows(name.len()).rposition(|at| at == name.as_bytes()).unwrap());
        file[at - 22..at - 18].copy_from_slice(&size.to_le_bytes());
        let refusal = open(&file).err().unwrap();
        assert!(refusal.contains(&format!("{name}: it claims {size} bytes")), "{refusal}");
    }
}

#[test]
fn a_file_that_is_cut_short_or_mangled_is_refused_or_unharmed() {
    let mut study = example();
    let (file, random) = (study.export(Export::Project).1, &mut Random::seed_from_u64(0));
    assert!((0..file.len() - 22).step_by(7).all(|length| open(&file[..length]).is_err()));
    let mut refused = 0;
    for _ in 0..2000 {
        let (mut mangled, at) = (file.clone(), random.random_range(0..file.len()));
        mangled[at] ^= 1 << random.random_range(0..8);
        match open(&mangled) {
            // Suggestions whose name in the zip is damaged are made again by the model.
            Ok(again) => assert!(
                again.work.project == study.work.project && again.motions == study.motions,
                "byte {at}"
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000);
}
