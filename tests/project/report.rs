use std::io::Cursor;

use quick_xml::events::Event;
use skelseg::formats::{Batch, Choices, Content, Item, LabelFormat, Options};
use skelseg::report::{Export, Scope};
use skelseg::skeleton::Clock;
use skelseg::synth::demo;

use crate::support::*;

const ALL: Scope = Scope { take: None, with_suggestions: true };
const OWN: Scope = Scope { take: None, with_suggestions: false };

fn text((_, bytes): (String, Vec<u8>)) -> String {
    String::from_utf8(bytes).unwrap()
}

fn items((name, bytes): (String, Vec<u8>)) -> Vec<Item> {
    let (options, mut items) = (Options::default(), Vec::new());
    Batch::new(&options).add(&name, Cursor::new(bytes), &mut |item| items.push(item));
    items
}

#[test]
fn statistics_match_a_worked_example() {
    let mut study = Study::of(&["aaAaaa-.......", "...."]).trained(&["-------aaaaaab"]);
    study.work.project.change_class(2, |class| class.name = "=1+1".into());
    // Repetitions of 0.2, 0.4 and 0.6 s. Nothing is known of the second recording.
    assert_eq!(
        text(study.export(Export::Statistics(ALL))),
        "recording,label,repetitions,total_s,mean_s,sd_s,cv_percent,labelled_by_user,covered_s\n\
         P1/take,a,3,1.200,0.400,0.200,50.000,2,1.400\n\
         P1/take,'=1+1,1,0.100,0.100,,,0,1.400\n\
         P1/take,c,0,0.000,,,,0,1.400\n"
    );
    assert!(
        text(study.export(Export::Statistics(OWN)))
            .contains("P1/take,a,2,0.600,0.300,0.141,47.140,2,0.700\n")
    );
}

#[test]
fn the_figure_is_drawn_to_scale_and_names_stay_text() {
    let mut study = Study::of(&["aaaa--bb..", "aa---"]);
    study.work.project.change_class(1, |class| class.name = "</text><script>\u{1}&".into());
    let svg = text(study.export(Export::Figure(ALL)));
    let (mut reader, mut widths) = (quick_xml::Reader::from_str(&svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) => assert!(["svg", "defs", "pattern", "text"].contains(&tag.name().0)),
            Event::Empty(tag) => {
                let value = |name: &str| tag.try_get_attribute(name).unwrap().unwrap().value.into_owned();
                widths.extend((value("fill") == "#77aadd").then(|| value("width").parse::<f64>().unwrap()));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    assert!(widths.len() == 3 && (widths[0] / widths[1] - 2.0).abs() < 0.01, "{widths:?}");
    assert!(svg.contains(">&lt;/text&gt;&lt;script&gt;&amp;<") && svg.contains(">not looked at<"));
}

#[test]
fn the_figure_draws_suggestions_thinner_than_labels_and_says_so() {
    let mut study = Study::of(&["aa--......"]).trained(&["aa---aaa--"]);
    let heights = |svg: &str| -> Vec<String> {
        let bars = svg.lines().filter(|line| line.contains("#77aadd"));
        bars.map(|line| line.split("height=").nth(1).unwrap().split('"').nth(1).unwrap().into()).collect()
    };
    // The last is the key's.
    let (all, own) = (text(study.export(Export::Figure(ALL))), text(study.export(Export::Figure(OWN))));
    assert_eq!(heights(&all), ["20", "10", "12"]);
    assert_eq!(heights(&own), ["20", "12"]);
    assert!(all.contains("suggested") && !own.contains("suggested"));
}

#[test]
fn clips_hold_exactly_their_frames_and_read_back_with_their_class() {
    let (example, mut study) = (demo::recordings().remove(0).1, Study::default());
    let labels = study.work.project.labelling_for(&example.segments, example.recording.frames());
    study.work.project.change_class(1, |class| class.name = "../up?.".into());
    study.add("one.csv", &example.recording, labels.clone());
    let clips = items(study.export(Export::Clips(OWN)));
    assert_eq!(clips.len(), 2 * labels.actions().count());

    let first = labels.actions().next().unwrap();
    let content = |path: &str| clips.iter().find(|item| item.path == path).unwrap().content.clone().unwrap();
    let (Content::Recording(clip), Content::Labels(file)) =
        (content("clips/_up_/one_0001.csv"), content("clips/_up_/one_0001.labels.csv"))
    else {
        panic!("not a recording and its labels")
    };
    assert_eq!(
        (clip.recording.frames(), clip.recording.frame(0)),
        (first.frames().len(), example.recording.frame(first.start))
    );
    assert_eq!((file.classes(), file.marks[0].end), (vec!["../up?.".into()], first.frames().len() as f64));
}

#[test]
fn labels_are_exported_in_every_format_and_suggestions_only_on_request() {
    let mut study =
        Study::of(&["aaaaaa----bbbbbbbbbb", "...................."]).trained(&["", "cccccccccc----------"]);
    for format in LabelFormat::ALL {
        let mut read_back = |scope| {
            let placed =
                items(study.export(Export::Labels(scope, format))).into_iter().filter_map(|item| match item
                    .content
                {
                    Ok(Content::Labels(file)) => Some(
                        file.place(&Clock::steady(20, 10.0), None, &Choices::default()).unwrap().segments,
                    ),
                    _ => None,
                });
            placed.map(|segments| study.work.project.labelling_for(&segments, 20)).collect::<Vec<_>>()
        };
        assert_eq!(read_back(OWN), [labels("aaaaaa----bbbbbbbbbb")], "{format:?}");
        assert_eq!(read_back(ALL)[1], labels("cccccccccc----------"), "{format:?}");
    }
}
