use leptos::prelude::*;

/// The path of a line drawing, 16 units square.
#[derive(Clone, Copy, PartialEq)]
pub struct Icon(&'static str);

impl Icon {
    pub const PLAY: Icon = Icon("M5 3v10l8-5z");
    pub const PAUSE: Icon = Icon("M5.5 3.5v9m5-9v9");
    pub const STEP_BACK: Icon = Icon("M4.5 4v8m7-8-4 4 4 4");
    pub const STEP_FORWARD: Icon = Icon("M11.5 4v8m-7-8 4 4-4 4");
    pub const LOOP: Icon = Icon("m11 2 2 2-2 2M3 8V7a3 3 0 0 1 3-3h7M5 14l-2-2 2-2m8-2v1a3 3 0 0 1-3 3H3");
    pub const UNDO: Icon = Icon("M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7");
    pub const REDO: Icon = Icon("m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H9");
    pub const PLUS: Icon = Icon("M8 3.5v9M3.5 8h9");
    pub const MINUS: Icon = Icon("M3.5 8h9");
    pub const FIT: Icon = Icon("M2 4v8m12-8v8M6.5 6l-2 2 2 2m3-4 2 2-2 2");
    pub const CLOSE: Icon = Icon("m4 4 8 8m0-8-8 8");
    pub const CHECK: Icon = Icon("m3 8.5 3.5 3.5L13 4.5");
    pub const PENCIL: Icon = Icon("m3 13 .7-3L11 2.7 13.3 5 6 12.3z");
    pub const BIN: Icon = Icon("M3 4.5h10m-6.5 0v-2h3v2m-5 0 .5 9h6l.5-9");
    pub const KEYBOARD: Icon = Icon("M1.5 4h13v8.5h-13zm3 2.7h0m2.3 0h0m2.4 0h0m2.3 0h0M5.5 10h5");
    pub const DOWN: Icon = Icon("m4.5 6.5 3.5 3.5 3.5-3.5");
    pub const DOWNLOAD: Icon = Icon("M8 2.5V10M5 7l3 3 3-3M3 13.5h10");

    pub fn view(self) -> AnyView {
        view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=self.0 /></svg> }.into_any()
    }
}
