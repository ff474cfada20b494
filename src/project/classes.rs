//! The actions that a project knows. Labels hold their ids, so a new name or colour changes nothing else.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Id, Labelling, Project, Stretch, Tag, Take};
use crate::labels::{Label, Segment, class_key};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colour(pub [u8; 3]);

/// Seven from Paul Tol's light scheme, which is made for colour blindness. The rest are darker than those, so
/// that they too differ without their hue, and light enough for a dark page.
pub const PALETTE: [(&str, Colour); 12] = [
    ("Blue", Colour::hex(0x77aadd)),
    ("Orange", Colour::hex(0xee8866)),
    ("Yellow", Colour::hex(0xeedd88)),
    ("Mint", Colour::hex(0x44bb99)),
    ("Pink", Colour::hex(0xffaabb)),
    ("Cyan", Colour::hex(0x99ddff)),
    ("Pear", Colour::hex(0xbbcc33)),
    ("Slate", Colour::hex(0x446688)),
    ("Wine", Colour::hex(0xaa2244)),
    ("Lavender", Colour::hex(0x8866cc)),
    ("Red", Colour::hex(0xcc2222)),
    ("Violet", Colour::hex(0x8822cc)),
];

impl Colour {
    pub const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// For text on this colour.
    pub fn ink(self) -> Self {
        let luma: u32 = self.0.iter().zip([3, 6, 1]).map(|(value, weight)| u32::from(*value) * weight).sum();
        Self::hex(if luma > 1250 { 0x14181f } else { 0xffffff })
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    pub id: Id,
    pub name: String,
    pub colour: Colour,
    /// The classes that were merged into this, which a model may still suggest.
    pub absorbed: Vec<Id>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NameError {
    #[error("An action needs a name.")]
    Empty,
    #[error("\"{0}\" has a meaning of its own here. Choose another name.")]
    Reserved(String),
    #[error("There is already an action called \"{0}\".")]
    Taken(String),
}

impl Tag {
    /// Each class and then background, as the page lists them.
    pub fn all(classes: &[Class]) -> impl Iterator<Item = Tag> {
        classes.iter().map(|class| Tag::Class(class.id)).chain([Tag::Background])
    }
}

impl Project {
    /// The class with this id, or the one that it was merged into.
    pub fn class(&self, id: Id) -> Option<&Class> {
        self.classes.iter().find(|class| class.id == id || class.absorbed.contains(&id))
    }

    fn class_named(&self, name: &str) -> Option<&Class> {
        // Keys are slow to make, and nearly every name is spelled as its class is.
        self.classes.iter().find(|class| class.name == name).or_else(|| {
            let key = class_key(name);
            self.classes.iter().find(|class| class_key(&class.name) == key)
        })
    }

    /// What a tag from before some merges or deletions means now.
    pub fn current(&self, tag: Tag) -> Tag {
        tag.class().map_or(tag, |id| self.class(id).map_or(Tag::Background, |class| Tag::Class(class.id)))
    }

    pub fn label(&self, tag: Tag) -> Label {
        match tag.class().and_then(|id| self.class(id)) {
            Some(class) => Label::Action(class.name.clone()),
            None if tag == Tag::Unlabelled => Label::Unlabelled,
            None => Label::Background,
        }
    }

    pub fn segment(&self, stretch: &Stretch) -> Segment {
        Segment { start: stretch.start, end: stretch.end, label: self.label(stretch.tag) }
    }

    pub fn segments(&self, labelling: &Labelling) -> Vec<Segment> {
        labelling.stretches().iter().map(|stretch| self.segment(stretch)).collect()
    }

    pub fn order_names(&self, take: &Take) -> Vec<String> {
        take.order.iter().map(|id| self.label(Tag::Class(*id)).to_string()).collect()
    }

    /// The class of this name, which is added if it is new.
    pub fn class_for(&mut self, name: &str) -> Id {
        if let Some(class) = self.class_named(name) {
            return class.id;
        }
        let uses = |colour: &Colour| self.classes.iter().filter(|class| class.colour == *colour).count();
        let colour =
            PALETTE.map(|(_, colour)| colour).into_iter().min_by_key(uses).expect("there are colours");
        let id = self.new_id();
        self.classes.push(Class { id, name: name.trim().to_owned(), colour, absorbed: Vec::new() });
        id
    }

    /// Adds the classes that are new.
    pub fn labelling_for(&mut self, segments: &[Segment], frames: usize) -> Labelling {
        let mut known = HashMap::new();
        let stretches = segments.iter().map(|Segment { start, end, label }| {
            let tag = match label {
                Label::Unlabelled => Tag::Unlabelled,
                Label::Background => Tag::Background,
                Label::Action(name) => Tag::Class(*known.entry(name).or_insert_with(|| self.class_for(name))),
            };
            Stretch::new(*start..*end, tag)
        });
        Labelling::of(stretches, frames)
    }

    /// Whether `name` could be that of a new class, or of the class `renamed`.
    pub fn check_name(&self, name: &str, renamed: Option<Id>) -> Result<(), NameError> {
        match self.class_named(name) {
            _ if name.trim().is_empty() => Err(NameError::Empty),
            _ if Label::parse(name).action().is_none() => Err(NameError::Reserved(name.trim().into())),
            Some(other) if Some(other.id) != renamed => Err(NameError::Taken(other.name.clone())),
            _ => Ok(()),
        }
    }

    pub fn change_class(&mut self, id: Id, change: impl FnOnce(&mut Class)) {
        self.classes.iter_mut().find(|class| class.id == id).map(change);
    }

    /// Removes a class, and gives its segments the tag `into`.
    pub fn merge_class(&mut self, id: Id, into: Tag) {
        let Some(gone) = self.classes.extract_if(.., |class| class.id == id && into != Tag::Class(id)).next()
        else {
            return;
        };
        if let Some(heir) = into.class() {
            self.change_class(heir, |heir| heir.absorbed.extend(gone.absorbed.into_iter().chain([id])));
        }
        let merged = |tag: Tag| if tag == Tag::Class(id) { into } else { tag };
        for take in self.takes.iter_mut().filter(|take| take.classes().any(|used| used == id)) {
            let take = Arc::make_mut(take);
            take.labels = take.labels.retagged(merged);
            take.order = take.order.iter().filter_map(|id| merged(Tag::Class(*id)).class()).collect();
        }
    }

    /// Makes sure that the id of `class` means something here.
    pub(super) fn keep_class(&mut self, class: &Class) {
        match self.class_named(&class.name).map(|twin| twin.id) {
            _ if self.class(class.id).is_some() => {}
            Some(twin) => self.change_class(twin, |twin| twin.absorbed.push(class.id)),
            None => self.classes.push(Class { absorbed: Vec::new(), ..class.clone() }),
        }
    }
}
