//! What is chosen in the Report tab, which holds while another tab is shown.

use leptos::prelude::*;

use crate::formats::LabelFormat;

pub struct ReportOptions {
    pub is_only_open_take: RwSignal<bool>,
    pub counts_suggestions: RwSignal<bool>,
    pub label_format: RwSignal<LabelFormat>,
    pub exports_suggestions: RwSignal<bool>,
    pub sequences: RwSignal<usize>,
    pub is_order_free: RwSignal<bool>,
}

impl ReportOptions {
    pub const USUAL_SEQUENCES: usize = 20;
}

impl Default for ReportOptions {
    fn default() -> Self {
        Self {
            is_only_open_take: RwSignal::new(false),
            counts_suggestions: RwSignal::new(true),
            label_format: RwSignal::new(LabelFormat::Frames),
            exports_suggestions: RwSignal::new(false),
            sequences: RwSignal::new(Self::USUAL_SEQUENCES),
            is_order_free: RwSignal::new(false),
        }
    }
}
