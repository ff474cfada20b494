use leptos::prelude::*;

use crate::ui::state::App;

const MOST_POINTS: usize = 300;

/// The weight of each new report in the running mean.
const SMOOTHING: f32 = 0.2;

/// The smoothed loss over the steps, on a logarithmic scale.
pub fn loss_curve(app: App) -> AnyView {
    let points = move || {
        let progress = app.training.progress.read();
        // Single batches differ so much that the trend would be lost.
        let smoothed = progress.iter().scan(None, |mean: &mut Option<f32>, report| {
            let log = report.loss.max(1e-6).ln();
            Some((report, *mean.insert(mean.map_or(log, |mean| mean + SMOOTHING * (log - mean)))))
        });
        let shown = || smoothed.clone().step_by(progress.len() / MOST_POINTS + 1);
        let (low, high) =
            shown().fold((f32::MAX, f32::MIN), |(low, high), (_, log)| (low.min(log), high.max(log)));
        let y = |log: f32| 4.0 + 92.0 * (high - log) / (high - low).max(1.0);
        shown()
            .map(|(report, log)| {
                format!("{:.2},{:.2} ", 100.0 * report.step as f32 / report.steps as f32, y(log))
            })
            .collect::<String>()
    };
    let latest = move || {
        app.training
            .progress
            .read()
            .last()
            .map(|report| format!("Loss {:.2} at step {} of {}", report.loss, report.step, report.steps))
    };
    view! {
        <figure class="loss" hidden=move || app.training.progress.read().is_empty()>
            <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Loss curve">
                <polyline points=points />
            </svg>
            <figcaption class="quiet">{latest}</figcaption>
        </figure>
    }
    .into_any()
}
