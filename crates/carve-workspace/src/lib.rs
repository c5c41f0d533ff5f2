//! The files of a project: finding them, reading them, and changing them safely.

mod task;

pub use task::Task;
