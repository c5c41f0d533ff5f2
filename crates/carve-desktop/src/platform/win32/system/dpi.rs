//! Real pixels on every monitor. Windows scales the coordinates of whoever does not ask for them.

use windows::Win32::UI::HiDpi::*;

/// UI Automation works on threads of its own, which follow the process. A process that has already
/// chosen keeps its choice.
pub fn declare_for_process() {
    // SAFETY: it takes a constant.
    let _ = unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
}

/// This thread sees real pixels while it lives, whatever the process chose.
pub struct RealPixels(DPI_AWARENESS_CONTEXT);

impl RealPixels {
    pub fn enter() -> Self {
        // SAFETY: it takes a constant. The second version differs only for those who own windows.
        Self(unsafe { SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE) })
    }
}

impl Drop for RealPixels {
    fn drop(&mut self) {
        // SAFETY: this is what `enter` was given on this thread. Null is refused harmlessly.
        unsafe { SetThreadDpiAwarenessContext(self.0) };
    }
}
