//! Advanced: how training is done.

use leptos::prelude::*;

use super::kit::{checkbox, choice, number_field};
use super::loss_curve::loss_curve;
use crate::protocol::{DeviceKind, Preset};
use crate::ui::state::App;

pub fn settings(app: App) -> AnyView {
    let (options, continues) = (app.training.options, app.training.continues);
    let devices = || {
        vec![
            (None, "Whichever is faster".into()),
            (Some(DeviceKind::Cpu), "CPU".into()),
            (Some(DeviceKind::Gpu), "GPU".into()),
        ]
    };
    let presets = || vec![(None, "Small".into()), (Some(Preset::Paper), "Paper's (very slow)".into())];
    let steps = number_field(
        "Steps",
        "1",
        Signal::stored("Default".into()),
        Signal::derive(move || options.get().steps.map(|steps| steps as f64)),
        Box::new(move |steps| {
            options.write().steps = steps.map(|steps| steps as usize).filter(|steps| *steps > 0)
        }),
    );
    let seed = number_field(
        "Seed",
        "1",
        Signal::default(),
        Signal::derive(move || Some(options.get().seed as f64)),
        Box::new(move |seed| options.write().seed = seed.unwrap_or(0.0) as u64),
    );
    let has_model = || app.work.read().model.is_some();
    let start_from = Signal::derive(|| {
        let model = app.work.read().model.clone().filter(|model| model.fingerprint.is_none());
        format!("Start from {}", model.and_then(|model| model.file).unwrap_or("the current model".into()))
    });
    view! {
        <fieldset class="settings" disabled=|| app.is_busy()>
            <div class="fields">
                {choice("Run on", devices, || app.engines.forced_device.get(), |device| app.choose_device(device))}
                <fieldset disabled=move || has_model() && continues.get()>
                    {choice("Network", presets, move || options.get().preset, move |preset| options.write().preset = preset)}
                </fieldset>
                {steps}
                {seed}
            </div>
            <span hidden=move || !has_model()>{checkbox(start_from, move || continues.get(), move |is_on| continues.set(is_on))}</span>
            {checkbox("Synthetic sequences", move || options.get().synthesis, move |is_on| options.write().synthesis = is_on)}
            {checkbox("CTC loss", move || options.get().ctc, move |is_on| options.write().ctc = is_on)}
        </fieldset>
        {loss_curve(app)}
    }
    .into_any()
}
