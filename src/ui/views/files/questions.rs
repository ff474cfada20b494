//! Files that need the user's word before they can be used.

use leptos::prelude::*;

use super::corrections::corrections;
use crate::formats::{Counting, Unplaced};
use crate::project::Id;
use crate::ui::state::{App, Question, Waiting};
use crate::ui::views::kit::words::without_flags;
use crate::ui::views::kit::{button, choice, or_none};

/// Further questions come up as these are settled.
const MOST_AT_ONCE: usize = 10;

pub fn questions(app: App) -> AnyView {
    // One question serves all files of a shape, and all labels that raise it.
    let shapes = || {
        firsts(app.files.refused.read().iter().map(|refused| refused.origin.shape.key.clone()), |a, b| a == b)
    };
    // Labels pass through the waiting list on their way to their recordings.
    let labels = Memo::new(|before: Option<&Vec<Waiting>>| match app.is_loading() {
        true => before.cloned().unwrap_or_default(),
        false => firsts(app.files.waiting_labels.get(), Waiting::asks_as),
    });
    view! {
        <section class="notice questions" aria-label="Questions" hidden=move || app.files.refused.read().is_empty() && labels.read().is_empty()>
            <For each=shapes key=String::clone children=move |shape| refused_files(app, shape) />
            {move || labels.get().into_iter().map(|waiting| waiting_labels(app, waiting)).collect_view()}
        </section>
    }
    .into_any()
}

fn firsts<T>(items: impl IntoIterator<Item = T>, are_alike: impl Fn(&T, &T) -> bool) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut firsts, item| {
        if firsts.len() < MOST_AT_ONCE && !firsts.iter().any(|first| are_alike(first, &item)) {
            firsts.push(item);
        }
        firsts
    })
}

fn refused_files(app: App, shape: String) -> AnyView {
    let (key, refused) = (shape.clone(), app.files.refused);
    let files = Memo::new(move |_| {
        refused.get().into_iter().filter(|refused| refused.origin.shape.key == key).collect::<Vec<_>>()
    });
    let subject = Memo::new(move |_| files.read().first().map(|refused| (refused.origin.clone(), None)));
    let text = move || {
        let files = files.get();
        let others = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
        files.first().map(|first| format!("{}{others}: {}", first.origin.path, without_flags(&first.cause)))
    };
    view! {
        <div class="question">
            <p role="alert" class="error">{text}</p>
            {button("Discard", move || refused.write().retain(|refused| refused.origin.shape.key != shape)).view()}
            <details><summary>"Say how to read it"</summary>{corrections(app, subject, Signal::stored("Automatic".into()))}</details>
        </div>
    }
    .into_any()
}

fn counting_words(counting: Counting) -> &'static str {
    match counting {
        Counting::Rows => "The recording's rows, from 0",
        Counting::FrameNumbers => "The recording's own frame numbers",
        Counting::Seconds => "Seconds",
        Counting::Milliseconds => "Milliseconds",
    }
}

fn waiting_labels(app: App, waiting: Waiting) -> AnyView {
    let (path, question) = (waiting.given.path.clone(), waiting.question.clone());
    let (text, control) = match question.map(|(_, question)| question) {
        Some(Question::Unplaced(Unplaced::Tier(tiers))) => {
            let tiers = move || or_none("Choose…", tiers.iter().map(|tier| (tier.clone(), tier.clone())));
            let answer = move |tier: Option<String>| {
                app.answer(&waiting, |given| given.choices.tier.clone_from(&tier))
            };
            ("has several tiers or subjects.", choice("Tier or subject", tiers, || None, answer))
        }
        Some(Question::Unplaced(Unplaced::Counting(countings))) => {
            let ways = move || {
                or_none("Choose…", countings.iter().map(|way| (*way, counting_words(*way).to_owned())))
            };
            let answer = move |counting| app.answer(&waiting, |given| given.choices.counting = counting);
            (
                "has numbers that could be read in more than one way.",
                choice("They count", ways, || None, answer),
            )
        }
        Some(Question::Unplaced(Unplaced::Predictions)) => {
            let accept = move || app.answer(&waiting, |given| given.choices.accept_predictions = true);
            (
                "holds a model's results, which are not taken as labels.",
                button("Accept as labels", accept).view(),
            )
        }
        Some(Question::Replace) => {
            let replace = move || app.answer(&waiting, |given| given.may_replace = true);
            ("would replace labels that are already here.", button("Replace them", replace).view())
        }
        _ => ("is waiting for a recording of the same name.", assign(app, path.clone())),
    };
    view! {
        <div class="question">
            <p role="status">{format!("{path} {text}")}</p>
            {control}
            {button("Discard", move || app.discard_labels(&path)).view()}
        </div>
    }
    .into_any()
}

/// Gives the labels of a file that paired with nothing to a recording.
fn assign(app: App, path: String) -> AnyView {
    let parts = Memo::new(move |_| {
        let waiting = app.files.waiting_labels.read();
        let unpaired =
            waiting.iter().filter(|waiting| waiting.given.path == path && waiting.question.is_none());
        unpaired.map(|waiting| waiting.given.clone()).collect::<Vec<_>>()
    });
    let part = RwSignal::new(0);
    let names = move || parts.read().iter().map(|given| given.named.clone()).enumerate().collect();
    let assign = move |take: Option<Id>| {
        let parts = parts.get();
        app.assign_labels(take.zip(parts.get(part.get()).or(parts.first()).cloned()).into_iter().collect());
    };
    let (has_parts, has_takes) =
        (Memo::new(move |_| parts.read().len() > 1), Memo::new(|_| !app.names.read().is_empty()));
    view! {
        {move || has_parts.get().then(|| choice("Its labels for", names, move || part.get(), move |chosen| part.set(chosen)))}
        {move || has_takes.get().then(|| choice("Assign to", || or_none("Choose…", app.names.get()), || None, assign))}
    }
    .into_any()
}
