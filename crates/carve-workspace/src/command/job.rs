//! Windows' counterpart of a process group. Its members end when this process does, however it ends.

#![expect(unsafe_code, reason = "this is the edge of the platform")]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::{Child, Command};
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::JobObjects::*;

/// Dropping it ends its members.
pub(super) struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    pids: [usize; 1024],
}

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: the handle is null, or new and ours to close.
        let handle = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = Self(handle.try_into().map_err(|_| io::Error::last_os_error())?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (class, size) = (
            JobObjectExtendedLimitInformation,
            size_of_val(&limits) as u32,
        );
        // SAFETY: `limits` is the structure of that class, and outlives the call.
        match unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                class,
                (&raw const limits).cast(),
                size,
            )
        } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(job),
        }
    }

    /// The command joins just after it has started, while a shell is still loading.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let mut child = command.spawn()?;
        // SAFETY: both handles are open.
        if unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) } == 0 {
            let error = io::Error::last_os_error();
            if child.try_wait()?.is_none() {
                return child.kill().and(Err(error));
            }
        }
        Ok(child)
    }

    /// The IDs of those that are alive.
    pub fn members(&self) -> Vec<u32> {
        let mut list = Members {
            assigned: 0,
            listed: 0,
            pids: [0; _],
        };
        let (class, size) = (JobObjectBasicProcessIdList, size_of_val(&list) as u32);
        // SAFETY: `list` is laid out as that class wants, and no more than `size` bytes are written.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut list).cast(),
                size,
                null_mut(),
            )
        };
        let pids = list.pids.iter().take(list.listed as usize);
        pids.map(|&it| it as u32).collect()
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use super::*;

    #[test]
    fn what_a_member_starts_ends_with_the_job() {
        let (job, (reader, writer)) = (Job::new().unwrap(), io::pipe().unwrap());
        let mut command = Command::new("cmd");
        command.args(["/c", "cmd", "/k", "echo", "ready"]);
        let mut child = job
            .spawn(command.stdin(Stdio::piped()).stdout(writer))
            .unwrap();
        drop(command);
        let mut output = BufReader::new(reader);
        output.read_line(&mut String::new()).unwrap();
        let members = job.members();
        assert!(
            members.len() > 1 && members.contains(&child.id()),
            "{members:?}"
        );
        drop(job);
        // The pipe ends only once the inner shell has.
        output.read_to_end(&mut Vec::new()).unwrap();
        child.wait().unwrap();
    }
}
