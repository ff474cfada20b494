//! What the page shows.

mod classes;
mod dialogs;
mod files;
mod focus;
mod header;
mod kit;
mod label;
mod loss_curve;
mod messages;
mod next_step;
mod order;
mod overview;
mod recording_list;
mod report;
mod settings;
mod shortcuts;
mod synthetic;
mod welcome;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::state::{App, Saving, State, Tab};
use super::{browser, dropped};

pub fn page() -> AnyView {
    let app = State::start();
    window_event_listener(ev::beforeunload, move |event| {
        if app.leaving_loses_work() {
            event.prevent_default();
        }
    });
    window_event_listener(ev::resize, move |_| app.look.notify());
    if let Some(theme) = browser::prefers("color-scheme: dark") {
        theme.set_onchange(Some(
            Closure::<dyn Fn()>::new(move || app.look.notify()).into_js_value().unchecked_ref(),
        ));
    }
    focus::release_when_done(app);
    shortcuts::listen(app);
    let (dragging, is_elsewhere) =
        (accept_drops(app), Memo::new(move |_| app.store.saving.get() == Saving::Elsewhere));
    view! {
        {move || if is_elsewhere.get() { messages::other_tab(app) } else { workspace(app) }}
        <div class="drop-cover" hidden=move || !dragging.get()>"Drop recordings, labels, weights or a project"</div>
    }
    .into_any()
}

fn workspace(app: App) -> AnyView {
    // Nothing while the stored project opens, so that the welcome does not flash past.
    let shown = Memo::new(|_| match app.names.read().is_empty() {
        true if app.store.saving.get() == Saving::Opening => None,
        is_empty => Some((!is_empty).then(|| app.tab.get())),
    });
    let has_list = Memo::new(move |_| matches!(shown.get(), Some(Some(Tab::Label | Tab::Files))));
    let list = move || {
        view! {
            <nav aria-label="Recordings">
                <h2>{|| kit::words::counted(app.names.read().len(), "recording")}</h2>
                <p class="remark" hidden=|| !app.work.read().is_demo>"Synthetic demo: these performers are generated."</p>
                {recording_list::recording_list(app, 60)}
            </nav>
        }
    };
    let stage = move || {
        Some(match shown.get()? {
            None => welcome::welcome(),
            Some(Tab::Label) => label::label_tab(app),
            Some(Tab::Overview) => overview::overview_tab(app),
            Some(Tab::Report) => report::report_tab(app),
            Some(Tab::Files) => files::files_tab(app),
        })
    };
    view! {
        {header::header(app)}
        <div class="workspace">
            {move || has_list.get().then(list)}
            <main aria-busy=|| app.is_loading().to_string()>
                {messages::storage_warning(app)}{messages::messages(app)}{files::questions(app)}{stage}
            </main>
            <aside aria-label="Next step">{next_step::next_step_panel(app)}{classes::class_list(app)}{next_step::downloads(app)}</aside>
        </div>
        {dialogs::dialogs(app)}
    }
    .into_any()
}

/// Makes the whole window a drop target. The signal is true while files are held over it.
fn accept_drops(app: App) -> RwSignal<bool> {
    let dragging = RwSignal::new(false);
    // Or a drop that lands just as the pointer crosses into another element is lost.
    window_event_listener(ev::dragenter, |event| event.prevent_default());
    window_event_listener(ev::dragover, move |event| {
        event.prevent_default();
        dragging.set(event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)));
    });
    window_event_listener(ev::dragleave, move |event| {
        dragging.set(event.related_target().is_some() && dragging.get())
    });
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        if let Some(data) = event.data_transfer() {
            app.add_files(dropped::from_drop(&data));
        }
        dragging.set(false);
    });
    dragging
}
