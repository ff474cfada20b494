//! The list of actions, and the form that changes one.

use leptos::html::Button;
use leptos::prelude::*;

use super::kit::words::{class_of, counted, tag_name, tags};
use super::kit::{Icon, button, choice, or_none};
use crate::project::{Class, Colour, Id, PALETTE, Tag};
use crate::ui::browser::reveal;
use crate::ui::state::{App, Dialog};

pub fn class_list(app: App) -> AnyView {
    let examples = Memo::new(|_| app.work.read().project.examples());
    let rows = move || {
        let classes = app.classes.get();
        let row = |(class, number): (&Class, usize)| {
            let id = class.id;
            let count = move || examples.read().get(&id).copied().unwrap_or(0);
            let edit =
                button(format!("Edit {}", class.name), move || app.dialog.set(Some(Dialog::Class(id))));
            view! {
                <li>
                    {brush(app, &classes, Tag::Class(id), number)}
                    <span class="quiet count" title=move || counted(count(), "example")>{count}</span>
                    {edit.only_icon(Icon::PENCIL).view()}
                </li>
            }
        };
        let background =
            (!classes.is_empty()).then(|| view! { <li>{brush(app, &classes, Tag::Background, 0)}</li> });
        (classes.iter().zip(1..).map(row).collect_view(), background)
    };
    let add = name_form(
        app,
        None,
        "New action",
        "Add",
        Box::new(|name| {
            app.edit("adding an action", |project| {
                app.cursor.brush.set(Some(Tag::Class(project.class_for(name))))
            });
        }),
    );
    view! {
        <section class="actions">
            <h2>"Actions"</h2>
            <p class="quiet" hidden=|| !app.classes.read().is_empty()>"What you want to find, such as “squat” or “reach”."</p>
            <ul class="classes">{rows}</ul>
            <fieldset disabled=|| app.names.read().is_empty()>{add}</fieldset>
        </section>
    }
    .into_any()
}

/// Chooses what dragging draws. It shows the key that labels with it.
fn brush(app: App, classes: &[Class], tag: Tag, number: usize) -> AnyView {
    let colours = class_of(classes, tag)
        .map(|class| format!("background:{};color:{}", class.colour, class.colour.ink()));
    let (name, key) = (tag_name(classes, tag), (number < 10).then(|| number.to_string()));
    let (element, is_chosen) = (NodeRef::<Button>::new(), Memo::new(move |_| app.brush() == Some(tag)));
    Effect::new(move || element.get().iter().filter(|_| is_chosen.get()).for_each(|element| reveal(element)));
    view! {
        <button
            node_ref=element
            class="plain brush"
            title=name.clone()
            aria-keyshortcuts=key.clone()
            aria-pressed=move || is_chosen.get().to_string()
            on:click=move |_| app.cursor.brush.set(Some(tag))
        >
            <i style=colours aria-hidden="true">{key.clone()}</i>
            <span>{name.clone()}</span>
        </button>
    }
    .into_any()
}

/// A name for a new class, or for the class `renamed`. `accept` is given only one that can be used.
pub fn name_form(
    app: App,
    renamed: Option<&Class>,
    label: &'static str,
    verb: &'static str,
    accept: Box<dyn Fn(&str)>,
) -> AnyView {
    let (id, text) = (
        renamed.map(|class| class.id),
        RwSignal::new(renamed.map(|class| class.name.clone()).unwrap_or_default()),
    );
    let fault = RwSignal::new(None);
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        fault.set(app.work.read().project.check_name(&text.get(), id).err().map(|fault| fault.to_string()));
        if fault.read().is_none() {
            accept(text.get().trim());
            text.try_set(String::new());
        }
    };
    view! {
        <form class="name-form" on:submit=submit>
            <input type="text" maxlength="100" aria-label=label placeholder=label bind:value=text on:input=move |_| fault.set(None) />
            <button>{verb}</button>
            {move || fault.get().map(|fault| view! { <p role="alert" class="error">{fault}</p> })}
        </form>
    }
    .into_any()
}

pub fn class_editor(app: App, id: Id) -> AnyView {
    let class = move || class_of(&app.classes.read(), Tag::Class(id)).cloned();
    let rename = name_form(
        app,
        untrack(class).as_ref(),
        "Name",
        "Rename",
        Box::new(move |name| {
            app.edit("renaming", |project| project.change_class(id, |class| class.name = name.into()));
            app.dialog.set(None);
        }),
    );
    let recolour = move |colour| {
        app.edit("recolouring", |project| project.change_class(id, |class| class.colour = colour))
    };
    let colours = PALETTE.map(|(name, colour)| {
        let is_chosen = move || class().is_some_and(|class| class.colour == colour).to_string();
        view! { <button aria-label=name title=name aria-pressed=is_chosen style:background=colour.to_string() on:click=move |_| recolour(colour)></button> }
    });
    let on_custom = move |event| {
        u32::from_str_radix(event_target_value(&event).trim_start_matches('#'), 16)
            .into_iter()
            .map(Colour::hex)
            .for_each(recolour);
    };
    let heir = RwSignal::new(None);
    let others =
        move || or_none("Choose…", tags(&app.classes.read()).filter(|(tag, _)| *tag != Tag::Class(id)));
    let give_up = move |what, into| {
        app.dialog.set(None);
        app.cursor.selection.set(None);
        app.edit(what, |project| project.merge_class(id, into));
    };
    let merge =
        button("Merge", move || heir.get().into_iter().for_each(|into| give_up("merging actions", into)));
    view! {
        {rename}
        <div class="colours" role="group" aria-label="Colour">
            {colours}
            <input type="color" aria-label="Another colour" title="Another colour" prop:value=move || class().map(|class| class.colour.to_string()) on:change=on_custom />
        </div>
        <div class="row">
            {choice("Merge into", others, move || heir.get(), move |tag| heir.set(tag))}
            {merge.enabled(move || heir.get().is_some()).view()}
        </div>
        <div class="row">
            <p class="quiet">"Deleting it leaves its segments as not looked at."</p>
            {button("Delete this action", move || give_up("deleting an action", Tag::Unlabelled)).class("danger").view()}
        </div>
    }
    .into_any()
}
