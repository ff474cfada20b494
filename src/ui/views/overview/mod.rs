//! The Overview tab: every take as a strip, beside "Have I labelled enough?".

mod tables;

use leptos::prelude::*;

use super::kit::button;
use super::kit::words::counted;
use super::recording_list::recording_list;
use crate::project::{Assessment, Exposure, advice};
use crate::ui::state::App;

/// Scores on labels that training never saw, and where they come from.
#[derive(Clone, PartialEq)]
struct Evidence {
    assessment: Assessment,
    is_from_check: bool,
    is_outdated: bool,
}

/// A current check has seen the most labels. An old one is better than nothing.
fn evidence(app: App) -> Option<Evidence> {
    let work = app.work.read();
    let check = work.check.as_ref().map(|check| Evidence {
        assessment: check.assessment.clone(),
        is_from_check: true,
        is_outdated: check.fingerprint != work.project.fingerprint(),
    });
    let held_out = || {
        Some(Evidence {
            assessment: work.assess(Exposure::HeldOut)?,
            is_from_check: false,
            is_outdated: app.is_outdated.get(),
        })
    };
    check.clone().filter(|check| !check.is_outdated).or_else(held_out).or(check)
}

pub fn overview_tab(app: App) -> AnyView {
    let evidence = Memo::new(move |_| evidence(app));
    let assessment = Memo::new(move |_| evidence.get().map(|evidence| evidence.assessment));
    let lines = Memo::new(move |_| advice(&app.work.read().project, assessment.read().as_ref()));
    let headline = move || {
        let Evidence { assessment, is_from_check, is_outdated } = evidence.get()?;
        let takes = counted(assessment.takes.len(), "recording");
        let source = match is_from_check {
            true => format!("on {takes}, each half of the labels held out in turn"),
            false => format!("on {takes} held out from training"),
        };
        Some(view! {
            <p class="headline" role="status" aria-label="Score">
                <b>{format!("{:.0}", assessment.score()?)}</b>
                <span class="quiet">"out of 100, "{source}</span>
                {is_outdated.then(|| view! { <span class="badge">"Out of date"</span> })}
            </p>
        })
    };
    let uncertain = Memo::new(|_| {
        let assessment = app.work.read().assess(Exposure::Unknown)?;
        let (score, takes) = (assessment.score()?, counted(assessment.takes.len(), "recording"));
        Some(format!(
            "The model from the weights file scores {score:.0} on {takes}. It was perhaps trained on them, so that is not a held-out score."
        ))
    });
    let can_check = Memo::new(|_| !app.is_busy() && app.work.read().project.folds().is_some());
    let check = button("Check my labels", || app.check())
        .hint("Learns twice, each time without half of your labels, and scores on that half");
    view! {
        <div class="overview">
            <section class="card strips">
                <h2>{|| counted(app.names.read().len(), "recording")}</h2>
                <p class="quiet">"Tall bars are your labels, and thin ones are suggestions."</p>
                {recording_list(app, 44)}
            </section>
            <section class="card enough" tabindex="0" aria-label="Have I labelled enough?">
                <div class="row"><h2>"Have I labelled enough?"</h2><p></p>{check.enabled(move || can_check.get()).view()}</div>
                {headline}
                <ul class="advice" aria-label="Advice">{move || lines.get().into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul>
                <p class="quiet">{uncertain}</p>
                {tables::per_class(app, assessment)}
                {tables::confusion(app, assessment)}
            </section>
        </div>
    }
    .into_any()
}
