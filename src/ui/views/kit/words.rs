//! Wording that several views share.

use crate::project::{Class, Tag};
use crate::report::clock_time;

/// `1:05.2`
pub fn precise_time(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round();
    format!("{}.{}", clock_time(tenths / 10.0), tenths as u64 % 10)
}

/// Messages about files name the command line's flag in brackets, which means nothing here.
pub fn without_flags(message: &str) -> String {
    let mut parts = message.split(" (--");
    let start = parts.next().unwrap_or_default();
    parts.fold(start.to_owned(), |text, part| text + part.split_once(')').map_or(part, |(_, rest)| rest))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn class_of(classes: &[Class], tag: Tag) -> Option<&Class> {
    classes.iter().find(|class| Tag::Class(class.id) == tag)
}

pub fn tag_name(classes: &[Class], tag: Tag) -> String {
    let other = if tag == Tag::Unlabelled { "Not looked at" } else { "Background" };
    class_of(classes, tag).map_or(other, |class| &class.name).to_owned()
}

/// Each class and then background, for a list to choose from.
pub fn tags(classes: &[Class]) -> impl Iterator<Item = (Tag, String)> {
    Tag::all(classes).map(|tag| (tag, tag_name(classes, tag)))
}
