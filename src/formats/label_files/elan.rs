//! ELAN's `.eaf`.

use std::collections::HashMap;
use std::io::{BufRead, Read};

use quick_xml::escape::{escape, resolve_predefined_entity};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Counting, LabelFile, Mark};
use crate::formats::{FormatError, Result, limits};
use crate::labels::Label;

/// Chains of references are two or three long in practice.
const LONGEST_CHAIN: usize = 20;

pub fn recognises(start: &str) -> bool {
    start.starts_with("<?xml") || start.starts_with("<ANNOTATION_DOCUMENT")
}

#[derive(Default)]
struct Annotation {
    line: usize,
    tier: String,
    /// The time slots that it starts and ends at, unless it has its `parent`'s time.
    slots: [String; 2],
    parent: String,
    value: String,
}

#[derive(Default)]
struct Document {
    is_elan: bool,
    times: HashMap<String, f64>,
    annotations: Vec<Annotation>,
    ids: HashMap<String, usize>,
}

fn attribute(tag: &BytesStart, name: &str) -> quick_xml::Result<String> {
    let value = tag.try_get_attribute(name)?.map(|found| found.normalized_value(XmlVersion::Implicit1_0));
    Ok(value.transpose()?.unwrap_or_default().into_owned())
}

fn parse(text: &[u8], document: &mut Document, line: &mut usize) -> quick_xml::Result<()> {
    let (mut reader, mut tier, mut in_value, mut counted) =
        (Reader::from_reader(text), String::new(), false, 0);
    loop {
        let (event, reached) =
            (reader.read_event(), (reader.buffer_position() as usize).clamp(counted, text.len()));
        *line += memchr::memchr_iter(b'\n', &text[std::mem::replace(&mut counted, reached)..reached]).count();
        let value =
            document.annotations.last_mut().filter(|_| in_value).map(|annotation| &mut annotation.value);
        match (event?, value) {
            (Event::Start(tag), _) if tag.name().as_ref() == "ANNOTATION_VALUE" => in_value = true,
            (Event::Start(tag) | Event::Empty(tag), _) => match tag.name().as_ref() {
                "ANNOTATION_DOCUMENT" => document.is_elan = true,
                "TIER" => tier = attribute(&tag, "TIER_ID")?,
                "TIME_SLOT" => {
                    let time = attribute(&tag, "TIME_VALUE")?.parse::<u64>().ok();
                    document.times.extend(
                        time.map(|time| time as f64)
                            .zip(Some(attribute(&tag, "TIME_SLOT_ID")?))
                            .map(|(time, id)| (id, time)),
                    );
                }
                "ALIGNABLE_ANNOTATION" | "REF_ANNOTATION" => {
                    let slots = [attribute(&tag, "TIME_SLOT_REF1")?, attribute(&tag, "TIME_SLOT_REF2")?];
                    let (tier, parent) = (tier.clone(), attribute(&tag, "ANNOTATION_REF")?);
                    document.ids.insert(attribute(&tag, "ANNOTATION_ID")?, document.annotations.len());
                    document.annotations.push(Annotation {
                        line: *line,
                        tier,
                        slots,
                        parent,
                        value: String::new(),
                    });
                }
                _ => {}
            },
            (Event::Text(text), Some(value)) => *value += &text.xml10_content(),
            (Event::CData(text), Some(value)) => *value += &text.xml10_content(),
            (Event::GeneralRef(name), Some(value)) => match name.resolve_char_ref()? {
                Some(letter) => value.push(letter),
                None => *value += resolve_predefined_entity(&name).unwrap_or_default(),
            },
            (Event::End(tag), _) if tag.name().as_ref() == "ANNOTATION_DOCUMENT" => return Ok(()),
            (Event::End(_), _) => in_value = false,
            (Event::Eof, _) if document.is_elan => {
                return Err(
                    quick_xml::errors::IllFormedError::MissingEndTag("ANNOTATION_DOCUMENT".into()).into()
                );
            }
            (Event::Eof, _) => return Ok(()),
            _ => {}
        }
    }
}

impl Document {
    /// Slots without a time divide the stretch between their neighbours evenly, as ELAN shows them.
    fn spans(&self) -> Vec<Option<(f64, f64)>> {
        let mut spans = Vec::new();
        let time = |slot: &String| self.times.get(slot).copied();
        let is_joined = |a: &Annotation, b: &Annotation| {
            a.tier == b.tier
                && a.parent == b.parent
                && (!a.parent.is_empty() || (a.slots[1] == b.slots[0] && time(&a.slots[1]).is_none()))
        };
        let runs: Vec<&[Annotation]> = self.annotations.chunk_by(is_joined).collect();
        for _ in 0..LONGEST_CHAIN {
            let known: Vec<Option<(f64, f64)>> = std::mem::take(&mut spans);
            for run in &runs {
                let inherited = self
                    .ids
                    .get(&run[0].parent)
                    .filter(|_| !run[0].parent.is_empty())
                    .and_then(|at| *known.get(*at)?);
                let whole = time(&run[0].slots[0]).zip(time(&run[run.len() - 1].slots[1])).or(inherited);
                let edge = |(start, end): (f64, f64), part: usize| {
                    start + (end - start) * part as f64 / run.len() as f64
                };
                spans.extend(
                    (0..run.len()).map(|part| whole.map(|whole| (edge(whole, part), edge(whole, part + 1)))),
                );
            }
            if spans == known {
                break;
            }
        }
        spans
    }
}

pub fn read(source: &mut dyn BufRead) -> Result<LabelFile> {
    let (mut text, mut document, mut line) = (Vec::new(), Document::default(), 1);
    source.take(limits::ELAN_BYTES.most + 1).read_to_end(&mut text)?;
    limits::ELAN_BYTES.check(text.len())?;
    parse(&text, &mut document, &mut line).map_err(|error| FormatError::at(line, error.to_string()))?;
    if !document.is_elan {
        return Err(FormatError::Foreign("this is XML, but not an ELAN file".into()));
    }
    let named = || {
        document.annotations.iter().zip(document.spans()).filter(|(found, _)| !found.value.trim().is_empty())
    };
    let mark = |(found, span): (&Annotation, Option<(f64, f64)>)| {
        let (start, end) = span?;
        Some(Mark {
            tier: found.tier.clone(),
            label: Label::parse(&found.value),
            ..Mark::new(found.line, start, end, "")
        })
    };
    let mut file = LabelFile::new("ELAN", named().filter_map(mark).collect(), &[Counting::Milliseconds])?;
    let left_out = document.annotations.len() - file.marks.len();
    file.warnings.extend(
        (left_out > 0).then(|| format!("{left_out} annotations have no text or no time, and are left out")),
    );
    Ok(file)
}

/// One tier of stretches in seconds.
pub fn write(rows: &[(f64, f64, String)]) -> Vec<u8> {
    let (mut slots, mut annotations) = (String::new(), String::new());
    for (at, (start, end, label)) in rows.iter().enumerate() {
        let (id, first, second) = (at + 1, 2 * at + 1, 2 * at + 2);
        for (slot, seconds) in [(first, start), (second, end)] {
            slots += &format!(
                "    <TIME_SLOT TIME_SLOT_ID=\"ts{slot}\" TIME_VALUE=\"{:.0}\"/>\n",
                seconds * 1000.0
            );
        }
        let value = escape(label.replace(|letter: char| letter.is_control() && !letter.is_whitespace(), ""));
        annotations += &format!(
            r#"    <ANNOTATION>
      <ALIGNABLE_ANNOTATION ANNOTATION_ID="a{id}" TIME_SLOT_REF1="ts{first}" TIME_SLOT_REF2="ts{second}">
        <ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>
      </ALIGNABLE_ANNOTATION>
    </ANNOTATION>
"#
        );
    }
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="" DATE="1970-01-01T00:00:00Z" FORMAT="3.0" VERSION="3.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds"/>
  <TIME_ORDER>
{slots}  </TIME_ORDER>
  <TIER LINGUISTIC_TYPE_REF="default-lt" TIER_ID="actions">
{annotations}  </TIER>
  <LINGUISTIC_TYPE GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="default-lt" TIME_ALIGNABLE="true"/>
</ANNOTATION_DOCUMENT>
"#
    )
    .into_bytes()
}
