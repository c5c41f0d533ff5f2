//! The commands of `carvesettings.toml`: filling them in, and running them within limits.

mod process;
mod template;

pub use process::Output;
pub use template::Template;
