use skelseg::formats::Options;
use skelseg::skeleton::{Axis, Joint, Unit, Vec3};

use crate::support::*;

/// The same motion, but for a turn about the vertical.
#[track_caller]
fn assert_restored(text: &str) {
    let (opened, motion) = (open(text), motion());
    let turned = |quarter: usize, at: &Vec3| (0..quarter).fold(*at, |at, _| Vec3::new(at.z, at.y, -at.x));
    let pairs = || opened.recording.positions.iter().zip(&motion.positions);
    assert!(
        (0..4)
            .any(|quarter| pairs().all(|(read, true_one)| (turned(quarter, read) - true_one).norm() < 1e-4)),
        "{:?}",
        opened.report
    );
}

#[test]
fn units_are_found_from_the_size_of_the_body() {
    for (scale, unit) in [(100.0, Unit::Centimetres), (1000.0, Unit::Millimetres)] {
        assert_restored(&moved(|at| at * scale));
        assert_eq!(open(moved(|at| at * scale)).report.unit, unit);
    }
    assert_eq!(open(moved(|at| at * 10.0)).report.unit, Unit::Unknown);
}

#[test]
fn any_axes_of_either_hand_give_the_same_motion() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for signs in 0..8 {
            let sign = |axis: usize| if signs >> axis & 1 == 1 { -1.0 } else { 1.0 };
            assert_restored(&moved(|at| Vec3::from_fn(|axis, _| sign(axis) * at[order[axis]])));
        }
    }
}

#[test]
fn someone_who_lies_down_stays_lying() {
    let hips = motion().frame(0)[0];
    let on_the_side = moved(|at| Vec3::new(at.y, -at.x - 0.6, at.z));
    let feet_to_the_camera = moved(|at| Vec3::new(at.x, hips.z - at.z - 0.8, hips.z + at.y));
    let on_a_laboratory_floor = moved(|at| Vec3::new(at.x, (hips.z - at.z).max(-0.05) + 0.1, at.y));
    for text in [&on_the_side, &feet_to_the_camera, &on_a_laboratory_floor] {
        let report = open(text).report;
        assert!(report.up == Axis::Y && report.warnings[0].contains("never upright"), "{report:?}");
    }
    let corrected = open_with(on_the_side, &Options { up: Some(Axis::X), ..Options::default() }).recording;
    assert!(corrected.frame(0)[Joint::Head as usize].y > corrected.frame(0)[0].y + 0.5);
}

#[test]
fn the_pictures_shape_stretches_only_normalised_coordinates() {
    let opened =
        |unit, aspect| open_with(clean(), &Options { unit: Some(unit), aspect, ..Options::default() });
    for (unit, stretch) in [(Unit::Metres, 1.0), (Unit::Pixels, 1.0), (Unit::Normalised, 2.0)] {
        let (plain, wide) = (opened(unit, None), opened(unit, Some(2.0)));
        assert_eq!(wide.recording.positions[0].x, stretch * plain.recording.positions[0].x, "{unit:?}");
        assert_eq!(wide.report.warnings.concat().contains("--aspect"), stretch == 1.0);
    }
}
