use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use skelseg::formats::segments_csv::{self, Shown};
use skelseg::formats::{
    self, Choices, Content, Counting, LabelFile, LabelFormat, Options, Unplaced, class_list,
};
use skelseg::labels::{Label, Prediction, Segment};
use skelseg::skeleton::Clock;

use crate::support::*;

const EXPECTED: &str = "10-30 squat, 30-45 arm raise, ";

/// The actions, on 60 frames at 10 fps.
fn outline(file: &LabelFile, numbers: Option<&[f64]>, choices: &Choices) -> Result<String, Unplaced> {
    let segments = file.place(&Clock::steady(60, 10.0), numbers, choices)?.segments;
    let actions = segments.iter().filter(|segment| segment.label.action().is_some());
    Ok(actions.map(|segment| format!("{}-{} {}, ", segment.start, segment.end, segment.label)).collect())
}

fn placed(text: impl AsRef<[u8]>) -> Result<String, Unplaced> {
    outline(&labels(text), None, &Choices::default())
}

pub fn dialects() -> Vec<String> {
    let each_frame = |line: &dyn Fn(usize, &str) -> String| {
        let label = |frame| {
            ["background", "squat", "arm raise"]
                [usize::from((10..45).contains(&frame)) + usize::from((30..45).contains(&frame))]
        };
        (0..60).map(|frame| line(frame, label(frame)) + "\n").collect::<String>()
    };
    let written = [
        "start_frame,end_frame,label\n10,30,squat\n30,45,arm raise\n",
        "My labels\n\nLabel;Start (s);End (s);Notes\n squat ;1,0;3,0;deep\narm raise;3,0;4,5;\n;;;\n",
        "action,begin,stop\narm raise,30,45\nsquat,10,30\n",
        "onset\tduration\ttrial_type\n1\t2\tsquat\n3\t1.5\tarm raise\n",
        "class,StartTime,EndTime\nsquat,00:01.0,00:03.0\narm raise,00:03.0,00:04.5\n",
        "start_ms,end_ms,activity\n1000,3000,squat\n3000,4500,arm raise\n",
        "first,last,label\n10,29,squat\n30,44,arm raise\n",
        "1.000000\t3.000000\tsquat\n\\\t100.0\t900.0\n3.000000\t4.500000\tarm raise\n5.000000\t5.000000\tclap\n",
        "1-10 background\n11-30 squat\n31-45 arm raise\n46-60 background\n",
        "Start,End,Exercise name,Notes\n1,10,background,a\n11,30,squat,b\n31,45,arm raise,c\n46,60,background,d\n",
        "10 30 squat\n30 45 arm raise\n",
        "squat,10,30\narm raise,30,45\n",
        "take_1\nsquat: 10 30\njump: NaN NaN\narm raise: 30 45\n",
        "Observation id\tday 1\nPlayer #1\ta.mp4\n\nTime\tMedia file path\tSubject\tBehavior\tStatus\n1.000\ta.mp4\t\tsquat\tSTART\n\
         3.000\ta.mp4\t\tsquat\tSTOP\n3.000\ta.mp4\t\tarm raise\tSTART\n4.000\ta.mp4\t\tcough\tPOINT\n4.500\ta.mp4\t\tarm raise\tSTOP\n",
    ];
    let per_frame = [
        each_frame(&|_, label| label.into()),
        "frame,label\n".to_owned() + &each_frame(&|frame, label| format!("{frame},{label}")),
        "frame,label\n".to_owned() + &each_frame(&|frame, label| format!("{},{label}", frame + 1)),
        ",\nframe,label\n".to_owned() + &each_frame(&|frame, label| format!("{frame},{label}")),
        ",\n".to_owned() + &each_frame(&|frame, label| format!("{frame},{label}")),
    ];
    written.into_iter().map(String::from).chain(per_frame).collect()
}

#[test]
fn every_dialect_gives_the_same_segments() {
    for text in dialects() {
        assert_eq!(placed(&text).as_deref(), Ok(EXPECTED), "{text}");
    }
}

#[test]
fn end_frame_stays_exclusive_with_a_note_where_it_looks_included() {
    let file = labels("start_frame,end_frame,label\n0,9,a\n10,19,b\n");
    assert!(file.marks[0].end == 9.0 && file.warnings[0].contains("last_frame"), "{file:?}");
    assert_eq!(placed("first_frame,last_frame,label\n0,9,a\n10,19,b\n").unwrap(), "0-10 a, 10-20 b, ");
}

#[test]
fn timecodes_are_not_taken_for_milliseconds() {
    assert_refused("start,end,label\n00:00:01:15,00:00:03:00,squat\n", "line 2: a timecode");
}

#[test]
fn a_label_column_labels_its_recording() {
    let rows = per_frame(|frame, points| {
        format!("{},{}", all_xyz(points, ","), ["Squat", "squat ", "", "jump"][frame / 10])
    });
    for names in [header() + ",Activity", header()] {
        let marks = assert_same(format!("{names}\n{rows}")).labels.unwrap().marks;
        let found: Vec<_> = marks.iter().map(|mark| (mark.start, mark.end, mark.label.to_string())).collect();
        assert_eq!(found, [(0.0, 20.0, "Squat".into()), (30.0, 40.0, "jump".into())]);
    }
}

#[test]
fn our_own_mapping_is_read_whatever_the_classes_are_called() {
    for names in [["sit, then stand", "squat"], ["lift; left", "lift; right"], ["a,b", "step 1, 2"]] {
        let segments = names.map(|name| Segment { start: 0, end: 1, label: Label::parse(name) });
        let read = formats::read(&class_list(&segments)[..], &Options::default());
        let Ok(Content::Classes(list)) = read else { panic!("{names:?}: {read:?}") };
        assert!(list[1..].iter().map(|(_, name)| name).eq(names));
    }
}

#[test]
fn class_ids_take_their_names_from_a_mapping() {
    let mut file =
        labels(["0\n".repeat(10), "2.0e+00\n".repeat(20), "1\n".repeat(15), "0\n".repeat(15)].concat());
    let without_zero = Choices { background: vec!["0".into()], ..Choices::default() };
    assert_eq!(outline(&file, None, &without_zero).unwrap(), "10-30 2, 30-45 1, ");
    let read = formats::read(&b"0 background\n1 arm raise\n2 squat\n"[..], &Options::default());
    let Ok(Content::Classes(list)) = read else { panic!("{read:?}") };
    file.name_classes(&list);
    assert_eq!(outline(&file, None, &Choices::default()).unwrap(), EXPECTED);
    assert!(placed("a\n".repeat(50)).unwrap_err().to_string().contains("labels 50 frames"));
}

#[test]
fn a_lone_label_column_is_an_order_unless_it_has_a_row_per_frame() {
    let order = |text: &str| labels(text).order(Some(&Clock::steady(60, 10.0)), &Choices::default());
    assert_eq!(
        order("label\nsquat\nsquat\nbackground\narm raise\n\"a, b\"\n").unwrap().unwrap(),
        ["squat", "squat", "arm raise", "a, b"]
    );
    assert_eq!(order("Action\nwave").unwrap().unwrap(), ["wave"]);
    assert!(placed("label\na\nb\n").unwrap_err().to_string().contains("only the order"));

    let each_frame = format!("label\n{}{}", "a\n".repeat(20), "b\n".repeat(40));
    assert_eq!((order(&each_frame), placed(&each_frame).unwrap()), (Ok(None), "0-20 a, 20-60 b, ".into()));
    for cut_short in ["a\n".repeat(40), "a\nbackground\nbackground\n".into()] {
        let refusal = order(&format!("label\n{cut_short}")).unwrap_err().to_string();
        assert!(
            refusal.contains("the recording has 60") && refusal.contains("order of actions"),
            "{refusal}"
        );
    }
}

#[test]
fn what_could_be_meant_two_ways_is_asked() {
    let file = labels(&dialects()[0]);
    let numbers =
        |first: usize, step: usize| (0..60).map(|row| (first + row * step) as f64).collect::<Vec<_>>();
    let ask = |numbers: &[f64], counting| {
        outline(&file, Some(numbers), &Choices { counting, ..Choices::default() })
    };
    assert_eq!(
        ask(&numbers(4, 2), None),
        Err(Unplaced::Counting(vec![Counting::Rows, Counting::FrameNumbers]))
    );
    assert_eq!(ask(&numbers(4, 2), Some(Counting::FrameNumbers)).unwrap(), "3-13 squat, 13-21 arm raise, ");
    assert_eq!(ask(&numbers(4, 2), Some(Counting::Rows)).unwrap(), EXPECTED);
    assert_eq!([ask(&numbers(1, 1), None).unwrap(), ask(&numbers(500, 1), None).unwrap()], [EXPECTED; 2]);
    assert_eq!(
        placed("start,end,label\n1,3,a\n"),
        Err(Unplaced::Counting(vec![Counting::Rows, Counting::Seconds]))
    );

    let subjects = labels("Subject\tBehavior\tStart (s)\tStop (s)\nann\ta\t1\t2\nbob\tb\t1.5\t3\n");
    assert_eq!(
        outline(&subjects, None, &Choices::default()),
        Err(Unplaced::Tier(vec!["ann".into(), "bob".into()]))
    );
    assert_eq!(
        outline(&subjects, None, &Choices { tier: Some("Bob".into()), ..Choices::default() }).unwrap(),
        "15-30 b, "
    );
}

pub const ELAN: &str = r#"<?xml version="1.0"?><ANNOTATION_DOCUMENT><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="b"/><TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="3000"/>
</TIME_ORDER><TIER TIER_ID="phases">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"><ANNOTATION_VALUE>down</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="2" TIME_SLOT_REF1="b" TIME_SLOT_REF2="c"><ANNOTATION_VALUE>up &amp; out</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
</TIER><TIER TIER_ID="quality">
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="3" ANNOTATION_REF="2"><ANNOTATION_VALUE>good</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
</TIER></ANNOTATION_DOCUMENT>"#;

#[test]
fn elan_annotations_without_times_take_those_around_them() {
    let tier = |name: &str| {
        outline(&labels(ELAN), None, &Choices { tier: Some(name.into()), ..Choices::default() }).unwrap()
    };
    assert_eq!([tier("phases"), tier("quality")], ["10-20 down, 20-30 up & out, ", "20-30 good, "]);
    assert_refused(&ELAN[..ELAN.find("</TIER>").unwrap()], "line 6: ");
}

#[test]
fn predictions_are_labels_only_when_accepted() {
    let clock = Clock::steady(60, 10.0);
    let segment = |start, end, label| Segment { start, end, label: Label::parse(label) };
    let predictions = [segment(12, 28, "squat"), segment(30, 45, "arm raise")]
        .map(|segment| Prediction { segment, confidence: 0.9 });
    let accepting = Choices { accept_predictions: true, ..Choices::default() };
    let results = labels(segments_csv::write(&predictions, &clock));
    assert_eq!(outline(&results, None, &Choices::default()), Err(Unplaced::Predictions));
    assert_eq!(outline(&results, None, &accepting).unwrap(), "12-28 squat, 30-45 arm raise, ");

    let given = [segment(10, 30, "squat"), segment(30, 60, "unlabelled")];
    let download = labels(segments_csv::write_all([Shown {
        name: "=a/b",
        clock: &clock,
        labels: &given,
        predictions: &predictions,
    }]));
    assert_eq!(download.by_recording()[0].0, "=a/b");
    assert_eq!(outline(&download, None, &Choices::default()).unwrap(), "10-30 squat, ");
    assert_eq!(outline(&download, None, &accepting).unwrap(), EXPECTED);

    let items = batch(&[("a.segments.csv".into(), dialects().remove(0).into_bytes())]);
    assert!(
        matches!(&items[0].content, Ok(Content::Labels(file)) if file.marks.iter().all(|mark| mark.is_predicted))
    );
}

#[test]
fn every_export_reads_back_the_same() {
    let names = [
        "background",
        "unlabelled",
        "squat",
        "=1+1",
        "<b>",
        "../x",
        "a, \"b\"; c",
        "-5",
        "7",
        "Knie höher",
        "x: 1 2",
        "'q",
        "a|b",
    ];
    for seed in 0..300 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut segments = Vec::<Segment>::new();
        for _ in 0..random.random_range(1..12) {
            let (start, label) = (
                segments.last().map_or(0, |last| last.end),
                Label::parse(names[random.random_range(0..names.len())]),
            );
            if label.action().is_some() || segments.last().is_none_or(|last| last.label != label) {
                segments.push(Segment { start, end: start + random.random_range(3..200), label });
            }
        }
        let steps = (0..segments.last().unwrap().end).map(|_| random.random_range(0.02..0.1));
        let clock =
            Clock::new(steps.scan(0.0, |time, step| Some(std::mem::replace(time, *time + step))).collect());
        for format in LabelFormat::ALL {
            let mut expected = segments.clone();
            if format == LabelFormat::PerFrame {
                expected
                    .dedup_by(|next, last| (next.label == last.label).then(|| last.end = next.end).is_some());
            }
            let bytes = format.write("take", &segments, &clock);
            let text = String::from_utf8_lossy(&bytes);
            assert!(format == LabelFormat::Elan || !text.contains("=1+1") || text.contains("'=1+1"));
            let again = labels(&bytes).place(&clock, None, &Choices::default()).map(|placed| placed.segments);
            assert_eq!(again, Ok(expected), "seed {seed}: {text:.500}");
        }
        assert!(class_list(&segments).starts_with(b"0 background\n"));
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    assert_refused(
        "start_frame,end_frame,label\n0,5,a\n1.234,9,b\n",
        "line 3: a frame must be a whole number",
    );
    assert_refused("start_s,end_s,label\n0,soon,a\n", "line 2: \"soon\" in column 2 is not a time");
    assert_refused("start_s,label\n0,a\n", "line 1: there is a start column, but no end column");
    assert_refused("start_s,end_s,label\n0,5,1,5,a\n", "line 2: 5 cells");
    assert_refused(b"start_s,end_s,label\n0,1,h\xf6her\n", "save the file as UTF-8");
    let many: String = (0..1001).map(|class| format!("{class},{},c{class}\n", class + 1)).collect();
    assert_refused(format!("start_s,end_s,label\n{many}"), "the limit is 1000 classes");
}

#[test]
fn a_start_and_stop_without_a_behaviour_are_left_out() {
    for rows in ["0,,START\n0.5,,STOP\n1,a,START\n2,a,STOP\n", "0,,START\n1,a,START\n2,a,STOP\n3,,STOP\n"] {
        let text = format!("Time,Behavior,Status\n{rows}");
        assert_eq!(placed(&text).unwrap(), "10-20 a, ");
        assert!(labels(&text).warnings[0].contains("2 rows have no label"));
    }
}

#[test]
fn a_class_may_be_called_what_a_label_column_is() {
    for classes in [["gesture"; 5], ["exercise", "rest", "rest", "rest", "rest"]] {
        let rows = |row: &dyn Fn(usize, &str) -> String| -> String {
            classes.iter().enumerate().map(|(at, class)| row(at, class)).collect()
        };
        let text = rows(&|at, class| format!("{at}.000000\t{at}.500000\t{class}\n"));
        assert_eq!(
            placed(text).unwrap(),
            rows(&|at, class| format!("{}-{} {class}, ", 10 * at, 10 * at + 5))
        );
    }
}

#[test]
fn a_label_per_time_takes_its_unit_from_the_header_or_the_recording() {
    let units = [
        ("time_s", 1),
        ("seconds", 1),
        ("time", 1),
        ("time", 1000),
        ("frame_time_ms", 1000),
        ("frame_time", 1000),
    ];
    for (name, step) in units {
        let rows: String = (0..6).map(|at| format!("{},{}\n", at * step, ["a", "b"][at / 3])).collect();
        assert_eq!(placed(format!("{name},label\n{rows}")).unwrap(), "0-30 a, 30-60 b, ", "{name}");
    }
}

#[test]
fn a_clean_file_notes_the_unit_that_it_assumes() {
    let notes = |names: &str, counting| {
        let file = labels(format!("{names},label\n1500,3200,a\n"));
        file.to_clean_csv(&Choices { counting, ..Choices::default() }).unwrap().1.concat()
    };
    assert!(notes("start_time,end_time", None).contains("seconds are assumed"));
    assert!(notes("start,end", None).contains("frames are assumed"));
    assert_eq!(notes("start_time,end_time", Some(Counting::Milliseconds)), "");
    assert_eq!(notes("start_frame,end_frame", None) + &notes("start_ms,end_ms", None), "");
}

#[test]
fn a_recording_takes_only_its_own_rows() {
    let about = |[first, second]: [&str; 2], path: &str, recording: &str| {
        let file = labels(format!("take,start_s,end_s,label\n{first},1,2,a\n{second},3,4,b\n"));
        outline(&file.about(path, recording)?, None, &Choices::default())
    };
    assert_eq!(about(["walk", "run"], "d/all.csv", "d/run.csv").unwrap(), "30-40 b, ");
    assert_eq!(about(["walk", "run"], "d/walk.labels.csv", "d/walk.csv").unwrap(), "10-20 a, ");
    assert_eq!(about(["ann/run", "bob/run"], "d/all.csv", "d/bob/run.csv").unwrap(), "30-40 b, ");
    let refusal = about(["walk", "run"], "d/all.csv", "d/hop.csv").unwrap_err();
    assert!(refusal.to_string().contains("several recordings"));
    for repetitions in [["1", "2"], ["first", "second"]] {
        assert_eq!(about(repetitions, "d/1.labels.csv", "d/1.csv").unwrap(), "10-20 a, 30-40 b, ");
    }
}

#[test]
fn a_missing_value_is_no_class() {
    for missing in ["NA", "N/A", "nan"] {
        let label = |frame: usize| ["squat", missing, "none", "-"][frame / 10];
        let lines = |line: &dyn Fn(usize) -> String| (0..FRAMES).map(line).collect::<String>();
        let rows = per_frame(|frame, points| format!("{},{}", all_xyz(points, ","), label(frame)));
        for file in [
            open(format!("{},label\n{rows}", header())).labels.unwrap(),
            labels(lines(&|frame| format!("{}\n", label(frame)))),
            labels("frame,label\n".to_owned() + &lines(&|frame| format!("{frame},{}\n", label(frame)))),
            labels(format!("start,end,label\n0,10,squat\n10,20,{missing}\n20,30,none\n30,40,-\n")),
        ] {
            let spans: Vec<_> = file.marks.iter().map(|mark| (mark.start, mark.end)).collect();
            assert_eq!(spans, [(0.0, 10.0), (20.0, 30.0), (30.0, 40.0)], "{file:?}");
        }
    }
}

#[test]
fn a_label_column_may_be_empty_for_a_long_time() {
    for missing in ["", "NA"] {
        let rows = |label: &str| per_frame(|_, points| format!("{},{label}", all_xyz(points, ",")));
        let opened = open(format!("{},label\n{}{}", header(), rows(missing).repeat(50), rows("squat")));
        let spans: Vec<_> = opened.labels.unwrap().marks.iter().map(|mark| (mark.start, mark.end)).collect();
        assert_eq!(spans, [(2000.0, 2040.0)]);
        assert!(open(format!("{},label\n{}", header(), rows(missing))).labels.is_none());
    }
}
