//! The keyboard: one table, which both answers keys and fills the shortcut sheet.

use leptos::ev;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::focus::focused;
use crate::project::History;
use crate::report::Export;
use crate::ui::state::{App, Dialog, Saving, Tab};

/// The keys as `KeyboardEvent.key` has them in lower case, with `^` for Ctrl or ⌘; the same for the sheet;
/// what they do; and the deed, which is given the key's place among them and whether Shift is down.
type Shortcut = (&'static [&'static str], &'static str, &'static str, fn(App, usize, bool));

fn either(index: usize) -> isize {
    if index == 0 { -1 } else { 1 }
}

#[rustfmt::skip]
const MOVING: &[Shortcut] = &[
    (&[" "], "Space", "Play or pause", |app, _, _| app.play_or_pause()),
    (&["arrowleft", "arrowright"], "← →", "Step a frame, or ten with Shift", |app, at, shift| app.step(either(at) * if shift { 10 } else { 1 })),
    (&["arrowup", "arrowdown"], "↑ ↓", "Previous or next segment", |app, at, _| app.select_neighbour(at == 1)),
    (&["home", "end"], "Home End", "To the start or the end", |app, at, _| app.jump(app.frame_at(at as f64 * app.duration()))),
    (&["pageup", "pagedown"], "PgUp PgDn", "Previous or next recording", |app, at, _| app.open_neighbour(either(at))),
    (&[",", "."], ", .", "Slower or faster", |app, at, _| app.change_speed(either(at))),
    (&["l"], "L", "Loop the selection", |app, _, _| app.toggle_loop()),
    (&["-", "+", "="], "− +", "Zoom, as does the wheel", |app, at, _| app.zoom(if at == 0 { 0.5 } else { 2.0 })),
    (&["f"], "F", "Show the whole recording", |app, _, _| app.zoom(0.0)),
];

#[rustfmt::skip]
const LABELLING: &[Shortcut] = &[
    (&["1", "2", "3", "4", "5", "6", "7", "8", "9"], "1–9", "Label the selection, or up to here", |app, at, _| app.press_number(at + 1)),
    (&["0"], "0", "The same, as background", |app, _, _| app.press_number(0)),
    (&["q", "w"], "Q W", "Choose the previous or next action", |app, at, _| app.change_brush(either(at))),
    (&["e"], "E", "Label with the chosen action", |app, _, _| if let Some(tag) = app.brush() { app.label_here(tag) }),
    (&["i", "o"], "I O", "Start or end the selection here", |app, at, _| app.edge_to_playhead(at == 0)),
    (&["s"], "S", "Split at the playhead", |app, _, _| app.split()),
    (&["m"], "M", "Merge with the next", |app, _, _| app.merge()),
    (&["delete", "backspace"], "Del", "Delete a label, or reject a suggestion", |app, _, _| app.delete()),
    (&["b"], "B", "The rest is background", |app, _, _| app.rest_is_background()),
    (&["a"], "A", "Accept; with Shift, the whole recording", |app, _, shift| if shift { app.accept_all() } else { app.accept_selection() }),
    (&["escape"], "Esc", "Select nothing", |app, _, _| app.cursor.selection.set(None)),
];

#[rustfmt::skip]
const ANYWHERE: &[Shortcut] = &[
    (&["t"], "T", "Train", |app, _, _| if app.can_train() { app.train() }),
    (&["n"], "N", "Review next", |app, _, _| if !app.is_busy() { app.review_next() }),
    (&["^z", "^y"], "Ctrl+Z", "Undo; with Shift, redo", |app, at, shift| if !app.is_loading() { app.travel(if shift || at == 1 { History::redo } else { History::undo }) }),
    (&["^s"], "Ctrl+S", "Save the project file", |app, _, _| if app.has_work() { app.export(Export::Project) }),
    (&["?"], "?", "This sheet", |app, _, _| app.dialog.set(Some(Dialog::Shortcuts))),
];

/// Any other key acts once, however long it is held.
const REPEATING: &[&str] = &[
    "arrowleft",
    "arrowright",
    "arrowup",
    "arrowdown",
    "pageup",
    "pagedown",
    "-",
    "+",
    "=",
    "q",
    "w",
    "^z",
    "^y",
];

const MOUSE: [(&str, &str); 3] = [
    ("Alt", "Drag without snapping"),
    ("Shift", "Drag to select a range"),
    ("Shift", "Scroll with the wheel"),
];

pub fn listen(app: App) {
    window_event_listener(ev::keydown, move |event| {
        if app.dialog.get().is_some()
            || app.store.saving.get() == Saving::Elsewhere
            || is_for_its_target(&event)
        {
            return;
        }
        // AltGr, which some layouts need for signs, comes as Ctrl and Alt together.
        let is_command = match (event.ctrl_key() || event.meta_key(), event.alt_key()) {
            (false, true) => return,
            (has_control, has_alt) => has_control && !has_alt,
        };
        let key = format!("{}{}", if is_command { "^" } else { "" }, event.key().to_lowercase());
        let is_labelling = app.tab.get() == Tab::Label && app.take.read().is_some();
        let offered = MOVING.iter().chain(LABELLING).filter(|_| is_labelling).chain(ANYWHERE);
        if let Some((at, act)) = offered
            .filter_map(|(keys, _, _, act)| Some((keys.iter().position(|known| *known == key)?, act)))
            .next()
        {
            event.prevent_default();
            if !event.repeat() || REPEATING.contains(&key.as_str()) {
                act(app, at, event.shift_key());
            }
        }
    });
}

/// Whether the focused control has its own use for this key.
fn is_for_its_target(event: &KeyboardEvent) -> bool {
    let is = |selector| focused(selector).is_some();
    let is_character = event.key().chars().count() == 1;
    event.default_prevented()
        || is("[type=text], [type=number], :popover-open *")
        || (event.key() == " " && is("button, input, select, summary"))
        || (!is_character
            && (is("select, .messages div, .scroller")
                || document().query_selector(":popover-open").is_ok_and(|menu| menu.is_some())))
}

pub fn sheet() -> AnyView {
    let group = |name: &'static str, rows: Vec<(&'static str, &'static str)>| {
        let row = |(keys, does): (&'static str, &'static str)| {
            view! { <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</dt><dd>{does}</dd> }
        };
        view! { <section><h3>{name}</h3><dl>{rows.into_iter().map(row).collect_view()}</dl></section> }
    };
    let rows = |shortcuts: &[Shortcut]| shortcuts.iter().map(|(_, keys, does, _)| (*keys, *does)).collect();
    let groups = [
        ("Moving", rows(MOVING)),
        ("Labelling", rows(LABELLING)),
        ("Anywhere", rows(ANYWHERE)),
        ("With the mouse", MOUSE.into()),
    ];
    view! { <div class="shortcuts">{groups.map(|(name, rows)| group(name, rows))}</div> }.into_any()
}
