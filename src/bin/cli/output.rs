//! Messages and progress bars.

use std::fmt::Display;
use std::io::{ErrorKind, Stdout, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    print_with(|mut out| out.write_all(bytes.as_ref()))
}

/// A reader that has seen enough, as `head` does, is no failure.
pub fn print_with(write: impl FnOnce(Stdout) -> std::io::Result<()>) -> Result<()> {
    match write(std::io::stdout()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// On standard error. If nobody reads that any more, the work still goes on.
pub fn say(line: impl Display) {
    drop(writeln!(std::io::stderr(), "{line}"));
}

pub fn note(text: impl Display) {
    say(format_args!("note: {text}"));
}

/// Some errors quote their cause, and must not show it twice.
pub fn report(error: &anyhow::Error) {
    let causes = error.chain().map(ToString::to_string);
    let join =
        |said: String, cause: String| if said.contains(&cause) { said } else { format!("{said}: {cause}") };
    say(format_args!("error: {}", causes.reduce(join).unwrap_or_default()));
}

/// Drawn only on a terminal.
pub fn progress_bar(doing: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {msg} ({eta} left)");
    ProgressBar::new(length as u64).with_prefix(doing).with_style(style.expect("the template is valid"))
}
