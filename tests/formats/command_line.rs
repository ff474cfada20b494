use serde_json::Value;
use skelseg::formats::archive;

use crate::folder::Folder;
use crate::support::*;

#[test]
fn flags_correct_what_inspect_reports() {
    let folder = Folder::with(&[("a.csv", clean().as_bytes())]);
    let facts = |flags: &str| {
        let facts: Value =
            serde_json::from_str(&folder.run(&format!("inspect a.csv --json{flags}")).unwrap()).unwrap();
        ["/frames", "/joints", "/fps", "/layout", "/units", "/up", "/mapping/Head"]
            .map(|fact| facts.pointer(fact).unwrap().to_string())
            .join(" ")
    };
    assert_eq!(facts(""), r#"40 20 25.0 "kinect_v1_20" "m" "y" "Head""#);
    assert_eq!(
        facts(" --fps 50 --units cm --up -z --joint head=Spine"),
        r#"40 20 50.0 "kinect_v1_20" "cm" "-z" "Spine""#
    );
    assert!(folder.run("inspect a.csv --body 2").unwrap_err().contains("a.csv: there is no body 2"));
}

#[test]
fn labels_are_assigned_by_hand_and_written_for_other_programs() {
    let notes = b"tier,start_s,end_s,label\nleft,0.2,0.8,wave\nright,0.4,1,point\n";
    let folder = Folder::with(&[("a.csv", clean().as_bytes()), ("notes.csv", notes)]);
    assert!(folder.run("convert a.csv --labels notes.csv --to audacity").unwrap_err().contains("--tier"));
    assert_eq!(
        folder.run("convert a.csv --labels a=notes.csv --tier left --to audacity").unwrap(),
        "0.200000\t0.800000\twave\n"
    );
    assert_eq!(folder.run("convert notes.csv --tier right").unwrap(), "start_s,end_s,label\n0.4,1,point\n");
}

#[test]
fn clips_in_folders_train_a_model_that_segments_a_zip() {
    let clean = clean().into_bytes();
    let zip = archive(["P01/take.csv", "P02/take.csv"].map(|name| (name.into(), clean.clone()))).unwrap();
    let files = [
        ("clips/wave/1.csv", &clean[..]),
        ("clips/bow/1.csv", &clean),
        ("clips/readme.txt", b"Two clips.\n"),
        ("new.zip", &zip),
    ];
    let folder = Folder::with(&files);
    assert!(folder.run("train --steps 1 --out m.safetensors clips").unwrap_err().contains("no labels"));
    assert_eq!(
        folder.run("convert clips --class-from-folder --mapping").unwrap(),
        "0 background\n1 bow\n2 wave\n"
    );
    folder.run("train --steps 1 --class-from-folder --out m.safetensors clips").unwrap();
    folder.run("segment --model m.safetensors --out found new.zip").unwrap();
    assert!(
        ["P01", "P02"].iter().all(|name| folder
            .0
            .path()
            .join(format!("found/{name}/take.segments.csv"))
            .exists())
    );

    let results = "train --steps 1 --out m.safetensors new.zip found";
    assert!(folder.run(results).unwrap_err().contains("no labels"));
    assert!(folder.run("convert found/P01/take.segments.csv").unwrap_err().contains("--accept-predictions"));
}

#[test]
fn an_order_of_actions_is_inspected_converted_and_trained_with() {
    let recording = clean().into_bytes();
    let folder = Folder::with(&[
        ("a.csv", &recording),
        ("a.labels.csv", b"start_frame,end_frame,label\n0,20,wave\n20,40,bow\n"),
        ("b.csv", &recording),
        ("b.labels.csv", b"Action\r\nwave\r\nwave\r\nbow\r\n"),
    ]);
    assert!(folder.run("inspect b.labels.csv").unwrap().contains("order: wave, wave, bow\n"));
    assert_eq!(folder.run("convert b.labels.csv").unwrap(), "label\nwave\nwave\nbow\n");
    assert!(folder.run("convert b.csv --to elan").unwrap_err().contains("only its order"));
    folder.run("train --steps 1 --out m.safetensors a.csv b.csv").unwrap();
}

#[test]
fn labels_beside_a_recording_give_it_only_its_own_rows() {
    let both = b"recording,start_s,end_s,label\na,0.2,0.8,wave\nb,0.8,1.2,bow\n";
    let folder = Folder::with(&[("a.csv", clean().as_bytes()), ("a.labels.csv", both)]);
    assert_eq!(folder.run("convert a.csv --to audacity").unwrap(), "0.200000\t0.800000\twave\n");
}
