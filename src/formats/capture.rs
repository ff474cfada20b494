//! Points as a file has them, before anything is known about the body that they belong to.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Result, limits};
use crate::skeleton::{Dims, Layout, MISSING, Unit, Vec3};

/// A joint with less confidence than this was not tracked. Tracking states count from 0, "not tracked".
pub const LEAST_CONFIDENCE: f32 = 0.1;

/// What a file says about one body in one frame, apart from its points. NaN where it says nothing.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub line: usize,
    pub time: f64,
    pub number: f64,
    /// In [`Capture::body_ids`].
    pub body: u16,
    /// In [`Capture::labels`].
    pub label: u16,
}

impl Stamp {
    pub fn at(line: usize) -> Stamp {
        Stamp { line, time: f64::NAN, number: f64::NAN, body: 0, label: 0 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TimeUnit {
    #[default]
    Unstated,
    PerSecond(f64),
    /// Seconds on a clock, which starts again at midnight.
    Clock,
}

/// Texts that many rows repeat, each kept once. The empty text is number 0.
#[derive(Clone, Debug, Default)]
pub struct Texts(HashMap<String, u16>);

impl Texts {
    pub fn number(&mut self, text: &str, limit: &limits::Limit) -> Result<u16> {
        if text.is_empty() {
            return Ok(0);
        } else if let Some(number) = self.0.get(text) {
            return Ok(*number);
        }
        let number = self.0.len() + 1;
        limit.check(number)?;
        Ok(*self.0.entry(text.to_owned()).or_insert(number as u16))
    }

    /// Indexed by number.
    pub fn all(&self) -> Vec<&str> {
        let mut texts = vec![""; self.0.len() + 1];
        self.0.iter().for_each(|(text, number)| texts[usize::from(*number)] = text);
        texts
    }
}

#[derive(Clone, Debug)]
pub struct Capture {
    pub format: &'static str,
    /// Each point's name, or its number where the file gives none.
    pub names: Vec<String>,
    /// How many of the points the file does not count as joints.
    pub tips: usize,
    /// How many columns the file has, if it is a table.
    pub columns: usize,
    pub dims: Dims,
    pub stamps: Vec<Stamp>,
    /// `names.len()` for each stamp.
    pub positions: Vec<Vec3>,
    pub time_unit: TimeUnit,
    pub body_ids: Texts,
    pub labels: Texts,
    /// What the file, or its format, states.
    pub layout: Option<&'static Layout>,
    pub fps: Option<f64>,
    pub unit: Option<Unit>,
    pub notes: Vec<String>,
}

/// For a joint that they did not see, exporters write one number throughout, such as 0, -1 or 9999.
#[inline]
pub fn position([x, y, z]: [f32; 3], confidence: f32) -> Vec3 {
    let is_filler = x == y && (z == x || (z == 0.0 && matches!(x, -1.0 | -999.0 | -9999.0 | 9999.0)));
    let is_lost = is_filler || confidence < LEAST_CONFIDENCE || !(x * x + y * y + z * z).is_finite();
    if is_lost { MISSING } else { Vec3::new(x, y, z) }
}

pub fn numbered(points: usize) -> Vec<String> {
    (0..points).map(|point| point.to_string()).collect()
}

impl Capture {
    pub fn new(format: &'static str, names: Vec<String>, dims: Dims) -> Self {
        Self {
            format,
            names,
            tips: 0,
            columns: 0,
            dims,
            stamps: Vec::new(),
            positions: Vec::new(),
            time_unit: TimeUnit::Unstated,
            body_ids: Texts::default(),
            labels: Texts::default(),
            layout: None,
            fps: None,
            unit: None,
            notes: Vec::new(),
        }
    }

    /// For about this many rows. Growing by doubling would touch twice the memory.
    pub fn make_room(&mut self, rows: u64) {
        // Small files come by the thousand, as with a file per frame, and should keep no spare room.
        let rows = if rows < 1000 { 0 } else { (rows + rows / 8).min(limits::FRAMES.most) };
        self.stamps.reserve_exact(rows as usize);
        self.positions.reserve_exact((rows * self.names.len() as u64).min(limits::POSITIONS.most) as usize);
    }

    /// Adds a row with nothing tracked, and returns its points to be filled in.
    pub fn push(&mut self, stamp: Stamp) -> Result<&mut [Vec3]> {
        let start = self.positions.len();
        limits::FRAMES.check(self.stamps.len() + 1)?;
        limits::POSITIONS.check(start + self.names.len())?;
        self.stamps.push(stamp);
        self.positions.resize(start + self.names.len(), MISSING);
        Ok(&mut self.positions[start..])
    }

    /// Adds points after those that there are, untracked in the rows so far.
    pub fn add_points(&mut self, names: impl IntoIterator<Item = String>) -> Result<()> {
        let before = self.names.len();
        self.names.extend(names);
        let (rows, width) = (self.stamps.len(), self.names.len());
        limits::COLUMNS.check(width)?;
        limits::POSITIONS.check(rows as u64 * width as u64)?;
        self.positions.resize(rows * width, MISSING);
        for row in (0..rows).rev() {
            self.positions.copy_within(row * before..(row + 1) * before, row * width);
            self.positions[row * width..][before..width].fill(MISSING);
        }
        Ok(())
    }

    pub fn row(&self, row: usize) -> &[Vec3] {
        &self.positions[row * self.names.len()..][..self.names.len()]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Vec3]> {
        self.positions.chunks_exact(self.names.len().max(1))
    }

    /// The same for files from one exporter, so that one correction can serve them all.
    pub fn shape(&self) -> String {
        let mut hasher = DefaultHasher::new();
        (self.format, self.columns, self.dims.count(), &self.names).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }
}
