//! TextEdit.

use std::path::Path;
use std::process::{Child, Command};

pub const APP: &str = "textedit";
pub const SAVE: &str = "cmd+s";
pub const SELECT_ALL: &str = "cmd+a";
pub const QUIT: &str = "cmd+q";
pub const SWITCH_APP: &str = "cmd+Tab";
pub const BYTE_ORDER_MARK: &str = "";

/// A new instance that reads UTF-8, restores no windows and corrects nothing.
pub fn open(file: &Path) -> Child {
    let settings = "-ApplePersistenceIgnoreState YES -PlainTextEncoding 4 -PlainTextEncodingForWrite 4 \
        -NSAutomaticCapitalizationEnabled NO -NSAutomaticSpellingCorrectionEnabled NO \
        -NSAutomaticInlinePredictionEnabled NO -CorrectSpellingAutomatically NO";
    let mut open = Command::new("open");
    open.args(["-n", "-F", "-a", "TextEdit"]).arg(file);
    open.arg("--args")
        .args(settings.split(' '))
        .spawn()
        .unwrap()
}

/// The child is only the launcher.
pub fn close(mut child: Child, window_pid: Option<u32>) {
    let _ = child.wait();
    if let Some(pid) = window_pid {
        let _ = Command::new("kill").args(["-9", &pid.to_string()]).status();
    }
}

/// As another program, which to the kill switch is the same as a person.
pub fn press_escape_twice() {
    const KEYS: &str = "ObjC.import('CoreGraphics'); for (const down of [true, false, true, false]) \
        { $.CGEventPost(0, $.CGEventCreateKeyboardEvent(null, 53, down)); delay(0.02) }";
    let status = Command::new("osascript")
        .args(["-l", "JavaScript", "-e", KEYS])
        .status();
    assert!(status.unwrap().success());
}

/// Until it is closed.
pub fn freeze(_launcher: &Child, window_pid: u32) {
    let status = Command::new("kill")
        .args(["-STOP", &window_pid.to_string()])
        .status();
    assert!(status.unwrap().success());
}
