//! Any bytes, as a recording or label file, and then what the program does with one that it accepts.
#![no_main]

use std::io::Cursor;

use skelseg::features::FeatureSet;
use skelseg::formats::{
    Batch, Choices, Content, Item, LabelFile, LabelFormat, Opened, Options, recording_csv,
};
use skelseg::project::Motion;
use skelseg::skeleton::{Clock, Track};

const FRAMES: usize = 600;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::default();
    let mut batch = Batch::new(&options);
    // A numbered name lets it be one frame of a series.
    batch.add("take_1.csv", Cursor::new(bytes), &mut check);
    batch.finish(&mut check);
});

fn check(item: Item) {
    match item.content {
        Ok(Content::Recording(opened)) => check_recording(&opened),
        Ok(Content::Labels(file)) => check_labels(&file, &Clock::steady(FRAMES, 10.0), Some(&[5.0; FRAMES])),
        _ => {}
    }
}

fn check_recording(Opened { recording, numbers, labels, .. }: &Opened) {
    assert_eq!(recording.positions.len(), recording.frames() * recording.joints.len());
    assert!(recording.clock.times().is_sorted() && recording.clock.duration().is_finite());
    recording_csv::write(recording);
    // A saved project must open again.
    let motion = Motion::write(recording, numbers.as_deref(), |_| {});
    assert!([motion.period, motion.body_size.into()].iter().all(|size| size.is_finite() && *size > 0.0));
    for Track { poses, .. } in Track::all_in(recording, 15.0) {
        let features = FeatureSet::Centred.extract(&poses, 0..poses.len(), recording.dims, 15.0);
        assert!(features.iter().all(|value| value.is_finite()));
    }
    labels.iter().for_each(|file| check_labels(file, &recording.clock, numbers.as_deref()));
}

fn check_labels(file: &LabelFile, clock: &Clock, numbers: Option<&[f64]>) {
    let choices = Choices { tier: file.tiers().pop(), accept_predictions: true, ..Choices::default() };
    drop(file.to_clean_csv(&choices));
    for (_, part) in file.by_recording().iter().take(2) {
        let Ok(placed) = part.place(clock, numbers, &choices) else { continue };
        let end = placed.segments.iter().try_fold(0, |end, next| (next.start == end).then_some(next.end));
        assert_eq!(end, Some(clock.frames()));
        LabelFormat::ALL.iter().for_each(|format| drop(format.write("take", &placed.segments, clock)));
    }
}
