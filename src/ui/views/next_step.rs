//! Says what to do next, and holds the buttons that do it.

use std::sync::Arc;

use leptos::prelude::*;

use super::kit::words::counted;
use super::kit::{Icon, button};
use crate::project::Take;
use crate::protocol::{DeviceKind, Job};
use crate::report::{Export, clock_time};
use crate::ui::state::{Activity, App, Dialog, Tab};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Step {
    Add,
    Label,
    Train,
    Review,
    Report,
}

/// The step, and what there is to say about it.
fn next_step(app: App) -> (Step, String) {
    let work = app.work.read();
    let (takes, has_model) = (work.project.takes.len(), work.model.is_some());
    let teachers = work.project.teachers().filter(|take| take.labels.actions().next().is_some()).count();
    let (step, text) = match (takes, teachers) {
        (0, _) if has_model => (Step::Add, "The model is ready. Add recordings for it to segment."),
        (0, _) => (Step::Add, "Start by adding your recordings."),
        _ if has_model => {
            let (left, is_outdated) = (work.doubts().count(), app.is_outdated.get());
            let was_stopped =
                app.training.progress.read().last().is_some_and(|report| report.step < report.steps);
            let has_failed =
                |take: &&Arc<Take>| work.found.get(&take.motion.id).is_some_and(|found| found.is_empty());
            let failed = work.project.takes.iter().filter(has_failed).count();
            let done = format!(
                "{}{} segmented{}.",
                if was_stopped { "Stopped early. " } else { "" },
                counted(takes - failed, "recording"),
                if failed > 0 { format!(", and {failed} could not be") } else { String::new() }
            );
            return match left {
                _ if is_outdated => (Step::Review, "Your labels have changed, so the suggestions are out of date. Train again when you like.".into()),
                0 => (Step::Report, format!("{done} Nothing is left to review.")),
                _ => (Step::Review, format!("{done} Correct the most doubtful suggestions, then train again.")),
            };
        }
        (_, 0) if work.project.classes.is_empty() => {
            (Step::Label, "Name the actions that you want to find, in the list below.")
        }
        (_, 0) => (
            Step::Label,
            "Mark each action in one or two recordings. The first minute of a long one is enough.",
        ),
        (2.., 1) => {
            (Step::Train, "You can train now. A second labelled recording will make the results better.")
        }
        _ => (Step::Train, "Ready. Train, and the rest is segmented for you."),
    };
    (step, text.into())
}

/// What is going on, if anything, and how much of it is done.
fn activity(app: App) -> Option<(String, f64)> {
    let latest = app.training.progress.read().last().copied().filter(|report| report.step > 1);
    let done = latest.map_or(0.0, |report| report.step as f64 / report.steps as f64);
    let left = latest.map_or("getting started…".into(), |report| {
        format!("{} left", clock_time(report.seconds_left.ceil()))
    });
    Some(match app.training.activity.get() {
        Activity::Training => (format!("Learning: {left}"), done),
        Activity::Checking(round) => {
            (format!("Checking, round {} of 2: {left}", round + 1), (round as f64 + done) / 2.0)
        }
        Activity::Stopping => ("Stopping…".into(), done),
        Activity::Segmenting => {
            let work = app.work.read();
            let (all, done) = (&work.project.takes, |id| work.found.contains_key(id));
            let done = all.iter().filter(|take| done(&take.motion.id)).count();
            (format!("Segmenting: {done} of {} done", all.len()), done as f64 / all.len().max(1) as f64)
        }
        Activity::Idle => ("Reading…".into(), app.is_loading().then_some(0.0)?),
    })
}

pub fn next_step_panel(app: App) -> AnyView {
    let (running, idle) = (Memo::new(move |_| activity(app)), Memo::new(move |_| next_step(app)));
    let is_running = Memo::new(move |_| running.read().is_some());
    let step =
        Memo::new(
            move |_| if app.training.activity.get() == Activity::Idle { idle.get().0 } else { Step::Train },
        );
    let steps = [
        (Step::Add, "Add"),
        (Step::Label, "Label"),
        (Step::Train, "Train"),
        (Step::Review, "Review"),
        (Step::Report, "Report"),
    ];
    let steps = steps.map(|(this, name)| {
        view! { <li class:done=move || { this < step.get() } aria-current=move || (this == step.get()).then_some("step")>{name}</li> }
    });
    let can_stop = || matches!(app.training.activity.get(), Activity::Training | Activity::Checking(_));
    let has_results = || !app.is_busy() && app.work.read().model.is_some();
    let review = button("Review next", || app.review_next()).hint("Go to the most doubtful suggestion (N)");
    let can_review = move || has_results() && app.work.read().doubts().next().is_some();
    view! {
        <section class="next-step">
            <ol class="steps" aria-label="Where you are">{steps}</ol>
            <p role="status" aria-label="Activity">{move || running.get().map_or_else(|| idle.get().1, |(text, _)| text)}</p>
            <progress aria-label="Progress" value=move || running.get().map_or(0.0, |(_, done)| done) hidden=move || !is_running.get()></progress>
            <div class="pair" class:urged=move || step.get() == Step::Train || app.is_outdated.get()>
                {button("Train", || app.train()).key("T").enabled(|| app.can_train()).view()}
                {button("Stop", || app.stop()).enabled(can_stop).view()}
            </div>
            <div class="pair" class:urged=|| !app.is_outdated.get() hidden=|| app.work.read().model.is_none() || app.names.read().is_empty()>
                {review.enabled(can_review).shown(move || step.get() != Step::Report).view()}
                {button("See the report", || app.tab.set(Tab::Report)).shown(move || step.get() == Step::Report).view()}
            </div>
        </section>
    }
    .into_any()
}

pub fn downloads(app: App) -> AnyView {
    let has_model = || !app.is_busy() && app.work.read().model.is_some();
    let segments = button("Download segments", || app.export(Export::Segments))
        .enabled(move || has_model() && !app.names.read().is_empty());
    let weights = button("Download weights", || app.export_model(Job::ExportModel))
        .enabled(has_model)
        .hint("What was learned, to use on other recordings");
    let device = || match app.engines.device.get() {
        None => "Checking the GPU…",
        Some(DeviceKind::Cpu) => "Runs on your CPU",
        Some(DeviceKind::Gpu) => "Runs on WebGPU",
    };
    view! {
        <section class="downloads">
            {[segments, weights].map(|button| button.class("plain").icon(Icon::DOWNLOAD).view())}
            <div class="row">
                <p class="quiet" role="status" aria-label="Device">{device}</p>
                {button("Advanced", || app.dialog.set(Some(Dialog::Advanced))).class("plain").view()}
            </div>
        </section>
    }
    .into_any()
}
