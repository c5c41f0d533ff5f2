//! What a process runs, and how far it is trusted.

use windows::Win32::Foundation::HANDLE;
use windows::Win32::Security::*;
use windows::Win32::System::Threading::*;
use windows::core::{Owned, PWSTR};

/// Why nothing can be done with a window whose process [`outranks_us`].
pub const ELEVATED: &str = "it runs as administrator or as another user, and Windows shields it \
    from Carve. Start it as Carve was started";

/// The file name of its executable.
pub fn program(pid: u32) -> Option<String> {
    let (process, mut path) = (open(pid)?, [0; 1024]);
    let (buffer, mut length) = (PWSTR(path.as_mut_ptr()), path.len() as u32);
    // SAFETY: `length` is the size of the buffer.
    unsafe { QueryFullProcessImageNameW(*process, PROCESS_NAME_WIN32, buffer, &mut length) }
        .ok()?;
    let path = super::panes::text(&path, length as i32);
    path.rsplit('\\').next().map(str::to_owned)
}

/// Whether Windows would drop our input to it, which `SendInput` does not report.
pub fn outranks_us(pid: u32) -> bool {
    match (integrity(pid), integrity(std::process::id())) {
        (Some(theirs), Some(ours)) => theirs > ours,
        _ => true,
    }
}

fn open(pid: u32) -> Option<Owned<HANDLE>> {
    // SAFETY: the handle is new, and ours to close.
    unsafe {
        let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, pid);
        Some(Owned::new(process.ok()?))
    }
}

fn integrity(pid: u32) -> Option<u32> {
    let (process, mut token) = (open(pid)?, Owned::<HANDLE>::default());
    // Aligned for the label, with room for the longest SID after it.
    let (mut buffer, mut length) = ([0_usize; 32], 0);
    let (size, label) = (size_of_val(&buffer) as u32, buffer.as_mut_ptr());
    // SAFETY: the token is ours to close. On success the buffer holds a label whose SID points into
    // the buffer, and only a part that the SID has is read.
    unsafe {
        OpenProcessToken(*process, TOKEN_QUERY, &mut *token).ok()?;
        GetTokenInformation(
            *token,
            TokenIntegrityLevel,
            Some(label.cast()),
            size,
            &mut length,
        )
        .ok()?;
        let sid = (*label.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid;
        let last = (*GetSidSubAuthorityCount(sid)).checked_sub(1)?;
        Some(*GetSidSubAuthority(sid, last.into()))
    }
}
