//! The form that corrects how a file is read.

use leptos::prelude::*;

use crate::formats::{NAMED_LAYOUT, Options, Report};
use crate::skeleton::{Axis, BODY_JOINTS, Joint, LAYOUTS, Unit};
use crate::ui::state::{App, Origin};
use crate::ui::views::kit::words::counted;
use crate::ui::views::kit::{checkbox, choice, number_field, or_none};

/// A file, and what was made of it unless it was refused.
pub type Subject = Memo<Option<(Origin, Option<Report>)>>;

#[derive(Clone, Copy)]
struct Form {
    app: App,
    subject: Subject,
    for_all: RwSignal<bool>,
}

impl Form {
    fn options(self) -> Options {
        // A correction that failed changes nothing, and the form must then show the old value again.
        self.app.files.loading.track();
        self.subject.get().map(|(origin, _)| origin.options).unwrap_or_default()
    }

    fn report(self) -> Option<Report> {
        self.subject.get()?.1
    }

    fn correct(self, change: impl Fn(&mut Options) + 'static) {
        if let Some((origin, _)) = self.subject.get_untracked() {
            self.app.correct(origin, self.for_all.get_untracked(), change);
        }
    }

    /// Offers `values` for one option, after whatever was `found` without it.
    fn list<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        name: &str,
        field: fn(&mut Options) -> &mut Option<T>,
        found: fn(&Report) -> String,
        values: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
    ) -> AnyView {
        let chosen = move || field(&mut self.options()).clone();
        let automatic = move || {
            self.report()
                .filter(|_| chosen().is_none())
                .map_or("Automatic".into(), |report| format!("{} (found)", found(&report)))
        };
        choice(
            name,
            move || or_none(automatic(), values()),
            chosen,
            move |value| self.correct(move |options| field(options).clone_from(&value)),
        )
    }

    fn number(
        self,
        name: &'static str,
        found: Signal<String>,
        get: fn(&Options) -> Option<f64>,
        set: fn(&mut Options, Option<f64>),
    ) -> AnyView {
        let value = Signal::derive(move || get(&self.options()));
        number_field(
            name,
            "any",
            found,
            value,
            Box::new(move |value| self.correct(move |options| set(options, value))),
        )
    }

    fn joint(self, joint: Joint) -> AnyView {
        let points = move || self.subject.get().map(|(origin, _)| origin.shape.points).unwrap_or_default();
        let chosen = move || match self.report() {
            Some(report) => points().get(report.mapping[joint as usize]?).cloned(),
            None => self
                .options()
                .joints
                .into_iter()
                .find(|(named, _)| *named == joint)
                .map(|(_, point)| point)
                .filter(|point| !point.is_empty()),
        };
        let choose = move |point: Option<String>| {
            self.correct(move |options| {
                options.joints.retain(|(named, _)| *named != joint);
                options.joints.push((joint, point.clone().unwrap_or_default()));
            });
        };
        choice(
            joint.name(),
            move || or_none("None", points().into_iter().map(|point| (point.clone(), point))),
            chosen,
            choose,
        )
    }
}

fn yes_or_no(value: bool) -> String {
    if value { "Yes" } else { "No" }.into()
}

pub fn corrections(app: App, subject: Subject, rate: Signal<String>) -> AnyView {
    let for_all = RwSignal::new(true);
    let form = Form { app, subject, for_all };
    let layouts = || {
        LAYOUTS
            .iter()
            .map(|layout| layout.name)
            .chain([NAMED_LAYOUT])
            .map(|name| (name.to_owned(), name.to_owned()))
            .collect()
    };
    let bodies = move || {
        let frames = form.report().map(|report| report.bodies).unwrap_or_default();
        (1..)
            .zip(frames)
            .map(|(body, frames)| (body, format!("Body {body}, in {}", counted(frames, "frame"))))
            .collect()
    };
    let is_normalised =
        Memo::new(move |_| form.report().is_some_and(|report| report.unit == Unit::Normalised));
    let aspect = move || {
        let get = |options: &Options| options.aspect.map(|aspect| (f64::from(aspect) * 1e4).round() / 1e4);
        form.number(
            "Picture width ÷ height",
            Signal::stored("1 (assumed)".into()),
            get,
            |options, aspect| options.aspect = aspect.map(|aspect| aspect as f32),
        )
    };
    let alike = move || subject.get().map_or(0, |(origin, _)| app.alike(&origin.shape).len());
    let all_alike =
        Signal::derive(move || format!("Correct all files like this ({} now, and any added later)", alike()));
    let units = || Unit::ALL.map(|unit| (unit, unit.name().into())).into();
    let axes = || Axis::ALL.map(|axis| (axis, axis.name().into())).into();
    let answers = || [true, false].map(|value| (value, yes_or_no(value))).into();
    let followed = |report: &Report| format!("Body {} of {}", report.body, report.bodies.len());
    let fields = [
        form.list("Layout", |options| &mut options.layout, |report| report.layout.clone(), layouts),
        form.list("Units", |options| &mut options.unit, |report| report.unit.name().into(), units),
        form.list("Up axis", |options| &mut options.up, |report| report.up.name().into(), axes),
        form.list("Mirrored", |options| &mut options.mirrored, |report| yes_or_no(report.mirrored), answers),
        form.number("Frames per second", rate, |options| options.fps, |options, fps| options.fps = fps),
        form.list("Body", |options| &mut options.body, followed, bodies),
    ];
    view! {
        <fieldset class="corrections" aria-label="Corrections">
            <div class="fields">{fields} {move || is_normalised.get().then(aspect)}</div>
            <details>
                <summary>"Which point is which joint"</summary>
                <div class="fields">{Joint::ALL[..BODY_JOINTS].iter().map(|joint| form.joint(*joint)).collect_view()}</div>
            </details>
            {checkbox(all_alike, move || for_all.get(), move |is_on| for_all.set(is_on))}
        </fieldset>
    }
    .into_any()
}
