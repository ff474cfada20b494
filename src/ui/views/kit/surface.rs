//! Canvases that stay sharp and current.

use leptos::html::Canvas;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, ResizeObserver, ResizeObserverEntry};

use crate::ui::state::App;

/// A cleared canvas to draw on, in CSS pixels.
pub struct Surface {
    pub pen: CanvasRenderingContext2d,
    pub width: f64,
    pub height: f64,
    /// The canvas's CSS `color`, which follows the theme.
    pub ink: String,
}

/// For a canvas that is drawn again whenever its size or the theme changes, or a signal that `draw` reads.
pub fn drawn_by(app: App, draw: impl Fn(Surface) -> Option<()> + 'static) -> NodeRef<Canvas> {
    erased(app, Box::new(draw))
}

fn erased(app: App, draw: Box<dyn Fn(Surface) -> Option<()>>) -> NodeRef<Canvas> {
    let (canvas, size) = (NodeRef::<Canvas>::new(), RwSignal::new(None));
    let on_resize =
        Closure::<dyn Fn(Vec<ResizeObserverEntry>)>::new(move |entries: Vec<ResizeObserverEntry>| {
            size.try_set(
                entries
                    .last()
                    .map(ResizeObserverEntry::content_rect)
                    .map(|rect| (rect.width(), rect.height())),
            );
        });
    if let Ok(observer) = ResizeObserver::new(on_resize.into_js_value().unchecked_ref()) {
        canvas.on_load(move |canvas| observer.observe(&canvas));
    }
    Effect::new(move |_: Option<Option<()>>| {
        app.look.track();
        let ((width, height), canvas, ratio) = (size.get()?, canvas.get()?, window().device_pixel_ratio());
        canvas.set_width((width * ratio) as u32);
        canvas.set_height((height * ratio) as u32);
        let pen: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        pen.scale(ratio, ratio).ok()?;
        pen.set_font("500 11px Inter, system-ui, sans-serif");
        pen.set_text_baseline("middle");
        pen.set_line_cap("round");
        let ink = window().get_computed_style(&canvas).ok()??.get_property_value("color").ok()?;
        draw(Surface { pen, width, height, ink })
    });
    canvas
}

impl Surface {
    /// For all that is drawn next.
    pub fn colour(&self, colour: &str, opacity: f64) -> &Self {
        self.pen.set_fill_style_str(colour);
        self.pen.set_stroke_style_str(colour);
        self.pen.set_global_alpha(opacity);
        self
    }

    pub fn ink(&self, opacity: f64) -> &Self {
        self.colour(&self.ink, opacity)
    }

    pub fn line(&self, from: (f64, f64), to: (f64, f64), width: f64) {
        self.pen.set_line_width(width);
        self.pen.begin_path();
        self.pen.move_to(from.0, from.1);
        self.pen.line_to(to.0, to.1);
        self.pen.stroke();
    }

    pub fn text(&self, text: &str, x: f64, y: f64) {
        self.pen.fill_text(text, x, y).ok();
    }

    /// Draws nothing outside `left..right`.
    pub fn clipped(&self, left: f64, right: f64, draw: impl FnOnce()) {
        self.pen.save();
        self.pen.begin_path();
        self.pen.rect(left, 0.0, right - left, self.height);
        self.pen.clip();
        draw();
        self.pen.restore();
    }
}
