use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use skelseg::formats::{NAMED_LAYOUT, Options, recording_csv};
use skelseg::skeleton::{Axis, Dims, Joint, LAYOUTS, Sensor, Vec3, is_tracked};

use crate::support::*;

fn rows(before: impl Fn(usize) -> String) -> String {
    per_frame(|frame, points| before(frame) + &all_xyz(points, ","))
}

fn timed_rows() -> String {
    rows(|frame| format!("{},", seconds(frame)))
}

fn resaved_texts() -> Vec<String> {
    let clean = clean();
    let each_line = |change: &dyn Fn(&str) -> String| clean.lines().map(|line| change(line) + "\n").collect();
    vec![
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(',', "\t"),
        clean.replace(',', "   "),
        clean.replace(',', ", "),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', " ").replace('.', ","),
        clean.to_uppercase(),
        format!("Start time,End time\n10:00,10:05\n{clean}"),
        format!("\u{feff}Session 4, left camera\n\n# rate: high\n{clean}\n,,,\nEnd of file\n"),
        each_line(&|line| format!("{line},")),
        each_line(&|line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
        each_line(&|line| line.rsplit(',').collect::<Vec<_>>().join(",")),
    ]
}

fn other_headers() -> Vec<String> {
    let names = |name: &dyn Fn(usize, &str) -> String| format!("time,{}\n", per_joint(",", name));
    let with_axes = |name: &dyn Fn(&str, &str) -> String| {
        names(&|_, joint| ["X", "Y", "Z"].map(|axis| name(joint, axis)).join(","))
    };
    let axes = names(&|_, _| "x,y,z".into());
    let headers = [
        String::new(),
        names(&|_, name| format!("{name},,")),
        names(&|_, name| format!("{name},,")) + &axes,
        format!("scorer{}\n{}{axes}", ",net_50".repeat(60), names(&|_, name| [name; 3].join(","))),
        names(&|at, _| format!("x_{at},y_{at},z_{at}")),
        names(&|at, _| format!("j{0}x,j{0}y,j{0}z", at + 1)),
        (0..61).map(|column| column.to_string()).collect::<Vec<_>>().join(",") + "\n",
        with_axes(&|joint, axis| format!("{joint}{axis}").to_lowercase()),
        with_axes(&|joint, axis| format!("{joint}.Position.{axis} (m)")),
        with_axes(&|joint, axis| format!("{axis}_{joint}")),
        with_axes(&|joint, axis| format!("3D{axis}_{joint}")),
        with_axes(&|joint, axis| format!("{joint}_{axis}_filtered")),
        with_axes(&|joint, axis| format!("{joint}.translate{axis}")),
        with_axes(&|joint, axis| format!("{joint}_P{}", axis.to_lowercase())),
        with_axes(&|joint, axis| match (joint.strip_suffix("Left"), joint.strip_suffix("Right")) {
            (Some(part), _) => format!("left {part} {axis}"),
            (_, Some(part)) => format!("R_{part}_{axis}"),
            _ => format!("{joint} {axis}"),
        }),
    ];
    headers.map(|header| header + &timed_rows()).into()
}

fn other_cells() -> Vec<String> {
    let wide = |cells: &dyn Fn(&str, &Vec3) -> String| {
        per_frame(|frame, points| {
            format!("{},{}", seconds(frame), per_joint(",", |at, name| cells(name, &points[at])))
        })
    };
    let joints = format!("time,{}\n", per_joint(",", |_, name| name.into()));
    let parts = ["X", "Y", "Z", "State", "RotX", "RotY", "RotZ", "RotW"];
    let with_extras = per_joint(",", |_, name| parts.map(|part| format!("{name}{part}")).join(","));
    let lettered = per_joint(",", |_, name| {
        ["rx", "ry", "rz", "tx", "ty", "tz"].map(|part| format!("{name}_{part}")).join(",")
    });
    vec![
        format!("time,{lettered}\n") + &wide(&|_, at| format!("10.5,20,30,{}", xyz(at, ","))),
        (joints.clone() + &wide(&|_, at| xyz(at, " "))).replace(',', ";"),
        joints.clone() + &wide(&|_, at| format!("\"({})\"", xyz(at, ", "))),
        joints.clone() + &wide(&|_, at| format!("({})", xyz(at, ", "))),
        joints.clone() + &wide(&|_, at| format!("\"(np.float32({}))\"", xyz(at, "), np.float32("))),
        joints + &wide(&|_, at| format!("\"{{'x': {}, 'y': {}, 'z': {}}}\"", at.x, at.y, at.z)),
        wide(&|name, at| format!("{name},Tracked,{}", xyz(at, ","))),
        wide(&|_, at| xyz(at, ",") + ",2"),
        wide(&|_, at| xyz(at, ",") + ",0.5,0.1,-0.7,0.5"),
        format!("time,{with_extras}\n") + &wide(&|_, at| xyz(at, ",") + ",Inferred,0.5,0.1,-0.7,0.5"),
    ]
}

fn rows_per_joint() -> Vec<String> {
    let long = |header: &str, row: &dyn Fn(f64, usize, &str, String) -> String| {
        let rows = |frame, points: &[Vec3]| {
            per_joint("\n", |at, name| row(seconds(frame), at, name, xyz(&points[at], ",")))
        };
        header.to_owned() + &per_frame(rows)
    };
    let one_joint = |at: usize, name: &str| {
        per_frame(|frame, points| format!("{name},{},{}", seconds(frame), xyz(&points[at], ",")))
    };
    let oriented = "# timestamp, jointType, position.X, position.Y, position.Z, rot.X, rot.Y, rot.Z, rot.W\n";
    vec![
        long("time,joint,x,y,z,state\n", &|time, _, name, at| format!("{time},{name},{at},2")),
        long(oriented, &|time, joint, _, at| format!("{:.0},{joint},{at},0,0.6,0,0.8", time * 1000.0)),
        long("", &|time, _, name, at| format!("{time},{name},{at}")).replace(',', "\t"),
        "joint,time,x,y,z\n".to_owned() + &per_joint("", one_joint),
    ]
}

pub fn resavings() -> Vec<Vec<u8>> {
    let texts = [resaved_texts(), other_headers(), other_cells(), rows_per_joint()].concat();
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{}", clean()).encode_utf16().flat_map(bytes).collect();
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn every_resaving_converts_to_the_same_clean_file() {
    let expected = recording_csv::write(&motion());
    for text in resavings().into_iter().chain([expected.clone()]) {
        let same = recording_csv::write(&assert_same(&text).recording) == expected;
        assert!(same, "the times differ in {:.300}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn names_are_used_where_the_order_is_no_layout() {
    let shuffled = per_frame(|_, points| per_joint(",", |at, _| xyz(&points[at * 7 % 20], ",")));
    for names in ["@_1,@_2,@_3", "@,@.1,@.2", "@[0],@[1],@[2]", "Q_@ X,Q_@ Y,Q_@ Z", "3DX_@,3DY_@,3DZ_@"] {
        let header = per_joint(",", |at, _| names.replace('@', &Joint::ALL[at * 7 % 20].name()));
        assert_same(format!("{header}\n{shuffled}"));
    }
}

#[test]
fn a_joint_under_an_unknown_name_is_missed_aloud() {
    let warnings = open(clean().replace("KneeLeft", "Genou")).report.warnings;
    assert!(warnings.len() == 1 && warnings[0].contains("KneeLeft"), "{warnings:?}");
}

#[test]
fn rows_without_times_are_frames_at_an_assumed_rate() {
    let planar = |points: &[Vec3]| {
        (0..3).map(|axis| per_joint(",", |at, _| points[at][axis].to_string())).collect::<Vec<_>>().join(",")
    };
    for text in [
        rows(|_| String::new()),
        per_frame(|_, points| planar(points)),
        rows(|frame| format!("{},", 1 + frame / 15)),
        format!("HandLeftState,TrackingId,{}\n{}", header(), rows(|frame| format!("0,{},", 1 + frame / 15))),
        format!("MARKER_NAMES,{}\n{}", per_joint(",", |_, name| name.into()), rows(|_| String::new())),
        format!(
            "{}\n{}\n{}\n{}\n{}",
            per_joint(",", |_, name| vec![format!("Skeleton 1:{name}"); 6].join(",")),
            per_joint(",", |at, _| vec![(at + 1).to_string(); 6].join(",")),
            per_joint(",", |_, _| "Rotation,,,Position,,".into()),
            per_joint(",", |_, _| "X,Y,Z,X,Y,Z".into()),
            per_frame(|_, points| per_joint(",", |at, _| format!("10.5,20,30,{}", xyz(&points[at], ","))))
        ),
        format!(
            "x1,y1,x2,y2,{}\n{}",
            per_joint(",", |at, _| format!("kp{at}_x,kp{at}_y,kp{at}_z")),
            rows(|_| "1,2,3,4,".into())
        ),
        per_frame(|_, points| per_joint("\n", |at, name| format!("{},{name}", xyz(&points[at], ",")))),
        per_frame(|_, points| per_joint("\n", |at, name| format!("{name};{}", xyz(&points[at], ";")))),
        per_frame(|_, points| per_joint("\n", |at, _| xyz(&points[at], " ") + " 1")),
        per_frame(|frame, points| {
            format!("Frame {frame}\n")
                + &per_joint("\n", |at, name| {
                    format!("{name}: X={} Y={} Z={}", points[at].x, points[at].y, points[at].z)
                })
        }),
        format!("{}\n{}", header(), rows(|frame| format!("\"{}\",", frame + 1))),
    ] {
        let opened = assert_same(&text);
        assert!(opened.report.is_rate_assumed && (opened.recording.clock.seconds(30) - 1.0).abs() < 1e-9);
        let faster = open_with(&text, &Options { fps: Some(60.0), ..Options::default() });
        assert!(!faster.report.is_rate_assumed && (faster.recording.clock.seconds(30) - 0.5).abs() < 1e-9);
    }
}

#[test]
fn a_slow_cameras_minutes_are_known_by_the_header() {
    let text = format!("Time (min),{}\n{}", header(), rows(|frame| format!("{},", frame as f64 / 600.0)));
    assert_eq!(assert_same(text).recording.clock.seconds(10), 1.0);
}

#[test]
fn time_is_read_in_any_unit_or_form() {
    let clock = |ms: usize| {
        format!("{:02}:{:02}:{:02}.{:03}", ms / 3_600_000 % 24, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000)
    };
    let forms: [(&str, &dyn Fn(usize) -> String); 14] = [
        ("time", &|ms| (45_000.5 + ms as f64 / 86_400_000.0).to_string()),
        ("Time (min)", &|ms| (ms as f64 / 60_000.0).to_string()),
        ("time", &|ms| clock(39_599_000 + ms).replace(':', "")),
        ("time", &|ms| clock(39_599_000 + ms).replace([':', '.'], "")),
        ("time", &|ms| clock(39_599_000 + ms).replace([':', '.'], "_")),
        ("timecode", &|ms| format!("01:00:{:02}:{:02}", ms / 1000, ms % 1000 / 40)),
        ("time", &|ms| if ms % 400 == 0 { 0 } else { 1_700_000_000_000 + ms as u64 }.to_string()),
        ("timestamp", &|ms| (1_700_000_000_000 + ms as u64).to_string()),
        ("t", &|ms| (ms * 1000).to_string()),
        ("RelativeTime", &|ms| (638_000_000_000_000_000 + ms as u64 * 10_000).to_string()),
        ("stamp_ns time", &|ms| (ms as u64 * 1_000_000).to_string()),
        ("Time", &|ms| clock(86_399_500 + ms)),
        ("date", &|ms| format!("03/04/2024 {}", clock(ms))),
        ("when", &|ms| format!("2024-04-03T{}Z", clock(ms))),
    ];
    for (name, form) in forms {
        let opened = assert_same(format!("{name},{}\n{}", header(), rows(|frame| form(frame * 40) + ",")));
        assert!((opened.recording.clock.seconds(FRAMES - 1) - seconds(FRAMES - 1)).abs() < 1e-4, "{name}");
    }
    let coarse = assert_same(format!(
        "time,{}\n{}",
        header(),
        rows(|frame| format!("10:00:{:02},", (frame + 4) / 10))
    ));
    assert!((coarse.recording.clock.seconds(FRAMES - 1) - 3.9).abs() < 1e-6);
    let skipping = assert_same(rows(|frame| format!("{},", 190 + frame / 2 * 3)));
    assert_eq!(skipping.recording.clock.times()[..5], [0.0, 0.0, 0.1, 0.1, 0.2]);
}

#[test]
fn an_fps_column_gives_the_rate_unless_it_changes() {
    let fps = |rate: &dyn Fn(usize) -> usize| {
        let text = format!("frame,fps,{}\n{}", header(), rows(|frame| format!("{frame},{},", rate(frame))));
        (1.0 / assert_same(text).recording.clock.period()).round()
    };
    assert_eq!((fps(&|_| 50), fps(&|frame| 200 + frame % 7)), (50.0, 30.0));
}

#[test]
fn frame_numbers_that_give_no_believable_rate_are_not_used() {
    let endless = |frame: usize| [-1e308, frame as f64, 1e308][frame.min(1) + frame / (FRAMES - 1)];
    let numberings: [&dyn Fn(usize) -> f64; 3] =
        [&endless, &|frame| frame as f64 * 333_333.0, &|frame| frame as f64 * 1e-320];
    for number in numberings {
        let opened = assert_same(format!("frame,{}\n{}", header(), rows(|at| format!("{:e},", number(at)))));
        assert_eq!(opened.report.time, "rows at 30 fps");
        assert!(opened.report.warnings.iter().any(|warning| warning.contains("no believable frame rate")));
    }
}

#[test]
fn numbered_joints_are_told_apart_by_the_body_that_they_make() {
    for layout in &LAYOUTS {
        let point = |at: &Vec3| match layout.sensor {
            Sensor::Video => format!("{},{},0.9", 640.0 - 300.0 * at.x, 360.0 - 300.0 * at.y),
            sensor => xyz(&sensor.up().upright(*at), ","),
        };
        let opened = open(per_frame(|frame, _| {
            in_layout(layout, frame).iter().map(point).collect::<Vec<_>>().join(",")
        }));
        assert_eq!(opened.report.layout, layout.name);
        assert_eq!(opened.recording.dims == Dims::Two, layout.sensor == Sensor::Video, "{}", layout.name);
        let found = opened.recording.by_joint(0).map(Option::unwrap_or_default);
        let across = found[Joint::ShoulderRight as usize] - found[Joint::ShoulderLeft as usize];
        assert!(
            across.x > 0.0 && found[Joint::ElbowLeft as usize].y < found[Joint::ShoulderLeft as usize].y,
            "{}",
            layout.name
        );
    }
}

#[test]
fn an_unknown_order_is_refused_until_the_user_names_the_joints() {
    let text = per_frame(|_, points| per_joint(",", |at, _| xyz(&points[at * 7 % 20], ",")));
    assert_refused(&text, "no known layout");
    let joints = (0..20).map(|at| (Joint::ALL[at * 7 % 20], at.to_string())).collect();
    assert_eq!(
        open_with(&text, &Options { joints, ..Options::default() }).recording.positions,
        motion().positions
    );

    let misnamed = format!("{}\n{text}", header());
    assert_refused(&misnamed, "do not make a human body");
    let trusted = open_with(
        misnamed,
        &Options {
            layout: Some(NAMED_LAYOUT.into()),
            up: Some(Axis::Y),
            mirrored: Some(false),
            ..Options::default()
        },
    );
    assert_eq!(trusted.recording.frame(0)[1], motion().frame(0)[7]);
}

#[test]
fn shuffled_joints_never_pass_for_a_layout() {
    for seed in 0..60 {
        let mut order: Vec<usize> = (0..20).collect();
        order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        assert_refused(per_frame(|_, points| per_joint(",", |at, _| xyz(&points[order[at]], ","))), "layout");
    }
}

#[test]
fn untracked_joints_are_missing_however_they_are_marked() {
    let names = per_joint(",", |_, name| format!("{name}_x,{name}_y,{name}_z,{name}_visibility"));
    let marks = [
        ",,,",
        "NaN,NaN,NaN,1",
        "0,0,0,1",
        "1,2,3,0.01",
        "1,2,3,NotTracked",
        "-1,-1,-1,1",
        "9999,9999,9999,1",
        "1,2,3,K4ABT_JOINT_CONFIDENCE_NONE",
    ];
    let cell = |frame: usize, at: usize, point: &Vec3| match marks.get(frame) {
        Some(mark) if at == 3 => mark.to_string(),
        _ => xyz(point, ",") + ",0.9",
    };
    let text = per_frame(|frame, points| {
        if frame == 9 { ",".repeat(79) } else { per_joint(",", |at, _| cell(frame, at, &points[at])) }
    });
    let recording = open(format!("{names}\n{text}")).recording;
    let lost: Vec<usize> = (0..FRAMES * 20).filter(|at| !is_tracked(&recording.positions[*at])).collect();
    assert_eq!(lost, (0..8).map(|frame| frame * 20 + 3).chain(180..200).collect::<Vec<_>>());
}

#[test]
fn a_remark_in_place_of_the_joints_is_a_frame_with_nobody() {
    let is_empty = |frame: usize| frame % 20 < 3;
    let row = |frame, points: &[Vec3]| {
        let cells = if is_empty(frame) { "No body detected".into() } else { all_xyz(points, ",") };
        format!("{},{cells}", seconds(frame))
    };
    let recording = open(format!("time,{}\n{}", header(), per_frame(row))).recording;
    assert_eq!(recording.frames(), FRAMES);
    assert!((0..FRAMES).all(|frame| is_tracked(&recording.frame(frame)[0]) != is_empty(frame)));
}

#[test]
fn depth_scaled_to_between_0_and_1_is_no_confidence() {
    let scaled = |at: &Vec3| at / 4.0 + Vec3::new(0.5, 0.5, 0.0);
    let text = per_frame(|_, points| per_joint(",", |at, _| xyz(&scaled(&points[at]), ",")));
    assert_eq!(open(text).recording.dims, Dims::Three);
}

#[test]
fn an_upper_body_is_enough() {
    let upper = |line: &str| line.split(',').skip(10).take(27).collect::<Vec<_>>().join(",") + "\n";
    let recording = open(clean().lines().map(upper).collect::<String>()).recording;
    assert_eq!(
        (recording.joints.as_slice(), recording.frame(5)),
        (&Joint::ALL[3..12], &motion().frame(5)[3..12])
    );
}

#[test]
fn decimal_commas_among_commas_are_rejoined_or_named() {
    let cut =
        |line: &Vec3| [line.x, line.y, line.z].map(|value| format!("{value:.3}").replace('.', ",")).join(",");
    let text = per_frame(|_, points| per_joint(",", |at, _| cut(&points[at])));
    assert_same(format!("{}\n{text}", header()));
    assert_refused(text, "commas both separate");
}

#[test]
fn faults_name_their_line_and_cause() {
    let with_line = |number: usize, change: &dyn Fn(&str) -> String| {
        clean()
            .lines()
            .zip(1..)
            .map(|(line, at)| if at == number { change(line) } else { line.into() } + "\n")
            .collect::<String>()
    };
    assert_refused(with_line(7, &|line| line.replacen(',', ",oops", 1)), "line 7: \"oops");
    assert_refused(with_line(8, &|line| line[..100].into()), "line 8: ");
    assert_refused(with_line(9, &|line| line.replacen(',', ",1,", 1)), "line 9: 62 cells");
    assert_refused(with_line(30, &|line| format!("0{}", &line[4..])), "line 30: the time goes backwards");
    let durations = rows(|frame| format!("0.03{},", frame % 3));
    assert_refused(format!("frame_time,{}\n{durations}", header()), "the time goes backwards");
    assert_refused(moved(|_| Vec3::zeros()), "no body was tracked");
    assert_refused(format!("time,{}\n", header()), "no frames");
    assert_refused("item,price\ntea,2\n", "not a skeleton or label file");
    assert_refused("1,".repeat(6000), "the limit is 5000 columns");
    assert_refused("1".repeat(2_000_000), "bytes in a line");
    let cut_short = open(with_line(FRAMES + 1, &|line| line[..100].into()));
    assert!(cut_short.recording.frames() == FRAMES - 1 && cut_short.report.warnings[0].contains("cut short"));
}
