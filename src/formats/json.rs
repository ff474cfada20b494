//! Azure Kinect's body-tracking JSON, and the file that OpenPose writes for each frame.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::capture::{Capture, Stamp, TimeUnit, numbered, position};
use super::{FormatError, Result, limits};
use crate::skeleton::{Dims, Vec3};

#[derive(Deserialize)]
struct Frame {
    #[serde(default)]
    bodies: Vec<Body>,
    timestamp_usec: Option<f64>,
    frame_id: Option<f64>,
}

#[derive(Deserialize)]
struct Body {
    #[serde(default, alias = "id")]
    body_id: Value,
    joint_positions: Vec<[Option<f32>; 3]>,
}

#[derive(Deserialize)]
struct Person {
    /// x, y and confidence for each joint.
    #[serde(alias = "pose_keypoints")]
    pose_keypoints_2d: Vec<f32>,
}

pub fn recognises(start: &str) -> bool {
    let object = start.strip_prefix('[').unwrap_or(start).trim_start().strip_prefix('{');
    object.is_some_and(|fields| fields.trim_start().starts_with('"'))
}

pub fn read(source: &mut dyn BufRead) -> Result<Capture> {
    let mut capture = Capture::new("", Vec::new(), Dims::Three);
    let since_frame = &Cell::new(0);
    let mut reader = serde_json::Deserializer::from_reader(BufReader::new(Rationed { source, since_frame }));
    reader.deserialize_any(Part(&mut capture, since_frame)).and_then(|()| reader.end()).map_err(|error| {
        if capture.format.is_empty() && limits::JSON_FRAME_BYTES.check(since_frame.get()).is_err() {
            return foreign();
        }
        let cause = error.to_string().replace("invalid type", "not Azure Kinect or OpenPose JSON");
        let cause =
            cause.replace("trailing characters", "a JSON value on each line is not read; export a table");
        FormatError::at(error.line(), cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause))
    })?;
    if capture.format.is_empty() { Err(foreign()) } else { Ok(capture) }
}

fn foreign() -> FormatError {
    let cause = "this JSON has neither Azure Kinect's \"frames\" of \"bodies\" nor OpenPose's \"people\"";
    FormatError::Foreign(cause.into())
}

/// Fails where no frame ends for too long. A value is held whole while it is read, and could fill the memory.
struct Rationed<'a> {
    source: &'a mut dyn BufRead,
    since_frame: &'a Cell<usize>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        limits::JSON_FRAME_BYTES.check(self.since_frame.get()).map_err(std::io::Error::other)?;
        self.source.read(buffer).inspect(|count| self.since_frame.update(|bytes| bytes + count))
    }
}

/// Adds a body's row, widening the empty frames before it if it is the first.
fn add(capture: &mut Capture, stamp: Stamp, points: impl ExactSizeIterator<Item = Vec3>) -> Result<()> {
    if capture.names.is_empty() {
        capture.add_points(numbered(points.len()))?;
    } else if points.len() != capture.names.len() {
        return Err(FormatError::whole(format!(
            "a body has {} joints, and others {}",
            points.len(),
            capture.names.len()
        )));
    }
    capture.push(stamp)?.iter_mut().zip(points).for_each(|(slot, at)| *slot = at);
    Ok(())
}

fn add_frame(capture: &mut Capture, frame: Frame) -> Result<()> {
    let following = capture.stamps.last().map_or(0.0, |last| last.number + 1.0);
    let (time, number) = (frame.timestamp_usec.unwrap_or(f64::NAN), frame.frame_id.unwrap_or(following));
    let stamp = Stamp { time, number, ..Stamp::at(1) };
    (capture.format, capture.time_unit) = ("Azure Kinect JSON", TimeUnit::PerSecond(1e6));
    if frame.bodies.is_empty() {
        capture.push(stamp)?;
    }
    for Body { body_id, joint_positions } in frame.bodies {
        let id = if body_id.is_null() { String::new() } else { body_id.to_string() };
        let body = capture.body_ids.number(&id, &limits::BODY_IDS)?;
        let points =
            joint_positions.iter().map(|at| position(at.map(|value| value.unwrap_or(f32::NAN)), 1.0));
        add(capture, Stamp { body, ..stamp }, points)?;
    }
    Ok(())
}

fn add_people(capture: &mut Capture, people: Vec<Person>) -> Result<()> {
    let stamp = Stamp { number: 0.0, ..Stamp::at(1) };
    (capture.format, capture.dims) = ("OpenPose JSON", Dims::Two);
    if people.is_empty() {
        capture.push(stamp)?;
    }
    people.iter().try_for_each(|person| {
        let points = person.pose_keypoints_2d.as_chunks().0.iter();
        add(capture, stamp, points.map(|[x, y, confidence]| position([*x, *y, 0.0], *confidence)))
    })
}

/// The whole file, or its list of frames. Each frame goes into the capture as it is read.
struct Part<'a>(&'a mut Capture, &'a Cell<usize>);

impl<'de> DeserializeSeed<'de> for Part<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> std::result::Result<(), D::Error> {
        source.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Part<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list of Azure Kinect frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut frames: A) -> std::result::Result<(), A::Error> {
        while let Some(frame) = frames.next_element()? {
            add_frame(self.0, frame).map_err(Error::custom)?;
            self.1.set(0);
        }
        if self.0.names.is_empty() && self.0.stamps.iter().all(|stamp| stamp.time.is_nan()) {
            self.0.format = "";
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> std::result::Result<(), A::Error> {
        let mut names = Vec::<String>::new();
        while let Some(key) = fields.next_key::<String>()? {
            match key.as_str() {
                "frames" => fields.next_value_seed(Part(self.0, self.1))?,
                "people" => add_people(self.0, fields.next_value()?).map_err(Error::custom)?,
                "joint_names" => names = fields.next_value()?,
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if names.len() == self.0.names.len() {
            self.0.names = names;
        }
        Ok(())
    }
}
