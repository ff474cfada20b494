use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Label {
    /// Nobody looked: left out of training and scoring.
    Unlabelled,
    /// None of the user's actions.
    Background,
    Action(String),
}

impl Label {
    pub fn parse(text: &str) -> Self {
        match class_key(text).as_str() {
            "unlabelled" | "unlabeled" => Label::Unlabelled,
            "background" => Label::Background,
            _ => Label::Action(text.trim().to_owned()),
        }
    }

    pub fn action(&self) -> Option<&str> {
        match self {
            Label::Action(name) => Some(name),
            _ => None,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Label::Unlabelled => "unlabelled",
            Label::Background => "background",
            Label::Action(name) => name,
        })
    }
}

/// Frames `start..end` of a recording. Two that touch and share a label are two repetitions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment {
    pub start: usize,
    pub end: usize,
    pub label: Label,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub segment: Segment,
    /// The model's mean probability of the label over the segment.
    pub confidence: f32,
}

/// Names with one key are one class: "Squat" and "squat ", and an accent typed either way.
pub fn class_key(name: &str) -> String {
    composed(&name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase())
}

#[cfg(not(all(target_arch = "wasm32", feature = "web")))]
fn composed(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

// Cargo cannot leave a dependency out for one feature, and would call it unused.
#[cfg(all(target_arch = "wasm32", feature = "web"))]
use unicode_normalization as _;

/// The browser has Unicode's tables already, and they would be a tenth of the page's download.
#[cfg(all(target_arch = "wasm32", feature = "web"))]
fn composed(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

/// The name of each segment that is an action.
pub fn actions(segments: &[Segment]) -> impl Iterator<Item = &str> {
    segments.iter().filter_map(|segment| segment.label.action())
}

/// Each class once, as first spelled, in alphabetical order.
pub fn class_names<'a>(actions: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut names = BTreeMap::new();
    for name in actions {
        names.entry(class_key(name)).or_insert_with(|| name.to_owned());
    }
    names.into_values().collect()
}
