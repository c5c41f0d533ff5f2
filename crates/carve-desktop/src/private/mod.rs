//! A desktop of one's own, so that an agent never takes the person's mouse.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
pub(crate) mod system;

mod packages;
mod viewer;

pub use self::packages::install_command;
pub use self::system::PrivateDesktop;
pub use self::viewer::Viewer;

/// What a private desktop is like.
#[derive(Debug, Clone)]
pub struct PrivateOptions {
    /// Of the screen, in pixels.
    pub size: (u16, u16),
    /// Whether to run one.
    pub window_manager: bool,
}

impl Default for PrivateOptions {
    fn default() -> Self {
        Self {
            size: (1600, 1000),
            window_manager: true,
        }
    }
}
