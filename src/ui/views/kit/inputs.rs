//! Labelled inputs.

use leptos::html::input;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::project::Colour;
use crate::ui::dropped::{self, Dropped};

pub fn checkbox(
    name: impl Into<Signal<String>>,
    is_on: impl Fn() -> bool + Send + Sync + 'static,
    set: impl Fn(bool) + 'static,
) -> AnyView {
    fn erased(name: Signal<String>, is_on: Signal<bool>, set: Box<dyn Fn(bool)>) -> AnyView {
        view! {
            <label class="check">
                <input type="checkbox" prop:checked=is_on on:change=move |event| set(event_target_checked(&event)) />
                {name}
            </label>
        }
        .into_any()
    }
    erased(name.into(), Signal::derive(is_on), Box::new(set))
}

/// `set` is given None for an empty field. `placeholder` says what that means.
pub fn number_field(
    name: &'static str,
    step: &'static str,
    placeholder: Signal<String>,
    value: Signal<Option<f64>>,
    set: Box<dyn Fn(Option<f64>)>,
) -> AnyView {
    let shown = move || value.get().map_or(String::new(), |value| value.to_string());
    let on_change =
        move |event| set(event_target_value(&event).parse().ok().filter(|value: &f64| value.is_finite()));
    view! {
        <label class="field">
            <span>{name}</span>
            <input type="number" step=step placeholder=placeholder prop:value=shown on:change=on_change />
        </label>
    }
    .into_any()
}

/// Looks like a button. `option` is one more attribute of the input, with its value.
pub fn file_input(
    name: &'static str,
    class: Signal<&'static str>,
    option: (&'static str, &'static str),
    take: Box<dyn Fn(Vec<Dropped>)>,
) -> AnyView {
    let on_change = move |event: web_sys::Event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().filter(|files| files.length() > 0).inspect(|files| take(dropped::from_input(files)));
        // Otherwise choosing the same file again, perhaps corrected, would do nothing.
        input.set_value("");
    };
    let input =
        input().r#type("file").class("unseen").attr(option.0, option.1).on(leptos::ev::change, on_change);
    view! { <label class=move || format!("button {}", class.get())>{name}{input}</label> }.into_any()
}

pub fn swatch(colour: Colour) -> AnyView {
    view! { <i class="swatch" style:background=colour.to_string()></i> }.into_any()
}
