//! "Have I labelled enough?", in plain words.

use std::collections::BTreeMap;

use super::{Assessment, Class, Id, Project, Tag};

const FEW_EXAMPLES: usize = 3;
const GOOD_SCORE: f64 = 80.0;

/// A class is confused with another once this share of its repetitions are taken for that.
const CONFUSED_SHARE: f64 = 0.25;

impl Project {
    /// How many labelled repetitions of each class training is given.
    pub fn examples(&self) -> BTreeMap<Id, usize> {
        let mut counts = BTreeMap::new();
        let actions = self.teachers().flat_map(|take| take.labels.actions());
        actions.filter_map(|action| action.tag.class()).for_each(|id| *counts.entry(id).or_default() += 1);
        counts
    }

    /// `“a”, “b” and 3 more`, for the classes that pass `test`.
    fn listed(&self, test: impl Fn(&Class) -> bool) -> Option<String> {
        let mut names: Vec<String> = self
            .classes
            .iter()
            .filter(|class| test(class))
            .map(|class| format!("“{}”", class.name))
            .collect();
        if names.len() > 4 {
            let more = names.drain(3..).count();
            names.push(format!("{more} more"));
        }
        let last = names.pop()?;
        Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
    }
}

/// The most useful first. `held_out` must come from labels that the model never saw.
pub fn advice(project: &Project, held_out: Option<&Assessment>) -> Vec<String> {
    let examples = project.examples();
    if examples.is_empty() {
        return vec![
            "Nothing is labelled yet. Label one or two recordings, or the first minute of a long one.".into(),
        ];
    }
    let count = |class: &Class| examples.get(&class.id).copied().unwrap_or(0);
    let score = |class: &Class| held_out?.classes.get(&class.id)?.score();
    let mut lines = Vec::new();
    lines.extend(
        project
            .listed(|class| count(class) == 0)
            .map(|names| format!("Label an example of {names}: without one, it cannot be found.")),
    );
    lines.extend(held_out.and_then(|assessment| worst_confusion(project, assessment)));
    let weak = project.listed(|class| score(class).is_some_and(|score| score < GOOD_SCORE));
    lines.extend(
        weak.map(|names| format!("Suggestions for {names} are often wrong. Correct a few, and train again.")),
    );
    let few = project.listed(|class| (1..FEW_EXAMPLES).contains(&count(class)) && score(class).is_none());
    lines.extend(few.map(|names| {
        format!("There are only one or two examples of {names}. That is enough to start; more will help.")
    }));
    let mut stretches = project.teachers().flat_map(|take| take.labels.stretches());
    if !stretches.any(|stretch| stretch.tag == Tag::Background) {
        lines.push(
            "Nothing is labelled as background. If people rest or do other things, mark some of that.".into(),
        );
    }
    if project.teachers().count() == 1 && project.takes.len() > 1 {
        lines.push(
            "All labels are in one recording. People move differently, so label a second person.".into(),
        );
    }
    match held_out {
        None => {
            lines.push("There is no score yet: that takes labels which were kept out of training.".into())
        }
        Some(_) if lines.is_empty() => {
            lines.push("Yes, it seems so: every action that could be checked is found well.".into());
        }
        Some(_) => {}
    }
    lines
}

fn worst_confusion(project: &Project, assessment: &Assessment) -> Option<String> {
    let pairs = assessment.classes.iter().flat_map(|(id, score)| {
        let is_often = move |count: usize| count as f64 >= CONFUSED_SHARE * score.labelled as f64;
        let others = score.taken_for.iter().filter(move |(other, count)| *other != id && is_often(**count));
        others.filter_map(|(other, count)| Some((*count, project.class(*id)?, project.class(*other)?)))
    });
    // The two may have been merged since.
    let (_, class, other) =
        pairs.filter(|(_, class, other)| class.id != other.id).max_by_key(|(count, ..)| *count)?;
    Some(format!(
        "“{}” is taken for “{}”. Label more of both, or merge them if they are one action.",
        class.name, other.name
    ))
}
