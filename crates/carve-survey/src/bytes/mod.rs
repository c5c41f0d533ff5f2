//! The bytes that a model writes and reads for ten everyday tasks, with Carve and without.

mod files;
mod mcp;
mod plain;
mod servers;
mod tasks;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use self::files::Files;
use self::mcp::Server;
use self::plain::Reading;
use self::servers::Servers;
use self::tasks::{Call, Task};
use crate::Result;

#[derive(clap::Args)]
pub struct Survey {
    /// Django 5.2, unpacked
    folder: PathBuf,
    #[command(flatten)]
    servers: Servers,
    /// Print every call to a server, and its reply, on standard error
    #[arg(long)]
    verbose: bool,
}

/// All that passed between a model and its tools in one task.
#[derive(Default)]
struct Talk {
    requests: usize,
    replies: String,
    transcript: String,
}

impl Talk {
    fn add(&mut self, tool: &str, arguments: &Value, reply: &str) {
        let arguments = arguments.to_string();
        self.requests += tool.len() + arguments.len();
        self.replies += reply;
        self.transcript += &format!("> {tool} {arguments}\n{reply}\n");
    }

    fn bytes(&self) -> usize {
        self.requests + self.replies.len()
    }
}

impl Survey {
    /// Prints a Markdown table.
    pub fn run(&self) -> Result {
        let django = Files::read(&self.folder)?;
        let mut others = vec!["Whole files", "Frugal"];
        others.extend(self.servers.has_serena().then_some("Serena"));
        println!("| Task | Carve | {} |", others.join(" | "));
        println!("|---|--:|{}", "--:|".repeat(others.len()));
        let mut totals = vec![0; 1 + others.len()];
        for task in tasks::all(&django)? {
            let counts = self.count(&task, &django);
            let counts = counts.map_err(|error| format!("{}: {error}", task.title))?;
            print_row(task.title, &counts);
            (totals.iter_mut().zip(counts)).for_each(|(total, count)| *total += count);
        }
        print_row("**All ten**", &totals);
        Ok(())
    }

    /// For Carve and then each other agent, once all are seen to have done the same.
    fn count(&self, task: &Task, django: &Files) -> Result<Vec<usize>> {
        let (talk, result) = self.serve(Servers::carve, &task.carve, django)?;
        if task.facts.is_empty() && result == *django {
            return Err("nothing was changed".into());
        }
        let mut talks = vec![talk];
        for reading in [Reading::WholeFiles, Reading::Frugal] {
            let (talk, theirs) = plain::follow(&task.plain, django.clone(), reading)?;
            result.expect_same(&theirs)?;
            talks.push(talk);
        }
        if self.servers.has_serena() {
            let (talk, theirs) = self.serve(Servers::serena, &task.serena, django)?;
            (result.without_blank_lines()).expect_same(&theirs.without_blank_lines())?;
            talks.push(talk);
        }
        for talk in &talks {
            if let Some(fact) = task.facts.iter().find(|it| !talk.replies.contains(**it)) {
                return Err(format!("no reply has `{fact}`:\n{}", talk.transcript).into());
            }
        }
        Ok(talks.iter().map(Talk::bytes).collect())
    }

    /// Makes the calls of a new server, on a new copy.
    fn serve(
        &self,
        command: fn(&Servers, &Path, &Path) -> Result<Command>,
        calls: &[Call],
        django: &Files,
    ) -> Result<(Talk, Files)> {
        let scratch = tempfile::tempdir()?;
        let (copy, state) = (scratch.path().join("copy"), scratch.path().join("state"));
        django.write(&copy)?;
        let mut server = Server::start(&mut command(&self.servers, &copy, &state)?)?;
        let mut talk = Talk::default();
        for (tool, arguments) in calls {
            talk.add(tool, arguments, &server.call(tool, arguments)?);
        }
        if self.verbose {
            eprintln!("{}", talk.transcript);
        }
        Ok((talk, Files::read(&copy)?))
    }
}

/// Beside each count after Carve's is Carve's share of it.
fn print_row(title: &str, counts: &[usize]) {
    let Some((&carve, others)) = counts.split_first() else {
        return;
    };
    let cell = |&other: &usize| match 100.0 * carve as f64 / other as f64 {
        ..1.0 => format!(" {other} (<1%) |"),
        share => format!(" {other} ({share:.0}%) |"),
    };
    println!(
        "| {title} | {carve} |{}",
        String::from_iter(others.iter().map(cell))
    );
}
