//! Notices above the stage: the state of storage, messages, and the cover of a tab that must wait.

use leptos::prelude::*;

use super::header::save_project;
use super::kit::words::without_flags;
use super::kit::{Icon, button};
use crate::ui::state::{App, Message, Saving};

/// Of more notes than this, all but the latest are folded away, so that a large drop does not bury the work.
const MOST_OPEN_NOTES: usize = 2;

/// A longer list would slow the page, and nobody reads it.
const MOST_LISTED: usize = 100;

pub fn messages(app: App) -> AnyView {
    // Errors first: a long list of notes must not hide one.
    let sorted = Memo::new(|_| {
        let (mut open, mut notes): (Vec<Message>, Vec<Message>) =
            app.messages.get().into_iter().partition(|message| message.is_error || message.offers_model);
        open.extend(notes.split_off(if notes.len() > MOST_OPEN_NOTES { notes.len() - 1 } else { 0 }));
        (open, notes)
    });
    let folded = Memo::new(move |_| sorted.read().1.len());
    view! {
        <section class="notice messages" aria-label="Messages" hidden=|| app.messages.read().is_empty()>
            <div tabindex="0">
                {list(app, Signal::derive(move || sorted.get().0))}
                <details hidden=move || folded.get() == 0>
                    <summary>{move || format!("{} more notes", folded.get())}</summary>
                    {list(app, Signal::derive(move || sorted.get().1))}
                </details>
            </div>
            {button("Dismiss", || app.messages.set(Vec::new())).only_icon(Icon::CLOSE).view()}
        </section>
    }
    .into_any()
}

fn list(app: App, messages: Signal<Vec<Message>>) -> AnyView {
    let line = move |Message { is_error, text, offers_model }: Message| {
        let offer = offers_model.then(|| button("Put it back", || app.restore_previous_model()).view());
        view! { <li><p class:error=is_error role=if is_error { "alert" } else { "status" }>{without_flags(&text)}</p>{offer}</li> }
    };
    let listed = move || {
        let mut messages = messages.get();
        if messages.len() > MOST_LISTED {
            let text = format!("…and {} more.", messages.drain(MOST_LISTED..).count());
            messages.push(Message { is_error: false, text, offers_model: false });
        }
        messages
    };
    view! { <ul><For each=listed key=Message::clone children=line /></ul> }.into_any()
}

/// Stays for as long as saving fails.
pub fn storage_warning(app: App) -> AnyView {
    let text = Memo::new(|_| match app.store.saving.get() {
        Saving::Failed(cause) => {
            Some(format!("{cause}, so your work is not being saved. Keep it in a project file."))
        }
        Saving::Refused(cause) => Some(format!(
            "The stored project was left as it is: {cause}. New work is not being saved until you delete the stored data."
        )),
        _ => None,
    });
    let warning = move |text| view! { <div class="notice alarm"><p role="alert" class="error">{text}</p>{save_project(app).view()}</div> };
    (move || text.get().map(warning)).into_any()
}

pub fn other_tab(app: App) -> AnyView {
    let is_unsaved = || app.has_work() && app.store.has_unsaved_changes.get();
    view! {
        <main class="cover">
            <img src="icon.svg" alt="" width="44" height="44" />
            <h1>"skelseg is open in another tab"</h1>
            <p role="alert" class="quiet">"Only one tab works on the project at a time, so that neither overwrites the other."</p>
            <p class="error" hidden=move || !is_unsaved()>"This tab has changes that were not saved."</p>
            <div class="row">
                {button("Use it here", || app.claim_storage(true)).class("primary").view()}
                {save_project(app).shown(is_unsaved).view()}
            </div>
        </main>
    }
    .into_any()
}
