use rand::{RngExt, SeedableRng};
use skelseg::project::{History, Labelling, Learned, NameError, Project, Tag};
use skelseg::skeleton::Clock;
use skelseg::synth::Random;

use crate::support::*;

const A: Tag = Tag::Class(1);
const B: Tag = Tag::Class(2);

#[track_caller]
fn check<T>(before: &str, edit: impl FnOnce(&mut Labelling) -> T, after: &str) {
    let mut edited = labels(before);
    edit(&mut edited);
    assert_eq!(edited, labels(after));
}

/// A frame a second.
fn clock(frames: usize) -> Clock {
    Clock::steady(frames, 1.0)
}

#[test]
fn drawing_closes_short_gaps_unless_an_action_is_suggested_there() {
    check("aa..........", |labels| labels.draw(4..6, B, &clock(12), &[]), "aa--bb......");
    check("aa......", |labels| labels.draw(4..6, B, &clock(8), &[]), "aa--bb--");
    check("a.............", |labels| labels.draw(12..14, B, &clock(14), &[]), "a...........bb");
    check("aa......", |labels| labels.draw(5..8, B, &clock(8), &suggestions("--cc----")), "aa...bbb");
}

#[test]
fn an_edge_stops_at_the_next_action_and_a_shared_one_moves_both() {
    check("-aa-..bb", |labels| labels.move_edge(3, 8, &[]), "-aaaaabb");
    check("-aaa-bb.", |labels| labels.move_edge(4, 0, &[]), "-a---bb.");
    check("-aaAaa..", |labels| labels.move_edge(3, 8, &[]), "-aaaaA..");
    check("aa..-bb.", |labels| labels.move_edge(5, 0, &[]), "aabbbbb.");
    check("aaaa", |labels| labels.move_edge(0, 2, &[]), "--aa");
    check("aaaa", |labels| labels.move_edge(4, 1, &[]), "a---");
    check("-aaa", |labels| labels.move_edge(2, 0, &[]), "-aaa");
}

#[test]
fn what_is_trimmed_off_an_accepted_suggestion_is_not_suggested_again() {
    let found = suggestions("-aaaaaabbb");
    check(".aaaaaa...", |labels| labels.move_edge(7, 3, &found), ".aa----...");
    check(".aaaaaa...", |labels| labels.move_edge(1, 5, &found), ".----aa...");
    // A label that ran over the next suggestion gives it back.
    check(".aaaaaaaa.", |labels| labels.move_edge(9, 5, &found), ".aaaa--...");
    check(".aaaaaa...", |labels| labels.move_edge(7, 3, &[]), ".aa.......");
}

#[test]
fn actions_are_split_merged_and_deleted() {
    check("-aaaa-", |labels| labels.split(3), "-aaAa-");
    check("------", |labels| labels.split(3), "------");
    let merged = |text: &str, frames| labels(text).merged(frames).map(|merged| (merged.frames(), merged.tag));
    assert_eq!(merged("aa-bb-aa", 0..2), Some((0..5, A)));
    assert_eq!(merged("aa-bb-aa", 1..7), Some((0..8, A)));
    assert_eq!([merged("aa-bb-aa", 6..8), merged("aa-bb-aa", 2..3)], [None, None]);
    check("-aa.", |labels| labels.delete(1..3), "---.");
    check(".aa.", |labels| labels.delete(1..3), "....");
    check("-aa-bb", |labels| labels.delete(0..4), "....bb");
}

#[test]
fn a_number_key_labels_from_where_the_last_segment_ended() {
    let (text, clock) = (labels(&format!("aaa---{}", ".".repeat(34))), clock(40));
    assert_eq!(text.pending(9, 0, &clock), 6..9);
    assert_eq!(text.pending(9, 8, &clock), 6..9);
    assert_eq!(text.pending(35, 30, &clock), 30..35, "a long jump is not labelled");
    assert_eq!(text.pending(6, 4, &clock), 4..6);
    assert_eq!(text.pending(0, 0, &clock), 0..0);
}

#[test]
fn classes_are_named_and_merged() {
    let mut study = Study::of(&["aabbcc"]).trained(&["bbbbcc"]);
    let project = &mut study.work.project;
    assert_eq!(project.check_name(" A ", None), Err(NameError::Taken("a".into())));
    assert_eq!(project.check_name(" A ", Some(1)), Ok(()));
    assert!(["Background", "unlabeled", " "].iter().all(|name| project.check_name(name, None).is_err()));
    project.change_class(1, |class| class.name = "squat".into());
    assert!(!study.work.is_outdated());

    study.work.project.merge_class(2, A);
    study.work.project.merge_class(3, Tag::Unlabelled);
    let take = &study.work.project.takes[0];
    assert_eq!(take.labels, labels("aaAa.."));
    assert_eq!(study.work.suggestions(take), suggestions("aaaa--"));
    assert_eq!(study.work.model_file().unwrap().names, ["squat", "squat", "background"]);
    assert!(study.work.is_outdated());

    let (names, mut elsewhere) = (study.work.model_file().unwrap().names, Project::default());
    Learned::default().knowing(&names, &mut elsewhere);
    assert_eq!(elsewhere.classes.len(), 1);
}

#[test]
fn undo_never_loses_a_class_that_the_model_suggests() {
    let (mut project, mut history) = (Project::default(), History::default());
    let id = project.class_for("a");
    history.record("adding", Project::default(), &project);
    history.keep_classes(&project.classes);
    history.undo(&mut project);
    assert_eq!(project.class(id).unwrap().name, "a");
    assert!(project.new_id() > id);
}

#[test]
fn any_edits_keep_the_labels_whole_and_are_undone_and_redone_exactly() {
    const FRAMES: usize = 60;
    for seed in 0..200 {
        let random = &mut Random::seed_from_u64(seed);
        let study = Study::of(&[&random_text(random, FRAMES, b"abc-.")]);
        let (id, found) = (study.id(0), suggestions(&random_text(random, FRAMES, b"a-")));
        let (mut project, mut history) = (study.work.project, History::default());
        let mut states = vec![project.clone()];
        for _ in 0..30 {
            let (before, frames) = (project.clone(), random_range(random, FRAMES));
            let tag = project.current(random.random_range(-1..4i64).into());
            match random.random_range(0..13) {
                0 => project.merge_class(random.random_range(2..4), tag),
                kind => project.change_take(id, |take| {
                    let (labels, actions) = (&mut take.labels, before.takes[0].labels.actions().count());
                    match kind % 6 {
                        0 => labels.draw(frames, tag, &clock(FRAMES), &found),
                        1 => labels.split(frames.start),
                        2 => labels.delete(frames),
                        3 => labels
                            .merged(frames)
                            .into_iter()
                            .for_each(|all| labels.paint(all.frames(), all.tag)),
                        4 => *labels = labels.accepting(&found, frames),
                        _ => {
                            labels.move_edge(
                                labels.at(frames.start).unwrap().end,
                                random.random_range(0..=FRAMES),
                                &found,
                            );
                            assert_eq!(labels.actions().count(), actions, "seed {seed}");
                        }
                    }
                }),
            }
            let stretches = project.takes[0].labels.stretches();
            assert!(stretches[0].start == 0 && stretches[stretches.len() - 1].end == FRAMES, "seed {seed}");
            assert!(stretches.iter().all(|stretch| stretch.start < stretch.end));
            assert!(
                stretches.windows(2).all(|pair| pair[0].end == pair[1].start
                    && (pair[0].is_action() || pair[0].tag != pair[1].tag))
            );
            states.extend((before != project).then(|| project.clone()));
            history.record("an edit", before, &project);
        }
        for state in states.iter().rev().skip(1) {
            history.undo(&mut project);
            assert_eq!(project, *state, "seed {seed}");
        }
        assert_eq!(history.next_undo(), None);
        for state in &states[1..] {
            history.redo(&mut project);
            assert_eq!(project, *state, "seed {seed}");
        }
    }
}
