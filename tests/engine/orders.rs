//! Recordings that are given only their order of actions.

use skelseg::labels::actions;
use skelseg::protocol::{Event, Request};
use skelseg::skeleton::{Joint::*, Pose, Vec3};
use skelseg::synth::Example;

use crate::support::*;

fn order_of(example: &Example) -> Example {
    Example::in_order(example.recording.clone(), actions(&example.segments).map(String::from).collect())
}

fn trained_with(order: Example) -> Result<Vec<Event>, String> {
    run(Request::Train { examples: vec![DEMO[0].clone(), order], options: steps(10), from: None })
        .map_err(|error| error.to_string())
}

#[test]
fn an_order_teaches_a_way_of_moving_that_the_timed_labels_lack() {
    let raise = Move {
        name: "raise",
        bones: &[ElbowRight, WristRight, HandRight],
        turn: Vec3::x() * 1.6,
        seconds: 2.0,
        hold: 0.0,
    };
    let kick = Move { name: "kick", bones: &[KneeRight, AnkleRight], turn: Vec3::x(), ..raise };
    let other_arm = Move { bones: &[ElbowLeft, WristLeft, HandLeft], ..raise };
    let taught = perform(Pose::rest(), &[raise, kick], 1.0);
    let ordered = order_of(&perform(Pose::rest(), &[kick, other_arm, kick, other_arm], 1.0));
    let test = [perform(Pose::rest(), &[other_arm, raise, kick, other_arm], 0.9)];
    assert!(scores(&train(std::slice::from_ref(&taught), steps(300), None), &test).f1[2] < 80.0);
    assert_f1_above(99.0, &train(&[taught, ordered], steps(300), None), &test);
}

#[test]
fn an_action_that_was_never_timed_is_refused_by_name() {
    let order = Example::in_order(DEMO[1].recording.clone(), vec!["Squat".into(), "lunge".into()]);
    assert!(trained_with(order).unwrap_err().starts_with("\"lunge\" appears only in an order"));
}

#[test]
fn an_order_that_cannot_fit_is_reported_once_and_a_huge_one_refused() {
    let squats =
        |count| trained_with(Example::in_order(DEMO[1].recording.clone(), vec!["squat".into(); count]));
    let is_report =
        |event: &&Event| matches!(event, Event::Notice(notice) if notice.contains("does not fit"));
    assert_eq!(squats(400).unwrap().iter().filter(is_report).count(), 1);
    assert!(squats(100_000).unwrap_err().contains("too long to align"));
}
