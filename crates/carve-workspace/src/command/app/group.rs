//! The processes of one app on Unix: a process group, and any that left it but carry its mark.
//!
//! A watchdog leads the group, which also keeps the group's number from being reused. Only `/proc`
//! shows another process's environment, so without it the group is all that is known.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Its input closes when this process ends in any way, even by SIGKILL. It then ends the family.
const WATCHDOG: &str = r#"trap '' HUP INT TERM; echo; read -r _
marked() { grep -lszxF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
kill -s TERM 0 $(marked "$1"); sleep 1; kill -s KILL $(marked "$1") 0"#;

pub(super) struct Family {
    watchdog: Child,
    /// An entry of the environment that no other family has.
    mark: String,
}

impl Family {
    /// Starts `command` as its first member.
    pub fn found(command: &mut Command) -> io::Result<(Self, Child)> {
        // The name is what is unique, so that an app of an app keeps both marks.
        let name = format!(
            "CARVE_APP_{:X}",
            RandomState::new().hash_one(std::process::id())
        );
        let mark = format!("{name}=1");
        let watchdog = Command::new("sh")
            .args(["-c", WATCHDOG, "sh", &mark])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut family = Self { watchdog, mark };
        // It speaks once it is deaf to signals, which a script may send to its whole group.
        if let Some(mut ready) = family.watchdog.stdout.take() {
            io::Read::read_exact(&mut ready, &mut [0])?;
        }
        command
            .env(name, "1")
            .process_group(family.group().as_raw_pid());
        Ok((family, command.spawn()?))
    }

    pub fn includes(&self, pid: u32) -> bool {
        let pid = pid.try_into().ok().and_then(Pid::from_raw);
        pid.is_some_and(|it| self.is_member(it))
    }

    pub fn is_alive(&self) -> bool {
        self.members().next().is_some()
    }

    pub fn ask_to_end(&self) {
        self.signal(Signal::TERM);
    }

    pub fn kill(&self) {
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        let _ = kill_process_group(self.group(), signal);
        for stray in self.members().filter(|&it| !self.is_in_group(it)) {
            let _ = kill_process(stray, signal);
        }
    }

    fn group(&self) -> Pid {
        Pid::from_child(&self.watchdog)
    }

    fn is_in_group(&self, pid: Pid) -> bool {
        group_of(pid) == Some(self.group())
    }

    fn members(&self) -> impl Iterator<Item = Pid> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = entries.filter_map(|it| Pid::from_raw(it.file_name().to_str()?.parse().ok()?));
        pids.filter(|&it| self.is_member(it))
    }

    fn is_member(&self, pid: Pid) -> bool {
        if self.is_in_group(pid) {
            return pid != self.group();
        }
        let environment = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        environment
            .split(|&it| it == 0)
            .any(|it| it == self.mark.as_bytes())
    }
}

/// Of a process that is alive. `getpgid` would count a zombie, and panic on a kernel thread.
#[cfg(target_os = "linux")]
fn group_of(pid: Pid) -> Option<Pid> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The state, parent and group follow the name, which is in brackets and may hold anything.
    let rest = str::from_utf8(stat.rsplit(|&it| it == b')').next()?).ok()?;
    let mut fields = rest.split_whitespace();
    fields.next().filter(|&state| state != "Z")?;
    Pid::from_raw(fields.nth(1)?.parse().ok().filter(|&it| it > 0)?)
}

#[cfg(not(target_os = "linux"))]
fn group_of(pid: Pid) -> Option<Pid> {
    rustix::process::getpgid(Some(pid)).ok()
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
        let _ = self.watchdog.wait();
    }
}
