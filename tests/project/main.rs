//! The studio's logic, without a browser: edits, review, scores, reports and the project file.
#![cfg(feature = "cli")]

mod command_line;
mod editing;
mod file;
#[path = "../folder/mod.rs"]
mod folder;
mod report;
mod review;
mod support;
mod trace;
