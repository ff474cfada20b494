//! The main job on the command line.
#![cfg(feature = "cli")]

mod folder;

use folder::Folder;

const HEADER: &str = "start_frame,end_frame,label\n";

fn with_demo() -> Folder {
    let folder = Folder::with(&[]);
    folder.run("demo --out .").unwrap();
    folder
}

fn with_model() -> Folder {
    let folder = with_demo();
    folder.run("train --out m.safetensors --steps 1 demo_1.csv").unwrap();
    folder
}

#[cfg(unix)]
fn link(folder: &Folder, target: &str, name: &str) {
    std::os::unix::fs::symlink(target, folder.0.path().join(name)).unwrap();
}

/// It must also leave the folder just as it was.
#[track_caller]
fn assert_refused(folder: &Folder, line: &str, cause: &str) {
    let contents = || {
        let entries = walkdir::WalkDir::new(folder.0.path()).sort_by_file_name().into_iter().flatten();
        entries.map(|entry| (std::fs::read(entry.path()).ok(), entry.into_path())).collect::<Vec<_>>()
    };
    let (before, complaint) = (contents(), folder.run(line).expect_err(line));
    assert!(complaint.contains(cause), "{line}: {complaint}");
    assert!(contents() == before, "{line} changed something");
}

fn read(folder: &Folder, name: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(folder.0.path().join(name)).unwrap()).into_owned()
}

#[test]
fn train_segment_and_score() {
    let folder = with_demo();
    folder.run("train --out m.safetensors --steps 400 demo_1.csv demo_2.csv").unwrap();
    for (person, source) in [("P01", "demo_3"), ("P02", "demo_4")] {
        for ending in ["csv", "labels.csv"] {
            folder
                .write(&format!("data/{person}/take.{ending}"), read(&folder, &format!("{source}.{ending}")));
        }
    }
    folder.run("segment --model m.safetensors --out out data/P01/take.csv data/P02/take.csv").unwrap();
    assert!(
        read(&folder, "out/P02/take.segments.csv")
            .starts_with("start_frame,end_frame,start_s,end_s,label,confidence\n0,")
    );

    let table = folder.run("score --truth data --predicted out").unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(
        rows.iter().map(|row| row[0]).collect::<Vec<_>>(),
        ["recording", "P01/take", "P02/take", "all"]
    );
    assert!(rows[3][1..].iter().all(|score| score.parse::<f64>().unwrap() > 85.0), "{table}");
}

#[test]
fn synthetic_sequences_follow_the_seed_and_can_be_trained_on() {
    let folder = with_demo();
    let made = |seed: u8| {
        folder.run(&format!("synth --count 2 --seed {seed} --out made demo_1.csv demo_2.csv")).unwrap();
        read(&folder, "made/synthetic_0002.csv")
    };
    assert!(made(1) == made(1) && made(1) != made(2));
    folder.run("train --out m.safetensors --steps 1 made/synthetic_0001.csv").unwrap();
}

#[test]
fn bad_input_is_named_with_its_line_and_cause_and_spares_the_old_model() {
    let folder = with_model();
    let before = read(&folder, "m.safetensors");
    folder.write("bare.csv", read(&folder, "demo_1.csv"));
    folder.write("empty.csv", "");
    folder.write("prices.csv", "item,price\ntea,2\n");
    folder.write("demo_2.labels.csv", format!("{HEADER}0,9,a\n9,99999,b\n"));
    folder.write("demo_3.labels.csv", format!("{HEADER}0,9,a\n5,20,b\n"));
    for (file, place, cause) in [
        ("empty.csv", "empty.csv: ", "empty"),
        ("prices.csv", "prices.csv: line 1: ", "skeleton"),
        ("demo_2.csv", "demo_2.labels.csv: line 3: ", "past the end"),
        ("demo_3.csv", "demo_3.labels.csv: line 3: ", "overlaps"),
        ("bare.csv", "bare.csv: ", "no labels"),
        ("absent.csv", "absent.csv: ", "No such file"),
    ] {
        let complaint = folder.run(&format!("train --out m.safetensors {file}")).unwrap_err();
        assert!(complaint.split_once(place).is_some_and(|(_, rest)| rest.contains(cause)), "{complaint}");
    }
    assert!(read(&folder, "m.safetensors") == before);
}

#[test]
fn a_folder_with_a_file_for_each_frame_is_one_recording() {
    let (demo, frames) = (read(&with_demo(), "demo_1.csv"), Folder::with(&[]));
    let lines: Vec<&str> = demo.lines().take(71).collect();
    for (number, line) in lines.iter().enumerate().skip(1) {
        frames.write(&format!("frame_{number}.csv"), format!("{}\n{line}\n", lines[0]));
    }
    let whole = Folder::with(&[]);
    whole.write("all.csv", lines.join("\n"));
    assert_eq!(frames.run("convert .").unwrap(), whole.run("convert all.csv").unwrap());
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let folder = with_model();
    for (name, bytes) in [("empty.csv", ""), ("cut.skelseg", "PK"), ("cut.zip", "PK\x03\x04")] {
        folder.write(name, bytes);
    }
    let files = "empty.csv cut.skelseg cut.zip absent.csv demo_2.csv demo_3.csv";
    let complaint = folder.run(&format!("segment --model m.safetensors --out . {files}")).unwrap_err();
    assert!(complaint.contains("4 of 6 recordings"), "{complaint}");
    assert!(read(&folder, "demo_2.segments.csv").lines().count() > 1);

    folder.write("demo_2.labels.csv", format!("{HEADER}0,99999,a\n"));
    assert!(folder.run("score --truth . --predicted .").unwrap_err().contains("1 of 2 recordings"));
}

#[cfg(unix)]
#[test]
fn a_broken_link_in_a_folder_does_not_stop_the_rest() {
    let folder = with_model();
    folder.write("data/take.csv", read(&folder, "demo_2.csv"));
    link(&folder, "absent.csv", "data/broken.csv");
    link(&folder, ".", "data/loop");
    let complaint = folder.run("segment --model m.safetensors --out out data").unwrap_err();
    assert!(complaint.contains("broken.csv") && complaint.contains("1 of 2 recordings"), "{complaint}");
    assert!(read(&folder, "out/take.segments.csv").lines().count() > 1);
}

#[test]
fn a_damaged_or_newer_model_is_refused_and_changes_nothing() {
    let folder = with_model();
    let good = std::fs::read(folder.0.path().join("m.safetensors")).unwrap();
    let edited = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    let version = good.windows(9).position(|window| window == br#"version\""#).unwrap() + 10;
    for (model, cause) in [
        (good[..good.len() / 2].to_vec(), "damaged"),
        (edited(good.len() - 4, !good[good.len() - 4]), "checksum"),
        (edited(version, b'9'), "update skelseg"),
    ] {
        folder.write("bad.safetensors", model);
        for line in [
            "segment --model bad.safetensors --out out demo_2.csv",
            "features --model bad.safetensors --out out demo_2.csv",
            "export --model bad.safetensors --out out/network.onnx",
            "train --from bad.safetensors --out out/m.safetensors demo_2.csv",
        ] {
            assert_refused(&folder, line, cause);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_input_is_not_overwritten_by_any_path() {
    let folder = with_model();
    folder.run("synth --count 1 --out made demo_1.csv").unwrap();
    link(&folder, ".", "here");
    link(&folder, "m.safetensors", "alias.safetensors");
    for line in [
        "train --out demo_1.csv demo_1.csv",
        "train --out here/made/../demo_1.labels.csv demo_1.csv",
        "train --from alias.safetensors --out here/m.safetensors demo_1.csv",
        "export --model m.safetensors --out alias.safetensors",
        "synth --count 2 --out here/made made",
        "synth --count 2 --out made made/synthetic_0001.csv",
    ] {
        assert_refused(&folder, line, "is an input");
    }
}

#[test]
fn a_users_own_files_are_not_overwritten() {
    let folder = with_model();
    for name in ["demo_1.labels.csv", "demo_2.segments.csv", "demo_2.rows.csv", "synthetic_0002.labels.csv"] {
        folder.write(name, format!("{HEADER}0,9,mine\n"));
    }
    std::fs::remove_file(folder.0.path().join("demo_1.csv")).unwrap();
    for line in [
        "train --out demo_4.csv demo_3.csv",
        "train --out . demo_3.csv",
        "export --model m.safetensors --out demo_4.csv",
        "segment --model m.safetensors --out . demo_2.csv",
        "features --model m.safetensors --out . demo_2.csv",
        "synth --count 2 --out . demo_3.csv",
        "demo --out .",
    ] {
        assert_refused(&folder, line, "not overwritten");
    }
}

#[test]
fn results_are_replaced_until_someone_edits_them() {
    let folder = with_model();
    let segment = "segment --model m.safetensors --out . demo_2.csv";
    for line in [
        segment,
        "features --model m.safetensors --out . demo_2.csv",
        "export --model m.safetensors --out network.onnx",
        "train --out m.safetensors --steps 1 demo_1.csv",
        "demo --out .",
    ] {
        folder.run(line).and_then(|_| folder.run(line)).unwrap();
    }
    let result = read(&folder, "demo_2.segments.csv");
    let first_label = result.lines().nth(1).unwrap().split(',').nth(4).unwrap();
    let with_other_label = result.replacen(first_label, "mine", 1);
    let moved_edge = result.replacen("\n0,", "\n0,1", 1);
    for edited in [&moved_edge, &with_other_label] {
        folder.write("demo_2.segments.csv", edited);
        assert_refused(&folder, segment, "not overwritten");
    }
    folder.write("demo_2.segments.csv", result.replace('\n', "\r\n"));
    folder.run(segment).unwrap();

    // Results that were copied without the checksums.
    let into_copy = segment.replace("--out .", "--out copy");
    folder.write("copy/demo_2.segments.csv", moved_edge);
    assert_refused(&folder, &into_copy, "not overwritten");
    folder.write("copy/demo_2.segments.csv", result);
    folder.run(&into_copy).unwrap();
}

#[test]
fn so_are_synthetic_sequences() {
    let (folder, synth) = (with_demo(), "synth --count 1 --out made demo_1.csv");
    folder.run(synth).unwrap();
    std::fs::remove_file(folder.0.path().join("made/synthetic_0001.labels.csv")).unwrap();
    folder.run(synth).unwrap();
    let renamed = read(&folder, "made/synthetic_0001.labels.csv").replace("squat", "mine");
    folder.write("made/synthetic_0001.labels.csv", renamed);
    assert_refused(&folder, synth, "not overwritten");
}

#[test]
fn times_are_not_scored_without_the_recordings_clock() {
    let folder = Folder::with(&[]);
    folder.write("a.labels.csv", "start,end,label\n1,3,wave\n");
    folder.write("a.segments.csv", format!("{HEADER}0,300,wave\n"));
    let score = |counting: &str| format!("score --truth . --predicted . --counting {counting}");
    for counting in ["seconds", "milliseconds"] {
        assert_refused(&folder, &score(counting), "labels in seconds need");
    }
    folder.run(&score("rows")).unwrap();
}

#[test]
fn an_unusable_folder_for_results_is_noticed_before_any_recording_is_read() {
    let line = "segment --model m.safetensors --out demo_1.csv absent.csv demo_2.csv";
    let complaint = with_model().run(line).unwrap_err();
    assert!(complaint.contains("cannot write in demo_1.csv") && !complaint.contains("absent"), "{complaint}");
}

#[test]
fn a_result_is_not_replaced_by_that_of_another_recording_with_its_name() {
    let folder = with_model();
    let segment = |person: &str| format!("segment --model m.safetensors --out out {person}/walk.csv");
    let record =
        |person: &str, source: &str| folder.write(&format!("{person}/walk.csv"), read(&folder, source));
    record("P01", "demo_2.csv");
    record("P02", "demo_3.csv");
    folder.run(&segment("P01")).unwrap();
    assert_refused(&folder, &segment("P02"), "another recording");
    let features = |person| segment(person).replacen("segment", "features", 1);
    folder.run(&features("P01")).unwrap();
    assert_refused(&folder, &features("P02"), "another recording");
    // Moved, and then recorded again.
    for source in ["demo_2.csv", "demo_4.csv"] {
        record("moved", source);
        folder.run(&segment("moved")).unwrap();
    }
    std::fs::remove_file(folder.0.path().join("out/walk.segments.csv")).unwrap();
    folder.run(&segment("P02")).unwrap();
}

#[test]
fn features_are_neither_written_over_a_users_array_nor_taken_for_a_recording() {
    let folder = with_model();
    folder.write("demo_3.features.npy", skelseg::formats::npy::write(&[1.0], 1));
    assert_refused(&folder, "features --model m.safetensors --out . demo_3.csv", "not overwritten");
    folder.run("features --model m.safetensors --out data demo_3.csv").unwrap();
    folder.write("data/seated.rows.csv", read(&folder, "demo_2.csv"));
    folder.run("segment --model m.safetensors --out out data/demo_3.rows.csv data/seated.rows.csv").unwrap();
    assert!(read(&folder, "out/seated.rows.segments.csv").lines().count() > 1);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, train) = (with_model(), "train --out alias.safetensors --steps 2 demo_1.csv");
    let (model, before) = (folder.0.path().join("m.safetensors"), read(&folder, "m.safetensors"));
    link(&folder, "m.safetensors", "alias.safetensors");
    std::fs::set_permissions(&model, PermissionsExt::from_mode(0o400)).unwrap();
    assert_refused(&folder, train, "read-only");
    std::fs::set_permissions(&model, PermissionsExt::from_mode(0o600)).unwrap();
    folder.run(train).unwrap();
    assert!(read(&folder, "m.safetensors") != before);
    assert_eq!(model.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn results_are_written_though_nobody_reads_the_messages() {
    let (folder, (reader, writer)) = (with_model(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = folder.command("segment --model m.safetensors --out . absent.csv demo_2.csv");
    assert_eq!(command.stderr(writer).status().unwrap().code(), Some(1));
    assert!(read(&folder, "demo_2.segments.csv").lines().count() > 1);
}

#[test]
fn scoring_says_how_many_labelled_recordings_have_no_result() {
    let folder = with_model();
    folder.run("segment --model m.safetensors --out out demo_1.csv demo_2.csv").unwrap();
    let notes = folder.command("score --truth . --predicted out").output().unwrap().stderr;
    assert!(String::from_utf8(notes).unwrap().contains("no result to score: 4, such as demo_3"));
}
