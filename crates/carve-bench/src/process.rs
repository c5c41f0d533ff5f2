//! Child processes, both one-shot and lasting.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use crate::Result;
use crate::measure::{Answer, ensure};

/// Commands run inside the corpus, where a relative path would mean something else.
pub fn locate(program: &Path) -> Result<PathBuf> {
    Ok(fs::canonicalize(program).map_err(|error| format!("{}: {error}", program.display()))?)
}

/// Standard output, timed from spawn to exit.
pub fn run(command: &mut Command) -> Result<Answer> {
    Answer::timed(format!("{command:?}"), || {
        let output = command.output()?;
        let text = String::from_utf8_lossy_owned(output.stdout);
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{}: {errors}{text:.500}", output.status).into());
        }
        Ok(text)
    })
}

pub fn version(program: &Path) -> Result<String> {
    let answer = run(Command::new(program).arg("--version"))?;
    let version = answer.text().split([',', '\n']).next().unwrap_or_default();
    ensure(!version.is_empty(), "--version printed nothing")?;
    Ok(version.to_owned())
}

/// The value of a `key: value` line in a file under `/proc`.
pub fn proc_field(file: &str, key: &str) -> Result<String> {
    let text = fs::read_to_string(Path::new("/proc").join(file))?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    let field = fields.find(|(name, _)| name.trim() == key);
    let (_, value) = field.ok_or(format!("no {key} in /proc/{file}"))?;
    Ok(value.trim().to_owned())
}

/// A child that ends with its owner, even when a check fails.
pub struct Server(pub Child);

impl Server {
    /// In bytes: `VmRSS` for now, or `VmHWM` for the peak.
    pub fn memory(&self, field: &str) -> Result<usize> {
        let size = proc_field(&format!("{}/status", self.0.id()), field)?;
        Ok(size.trim_end_matches(" kB").parse::<usize>()? * 1024)
    }

    /// Of the threads that it has now.
    pub fn processor_time(&self) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for thread in fs::read_dir(format!("/proc/{}/task", self.0.id()))? {
            let counts = fs::read_to_string(thread?.path().join("schedstat"))?;
            total += Duration::from_nanos(counts.split(' ').next().unwrap_or_default().parse()?);
        }
        Ok(total)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
