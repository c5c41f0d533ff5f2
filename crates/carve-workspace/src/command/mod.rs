//! The commands of `carvesettings.toml`: filling them in, and running them within limits.

mod app;
mod capture;
#[cfg(windows)]
mod job;
mod process;
mod shell;
mod template;

pub use app::App;
pub use process::Output;
pub use template::Template;
