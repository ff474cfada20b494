//! Makes a recording of a capture: one person, in metres, y up, and a report of how.

use serde::{Deserialize, Serialize};

use super::capture::{Capture, position};
use super::frames::{Frames, Person};
use super::label_files::{LabelFile, per_frame};
use super::{FormatError, NAMED_LAYOUT, Options, Result, identify, timing};
use crate::skeleton::{
    Axis, Dims, Figure, Joint, LONGEST_FILLED_GAP_S, MISSING, Mapping, Recording, Sensor, Unit, Vec3,
    is_tracked,
};

#[derive(Clone, Debug)]
pub struct Opened {
    pub recording: Recording,
    pub report: Report,
    /// Each frame's number in the file, where it has them.
    pub numbers: Option<Vec<f64>>,
    /// From a label column.
    pub labels: Option<LabelFile>,
}

/// What was understood of a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: String,
    pub layout: String,
    /// As the file counts them.
    pub joints: usize,
    pub mapping: Mapping,
    pub unit: Unit,
    pub up: Axis,
    pub mirrored: bool,
    /// Where the times came from.
    pub time: String,
    pub is_rate_assumed: bool,
    /// For each person, the number of frames that they are in.
    pub bodies: Vec<usize>,
    /// The one followed, from 1.
    pub body: usize,
    pub warnings: Vec<String>,
}

pub fn open(mut capture: Capture, options: &Options) -> Result<Opened> {
    let mut notes = std::mem::take(&mut capture.notes);
    drop_false_depth(&mut capture);
    if !capture.positions.iter().any(is_tracked) {
        return Err(FormatError::Nobody);
    }
    // What was noted so far, such as a header that did not fit, may be why no body is found.
    let identity = identify::identify(&capture, options, &mut notes)
        .map_err(|error| FormatError::whole([notes.clone(), vec![error.to_string()]].concat().join("; ")))?;
    let frames = Frames::of(&capture, &identity.mappings[0])?;
    let timing = timing::find(&capture, &frames.stamps, options, &mut notes)?;
    let people = frames.people(&capture, &identity.mappings, &timing.clock);
    let body = choose(&people, options, &mut notes)?;
    let Person { sightings, mapping } = &people[body];

    let figure = Figure::sample(sightings.iter().map(|seen| seen.points), mapping);
    let sensor = identity.layout.map_or(Sensor::Unknown, |layout| layout.sensor);
    let space = Space::find(&figure, sensor, &capture, options, &mut notes)?;
    let (joints, points): (Vec<Joint>, Vec<usize>) =
        Joint::ALL.into_iter().zip(mapping).filter_map(|(joint, point)| Some((joint, (*point)?))).unzip();
    let mut positions = vec![MISSING; frames.stamps.len() * joints.len()];
    let mut labels: Vec<_> = frames.stamps.iter().map(|stamp| (stamp.line, stamp.label)).collect();
    for seen in sightings {
        space.clean_frame(seen.points, &points, &mut positions[seen.frame * joints.len()..]);
        labels[seen.frame].1 = capture.stamps[seen.row].label;
    }
    let recording = Recording { joints, dims: capture.dims, clock: timing.clock, positions };
    notes.extend(gaps(&people[body], &recording));

    let names = capture.labels.all();
    let labels = labels
        .iter()
        .any(|(_, label)| *label > 0)
        .then(|| per_frame::column(labels.iter().map(|(line, label)| (*line, names[usize::from(*label)]))));
    let report = Report {
        format: capture.format.into(),
        layout: identity.layout.map_or(NAMED_LAYOUT, |layout| layout.name).into(),
        joints: (capture.names.len() - capture.tips) / identity.mappings.len(),
        mapping: *mapping,
        unit: space.unit,
        up: space.up,
        mirrored: space.mirrored,
        time: timing.source,
        is_rate_assumed: timing.is_assumed,
        bodies: people.iter().map(|person| person.sightings.len()).collect(),
        body: body + 1,
        warnings: notes,
    };
    Ok(Opened { recording, report, numbers: timing::numbers(&frames.stamps), labels: labels.transpose()? })
}

/// A third value that is always 0, or a confidence beside pixels, is no depth.
fn drop_false_depth(capture: &mut Capture) {
    let tracked = || capture.positions.iter().filter(|at| is_tracked(at));
    if capture.dims == Dims::Two || !tracked().all(|at| (0.0..=1.1).contains(&at.z)) {
        return;
    }
    let is_flat = tracked().all(|at| at.z == 0.0);
    if is_flat || 2 * tracked().filter(|at| at.x.max(at.y) > 20.0).count() > tracked().count() {
        capture.dims = Dims::Two;
        capture
            .positions
            .iter_mut()
            .for_each(|at| *at = position([at.x, at.y, 0.0], if is_flat { 1.0 } else { at.z }));
    }
}

fn choose(people: &[Person], options: &Options, notes: &mut Vec<String>) -> Result<usize> {
    let count = people.len();
    let longest = (0..count).rev().max_by_key(|at| people[*at].sightings.len()).ok_or(FormatError::Nobody)?;
    match options.body {
        Some(body) if (1..=count).contains(&body) => Ok(body - 1),
        Some(body) => Err(FormatError::whole(format!("there is no body {body}: the file has {count}"))),
        None => {
            let note =
                format!("there are {count} bodies; body {}, in view longest, is followed", longest + 1);
            notes.extend((count > 1).then_some(note));
            Ok(longest)
        }
    }
}

fn gaps(person: &Person, recording: &Recording) -> Option<String> {
    let seen = person.sightings.iter().map(|seen| seen.seconds);
    let edges: Vec<f64> =
        [0.0].into_iter().chain(seen).chain([recording.clock.seconds(recording.frames() - 1)]).collect();
    let lost: f64 =
        edges.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > LONGEST_FILLED_GAP_S).sum();
    match recording.frames() {
        1 => Some("this is a single frame; give the whole folder of such files to make a recording".into()),
        _ => (lost > 0.0).then(|| format!("nobody was tracked for {lost:.1} s; no action is reported there")),
    }
}

/// How the file's coordinates become the clean ones.
struct Space {
    unit: Unit,
    up: Axis,
    mirrored: bool,
    aspect: f32,
    dims: Dims,
}

impl Space {
    fn find(
        figure: &Figure,
        sensor: Sensor,
        capture: &Capture,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Space> {
        let dims = capture.dims;
        let stated = capture.unit.filter(|unit| unit.suits(figure));
        let unit = options.unit.or(stated).unwrap_or_else(|| figure.unit(sensor, dims));
        if let Some(stated) = capture.unit.filter(|stated| *stated != unit && options.unit.is_none()) {
            notes.push(format!("the file says {}, but nobody is that size", stated.name()));
        }
        let up = options.up.unwrap_or_else(|| figure.up(sensor, dims));
        if dims == Dims::Two && matches!(up, Axis::Z | Axis::MinusZ) {
            return Err(FormatError::whole("a 2D recording has no z axis to be up"));
        } else if options.up.is_none() && figure.uprightness(up) < 0.1 {
            let axis = up.name();
            notes.push(format!(
                "with {axis} up, the body is never upright; if it should be, choose the up axis (--up)"
            ));
        } else if options.up.is_none() && sensor != Sensor::Unknown && !matches!(up, Axis::Y | Axis::MinusY) {
            notes.push(format!(
                "the body stands along {}, which is taken as up; if it lies, choose y (--up)",
                up.name()
            ));
        }
        // Depth that was estimated from a picture is too rough to overrule the estimator's own axes.
        let can_tell = dims == Dims::Three && !matches!(unit, Unit::Normalised | Unit::Pixels);
        let mirrored = options.mirrored.unwrap_or_else(|| can_tell && figure.is_mirrored(sensor, up));
        if mirrored && options.mirrored.is_none() {
            notes.push(
                "the limbs bend as in a mirror, so the axes are taken as left-handed (--mirrored)".into(),
            );
        }
        let aspect = options.aspect.unwrap_or(1.0);
        if !(0.1..=10.0).contains(&aspect) {
            return Err(FormatError::whole("the picture's width over its height must be from 0.1 to 10"));
        }
        if aspect != 1.0 && unit != Unit::Normalised {
            notes.push(
                "the picture's shape (--aspect) is not used, as the units are not normalised (--units)"
                    .into(),
            );
        }
        let aspect = if unit == Unit::Normalised { aspect } else { 1.0 };
        Ok(Space { unit, up, mirrored, aspect, dims })
    }

    /// Not inlined, so that a browser optimises it during the first file.
    #[inline(never)]
    fn clean_frame(&self, seen: &[Vec3], points: &[usize], frame: &mut [Vec3]) {
        frame.iter_mut().zip(points).for_each(|(at, point)| *at = self.clean(seen[*point]));
    }

    fn clean(&self, at: Vec3) -> Vec3 {
        let at = Vec3::new(at.x * self.aspect, at.y, at.z * self.aspect);
        let at = self.up.upright(at / self.unit.per_metre().unwrap_or(1.0));
        match self.mirrored {
            true if self.dims == Dims::Three && matches!(self.up, Axis::Y | Axis::Z | Axis::MinusZ) => {
                Vec3::new(at.x, at.y, 0.0 - at.z)
            }
            true => Vec3::new(0.0 - at.x, at.y, at.z),
            false => at,
        }
    }
}
