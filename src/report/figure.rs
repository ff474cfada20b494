//! Timelines as an SVG figure for a paper: a strip per recording on one time axis, and a key.

use quick_xml::escape::escape;

use super::{clock_time, tick_step};
use crate::project::{Labelling, Project, Stretch, Tag};
use crate::skeleton::Clock;

const WIDTH: f64 = 1200.0;
const MARGIN: f64 = 16.0;
const ROW: f64 = 26.0;
const BAR: f64 = 20.0;

/// A suggestion's share of a label's height, which shows in grey print too.
const SUGGESTED: f64 = 0.5;

/// Generous for the figure's 12 px type, since the viewer chooses the font.
const LETTER: f64 = 7.4;
const MOST_LETTERS: usize = 32;

const AXIS: &str = "#58616f";
const BACKGROUND: &str = "#e4e7ec";
const HATCHING: &str = r##"<defs><pattern id="unlabelled" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="1.5" height="6" fill="#b8bfca"/></pattern></defs>"##;

pub struct Row<'a> {
    pub name: &'a str,
    pub labels: Labelling,
    /// The user's own. Whatever else `labels` holds is suggested.
    pub own: &'a Labelling,
    pub clock: Clock,
}

impl Row<'_> {
    /// Each stretch, and whether it is only suggested. Background can be part label and part suggestion.
    fn bars(&self) -> impl Iterator<Item = (Stretch, bool)> {
        self.labels.stretches().iter().flat_map(|shown| {
            self.own
                .within(shown.frames())
                .map(|own| (Stretch { tag: shown.tag, ..own }, own.tag != shown.tag))
        })
    }
}

/// A user's text as XML can hold it, cut short, and its width.
fn caption(text: &str) -> (String, f64) {
    let is_allowed = |letter: &char| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
    let mut letters: Vec<char> = text.chars().filter(is_allowed).collect();
    if letters.len() > MOST_LETTERS {
        letters.splice(MOST_LETTERS / 2..letters.len() - MOST_LETTERS / 2 + 1, ['…']);
    }
    (escape(String::from_iter(&letters)).into_owned(), LETTER * letters.len() as f64)
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, fill: &str) -> String {
    format!(r#"<rect x="{x:.2}" y="{y}" width="{width:.2}" height="{height}" fill="{fill}"/>"#) + "\n"
}

fn bar(x: f64, y: f64, width: f64, room: f64, is_suggested: bool, fill: &str) -> String {
    let height = if is_suggested { SUGGESTED * room } else { room };
    rectangle(x, y + (room - height) / 2.0, width, height, fill)
}

fn text(x: f64, y: f64, anchor: &str, escaped: &str) -> String {
    format!(r#"<text x="{x:.2}" y="{y}" text-anchor="{anchor}">{escaped}</text>"#) + "\n"
}

fn fill(project: &Project, tag: Tag) -> String {
    match tag.class().and_then(|id| project.class(id)) {
        Some(class) => class.colour.to_string(),
        None if tag == Tag::Unlabelled => "url(#unlabelled)".into(),
        None => BACKGROUND.into(),
    }
}

pub fn timeline_svg(project: &Project, rows: &[Row]) -> String {
    let left = 1.5 * MARGIN + rows.iter().map(|row| caption(row.name).1).fold(0.0, f64::max);
    let longest = rows.iter().map(|row| row.clock.duration()).fold(f64::EPSILON, f64::max);
    let per_second = (WIDTH - 2.0 * MARGIN - left) / longest;
    let (mut body, mut y) = (String::new(), MARGIN);
    for row @ Row { name, clock, .. } in rows {
        body += &text(left - MARGIN / 2.0, y + 14.0, "end", &caption(name).0);
        for (stretch, is_suggested) in row.bars() {
            let [from, to] =
                [stretch.start, stretch.end].map(|frame| left + clock.seconds(frame) * per_second);
            // The slit tells repetitions apart.
            let width = (to - from - 0.8).max(0.8 * (to - from));
            body += &bar(from, y, width, BAR, is_suggested, &fill(project, stretch.tag));
        }
        y += ROW;
    }
    let step = tick_step((80.0 / per_second).max(1.0));
    for seconds in (0..).map(|tick| f64::from(tick) * step).take_while(|seconds| *seconds <= longest) {
        body += &rectangle(left + seconds * per_second, y - 3.0, 1.0, 5.0, AXIS);
        body += &text(left + seconds * per_second, y + 16.0, "middle", &clock_time(seconds));
    }
    let (mut x, mut y) = (left, y + 1.4 * ROW);
    let tags = Tag::all(&project.classes).chain([Tag::Unlabelled]);
    let is_used =
        |tag: &Tag| rows.iter().flat_map(|row| row.labels.stretches()).any(|stretch| stretch.tag == *tag);
    let entries = tags.filter(is_used).map(|tag| {
        let name =
            if tag == Tag::Unlabelled { "not looked at".into() } else { project.label(tag).to_string() };
        (name, fill(project, tag), false)
    });
    let has_suggestions = rows.iter().flat_map(Row::bars).any(|(_, is_suggested)| is_suggested);
    for (name, fill, is_suggested) in
        entries.chain(has_suggestions.then(|| ("thin: suggested, not reviewed".into(), AXIS.into(), true)))
    {
        let (name, width) = caption(&name);
        if x + 18.0 + width > WIDTH - MARGIN {
            (x, y) = (left, y + BAR);
        }
        body += &(bar(x, y, 12.0, 12.0, is_suggested, &fill) + &text(x + 18.0, y + 10.0, "start", &name));
        x += width + 34.0;
    }
    let height = (y + 12.0 + MARGIN).ceil();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#14181f">
{HATCHING}
{}{body}</svg>
"##,
        rectangle(0.0, 0.0, WIDTH, height, "#fff")
    )
}
