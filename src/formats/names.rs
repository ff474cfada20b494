//! How files are named, and which belong together. Paths here use `/`.

use std::collections::{HashMap, HashSet};

use crate::skeleton::words::among;

pub const LABELS_ENDING: &str = ".labels.csv";
pub const SEGMENTS_ENDING: &str = ".segments.csv";
pub const PROJECT_ENDING: &str = ".skelseg";

/// Of the synthetic sequence with this `number`, from 1.
pub fn synthetic(number: usize) -> String {
    format!("synthetic_{number:04}")
}

pub fn is_project(path: &str) -> bool {
    path.to_lowercase().ends_with(PROJECT_ENDING)
}

/// `path` without its extension, and without a `.labels` or `.segments` before that.
pub fn stem(path: &str) -> &str {
    let bare =
        path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(path, |(bare, _)| bare);
    let is_role = |ending: &str| ["labels", "segments"].iter().any(|role| ending.eq_ignore_ascii_case(role));
    bare.rsplit_once('.').filter(|(_, ending)| is_role(ending)).map_or(bare, |(name, _)| name)
}

/// All of `path` before its last `/`.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The class that a clip takes from the folder that it is in.
pub fn folder_name(path: &str) -> Option<&str> {
    folder(path).rsplit('/').next().filter(|name| !name.trim().is_empty())
}

/// `path` with `/` between its parts, and none that could lead out of a folder.
pub fn contained(path: &str) -> String {
    let parts = path.split(['/', '\\']).filter(|part| !part.trim_matches(['.', ' ']).is_empty());
    parts
        .map(|part| part.replace(|letter: char| letter == ':' || letter.is_control(), "_"))
        .collect::<Vec<_>>()
        .join("/")
}

/// Whether a file found in a folder or a zip could hold a recording or labels.
pub fn could_hold_data(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase();
    !is_hidden && among(&ending, "csv tsv txt dat log skeleton bvh trc json eaf lab zip")
}

/// For each path, the shortest tail of its stem that no other path shares. Paths with one stem are numbered.
pub fn unique_names<'a>(paths: &[&'a str]) -> Vec<String> {
    let tails = |path: &'a str| {
        let stem = stem(path);
        stem.rmatch_indices('/').map(move |(slash, _)| &stem[slash + 1..]).chain([stem])
    };
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for tail in paths.iter().flat_map(|path| tails(path)) {
        *uses.entry(tail).or_default() += 1;
    }
    let shortest =
        |path: &&'a str| tails(path).find(|tail| uses[tail] == uses[stem(path)]).unwrap_or(stem(path));
    let names: Vec<&str> = paths.iter().map(shortest).collect();
    let (taken, mut twins) = (names.iter().copied().collect::<HashSet<_>>(), HashMap::new());
    let numbered = |name: &'a str| loop {
        let number = *twins.entry(name).and_modify(|number| *number += 1).or_insert(1);
        let numbered = if number == 1 { name.to_owned() } else { format!("{name} ({number})") };
        if number == 1 || !taken.contains(numbered.as_str()) {
            break numbered;
        }
    };
    names.into_iter().map(numbered).collect()
}

pub fn is_zip(path: &str) -> bool {
    path.to_lowercase().ends_with(".zip")
}

/// What is said of a file in a folder or a zip that is of no use.
pub fn passed_over(path: &str) -> &'static str {
    match is_zip(path) {
        true => "a zip inside a zip, and passed over; unpack it first",
        false => "not a skeleton or label file, and passed over",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_as_short_as_keeps_them_apart() {
        let paths = ["data/P01/take.csv", "data/P02/take.csv", "data/P02/v1.2.csv"];
        assert_eq!(unique_names(&paths), ["P01/take", "P02/take", "v1.2"]);
        assert_eq!(unique_names(&["a/b.csv", "a/b.bvh"]), ["b", "b (2)"]);
        assert_eq!(unique_names(&["b.csv", "b.bvh", "b (2).csv"]), ["b", "b (3)", "b (2)"]);
        assert_eq!(stem("data/P01/take.Labels.CSV"), stem(paths[0]));
    }

    #[test]
    fn a_path_cannot_lead_out_of_its_folder() {
        assert_eq!(contained("/../a\\..\\C:/./x.csv"), "a/C_/x.csv");
    }
}
