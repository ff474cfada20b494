use leptos::prelude::*;

use super::Icon;

type Test = Box<dyn Fn() -> bool + Send + Sync>;

/// Every button is this one type, which keeps the page's download small.
#[must_use]
pub struct Button {
    name: String,
    class: &'static str,
    icon: Option<Icon>,
    shows_name: bool,
    hint: Option<Signal<String>>,
    action: Box<dyn Fn()>,
    is_enabled: Option<Test>,
    is_shown: Option<Test>,
    is_pressed: Option<Test>,
}

pub fn button(name: impl Into<String>, action: impl Fn() + 'static) -> Button {
    let (name, action) = (name.into(), Box::new(action));
    Button {
        name,
        class: "",
        icon: None,
        shows_name: true,
        hint: None,
        action,
        is_enabled: None,
        is_shown: None,
        is_pressed: None,
    }
}

impl Button {
    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// The name is then only spoken, and shown as a tip.
    pub fn only_icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), shows_name: false, class: "plain square", ..self }
    }

    pub fn hint(self, hint: impl Into<Signal<String>>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Names its shortcut in its tip.
    pub fn key(self, key: &str) -> Self {
        let hint = format!("{} ({key})", self.name);
        self.hint(hint)
    }

    pub fn enabled(self, test: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_enabled: Some(Box::new(test)), ..self }
    }

    pub fn shown(self, test: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_shown: Some(Box::new(test)), ..self }
    }

    pub fn pressed(self, test: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_pressed: Some(Box::new(test)), ..self }
    }

    pub fn view(self) -> AnyView {
        let Self { name, class, icon, shows_name, hint, action, is_enabled, is_shown, is_pressed } = self;
        let (text, label) = if shows_name { (Some(name), None) } else { (None, Some(name)) };
        let tip = label.clone();
        view! {
            <button
                type="button"
                class=class
                aria-label=label
                title=move || hint.map(|hint| hint.get()).or(tip.clone())
                disabled=move || is_enabled.as_ref().is_some_and(|test| !test())
                hidden=move || is_shown.as_ref().is_some_and(|test| !test())
                aria-pressed=move || is_pressed.as_ref().map(|test| test().to_string())
                on:click=move |_| action()
            >
                {icon.map(Icon::view)}
                {text}
            </button>
        }
        .into_any()
    }
}
