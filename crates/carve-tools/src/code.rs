//! The kinds of failure, and the HTTP status of each.

use schemars::JsonSchema;
use serde::Serialize;

/// The closed list of failures. Programs match on these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    NotFound,
    Ambiguous,
    StaleId,
    Conflict,
    SyntaxError,
    InvalidRequest,
    Forbidden,
    TooLarge,
    Cancelled,
    Io,
    Internal,
    WindowNotFound,
    UnknownElement,
    NotActionable,
    UnsupportedCharacter,
    OutOfTargetWindow,
    InputDiverted,
    DestructiveActionGated,
    RateLimited,
    KillSwitchActivated,
    KillSwitchUnavailable,
    AppNotResponding,
    AppExited,
    WaitTimeout,
    NoDisplay,
    AccessibilityUnavailable,
    PermissionDenied,
    PlatformUnsupported,
    OsApi,
}

impl Code {
    pub fn http_status(self) -> u16 {
        match self {
            Self::Forbidden
            | Self::OutOfTargetWindow
            | Self::InputDiverted
            | Self::DestructiveActionGated
            | Self::KillSwitchActivated
            | Self::PermissionDenied => 403,
            Self::NotFound | Self::WindowNotFound | Self::UnknownElement => 404,
            Self::Cancelled | Self::WaitTimeout => 408,
            Self::Ambiguous
            | Self::StaleId
            | Self::Conflict
            | Self::NotActionable
            | Self::AppExited => 409,
            Self::TooLarge => 413,
            Self::SyntaxError | Self::InvalidRequest | Self::UnsupportedCharacter => 422,
            Self::RateLimited => 429,
            Self::Io | Self::Internal | Self::OsApi => 500,
            Self::NoDisplay
            | Self::AccessibilityUnavailable
            | Self::KillSwitchUnavailable
            | Self::PlatformUnsupported
            | Self::AppNotResponding => 503,
        }
    }

    pub(crate) fn name(self) -> String {
        serde_json::json!(self)
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }
}
