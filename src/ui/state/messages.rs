//! What the page tells the user beside its work.

use leptos::prelude::*;

use super::State;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Message {
    pub is_error: bool,
    pub text: String,
    /// Whether it comes with a way back to the model before.
    pub offers_model: bool,
}

impl State {
    pub fn complain(&self, text: String) {
        self.say(Message { is_error: true, text, offers_model: false });
    }

    pub fn note(&self, text: String) {
        self.say(Message { is_error: false, text, offers_model: false });
    }

    pub(super) fn say(&self, message: Message) {
        self.messages.update(|messages| {
            messages.retain(|said| *said != message);
            messages.push(message);
        });
    }
}

/// Notes about files, gathered so that one which many files share is said once.
#[derive(Default)]
pub(super) struct Notes(Vec<(String, Vec<String>)>);

impl Notes {
    pub fn add(&mut self, path: &str, notes: &[String]) {
        for note in notes {
            match self.0.iter_mut().find(|(said, _)| said == note) {
                Some((_, paths)) => paths.push(path.into()),
                None => self.0.push((note.clone(), vec![path.into()])),
            }
        }
    }

    pub fn tell(self, app: &State) {
        for (note, paths) in self.0 {
            let others =
                if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
            app.note(format!("{}{others}: {note}", paths[0]));
        }
    }
}
