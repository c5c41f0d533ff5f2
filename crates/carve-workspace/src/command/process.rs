//! Running a shell script with a time limit and bounded output.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::shell::shell;
use crate::task::Task;
use crate::workspace::lock;

/// How long to wait for output that a process outside the group may be holding open.
const DRAIN: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Output {
    /// -1 if it was stopped.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Whatever the script started ends with it.
pub(super) fn run(
    script: &str,
    words: &[String],
    folder: &Path,
    limit: Duration,
    task: &Task,
) -> io::Result<Output> {
    let mut command = shell(script, words, folder);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    #[cfg(unix)]
    let mut child = std::os::unix::process::CommandExt::process_group(&mut command, 0).spawn()?;
    #[cfg(windows)]
    let job = super::job::Job::new()?;
    #[cfg(windows)]
    let mut child = job.spawn(&mut command)?;
    let (closed, all_closed) = mpsc::channel::<()>();
    let (stdout, stderr) = (
        capture(child.stdout.take(), closed.clone()),
        capture(child.stderr.take(), closed),
    );

    let started = Instant::now();
    let status = loop {
        match child.try_wait() {
            Ok(None) if started.elapsed() < limit && !task.is_cancelled() => {
                std::thread::sleep(
                    (started.elapsed() / 10)
                        .clamp(Duration::from_micros(500), Duration::from_millis(50)),
                );
            }
            status => break status,
        }
    };
    #[cfg(windows)]
    job.kill();
    end_group(&mut child);
    let _ = all_closed.recv_timeout(DRAIN);
    let (stdout, mut stderr) = (lock(&stdout).text_from(0), lock(&stderr).text_from(0));
    let status = status?;
    if status.is_none() {
        stderr += &match task.is_cancelled() {
            true => "\nStopped: the call was cancelled.".to_owned(),
            false => format!("\nStopped: it timed out after {} s.", limit.as_secs()),
        };
    }
    Ok(Output {
        code: status.and_then(|it| it.code()).unwrap_or(-1),
        stdout,
        stderr,
    })
}

fn end_group(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}

/// Drops `closed` when the stream ends.
fn capture(
    stream: Option<impl Read + Send + 'static>,
    closed: mpsc::Sender<()>,
) -> Arc<Mutex<Capture>> {
    let capture = Arc::<Mutex<Capture>>::default();
    let (filled, mut stream) = (capture.clone(), stream);
    std::thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Some(Ok(length @ 1..)) = stream.as_mut().map(|it| it.read(&mut buffer)) {
            lock(&filled).add(&buffer[..length]);
        }
        drop(closed);
    });
    capture
}
