//! Examples and held-out scores per class, and what is taken for what.

use leptos::prelude::*;

use crate::project::{Assessment, Class, ClassScore};
use crate::ui::state::App;
use crate::ui::views::kit::swatch;

/// A larger matrix keeps the classes with the lowest scores.
const MOST_IN_MATRIX: usize = 20;

pub fn per_class(app: App, assessment: Memo<Option<Assessment>>) -> AnyView {
    let examples = Memo::new(|_| app.work.read().project.examples());
    let rows = move || {
        let assessment = assessment.get().unwrap_or_default();
        let row = |class: Class| {
            let scored = assessment.classes.get(&class.id).and_then(|of| Some((of, of.score()?)));
            let cells = scored.map_or(["–".into(), "–".into(), "–".into()], |(of, score)| {
                [
                    format!("{} of {}", of.hits, of.labelled),
                    (of.suggested - of.hits).to_string(),
                    format!("{score:.0}"),
                ]
            });
            view! {
                <tr>
                    <th scope="row">{swatch(class.colour)}{class.name}</th>
                    <td>{examples.read().get(&class.id).copied().unwrap_or(0)}</td>
                    {cells.map(|cell| view! { <td>{cell}</td> })}
                </tr>
            }
        };
        app.classes.get().into_iter().map(row).collect_view()
    };
    view! {
        <table aria-label="Scores" hidden=|| app.classes.read().is_empty()>
            <thead>
                <tr>
                    <th>"Action"</th>
                    <th>"Examples"</th>
                    <th title="Held-out repetitions that a suggestion overlaps by half or more">"Found"</th>
                    <th title="Suggestions that match no held-out repetition">"Wrong"</th>
                    <th title="F1 at 50% overlap">"Held-out score"</th>
                </tr>
            </thead>
            <tbody>{rows}</tbody>
        </table>
    }
    .into_any()
}

pub fn confusion(app: App, assessment: Memo<Option<Assessment>>) -> AnyView {
    (move || assessment.get().map(|assessment| matrix(&app.classes.read(), &assessment))).into_any()
}

fn matrix(classes: &[Class], assessment: &Assessment) -> AnyView {
    let mut scored: Vec<(usize, &Class, &ClassScore)> = classes
        .iter()
        .zip(1..)
        .filter_map(|(class, number)| Some((number, class, assessment.classes.get(&class.id)?)))
        .collect();
    let is_cut = scored.len() > MOST_IN_MATRIX;
    scored.sort_by_key(|(_, _, of)| of.score().unwrap_or(100.0) as u8);
    scored.truncate(MOST_IN_MATRIX);
    scored.sort_by_key(|(number, ..)| *number);
    let cell = |count: usize, of: usize, is_right: bool| {
        let depth = format!("--depth:{:.0}%", 50.0 * count as f64 / of.max(1) as f64);
        view! { <td class:right=is_right style=depth>{(count > 0).then_some(count)}</td> }
    };
    let heads = scored.iter().map(|(number, class, _)| view! { <th scope="col" title=class.name.clone() aria-label=class.name.clone()>{*number}</th> });
    let rows = scored.iter().map(|(number, class, of)| {
        let columns = scored.iter().map(|(_, other, _)| other.id).chain([0]);
        let cells = columns.map(|id| cell(of.taken_for.get(&id).copied().unwrap_or(0), of.labelled, id == class.id));
        view! { <tr><th scope="row"><span class="quiet">{*number}</span>{class.name.clone()}</th>{cells.collect_view()}</tr> }
    });
    let false_alarms = scored
        .iter()
        .map(|(_, _, of)| cell(of.in_background, of.suggested, false))
        .chain([cell(0, 0, false)]);
    view! {
        <h3>"What is taken for what"</h3>
        <p class="quiet">
            "Each row counts held-out repetitions by what was suggested for them."
            {is_cut.then(|| format!(" These are the {MOST_IN_MATRIX} actions with the lowest scores."))}
        </p>
        <table class="matrix" aria-label="Confusion matrix">
            <thead><tr><td></td>{heads.collect_view()}<th scope="col" title="Background" aria-label="Background">"0"</th></tr></thead>
            <tbody>
                {rows.collect_view()}
                <tr><th scope="row"><span class="quiet">"0"</span>"Background"</th>{false_alarms.collect_view()}</tr>
            </tbody>
        </table>
    }
    .into_any()
}
