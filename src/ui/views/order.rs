//! The form that gives a take only its order of actions.

use leptos::prelude::*;

use super::classes::name_form;
use super::kit::{Icon, button, swatch};
use crate::project::{Class, Id};
use crate::ui::state::App;

pub fn order_editor(app: App) -> AnyView {
    let change = move |change: &dyn Fn(&mut Vec<Id>)| {
        app.edit_take("changing the order", |take| change(&mut take.order))
    };
    let steps = move || {
        let (take, work) = (app.take.get()?, app.work.read());
        let step = |(index, id): (usize, &Id)| {
            let class = work.project.class(*id)?;
            let remove = button(format!("Remove step {}", index + 1), move || {
                change(&|order| _ = order.remove(index))
            });
            Some(
                view! { <li>{swatch(class.colour)}{class.name.clone()}{remove.only_icon(Icon::CLOSE).view()}</li> },
            )
        };
        Some(take.order.iter().enumerate().map(step).collect_view())
    };
    let adders = move || {
        let adder = |Class { id, name, .. }| {
            button(name, move || change(&|order| order.push(id))).icon(Icon::PLUS).view()
        };
        app.classes.get().into_iter().map(adder).collect_view()
    };
    let add_new = name_form(
        app,
        None,
        "Another action",
        "Append",
        Box::new(|name| {
            let open = app.take.get().map_or(0, |take| take.id);
            app.edit("changing the order", |project| {
                let id = project.class_for(name);
                project.change_take(open, |take| take.order.push(id));
            });
        }),
    );
    view! {
        <p class="quiet">
            "Quicker than labelling: click this recording's actions from first to last, once for each repetition. \
             Each still needs an example with its times somewhere."
        </p>
        <ol class="steps-given" aria-label="Order so far">{steps}</ol>
        <div class="row wrap">{adders}</div>
        {add_new}
    }
    .into_any()
}
