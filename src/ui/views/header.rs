use std::future::ready;

use leptos::prelude::*;

use super::kit::{Icon, button, file_input};
use crate::project::History;
use crate::report::Export;
use crate::ui::state::{App, Dialog, Saving, Tab};

pub fn header(app: App) -> AnyView {
    let tabs = [("Label", Tab::Label), ("Overview", Tab::Overview), ("Report", Tab::Report), ("Files", Tab::Files)].map(|(name, tab)| {
        view! { <button role="tab" aria-selected=move || (app.tab.get() == tab).to_string() on:click=move |_| app.tab.set(tab)>{name}</button> }
    });
    let saving = || match app.store.saving.get() {
        _ if app.downloads.get() > 0 => "Preparing a download…",
        Saving::Opening | Saving::Elsewhere => "",
        Saving::Failed(_) | Saving::Refused(_) => "Not saved",
        _ if !app.has_work() => "Nothing is uploaded",
        Saving::Writing => "Saving…",
        Saving::Saved => "Saved in this browser",
    };
    let travel =
        |name: &'static str, icon, key: &'static str, next: fn(&History) -> Option<&'static str>, step| {
            let hint = Signal::derive(move || {
                format!("{name} {} ({key})", next(&app.history.read()).unwrap_or_default())
            });
            button(name, move || app.travel(step))
                .only_icon(icon)
                .hint(hint)
                .enabled(move || !app.is_loading() && next(&app.history.read()).is_some())
                .view()
        };
    let urged = Signal::derive(|| if app.names.read().is_empty() { "primary" } else { "" });
    view! {
        <header>
            <img src="icon.svg" alt="" width="26" height="26" />
            <h1>"skelseg"</h1>
            <div role="tablist" aria-label="Views" hidden=|| app.names.read().is_empty()>{tabs}</div>
            <p class="quiet" role="status" aria-label="Storage">{saving}</p>
            {travel("Undo", Icon::UNDO, "Ctrl+Z", History::next_undo, History::undo)}
            {travel("Redo", Icon::REDO, "Ctrl+Shift+Z", History::next_redo, History::redo)}
            {button("Shortcuts", || app.dialog.set(Some(Dialog::Shortcuts))).only_icon(Icon::KEYBOARD).key("?").view()}
            {button("Try the demo", || app.run_demo()).class("plain").enabled(|| app.can_demo()).view()}
            {project_menu(app)}
            {file_input("Add recordings", urged, ("multiple", ""), Box::new(|files| app.add_files(ready(files))))}
        </header>
    }
    .into_any()
}

pub fn save_project(app: App) -> super::kit::Button {
    button("Save the project file", || app.export(Export::Project)).enabled(|| app.has_work())
}

fn project_menu(app: App) -> AnyView {
    let files = |name, option| {
        file_input(name, Signal::stored("plain"), option, Box::new(|files| app.add_files(ready(files))))
    };
    let asking = |name: &str, dialog| button(name, move || app.dialog.set(Some(dialog)));
    // Files that are still being read would land in the emptied project.
    let is_settled = || app.files.loading.get() == 0;
    let menu = NodeRef::<leptos::html::Div>::new();
    view! {
        <button class="plain" popovertarget="project-menu">"Project"{Icon::DOWN.view()}</button>
        <div id="project-menu" popover="auto" node_ref=menu on:click=move |_| _ = menu.get().map(|menu| menu.hide_popover())>
            {save_project(app).class("plain").view()}
            {files("Open a project file", ("accept", ".skelseg"))}
            {files("Add a folder", ("webkitdirectory", ""))}
            <hr />
            {asking("New project", Dialog::NewProject).class("plain").enabled(move || is_settled() && app.has_work()).view()}
            {asking("Delete all stored data", Dialog::Erase).class("plain danger").enabled(is_settled).view()}
        </div>
    }
    .into_any()
}
