use std::io::Read;

use serde_json::json;
use skelseg::formats::{self, Content, FormatError, Item, Options, archive};
use skelseg::skeleton::{Dims, Layout, Recording};

use crate::support::*;

fn recording(item: &Item) -> &Recording {
    let Ok(Content::Recording(opened)) = &item.content else { panic!("{item:?}") };
    &opened.recording
}

#[test]
fn a_zip_is_read_as_a_folder() {
    let paths = ["P01/skeleton.csv", "P02/skeleton.csv", "__MACOSX/P01/._skeleton.csv", "P01/video.mp4"];
    let mut files: Vec<_> = paths.map(|path| (path.to_owned(), clean().into_bytes())).into();
    files.push(("notes.txt".into(), b"Recorded on a Monday.\n".into()));
    let items = batch(&[("study.zip".into(), archive(files).unwrap())]);
    let paths: Vec<&str> = items.iter().map(|item| item.path.as_str()).collect();
    assert_eq!(paths, ["study/P01/skeleton.csv", "study/P02/skeleton.csv", "study/notes.txt"]);
    assert_eq!(recording(&items[1]).positions, motion().positions);
    assert!(items[0].shape == items[1].shape && items[2].is_foreign());
}

#[test]
fn a_zip_that_claims_too_much_is_refused_unread() {
    let mut zip = archive((0..5).map(|number| (format!("{number}.csv"), clean().into_bytes()))).unwrap();
    for entry in (0..zip.len() - 4).filter(|at| zip[*at..].starts_with(b"PK\x01\x02")).collect::<Vec<_>>() {
        zip[entry + 24..entry + 28].copy_from_slice(&4_000_000_000u32.to_le_bytes());
    }
    let items = batch(&[("big.zip".into(), zip)]);
    assert!(items.len() == 1 && items[0].content.as_ref().unwrap_err().cause.contains("once unpacked"));
}

#[test]
fn a_json_value_without_end_is_not_read_to_its_end() {
    let endless = |start: &str| {
        let file = start.as_bytes().chain(std::io::repeat(b'a'));
        formats::read(file, &Options::default()).unwrap_err()
    };
    assert!(endless(r#"{"frames":[{"frame_id":0},{""#).to_string().contains("JSON for one frame"));
    assert!(matches!(endless(r#"{"notes":""#), FormatError::Foreign(_)));

    let frame = json!({ "timestamp_usec": 0, "remark": "a".repeat(1_000_000) });
    assert_refused(json!({ "frames": vec![frame; 20] }).to_string(), "no body was tracked");
}

#[test]
fn files_of_one_frame_join_in_the_order_of_their_numbers() {
    let motion = motion();
    let file = |frame: usize| {
        let text = per_joint("\n", |at, _| {
            format!("Joint {at}: Position({}), Confidence: 2", xyz(&motion.frame(frame)[at], ", "))
        });
        (format!("take/frame{frame}_body0.txt"), text.into_bytes())
    };
    let mut files: Vec<_> = (0..FRAMES).map(file).collect();
    files.sort();
    let items = batch(&files);
    assert_eq!((items.len(), items[0].path.as_str(), items[0].sources.len()), (1, "take.txt", FRAMES));
    assert_eq!(recording(&items[0]).positions, motion.positions);
}

#[test]
fn whole_recordings_with_numbered_names_stay_apart() {
    let items = batch(
        &["take1.json", "take2.json"].map(|name| (name.into(), crate::other_formats::azure().into_bytes())),
    );
    assert_eq!(items.iter().map(|item| recording(item).frames()).collect::<Vec<_>>(), [FRAMES; 2]);
}

#[test]
fn openpose_videos_in_one_folder_stay_apart() {
    let layout = Layout::named("openpose_body_25").unwrap();
    let file = |at: usize| {
        let values: Vec<f32> = in_layout(layout, at / 2)
            .iter()
            .flat_map(|at| [640.0 - 300.0 * at.x, 360.0 - 300.0 * at.y, 0.8])
            .collect();
        let people = if at < 2 { json!([]) } else { json!([{ "pose_keypoints_2d": values }]) };
        (
            format!("out/video{}_{:012}_keypoints.json", at % 2, at / 2),
            json!({ "people": people }).to_string().into_bytes(),
        )
    };
    let items = batch(&(0..2 * FRAMES).map(file).collect::<Vec<_>>());
    assert_eq!(
        items.iter().map(|item| item.path.as_str()).collect::<Vec<_>>(),
        ["out/video0.json", "out/video1.json"]
    );
    assert_eq!((recording(&items[1]).frames(), recording(&items[1]).dims), (FRAMES, Dims::Two));
}

#[test]
fn a_zip_inside_a_zip_is_passed_over() {
    let take = ("take.csv".to_owned(), clean().into_bytes());
    let inner = ("old.ZIP".to_owned(), archive([take.clone()]).unwrap());
    let items = batch(&[("study.zip".into(), archive([inner, take]).unwrap())]);
    assert!(items.len() == 2 && items[0].is_foreign() && recording(&items[1]).frames() == FRAMES);
}

#[test]
fn a_zip_can_be_read_a_file_at_a_time() {
    let zip = archive(["a.csv", "b.csv"].map(|name| (name.to_owned(), clean().into_bytes()))).unwrap();
    let (options, mut paths) = (Options::default(), Vec::new());
    let mut batch = formats::Batch::new(&options);
    let mut unread = batch.begin("z.zip", std::io::Cursor::new(zip), &mut |item| panic!("{item:?}")).unwrap();
    assert!(batch.add_next(&mut unread, &mut |item| paths.push(item.path)));
    assert_eq!(paths, ["z/a.csv"]);
}
