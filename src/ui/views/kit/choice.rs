use leptos::prelude::*;

/// A drop-down list of values, each with its text. Its label is `name`.
pub fn choice<T: Clone + PartialEq + Send + Sync + 'static>(
    name: impl Into<String>,
    options: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
    chosen: impl Fn() -> T + Send + Sync + 'static,
    choose: impl Fn(T) + 'static,
) -> AnyView {
    let options = Signal::derive(options);
    let texts = Signal::derive(move || options.get().into_iter().map(|(_, text)| text).collect());
    let chosen = Signal::derive(move || {
        let chosen = chosen();
        options.get().iter().position(|(value, _)| *value == chosen)
    });
    let choose = move |index: usize| {
        options.get_untracked().into_iter().skip(index).take(1).for_each(|(value, _)| choose(value))
    };
    list(name.into(), texts, chosen, Box::new(choose))
}

fn list(
    name: String,
    texts: Signal<Vec<String>>,
    chosen: Signal<Option<usize>>,
    choose: Box<dyn Fn(usize)>,
) -> AnyView {
    let (texts, changed) = (Memo::new(move |_| texts.get()), Trigger::new());
    // A choice that was not taken up must not stay on show.
    let chosen = Memo::new_with_compare(move |_| (changed.track(), chosen.get()).1, |_, _| true);
    let on_change = move |event| {
        event_target_value(&event).parse().into_iter().for_each(&choose);
        changed.notify();
    };
    let items = move || {
        let item = |(index, text): (usize, String)| {
            view! { <option value=index prop:selected=move || chosen.get() == Some(index)>{text}</option> }
        };
        texts.get().into_iter().enumerate().map(item).collect_view()
    };
    view! {
        <label class="field">
            <span>{name.clone()}</span>
            <select aria-label=name on:change=on_change>{items}</select>
        </label>
    }
    .into_any()
}

/// `first` stands for no value.
pub fn or_none<T>(
    first: impl Into<String>,
    values: impl IntoIterator<Item = (T, String)>,
) -> Vec<(Option<T>, String)> {
    [(None, first.into())]
        .into_iter()
        .chain(values.into_iter().map(|(value, text)| (Some(value), text)))
        .collect()
}
