//! Writes the clean recording: `time,Head_X,Head_Y,Head_Z,...`, a row per frame.

use std::io::{self, BufWriter, Write};

use crate::skeleton::{Joint, Recording};

const AXES: [&str; 3] = ["X", "Y", "Z"];
const BUFFER_BYTES: usize = 1 << 16;

pub fn write(recording: &Recording) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_to(recording, &mut bytes).expect("writing to memory cannot fail");
    bytes
}

/// A little at a time. No cell needs quotes.
pub fn write_to(recording: &Recording, out: impl Write) -> io::Result<()> {
    let (mut out, mut digits) = (BufWriter::with_capacity(BUFFER_BYTES, out), zmij::Buffer::new());
    let axes = &AXES[..recording.dims.count()];
    let name = if recording.joints.len() == Joint::ALL.len() { Joint::v2_name } else { Joint::name };
    write!(out, "time")?;
    for joint in &recording.joints {
        axes.iter().try_for_each(|axis| write!(out, ",{}_{axis}", name(*joint)))?;
    }
    for frame in 0..recording.frames() {
        write!(out, "\n{:.6}", recording.clock.seconds(frame))?;
        for value in recording.frame(frame).iter().flat_map(|position| &position.as_slice()[..axes.len()]) {
            out.write_all(b",")?;
            match value.is_finite().then(|| digits.format_finite(*value)) {
                // The standard library is slower, but writes no exponents.
                Some(text) if text.contains('e') => write!(out, "{value}")?,
                Some(text) => out.write_all(text.strip_suffix(".0").unwrap_or(text).as_bytes())?,
                None => {}
            }
        }
    }
    writeln!(out)?;
    out.flush()
}
