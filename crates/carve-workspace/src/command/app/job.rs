//! The processes of one app on Windows: a job, which the system ends when its last handle closes.
#![expect(unsafe_code, reason = "jobs are only in the Win32 API")]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::process::{Child, Command};
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};

pub(super) struct Family(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    pids: [usize; 1024],
}

impl Family {
    /// Starts `command` as its first member.
    pub fn found(command: &mut Command) -> io::Result<(Self, Child)> {
        // SAFETY: both arguments may be null, and nothing else owns the handle.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let family = Self(job.try_into().map_err(|_| io::Error::last_os_error())?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the pointer and the size are those of the type that the class names.
        checked(unsafe {
            SetInformationJobObject(
                family.job(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        // `Command` cannot start it inside the job, but a shell takes longer to start its first child.
        let mut child = command.spawn()?;
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(family.job(), child.as_raw_handle()) })
            .inspect_err(|_| drop(child.kill()))?;
        Ok((family, child))
    }

    pub fn includes(&self, pid: u32) -> bool {
        self.members().any(|it| it == pid as usize)
    }

    pub fn is_alive(&self) -> bool {
        self.members().next().is_some()
    }

    /// Windows has no gentler signal for a whole job.
    pub fn ask_to_end(&self) {
        self.kill();
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job(), 1) };
    }

    fn job(&self) -> RawHandle {
        self.0.as_raw_handle()
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        let mut members = Members {
            assigned: 0,
            listed: 0,
            pids: [0; _],
        };
        // SAFETY: it writes at most the size given, in the layout of `Members`.
        unsafe {
            QueryInformationJobObject(
                self.job(),
                JobObjectBasicProcessIdList,
                (&raw mut members).cast(),
                size_of::<Members>() as u32,
                null_mut(),
            )
        };
        members.pids.into_iter().take(members.listed as usize)
    }
}

fn checked(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
