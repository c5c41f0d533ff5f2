//! Notepad, on Windows or under Wine.

use std::os::windows::io::{AsRawHandle, RawHandle};
use std::path::Path;
use std::process::{Child, Command};

pub const APP: &str = "notepad";
pub const SAVE: &str = "ctrl+s";
pub const SELECT_ALL: &str = "ctrl+a";
pub const QUIT: &str = "alt+F4";
pub const SWITCH_APP: &str = "alt+Tab";
/// Without it, an old Notepad saves in a code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn open(file: &Path) -> Child {
    Command::new("notepad.exe").arg(file).spawn().unwrap()
}

pub fn close(mut child: Child, _window_pid: Option<u32>) {
    let _ = child.kill();
    let _ = child.wait();
}

/// As another program, which to the kill switch is the same as a person.
pub fn press_escape_twice() {
    const KEYS: &str = "(New-Object -ComObject WScript.Shell).SendKeys('{ESC}{ESC}')";
    let (program, arguments) = match std::env::var_os("CARVE_WINE_DISPLAY") {
        Some(_) => (
            "start.exe",
            &["/unix", "/usr/bin/xdotool", "key", "Escape", "Escape"][..],
        ),
        None => ("powershell.exe", &["-NoProfile", "-Command", KEYS][..]),
    };
    Command::new(program).args(arguments).status().unwrap();
}

/// Until it is closed.
#[expect(unsafe_code, reason = "no program of the system does this")]
pub fn freeze(child: &Child, _window_pid: u32) {
    #[link(name = "ntdll", kind = "raw-dylib")]
    unsafe extern "system" {
        fn NtSuspendProcess(process: RawHandle) -> i32;
    }
    // SAFETY: the handle is open, and of a process that this test started.
    assert_eq!(unsafe { NtSuspendProcess(child.as_raw_handle()) }, 0);
}
