use std::sync::Arc;

use rand::SeedableRng;
use skelseg::labels::Tally;
use skelseg::project::{Exposure, Tag, advice};
use skelseg::synth::Random;

use crate::support::*;

#[test]
fn accepting_takes_whole_actions_and_leaves_no_slivers() {
    let accepted = |own: &str, found: &str, frames| labels(own).accepting(&suggestions(found), frames);
    assert_eq!(accepted("..........", "-aaa-bbb--", 0..10), labels("-aaa-bbb--"));
    assert_eq!(accepted("..........", "-aaa-bbb--", 2..6), labels(".aaa-....."));
    assert_eq!(accepted("..aaaa....", "-aaaaaa-bb", 0..10), labels("--aaaa--bb"));
    assert_eq!(accepted("cc........", "aaaaaa----", 0..10), labels("ccaaaa----"));
}

#[test]
fn a_suggestion_never_replaces_a_label() {
    for seed in 0..300 {
        let random = &mut Random::seed_from_u64(seed);
        let (own, found) =
            (labels(&random_text(random, 50, b"ab-..")), suggestions(&random_text(random, 50, b"abc-")));
        let accepted = own.accepting(&found, random_range(random, 50));
        for stretch in own.stretches().iter().filter(|stretch| stretch.tag != Tag::Unlabelled) {
            assert_eq!(accepted.within(stretch.frames()).collect::<Vec<_>>(), [*stretch], "seed {seed}");
        }
        assert!(own.actions().all(|action| accepted.at(action.start) == Some(*action)));
        assert_eq!(own.accepting(&found, 0..50).labelled_frames(), 50);
    }
}

#[test]
fn review_goes_from_the_most_doubtful_and_skips_what_is_labelled_or_untracked() {
    let mut work = Study::of(&["aaa...", "......"]).trained(&["aaabbb", "---ccc"]).work;
    for (found, confidences) in work.found.values_mut().zip([[0.1, 0.8], [0.0, 0.5]]) {
        Arc::make_mut(found)
            .iter_mut()
            .zip(confidences)
            .for_each(|(found, confidence)| found.confidence = confidence);
    }
    let mut passed = Vec::new();
    while let Some(doubt) = work.most_doubtful(&passed) {
        passed.push(doubt);
    }
    let ids: Vec<_> = work.project.takes.iter().map(|take| take.id).collect();
    assert_eq!(
        passed.into_iter().map(|doubt| (doubt.take, doubt.frames)).collect::<Vec<_>>(),
        [(ids[1], 3..6), (ids[0], 3..6)]
    );
}

/// Trained on the first take, after which the second gets these labels.
fn held_out(truth: &str, found: &str) -> Study {
    let mut study = Study::of(&["abc", &".".repeat(truth.len())]).trained(&["abc", found]);
    study.work.project.change_take(study.id(1), |take| take.labels = labels(truth));
    study
}

#[test]
fn held_out_scores_and_confusions_match_a_worked_example() {
    let study = held_out("aaaa-aaaa-bbbb----cccc....", "aaa--bbbb-bbbb-aa------aaa");
    let assessment = study.work.assess(Exposure::HeldOut).unwrap();
    let [a, b, c] = [1, 2, 3].map(|id| &assessment.classes[&id]);
    assert_eq!([a.score(), b.score(), c.score()], [Some(50.0), Some(200.0 / 3.0), Some(0.0)]);
    assert_eq!((a.taken_for.clone(), a.in_background), ([(1, 1), (2, 1)].into(), 1));
    assert_eq!((c.taken_for.clone(), assessment.score()), ([(0, 1)].into(), Some(50.0)));
    let lines = advice(&study.work.project, Some(&assessment));
    assert!(
        lines[0].starts_with("“a” is taken for “b”") && lines[1].contains("“a”, “b” and “c” are often wrong"),
        "{lines:?}"
    );
}

#[test]
fn the_overall_score_is_the_f1_of_the_command_line() {
    for seed in 0..100 {
        let random = &mut Random::seed_from_u64(seed);
        let (truth, found) = (random_text(random, 90, b"ab-"), random_text(random, 90, b"ab-"));
        let work = held_out(&truth, &found).work;
        let tally =
            Tally::of(&work.project.segments(&labels(&found)), &work.project.segments(&labels(&truth)));
        assert_eq!(work.assess(Exposure::HeldOut).unwrap().score(), Some(tally.scores().unwrap().f1[2]));
    }
}

#[test]
fn labels_that_the_model_saw_or_suggested_never_count_as_held_out() {
    let mut assisted = held_out("aabb", "aabb");
    assisted.work.project.change_take(assisted.id(1), |take| take.is_assisted = true);
    assert_eq!(assisted.work.assess(Exposure::HeldOut), None);

    let mut retrained = held_out("aabb", "aabb").trained(&["abc", "aabb"]);
    retrained.work.project.change_take(retrained.id(1), |take| take.teaches = false);
    let mut retrained = retrained.trained(&["abc", "aabb"]);
    assert_eq!(retrained.work.assess(Exposure::HeldOut), None, "the model before saw them");

    retrained.add("again.csv", &carried(3, |frame| frame as f32), labels("abc"));
    let model = retrained.work.model.as_ref().unwrap();
    assert_eq!(
        model.exposure(&retrained.work.project.takes[2]),
        Exposure::Seen,
        "the same motion, added again"
    );
}

#[test]
fn each_label_is_hidden_from_one_fold_and_taught_to_the_other() {
    for texts in [&["aa-bb-aa-bb"][..], &["aab", "bba", "ab."]] {
        let project = Study::of(texts).work.project;
        let folds = project.folds().unwrap();
        for (take, frame) in project
            .takes
            .iter()
            .flat_map(|take| take.labels.actions().map(move |action| (take, action.start)))
        {
            let is_action = |labels: &skelseg::project::Labelling| labels.at(frame).unwrap().is_action();
            let roles = folds.each_ref().map(|fold| {
                let is_hidden =
                    fold.hidden.iter().any(|(hidden, labels)| hidden.id == take.id && is_action(labels));
                (is_hidden, is_action(&fold.taught.take(take.id).unwrap().labels))
            });
            assert!(roles.contains(&(true, false)) && roles.contains(&(false, true)), "{texts:?}");
        }
    }
    assert!(Study::of(&["-aa-", "...."]).work.project.folds().is_none());
}

#[test]
fn a_recording_that_was_added_twice_is_not_scored_by_its_copy() {
    let mut study = Study::of(&["aab", "abb"]);
    study.add("again.csv", &carried(3, |frame| 2.0 * frame as f32), labels("abb"));
    for fold in study.work.project.folds().unwrap() {
        let [(hidden, _)] = &fold.hidden[..] else { panic!("each motion is scored once") };
        assert!(fold.taught.teachers().all(|take| take.motion.checksum != hidden.motion.checksum));
        assert!(fold.taught.teachers().next().is_some());
    }
}

#[test]
fn training_gets_labels_orders_and_other_recordings_but_nothing_that_is_kept_out() {
    let long = format!("aab{}", ".".repeat(5000));
    let mut study = Study::of(&[&long, "....", "....", "ccc"]);
    study.work.project.change_take(study.id(1), |take| take.order = vec![2, 1]);
    study.work.project.change_take(study.id(3), |take| take.teaches = false);
    let examples = study.work.project.lessons().examples(&mut study.motions).unwrap();
    let outline: Vec<_> = examples
        .iter()
        .map(|example| (example.recording.frames(), example.segments.len(), example.order.join(" ")))
        .collect();
    assert_eq!(
        outline,
        [(1203, 3, "".into()), (4, 0, "b a".into()), (5003, 0, "".into()), (4, 0, String::new())]
    );
    assert!(advice(&study.work.project, None)[0].starts_with("Label an example of “c”"));
}
