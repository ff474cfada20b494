use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use skelseg::project::{Motion, Motions, Trace};
use skelseg::skeleton::{Clock, MISSING};
use skelseg::synth::Random;

use crate::support::*;

#[test]
fn the_pyramid_gives_the_range_that_a_scan_would() {
    for seed in 0..40 {
        let random = &mut Random::seed_from_u64(seed);
        let frames = random.random_range(1..6000);
        let speeds: Vec<u8> =
            (0..frames).map(|frame| (frame / 29) as u8 + random.random_range(0..40)).collect();
        let trace = Trace::new(speeds.clone(), 0.1);
        for frames in (0..100).map(|_| random_range(random, frames)).filter(|frames| !frames.is_empty()) {
            let part = &speeds[frames.clone()];
            assert_eq!(trace.range(frames), [*part.iter().min().unwrap(), *part.iter().max().unwrap()]);
        }
    }
}

#[test]
fn edges_snap_to_neighbours_first_and_then_to_pauses() {
    // Still, moving from frame 20 to 60 with a near stop at 40, and still again.
    let speed =
        |frame: usize| if (20..60).contains(&frame) { 60 + 20 * frame.abs_diff(40).min(9) as u8 } else { 0 };
    let (trace, clock) = (Trace::new((0..80).map(speed).collect(), 0.1), Clock::steady(80, 10.0));
    assert_eq!((0..=80).filter(|frame| trace.is_pause(*frame)).collect::<Vec<_>>(), [20, 40, 60]);

    let text = labels(&format!("{}{}", "a".repeat(24), ".".repeat(56)));
    let snap = |frame, reach, dragged| text.snap(frame, reach, dragged, &trace, &clock);
    assert_eq!([snap(21, 4, None), snap(21, 4, Some(24)), snap(42, 4, None)], [24, 20, 40]);
    assert_eq!([snap(30, 4, None), snap(42, 0, None), snap(48, 10, None)], [30, 42, 48]);
}

#[test]
fn a_motion_file_gives_back_any_frames_and_shows_where_the_body_moves() {
    let mut recording = carried(50, |frame| frame.clamp(20, 30) as f32);
    recording.positions[3] = MISSING;
    let (numbers, mut file): (Vec<f64>, _) = ((100..150).map(f64::from).collect(), Vec::new());
    let motion = Motion::write(&recording, Some(&numbers), |piece| file.extend(piece));
    assert_eq!(file.len(), motion.file_length());

    let outline =
        futures::executor::block_on(motion.outline(async |bytes| Some(file[bytes].to_vec()))).unwrap();
    assert_eq!((&outline.clock, outline.numbers), (&recording.clock, Some(numbers)));
    assert_eq!([0..18, 22..28, 32..50].map(|frames| outline.trace.range(frames)[1] / 254), [0, 1, 0]);

    let part = HashMap::from([(0, file)]).recording(&motion, 25..40).unwrap();
    assert_eq!((part.frames(), part.clock.seconds(0), part.frame(2)), (15, 0.0, recording.frame(27)));
}
