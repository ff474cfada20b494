//! The Report tab: repetitions and durations, and everything else that can be taken away.

use leptos::prelude::*;

use super::kit::words::counted;
use super::kit::{Button, Icon, button, checkbox, choice, number_field, swatch};
use super::synthetic::order;
use crate::formats::LabelFormat;
use crate::project::Take;
use crate::protocol::Job;
use crate::report::{Export, Scope, Statistics, statistics};
use crate::ui::state::{App, Dialog, ReportOptions};

/// The table shows about this many rows at once.
const PAGE_ROWS: usize = 120;

const MOST_SEQUENCES: usize = 1000;

const FORMAT_NAMES: [&str; 6] =
    ["CSV in frames", "CSV in seconds", "A label per frame (MS-TCN)", "ELAN", "BORIS table", "Audacity"];

fn download(name: &str, action: impl Fn() + 'static) -> Button {
    button(name, action).icon(Icon::DOWNLOAD)
}

pub fn report_tab(app: App) -> AnyView {
    let (only_open, with_suggestions) = (app.report.is_only_open_take, app.report.counts_suggestions);
    let open = || app.take.get().map(|take| take.id);
    let scope = Memo::new(move |_| Scope {
        take: open().filter(|_| only_open.get()),
        with_suggestions: with_suggestions.get(),
    });
    let scopes = move || {
        vec![(false, "All recordings".into()), (true, open().map(|id| app.name(id)).unwrap_or_default())]
    };
    let has_any = Memo::new(move |_| {
        let (work, scope) = (app.work.read(), scope.get());
        work.project
            .takes
            .iter()
            .any(|take| scope.includes(take) && scope.labels(&work, take).actions().next().is_some())
    });
    let scoped = move |name: &str, export: fn(Scope) -> Export| {
        download(name, move || app.export(export(scope.get()))).enabled(move || has_any.get()).view()
    };
    let picture = download("PNG", move || app.export_picture(scope.get())).enabled(move || has_any.get());
    let network = download("ONNX", || app.export_model(Job::ExportOnnx))
        .enabled(|| !app.is_busy() && app.work.read().model.is_some());
    let is_stale = move || with_suggestions.get() && app.is_outdated.get();
    view! {
        <div class="report">
            <section class="card">
                <div class="row">
                    <h2>"Repetitions and durations"</h2>
                    <span class="badge" hidden=move || !is_stale()>"Suggestions out of date"</span>
                    <p></p>
                    {scoped("Table as CSV", Export::Statistics)}
                </div>
                <div class="row">
                    {choice("Show", scopes, move || only_open.get(), move |is_on| only_open.set(is_on))}
                    {checkbox("Count suggestions that I have not reviewed", move || with_suggestions.get(), move |is_on| with_suggestions.set(is_on))}
                </div>
                {move || match has_any.get() {
                    true => table(app, scope),
                    false => view! { <p class="empty">"Nothing to count yet. Label a recording, or train."</p> }.into_any(),
                }}
            </section>
            <div class="card exports">
                <section><h3>"Timeline figure"</h3><div class="row">{scoped("SVG", Export::Figure)}{picture.view()}</div></section>
                <section><h3>"Each segment as a clip"</h3><div class="row">{scoped("Clips as zip", Export::Clips)}</div></section>
                {label_export(app, scope)}
                {synthetic_export(app)}
                <section><h3>"The network, for frame scores only"</h3><div class="row">{network.view()}</div></section>
            </div>
        </div>
    }
    .into_any()
}

fn table(app: App, scope: Memo<Scope>) -> AnyView {
    let wanted = RwSignal::new(0usize);
    let takes = Memo::new(move |_| {
        let (work, scope) = (app.work.read(), scope.get());
        let is_known = |take: &Take| {
            take.labels.labelled_frames() > 0
                || (scope.with_suggestions
                    && work.found.get(&take.motion.id).is_some_and(|found| !found.is_empty()))
        };
        work.project
            .takes
            .iter()
            .filter(|take| scope.includes(take) && is_known(take))
            .map(|take| take.id)
            .collect::<Vec<_>>()
    });
    let per_page = || (PAGE_ROWS / app.classes.read().len().max(1)).max(1);
    let pages = move || takes.read().len().div_ceil(per_page()).max(1);
    let page = move || wanted.get().min(pages() - 1);
    let groups = Memo::new(move |_| {
        let work = app.work.read();
        let group = |id| {
            let take = work.project.take(id)?;
            let (shown, outline) = (scope.get().labels(&work, take), app.media(take.motion.id)?.outline);
            let covered = 100 * shown.labelled_frames() as u64 / take.motion.frames as u64;
            Some((app.name(id), covered, statistics(&work.project, &shown, &take.labels, &outline.clock)))
        };
        takes
            .get()
            .into_iter()
            .skip(page() * per_page())
            .take(per_page())
            .filter_map(group)
            .collect::<Vec<_>>()
    });
    let bodies = move || {
        groups
            .get()
            .into_iter()
            .map(|(name, covered, rows)| recording_rows(app, name, covered, &rows))
            .collect_view()
    };
    let heads =
        ["Recording", "Action", "Repetitions", "Reviewed", "Total (s)", "Mean (s)", "SD (s)", "Variation"];
    view! {
        <div class="scroller" tabindex="0" role="group" aria-label="Table">
            <table aria-label="Repetitions and durations">
                <thead><tr>{heads.map(|head| view! { <th>{head}</th> })}</tr></thead>
                {bodies}
            </table>
        </div>
        <div class="row" hidden=move || pages() == 1>
            <p class="quiet">{move || format!("{}, page {} of {}", counted(takes.read().len(), "recording"), page() + 1, pages())}</p>
            {button("Previous", move || wanted.set(page() - 1)).enabled(move || page() > 0).view()}
            {button("Next", move || wanted.set(page() + 1)).enabled(move || page() + 1 < pages()).view()}
        </div>
    }
    .into_any()
}

/// `covered` is the percentage of the recording of which anything is known.
fn recording_rows(app: App, name: String, covered: u64, rows: &[Statistics]) -> AnyView {
    let part =
        (covered < 100).then(|| view! { <span class="quiet">{format!("only {covered}% looked at")}</span> });
    let mut head = Some(view! { <th scope="rowgroup" rowspan=rows.len()>{name}{part}</th> });
    let classes = app.classes.read();
    let rows = rows.iter().zip(classes.iter()).map(|(of, class)| {
        let number = |value: Option<f64>| value.map_or("–".into(), |value| format!("{value:.2}"));
        let variation = of.variation().map_or("–".into(), |variation| format!("{variation:.0}%"));
        let cells = [of.repetitions.to_string(), of.labelled.to_string(), number(Some(of.total)), number(of.mean), number(of.deviation), variation];
        view! { <tr>{head.take()}<th scope="row">{swatch(class.colour)}{class.name.clone()}</th>{cells.map(|cell| view! { <td>{cell}</td> })}</tr> }
    });
    view! { <tbody>{rows.collect_view()}</tbody> }.into_any()
}

/// Suggestions become labels only if the user says so here, whatever the table counts.
fn label_export(app: App, scope: Memo<Scope>) -> AnyView {
    let (format, accepts) = (app.report.label_format, app.report.exports_suggestions);
    let formats = || LabelFormat::ALL.into_iter().zip(FORMAT_NAMES.map(String::from)).collect();
    let export = move || {
        app.export(Export::Labels(Scope { with_suggestions: accepts.get(), ..scope.get() }, format.get()))
    };
    let has_labels = move || {
        let work = app.work.read();
        work.project.takes.iter().any(|take| {
            scope.get().includes(take) && (take.is_labelled() || (accepts.get() && work.model.is_some()))
        })
    };
    view! {
        <section>
            <h3>"Labels for other programs"</h3>
            {choice("Format", formats, move || format.get(), move |chosen| format.set(chosen))}
            {checkbox("Take suggestions as labels", move || accepts.get(), move |is_on| accepts.set(is_on))}
            <div class="row">{download("Download labels", export).enabled(has_labels).view()}</div>
        </section>
    }
    .into_any()
}

fn synthetic_export(app: App) -> AnyView {
    let (count, is_free) = (app.report.sequences, app.report.is_order_free);
    let set_count = Box::new(move |wanted: Option<f64>| {
        count.set(
            wanted
                .map_or(ReportOptions::USUAL_SEQUENCES, |wanted| wanted.round() as usize)
                .clamp(1, MOST_SEQUENCES),
        )
    });
    let export = move || app.export_synthetic(order(is_free.get()), count.get());
    let has_examples = || !app.work.read().project.examples().is_empty();
    view! {
        <section>
            <h3>"Synthetic sequences"</h3>
            {number_field("How many", "1", Signal::default(), Signal::derive(move || Some(count.get() as f64)), set_count)}
            {checkbox("In any order", move || is_free.get(), move |is_on| is_free.set(is_on))}
            <div class="row">
                {download("As zip", export).enabled(has_examples).view()}
                {button("Preview", || app.dialog.set(Some(Dialog::Synthetic))).enabled(has_examples).view()}
            </div>
        </section>
    }
    .into_any()
}
