//! The page. It owns the project, and leaves all heavy work to workers.

mod browser;
mod device;
mod dropped;
mod state;
mod storage;
mod views;
mod worker;

pub use views::page;
