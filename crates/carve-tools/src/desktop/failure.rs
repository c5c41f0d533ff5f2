//! The desktop's errors as failures. A code is the error's name in snake case.

use carve_desktop::{CarDesktopError, InputError};

use crate::{Code, Failure};

impl From<CarDesktopError> for Failure {
    fn from(error: CarDesktopError) -> Self {
        use CarDesktopError::*;
        let message = error.to_string();
        let code = match error {
            InvalidRequest { parameter, .. } => return Self::invalid(parameter, message),
            DestructiveActionGated { label } => {
                return Self::new(Code::DestructiveActionGated, message)
                    .with(|it| it.label = Some(label));
            }
            WindowNotFound { .. } => Code::WindowNotFound,
            UnknownElement { .. } => Code::UnknownElement,
            NotActionable { .. } => Code::NotActionable,
            UnsupportedCharacter { .. } => Code::UnsupportedCharacter,
            OutOfTargetWindow { .. } => Code::OutOfTargetWindow,
            InputDiverted { .. } => Code::InputDiverted,
            RateLimited => Code::RateLimited,
            KillSwitchActivated => Code::KillSwitchActivated,
            KillSwitchUnavailable { .. } => Code::KillSwitchUnavailable,
            AppNotResponding => Code::AppNotResponding,
            WaitTimeout { .. } => Code::WaitTimeout,
            NoDisplay { .. } => Code::NoDisplay,
            AccessibilityUnavailable { .. } => Code::AccessibilityUnavailable,
            PermissionDenied { .. } => Code::PermissionDenied,
            PlatformUnsupported { .. } => Code::PlatformUnsupported,
            Cancelled => Code::Cancelled,
            _ => Code::OsApi,
        };
        Self::new(code, message)
    }
}

impl From<InputError> for Failure {
    fn from(
        InputError {
            cause,
            retry_after,
            was_posted,
            typed,
        }: InputError,
    ) -> Self {
        let mut failure = Self::from(cause);
        let retry_after_ms = retry_after.map(|it| it.as_micros().div_ceil(1000) as u64);
        failure.error += &match (retry_after_ms, typed) {
            (Some(wait), _) => format!(" The next is allowed in {wait} ms."),
            (None, 1..) => format!(" The first {typed} characters had been sent."),
            (None, 0) if was_posted => {
                " Some input had been sent, so look before repeating it.".to_owned()
            }
            (None, 0) => String::new(),
        };
        failure.with(|it| {
            (it.retry_after_ms, it.typed) = (retry_after_ms, (typed > 0).then_some(typed))
        })
    }
}
