//! Why a call failed. Each message says what to do next.

use crate::models::WindowFrame;

/// The result of any call of this library.
pub type Result<T> = std::result::Result<T, CarDesktopError>;

/// Something that a system may ask the person to grant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// To take pictures of other programs' windows.
    ScreenRecording,
    /// To read their controls and send them input.
    Accessibility,
}

/// A failure, or a refusal under one of the six rules.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum CarDesktopError {
    /// This system has no implementation.
    #[error("The desktop is not supported on {platform}.")]
    PlatformUnsupported { platform: &'static str },
    /// The person has not granted a permission.
    #[error("The {permission:?} permission is missing. Run `carve doctor`.")]
    PermissionDenied { permission: Permission },
    /// There is no display, or the connection to it was lost.
    #[cfg_attr(
        target_os = "linux",
        error("There is no display: {detail}. Run `carve doctor`, or use `--desktop private`.")
    )]
    #[cfg_attr(
        not(target_os = "linux"),
        error("There is no display: {detail}. Run `carve doctor`.")
    )]
    NoDisplay { detail: String },
    /// No window's controls can be read.
    #[cfg_attr(
        target_os = "linux",
        error(
            "The accessibility bus cannot be reached: {detail}. Run `carve doctor`. \
         Capture and input by point still work."
        )
    )]
    #[cfg_attr(
        not(target_os = "linux"),
        error("The window's controls cannot be read: {detail}. Run `carve doctor`.")
    )]
    AccessibilityUnavailable { detail: String },
    /// The system refused or failed a call.
    #[error("{detail}")]
    OsApi {
        detail: String,
        #[source]
        source: Option<Box<dyn std::error::Error + Send + Sync>>,
    },
    /// The app gave no answer in time.
    #[error("The app is not responding. Try again later.")]
    AppNotResponding,
    /// Rule 1: the window is gone, or cannot be given the focus.
    #[error("{detail}")]
    WindowNotFound { detail: String },
    /// The element is gone, or was never in this window.
    #[error("There is no element {element_id} in this window now. Observe it again.")]
    UnknownElement { element_id: String },
    /// The element is there, but cannot take this input.
    #[error("{detail}")]
    NotActionable { detail: String },
    /// A control character other than a tab or a line break.
    #[error("U+{codepoint:04X} cannot be typed. Send it as a key press.")]
    UnsupportedCharacter { codepoint: u32 },
    /// The request makes no sense as it stands.
    #[error("{detail}")]
    InvalidRequest {
        parameter: &'static str,
        detail: String,
    },
    /// Rule 2: the point is outside the window and its pop-ups, or another window covers it.
    #[error(
        "The point is outside the window and its pop-ups, off the screen, or under another window."
    )]
    OutOfTargetWindow { x: f64, y: f64, frame: WindowFrame },
    /// Rule 1: the keys would reach the desktop or another program.
    #[error("The input would not reach the window: {detail}.")]
    InputDiverted { detail: String },
    /// Rule 3.
    #[error(
        "This would activate {label:?}, which may not be undoable. \
         If that is meant, repeat it with unsafe_ok: true."
    )]
    DestructiveActionGated { label: String },
    /// Rule 4.
    #[error("A window takes 8 inputs a second. Wait, or use a batch.")]
    RateLimited,
    /// Rule 6.
    #[error(
        "A person stopped all input. Only they can allow it again, with `carve desktop resume`."
    )]
    KillSwitchActivated,
    /// Rule 6: with no way to stop it, no input is sent.
    #[error("The kill switch cannot be armed, so input is refused: {detail}.")]
    KillSwitchUnavailable { detail: String },
    /// What was waited for did not happen.
    #[error("Waited {elapsed_ms} ms in vain for {condition}.")]
    WaitTimeout { condition: String, elapsed_ms: u64 },
    /// The caller gave up.
    #[error("The call was cancelled.")]
    Cancelled,
    /// Never raised. Programs written for car-desktop may match on it.
    #[error("{feature} is not implemented.")]
    NotYetImplemented {
        feature: &'static str,
        task_id: &'static str,
    },
    /// The system lacks a call that this needs.
    #[error("{detail}")]
    OsTooOld { detail: String },
}

pub(crate) use CarDesktopError as Error;

impl CarDesktopError {
    pub(crate) fn os(doing: &str, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::OsApi {
            detail: format!("Cannot {doing}: {cause}."),
            source: Some(Box::new(cause)),
        }
    }

    /// The system will not do something, and gave no error of its own.
    pub(crate) fn refused(detail: impl Into<String>) -> Self {
        Self::OsApi {
            detail: detail.into(),
            source: None,
        }
    }

    pub(crate) fn invalid(parameter: &'static str, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self::InvalidRequest { parameter, detail }
    }

    pub(crate) fn not_actionable(detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self::NotActionable { detail }
    }

    pub(crate) fn window(detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self::WindowNotFound { detail }
    }

    pub(crate) fn blocked_by(dialog: crate::WindowHandle) -> Self {
        Self::window(format!(
            "The window cannot be focused while its dialog is open. Use window {dialog}."
        ))
    }

    pub(crate) fn window_gone() -> Self {
        Self::window("There is no such window; it may have closed. List the windows again.")
    }

    pub(crate) fn unknown_element(id: &str) -> Self {
        let element_id = id.chars().take(40).collect();
        Self::UnknownElement { element_id }
    }
}
