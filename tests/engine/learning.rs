use nalgebra::Rotation3;
use skelseg::labels::{Label, actions};
use skelseg::protocol::{Event, Model, Preset, Request, TrainOptions};
use skelseg::skeleton::{Dims, Joint, Limb, MISSING, Vec3};
use skelseg::synth::Example;

use crate::support::*;

#[test]
fn two_labelled_recordings_teach_it_to_segment_other_people() {
    assert_f1_above(95.0, &MODEL, &DEMO[2..]);
}

#[test]
fn the_network_does_so_without_matching() {
    assert_f1_above(95.0, &train(&DEMO[..2], network_alone(300), None), &DEMO[2..]);
}

#[test]
fn the_base_model_makes_an_untrained_network_useful() {
    let f1 = |base_model| {
        scores(&train(&DEMO[..2], TrainOptions { base_model, ..steps(1) }, None), &DEMO[2..]).f1[2]
    };
    let (with, without) = (f1(true), f1(false));
    assert!(with > 80.0 && without < 50.0, "{with} against {without}");
}

#[test]
fn isolated_clips_do_too() {
    let clips = |example: &Example| -> Vec<Example> {
        let actions = example.segments.iter().filter(|segment| segment.label.action().is_some());
        actions
            .map(|segment| with_frames(example, |frame| (segment.start..segment.end).contains(&frame)))
            .collect()
    };
    let model = train(&[clips(&DEMO[0]), clips(&DEMO[1])].concat(), steps(500), None);
    assert_f1_above(90.0, &model, &DEMO[2..]);
}

#[test]
fn one_action_is_found_against_background() {
    let only_squats =
        |example| relabelled(example, |name| if name == "squat" { name } else { "background" }.into());
    let examples: Vec<Example> = DEMO.iter().map(only_squats).collect();
    assert_f1_above(90.0, &train(&examples[..2], steps(300), None), &examples[2..]);
}

#[test]
fn place_size_and_direction_do_not_matter() {
    let turn = Rotation3::from_euler_angles(0.0, 2.4, 0.0);
    let elsewhere = moved(&DEMO[2], |position| turn * position * 1000.0 + Vec3::new(500.0, -90.0, 70.0));
    assert_eq!(segment(&MODEL, &elsewhere), segment(&MODEL, &DEMO[2]));
}

#[test]
fn a_kinect_v2_recording_gives_the_same_segments() {
    let v2 = changed(&DEMO[2], |recording| {
        let with_extras = |frame: &[Vec3]| [frame, &[frame[Joint::Head as usize]; 5]].concat();
        recording.positions =
            recording.positions.chunks(recording.joints.len()).flat_map(with_extras).collect();
        recording.joints = Joint::ALL.to_vec();
    });
    assert_eq!(segment(&MODEL, &v2), segment(&MODEL, &DEMO[2]));
}

#[test]
fn uneven_frames_are_answered_in_their_own_numbers() {
    let uneven = with_frames(&DEMO[2], |frame| frame < 500 || frame * frame % 7 < 2);
    assert_eq!(segment(&MODEL, &uneven).last().unwrap().end, uneven.recording.frames());
    assert_f1_above(90.0, &MODEL, &[uneven]);
}

#[test]
fn nothing_is_found_where_nobody_was_tracked() {
    let lost = changed(&DEMO[2], |recording| recording.positions[300 * 20..700 * 20].fill(MISSING));
    let found = segment(&MODEL, &lost);
    assert!(
        found
            .iter()
            .any(|segment| segment.start <= 300 && segment.end >= 700 && segment.label == Label::Background)
    );
    assert!(actions(&found).count() > 5);
}

#[test]
fn a_recording_of_one_frame_or_of_one_point_is_answered() {
    for example in [with_frames(&DEMO[2], |frame| frame == 0), moved(&DEMO[2], |_| Vec3::x())] {
        let found = segment(&MODEL, &example);
        assert_eq!((found[0].start, found[found.len() - 1].end), (0, example.recording.frames()));
    }
}

#[test]
fn flat_recordings_are_learned_but_not_mixed_with_solid_ones() {
    let flatten =
        |example| changed(&moved(example, |at| Vec3::new(at.x, at.y, 0.0)), |flat| flat.dims = Dims::Two);
    let flat: Vec<Example> = DEMO.iter().map(flatten).collect();
    assert_f1_above(85.0, &train(&flat[..2], steps(500), None), &flat[2..]);
    let error =
        run(Request::Segment { weights: MODEL.weights.clone(), recording: flat[2].recording.clone() })
            .unwrap_err();
    assert_eq!(error.to_string(), "the recording is 2D, but the model learned from 3D recordings");
}

#[test]
fn one_seed_gives_one_result() {
    for (preset, steps) in [(Preset::Small, 12), (Preset::Paper, 1)] {
        let options = TrainOptions { preset: Some(preset), steps: Some(steps), ..TrainOptions::default() };
        let weights = |seed| train(&DEMO[..1], TrainOptions { seed, ..options }, None).weights;
        let first = weights(7);
        assert!(first == weights(7) && first != weights(8));
    }
}

#[test]
fn synthesis_and_ctc_can_each_be_switched_off() {
    let first_loss = |synthesis, ctc| {
        let options = TrainOptions { synthesis, ctc, ..steps(1) };
        match run(Request::Train { examples: DEMO[..1].to_vec(), options, from: None }).unwrap()[0] {
            Event::Progress(progress) => progress.loss,
            _ => panic!("no progress"),
        }
    };
    assert!(first_loss(true, true) > first_loss(true, false));
    assert_ne!(first_loss(true, true), first_loss(false, true));
    assert_f1_above(
        90.0,
        &train(&DEMO[..2], TrainOptions { synthesis: false, ..steps(300) }, None),
        &DEMO[..2],
    );
}

#[test]
fn fine_tuning_keeps_known_classes_and_adds_new_ones() {
    // The new name sorts first, so every known class changes its number.
    let renamed: Vec<Example> =
        DEMO.iter().map(|example| relabelled(example, |name| name.replace("toe touch", "a bow"))).collect();
    assert_f1_above(70.0, &train(&renamed[..1], network_alone(1), Some(&MODEL)), &renamed[2..]);
    let tuned = train(&renamed[..1], steps(150), Some(&MODEL));
    assert_eq!(tuned.classes[0], "a bow");
    assert_f1_above(95.0, &tuned, &renamed[2..]);

    let request = Request::Train { examples: renamed, options: steps(1), from: Some(MODEL.weights.clone()) };
    assert!(
        matches!(&run(request).unwrap()[0], Event::Notice(notice) if notice.contains("will not know toe touch"))
    );
}

#[test]
fn examples_without_actions_are_refused() {
    let examples = vec![relabelled(&DEMO[0], |_| "background".into())];
    let error = run(Request::Train { examples, options: steps(1), from: None }).unwrap_err();
    assert_eq!(error.to_string(), "there are no labelled actions to learn from");
}

#[test]
fn recordings_without_labels_take_part_in_training() {
    let others: Vec<_> = DEMO[2..].iter().map(|example| example.recording.clone()).collect();
    let examples: Vec<Example> = DEMO[..1].iter().cloned().chain(Example::unlabelled(&others)).collect();
    let model = train(&examples, steps(400), None);
    assert!(model.weights != train(&DEMO[..1], steps(400), None).weights);
    assert_f1_above(90.0, &model, &DEMO[2..]);
}

#[test]
fn limbs_that_training_never_saw_are_ignored_and_missing_ones_reported() {
    let only =
        |example: &Example, limbs: &[Limb]| changed(example, |recording| *recording = recording.only(limbs));
    let upper = [Limb::Trunk, Limb::LeftArm, Limb::RightArm];
    let model = train(&[only(&DEMO[0], &upper)], steps(60), None);
    assert_eq!(segment(&model, &DEMO[2]), segment(&model, &only(&DEMO[2], &upper)));

    let ask = |model: &Model, limbs: &[Limb]| {
        run(Request::Segment { weights: model.weights.clone(), recording: only(&DEMO[2], limbs).recording })
    };
    assert_eq!(
        ask(&model, &[Limb::Trunk, Limb::LeftLeg]).unwrap_err().to_string(),
        "the recording (trunk, left leg) shares no arm or leg with what the model learned from (trunk, left arm, right arm)"
    );
    assert!(
        matches!(&ask(&MODEL, &upper).unwrap()[0], Event::Notice(notice) if notice.contains("left leg, right leg"))
    );
}
