//! Running a shell script with a time limit and bounded output.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use crate::task::Task;
use crate::workspace::lock;

/// How many bytes are kept from the start of each stream, and from its end, where summaries are.
const HEAD: usize = 16 << 10;
const TAIL: usize = 48 << 10;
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
    let mut command = Command::new("sh");
    command
        .args(["-c", script, "sh"])
        .args(words)
        .current_dir(folder)
        .env_remove("CARVE_TOKEN");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let (closed, all_closed) = mpsc::channel::<()>();
    let (stdout, stderr) = (
        Capture::start(child.stdout.take(), closed.clone()),
        Capture::start(child.stderr.take(), closed),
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
    end_group(&mut child);
    let _ = all_closed.recv_timeout(DRAIN);
    let (stdout, mut stderr) = (lock(&stdout).text(), lock(&stderr).text());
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

#[derive(Default)]
struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl Capture {
    /// Drops `closed` when the stream ends.
    fn start(
        stream: Option<impl Read + Send + 'static>,
        closed: mpsc::Sender<()>,
    ) -> Arc<Mutex<Self>> {
        let capture = Arc::<Mutex<Self>>::default();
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

    fn add(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(HEAD - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.dropped += self
            .tail
            .drain(..self.tail.len().saturating_sub(TAIL))
            .len();
    }

    fn text(&self) -> String {
        let gap = if self.dropped > 0 {
            format!("\n… {} bytes left out …\n", self.dropped)
        } else {
            String::new()
        };
        String::from_utf8_lossy(&Vec::from_iter(
            self.head
                .iter()
                .chain(gap.as_bytes())
                .chain(&self.tail)
                .copied(),
        ))
        .into_owned()
    }
}
