use std::sync::Arc;

use serde_json::{Value, json};
use skelseg::report::Export;
use skelseg::synth::demo;

use crate::folder::Folder;
use crate::support::Study;

#[test]
fn the_command_line_trains_on_segments_and_inspects_a_project() {
    let mut study = Study::default();
    for (index, (_, example)) in demo::recordings().into_iter().take(2).enumerate() {
        let segments = if index == 0 { &example.segments[..] } else { &[] };
        let labels = study.work.project.labelling_for(segments, example.recording.frames());
        study.add(&format!("../P{index}/take.csv"), &example.recording, labels);
    }
    let folder = Folder::with(&[("study.skelseg", &study.export(Export::Project).1)]);
    let read = |name: &str| std::fs::read(folder.0.path().join(name)).unwrap();
    let facts: Value = serde_json::from_str(&folder.run("inspect study.skelseg --json").unwrap()).unwrap();
    assert_eq!(
        [&facts["recordings"], &facts["labelled"]],
        [&json!(["P0/take", "P1/take"]), &json!(["P0/take"])]
    );
    assert!(
        folder
            .run("segment --model study.skelseg --out found study.skelseg")
            .unwrap_err()
            .contains("no model yet")
    );
    folder.run("train --steps 60 --out m.safetensors study.skelseg").unwrap();

    let (work, names) =
        (&mut study.work, skelseg::model::Weights::from_bytes(&read("m.safetensors")).unwrap().card.classes);
    work.model = Some(work.project.origin_of_model(None).knowing(&names, &mut work.project));
    work.weights = Arc::new(read("m.safetensors"));
    work.project.classes.iter_mut().for_each(|class| class.name.insert_str(0, "renamed "));
    folder.write("study.skelseg", study.export(Export::Project).1);
    folder.run("segment --model study.skelseg --out found study.skelseg").unwrap();
    assert!(String::from_utf8(read("found/P1/take.segments.csv")).unwrap().contains(",renamed "));
    assert!(
        folder
            .run("train --steps 1 --out study.skelseg study.skelseg")
            .unwrap_err()
            .contains("not overwritten")
    );

    folder.write("cut.skelseg", &read("study.skelseg")[..5000]);
    assert!(
        folder.run("inspect cut.skelseg").unwrap_err().contains("cut.skelseg: this is not a skelseg project")
    );
}
