//! Takes the focus from a control that the user is done with, or Space and the arrows would work it again.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::ui::state::App;

/// The focused element, if it matches `selector`.
pub fn focused(selector: &str) -> Option<HtmlElement> {
    document().active_element().filter(|element| element.matches(selector) == Ok(true))?.dyn_into().ok()
}

pub fn release_when_done(app: App) {
    let release = move |selector| focused(selector).filter(|_| app.dialog.get().is_none())?.blur().ok();
    window_event_listener(ev::click, move |event| {
        if event.detail() > 0 {
            release("button, [role=listbox], [role=slider]");
        }
    });
    // These are still in use after the click, so they are let go at the next key.
    let was_mouse = StoredValue::new(false);
    window_event_listener(ev::pointerdown, move |_| was_mouse.set_value(true));
    window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" {
            release("[type=text], [type=number]");
        }
        if std::mem::take(&mut *was_mouse.write_value()) && event.key() != "Tab" {
            release("select, [type=file], [type=checkbox]");
        }
    });
}
