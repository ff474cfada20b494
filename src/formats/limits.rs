//! Sizes past which a file is refused. Ten hours at 30 frames a second are 1.08 million frames.

use super::{FormatError, Result};

pub struct Limit {
    pub most: u64,
    what: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 8_000_000_000, what: "bytes in a file" };
pub const UNZIPPED_BYTES: Limit = Limit { most: 16_000_000_000, what: "bytes in a zip, once unpacked" };
pub const PROJECT_PART_BYTES: Limit = Limit { most: 250_000_000, what: "bytes in one part of a project" };
pub const WEIGHTS_BYTES: Limit = Limit { most: 250_000_000, what: "bytes in a weights file" };
pub const ZIPPED_FILES: Limit = Limit { most: 2_000_000, what: "files in a zip" };
pub const LINE_BYTES: Limit = Limit { most: 1_000_000, what: "bytes in a line" };
pub const JSON_FRAME_BYTES: Limit = Limit { most: 16_000_000, what: "bytes of JSON for one frame" };
pub const COLUMNS: Limit = Limit { most: 5_000, what: "columns" };
pub const FRAMES: Limit = Limit { most: 5_000_000, what: "frames" };
pub const POSITIONS: Limit = Limit { most: 70_000_000, what: "joint positions (frames times joints)" };
pub const BODY_IDS: Limit = Limit { most: 5_000, what: "body ids" };
pub const BODIES_IN_A_FRAME: Limit = Limit { most: 50, what: "bodies in one frame" };
pub const LABEL_ROWS: Limit = Limit { most: 500_000, what: "labelled segments" };
pub const ELAN_BYTES: Limit = Limit { most: 250_000_000, what: "bytes in an ELAN file" };
pub const CLASSES: Limit = Limit { most: 1_000, what: "classes" };

impl Limit {
    pub fn check(&self, count: impl TryInto<u64>) -> Result<()> {
        if count.try_into().is_ok_and(|count| count <= self.most) {
            return Ok(());
        }
        Err(FormatError::whole(format!("too large: the limit is {} {}", self.most, self.what)))
    }
}
