//! The Files tab, and questions about files that cannot be used yet.

mod clips;
mod corrections;
mod questions;
mod reading;

use leptos::prelude::*;

use crate::ui::state::App;
pub use questions::questions;

pub fn files_tab(app: App) -> AnyView {
    view! { <div class="files">{reading::reading(app)}{clips::clips(app)}</div> }.into_any()
}
