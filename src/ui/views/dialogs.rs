//! The one dialog, and what each use of it holds.

use leptos::prelude::*;

use super::header::save_project;
use super::kit::{Icon, button};
use super::{classes, order, settings, shortcuts, synthetic};
use crate::ui::state::{App, Dialog};

pub fn dialogs(app: App) -> AnyView {
    let (element, dialog) = (NodeRef::<leptos::html::Dialog>::new(), Memo::new(|_| app.dialog.get()));
    Effect::new(move |_: Option<Option<()>>| {
        let (element, is_wanted) = (element.get()?, dialog.get().is_some());
        // After its content is there, so that the focus goes into that.
        queue_microtask(move || if is_wanted { _ = element.show_modal() } else { element.close() });
        Some(())
    });
    let shown = move || {
        let (title, body) = content(app, dialog.get()?);
        Some(view! {
            <h2 id="dialog-title">{title}</h2>
            {body}
            {button("Close", || app.dialog.set(None)).only_icon(Icon::CLOSE).class("plain square close").view()}
        })
    };
    let on_close = move |_| {
        if element.get().is_some_and(|element| !element.open()) {
            app.dialog.set(None);
            app.files.offered_project.set_value(None);
        }
    };
    let is_wide = move || matches!(dialog.get(), Some(Dialog::Shortcuts | Dialog::Synthetic));
    view! { <dialog node_ref=element class:wide=is_wide aria-labelledby="dialog-title" on:close=on_close>{shown}</dialog> }.into_any()
}

fn content(app: App, dialog: Dialog) -> (&'static str, AnyView) {
    const REPLACED: &str =
        "Your recordings, labels and model here will be removed, and this cannot be undone.";
    const ERASED: &str = "Everything that skelseg keeps in this browser will be deleted: recordings, labels, the model \
                          and settings. Your own files are not touched.";
    match dialog {
        Dialog::Shortcuts => ("Shortcuts", shortcuts::sheet()),
        Dialog::Class(id) => ("Edit action", classes::class_editor(app, id)),
        Dialog::Order => ("Order of actions", order::order_editor(app)),
        Dialog::Advanced => ("Advanced", settings::settings(app)),
        Dialog::Synthetic => ("A synthetic sequence", synthetic::preview(app)),
        Dialog::NewProject => {
            ("Start a new project?", confirm(app, REPLACED, "Start afresh", |app| app.new_project()))
        }
        Dialog::OpenProject => {
            ("Open this project?", confirm(app, REPLACED, "Open it", |app| app.open_offered_project()))
        }
        Dialog::Erase => {
            ("Delete all stored data?", confirm(app, ERASED, "Delete everything", |app| app.erase_storage()))
        }
    }
}

fn confirm(app: App, warning: &'static str, verb: &'static str, act: fn(App)) -> AnyView {
    let go_ahead = move || {
        act(app);
        app.dialog.set(None);
    };
    view! {
        <p>{warning}</p>
        <div class="row">
            {save_project(app).icon(Icon::DOWNLOAD).view()}
            <p></p>
            {button("Cancel", || app.dialog.set(None)).view()}
            {button(verb, go_ahead).class("danger").view()}
        </div>
    }
    .into_any()
}
