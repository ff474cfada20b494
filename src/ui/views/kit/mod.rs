//! Controls and drawing that several views share.

mod button;
mod choice;
mod icons;
mod inputs;
pub mod player;
pub mod skeleton;
pub mod strip;
pub mod surface;
pub mod words;

pub use button::{Button, button};
pub use choice::{choice, or_none};
pub use icons::Icon;
pub use inputs::{checkbox, file_input, number_field, swatch};
