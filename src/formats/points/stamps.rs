//! Finds and reads the columns that say when a row was taken, of whom, and what they were doing.

use super::Survey;
use crate::formats::capture::{Capture, Stamp, TimeUnit};
use crate::formats::label_files::is_label_name;
use crate::formats::table::{Kind, Profile, Row};
use crate::formats::timing::RATES;
use crate::formats::{Result, cell, limits};
use crate::skeleton::median;
use crate::skeleton::words::{among, words};

const TIME_UNITS: [(&str, f64); 5] = [
    ("s sec secs second seconds", 1.0),
    ("ms msec millis millisecond milliseconds", 1e3),
    ("us µs usec micros microseconds", 1e6),
    ("tick ticks", 1e7),
    ("ns nsec nanos nanoseconds", 1e9),
];

/// Not among [`TIME_UNITS`], as a column that is called only "min" is seldom the time.
const MINUTES: (&str, f64) = ("min mins minute minutes", 1.0 / 60.0);

/// Its name or number, three axes and a confidence.
const MOST_COLUMNS_OF_A_JOINT: usize = 5;

fn says_time(words: &[String]) -> bool {
    let is_time =
        |word: &String| word.contains("time") || among(word, "t ts date clock elapsed zeit tiempo temps");
    let is_unit = |word: &String| TIME_UNITS.iter().any(|(names, _)| among(word, names));
    (words.iter().any(is_time) || (words.len() == 1 && is_unit(&words[0])))
        && !words.iter().any(|word| among(word, "delta diff duration processing inference"))
}

fn says_frame(words: &[String]) -> bool {
    let is_frame =
        |word: &String| among(word, "frame frames frameid frameno framenum framenumber frameindex sample");
    let is_aside =
        |word: &String| among(word, "id index idx ind number num no nr n count counter video body coords");
    words.iter().any(is_frame) && words.iter().all(|word| is_frame(word) || is_aside(word))
}

fn says_body(words: &[String]) -> bool {
    let name = words.concat();
    let name = ["id", "index", "idx", "number", "num", "no"]
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .unwrap_or(&name);
    among(name, "body person user player skeleton skel tracking track bodytracking pose individual human")
        && words.concat() != "pose"
}

pub fn is_stamp_name(name: &str) -> bool {
    let words = words(name);
    says_time(&words)
        || says_frame(&words)
        || says_body(&words)
        || is_label_name(name)
        || among(&words.concat(), "id index")
}

/// A column that holds no point.
struct Spare<'a> {
    column: usize,
    profile: &'a Profile,
    words: Vec<String>,
    /// Unnamed, and before or after all the points.
    is_bare: bool,
    is_before_points: bool,
}

impl Spare<'_> {
    fn all<'a>(survey: &'a Survey, taken: &[usize]) -> Vec<Spare<'a>> {
        let (header, profiles) = (&survey.header, &survey.profiles);
        let [first, last] =
            [taken.iter().min(), taken.iter().max()].map(|column| column.copied().unwrap_or(0));
        // A header that lists only joints is shorter than the rows, and its last names are the last columns'.
        let shift = if header.width() <= last { profiles.len().saturating_sub(header.width()) } else { 0 };
        let spare = |(column, profile): (usize, &'a Profile)| {
            let words = header.words(if column > last { column.saturating_sub(shift) } else { column });
            let is_unnamed = words.is_empty() || (shift > 0 && !is_stamp_name(&words.join(" ")));
            let is_bare = is_unnamed && !(first..=last).contains(&column);
            Spare { column, profile, words, is_bare, is_before_points: column < first }
        };
        let spares = profiles.iter().enumerate().filter(|(column, _)| !taken.contains(column)).map(spare);
        // Labels may begin long after the head.
        spares.filter(|spare| spare.profile.kind != Kind::Empty || spare.says_label()).collect()
    }

    fn says_label(&self) -> bool {
        is_label_name(&self.words.join(" "))
    }

    fn changes(&self) -> bool {
        self.profile.kind != Kind::Text && (self.profile.distinct > 1 || self.profile.values.len() == 1)
    }

    fn mostly_repeats(&self) -> bool {
        3 * self.profile.distinct <= self.profile.values.len()
    }

    /// With a row per joint, a frame's number is on many rows. Otherwise, one that repeats so is a class.
    fn is_counter(&self, is_long: bool) -> bool {
        self.is_bare
            && self.profile.counts_up()
            && ((is_long && self.is_before_points) || !self.mostly_repeats())
    }

    fn has_frame_steps(&self) -> bool {
        self.profile.kind == Kind::Whole
            && median(self.profile.steps().map(|step| step as f32)).is_some_and(|step| step <= 6.0)
    }

    fn could_be_classes(&self, survey: &Survey) -> bool {
        let is_class = match self.profile.kind {
            Kind::Text => !survey.rows[0].text(self.column).to_lowercase().contains("tracked"),
            kind => kind == Kind::Whole && survey.header.width() > 0,
        };
        is_class
            && self.is_bare
            && !self.is_before_points
            && (self.profile.distinct < 3 || self.mostly_repeats())
    }

    /// A rate that changes from row to row is more often how fast a program got through a video.
    fn fps(&self) -> Option<f64> {
        let Profile { least, most, .. } = *self.profile;
        let is_rate = among(&self.words.concat(), "fps videofps framerate samplerate samplingrate");
        (is_rate && least == most && RATES.contains(&most)).then_some(most)
    }

    fn time_unit(&self) -> TimeUnit {
        match TIME_UNITS
            .iter()
            .chain([&MINUTES])
            .find(|(names, _)| self.words.iter().any(|word| among(word, names)))
        {
            _ if self.profile.kind == Kind::Clock => TimeUnit::Clock,
            Some((_, per_second)) => TimeUnit::PerSecond(*per_second),
            None => TimeUnit::Unstated,
        }
    }
}

pub struct Columns {
    pub time: Option<usize>,
    pub number: Option<usize>,
    body: Option<usize>,
    label: Option<usize>,
    time_unit: TimeUnit,
    fps: Option<f64>,
    notes: Vec<String>,
}

impl Columns {
    /// Among the columns that are not `taken` by points: by name where possible, and else by their values.
    pub fn find(survey: &Survey, taken: &[usize]) -> Columns {
        let spares = Spare::all(survey, taken);
        let best = |test: &dyn Fn(&Spare) -> bool| {
            let fitting = spares.iter().rev().filter(|spare| test(spare));
            fitting.max_by_key(|spare| (spare.profile.counts_up(), spare.profile.distinct))
        };
        let is_long = taken.len() <= MOST_COLUMNS_OF_A_JOINT;
        let time = best(&|spare| says_time(&spare.words) && spare.changes())
            .or(best(&|spare| spare.profile.kind == Kind::Clock && spare.profile.counts_up()))
            .or(best(&|spare| spare.is_counter(is_long) && !spare.has_frame_steps()));
        let number = best(&|spare| says_frame(&spare.words) && spare.profile.is_numeric() && spare.changes())
            .or(best(&|spare| spare.is_counter(is_long) && spare.has_frame_steps()));
        let body = best(&|spare| says_body(&spare.words)).or(best(&|spare| {
            spare.words == ["id"] && spare.profile.distinct <= 8 && spare.mostly_repeats()
        }));
        let named_label =
            best(&|spare| spare.says_label() && !matches!(spare.profile.kind, Kind::Fraction | Kind::Empty))
                .or(best(&|spare| spare.profile.kind == Kind::Empty));
        let follows_points = |spare: &&Spare| taken.iter().any(|last| last + 2 >= spare.column);
        let last_label = spares
            .last()
            .filter(follows_points)
            .filter(|spare| named_label.is_none() && spare.could_be_classes(survey));
        let unread_time =
            best(&|spare| time.is_none() && says_time(&spare.words) && spare.profile.distinct > 1);
        let notes = [
            unread_time.map(|spare| {
                format!("the times in column {} are in no known form, and are not used", spare.column + 1)
            }),
            last_label.map(|spare| {
                format!("column {}, the last, has no name and is taken as labels", spare.column + 1)
            }),
        ];
        let fps = spares.iter().find_map(Spare::fps);
        let time_unit = time.map(Spare::time_unit).unwrap_or_default();
        let [time, number, body, label] =
            [time, number, body, named_label.or(last_label)].map(|spare| Some(spare?.column));
        Columns { time, number, body, label, time_unit, fps, notes: notes.into_iter().flatten().collect() }
    }

    pub fn describe(&self, capture: &mut Capture) {
        (capture.time_unit, capture.fps) = (self.time_unit, self.fps);
        capture.notes.extend(self.notes.iter().cloned());
    }

    pub fn read(&self, row: &Row, capture: &mut Capture) -> Result<Stamp> {
        let mut stamp = Stamp::at(row.line.number);
        stamp.time = self.time.map_or(Ok(f64::NAN), |column| row.time(column))?;
        stamp.number = self.number.map_or(Ok(f64::NAN), |column| row.number(column))?;
        if let Some(column) = self.body {
            stamp.body = capture.body_ids.number(&row.text(column), &limits::BODY_IDS)?;
        }
        if let Some(column) = self.label {
            let label = cell::class_name(cell::label(row.name(column)?));
            stamp.label = capture.labels.number(&label, &limits::CLASSES)?;
        }
        Ok(stamp)
    }
}
