//! Labels whole recordings as one action each.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;

use crate::formats::names::folder_name;
use crate::project::{Id, Take};
use crate::ui::state::App;
use crate::ui::views::kit::words::counted;
use crate::ui::views::kit::{button, checkbox};

/// More boxes to tick would slow the page, and folders are the quicker way by then.
const MOST_LISTED: usize = 100;

pub fn clips(app: App) -> AnyView {
    let (ticked, class) = (RwSignal::new(BTreeSet::<Id>::new()), RwSignal::new(String::new()));
    let unlabelled = || {
        app.work.read().project.takes.iter().filter(|take| !take.is_labelled()).cloned().collect::<Vec<_>>()
    };
    let in_folders = move || {
        let class_of = |take: Arc<Take>| Some((take.clone(), folder_name(&take.path)?.to_owned()));
        unlabelled().into_iter().filter_map(class_of).collect::<Vec<_>>()
    };
    let label_ticked = move || {
        app.label_as_clips(
            unlabelled()
                .into_iter()
                .filter(|take| ticked.read().contains(&take.id))
                .map(|take| (take, class.get())),
        );
        ticked.write().clear();
    };
    let listed =
        Memo::new(move |_| unlabelled().iter().take(MOST_LISTED).map(|take| take.id).collect::<Vec<_>>());
    let tick = move |id: Id| {
        let set = move |is_on| {
            ticked.update(|ticked| _ = if is_on { ticked.insert(id) } else { ticked.remove(&id) })
        };
        checkbox(Signal::derive(move || app.name(id)), move || ticked.read().contains(&id), set)
    };
    let folders = move || match in_folders().len() {
        0 => "Add a folder of clips for each action first.".into(),
        count => format!("For the {} in folders and without labels.", counted(count, "recording")),
    };
    let can_label = move || !ticked.read().is_empty() && !class.read().trim().is_empty();
    view! {
        <section class="card">
            <h2>"Clips of one action each"</h2>
            <div class="row">
                {button("Use folder names as actions", move || app.label_as_clips(in_folders())).enabled(move || !in_folders().is_empty()).view()}
                <p class="quiet">{folders}</p>
            </div>
            <div class="ticks" hidden=move || listed.read().is_empty()><For each=move || listed.get() key=|id| *id children=tick /></div>
            <div class="row" hidden=move || listed.read().is_empty()>
                <input type="text" aria-label="Action of the ticked" placeholder="Action" bind:value=class />
                {button("Label the ticked", label_ticked).enabled(can_label).view()}
            </div>
        </section>
    }
    .into_any()
}
