use leptos::prelude::*;

use crate::project::PALETTE;

/// Pictures of a timeline. A digit is a class, and each of them or a space is one unit long.
const BY_HAND: &str = " 000 11  222 000 11 ";
const SUGGESTED: [&str; 2] = ["  00 111 22  000 11 ", " 11  000 222 11  00 "];

fn sketch(pattern: &'static str) -> AnyView {
    let bar = |run: &[u8]| {
        let colour = PALETTE
            .get(usize::from(run[0].wrapping_sub(b'0')))
            .map_or("none".into(), |(_, colour)| colour.to_string());
        view! { <i style=format!("flex:{};background:{colour}", run.len())></i> }
    };
    view! { <div class="sketch">{pattern.as_bytes().chunk_by(|a, b| a == b).map(bar).collect_view()}</div> }
        .into_any()
}

pub fn welcome() -> AnyView {
    let card = |title: &'static str, text: &'static str, rows: [&'static str; 3]| {
        view! { <li><div aria-hidden="true">{rows.map(sketch)}</div><h3>{title}</h3><p class="quiet">{text}</p></li> }
    };
    view! {
        <section class="welcome">
            <h2>"Label two recordings."<br />"Get the rest cut into actions."</h2>
            <p class="quiet">"Drop your files anywhere on this page, or try the demo. Everything stays on this computer."</p>
            <ol>
                {card("Add recordings", "Kinect, MediaPipe or OpenPose tables, BVH, TRC, or a folder or zip of them.", ["", "", ""])}
                {card("Label one or two", "Drag along the timeline, or bring labels from ELAN, BORIS or a CSV.", [BY_HAND, "", ""])}
                {card("Review and report", "Correct what is doubtful. Take away counts, durations, figures and clips.", [BY_HAND, SUGGESTED[0], SUGGESTED[1]])}
            </ol>
            <p class="quiet">"A project file or saved weights can be dropped here too."</p>
        </section>
    }
    .into_any()
}
