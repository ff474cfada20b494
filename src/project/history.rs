//! Undo and redo, as whole copies of the project that share what did not change.

use super::{Class, Project};

const MOST_STEPS: usize = 200;

/// Each step is what an edit is called, and the project on its far side.
#[derive(Default)]
pub struct History {
    past: Vec<(&'static str, Project)>,
    future: Vec<(&'static str, Project)>,
}

impl History {
    /// Notes that an edit called `what` turned `before` into `after`, and says whether that changed anything.
    pub fn record(&mut self, what: &'static str, before: Project, after: &Project) -> bool {
        let is_change = before.classes != after.classes || before.takes != after.takes;
        if is_change {
            self.future.clear();
            self.past.drain(..(self.past.len() + 1).saturating_sub(MOST_STEPS));
            self.past.push((what, before));
        }
        is_change
    }

    pub fn next_undo(&self) -> Option<&'static str> {
        self.past.last().map(|(what, _)| *what)
    }

    pub fn next_redo(&self) -> Option<&'static str> {
        self.future.last().map(|(what, _)| *what)
    }

    pub fn undo(&mut self, project: &mut Project) {
        step(&mut self.past, &mut self.future, project);
    }

    pub fn redo(&mut self, project: &mut Project) {
        step(&mut self.future, &mut self.past, project);
    }

    /// Training is not undone, so no step may lose a class that the model suggests.
    pub fn keep_classes(&mut self, classes: &[Class]) {
        for (_, project) in self.past.iter_mut().chain(&mut self.future) {
            if project.classes != classes {
                classes.iter().for_each(|class| project.keep_class(class));
            }
        }
    }
}

fn step(
    from: &mut Vec<(&'static str, Project)>,
    to: &mut Vec<(&'static str, Project)>,
    project: &mut Project,
) {
    if let Some((what, other)) = from.pop() {
        // Results may still name what is undone, so its id is never given out again.
        let other = Project { last_id: project.last_id, ..other };
        to.push((what, std::mem::replace(project, other)));
    }
}
