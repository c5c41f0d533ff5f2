//! The commands of `carvesettings.toml`: filling them in, and running them within limits.

mod app;
mod capture;
mod process;
mod template;

pub use app::App;
pub use process::Output;
pub use template::Template;
