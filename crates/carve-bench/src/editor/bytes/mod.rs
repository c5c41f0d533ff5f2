//! The bytes that a model writes and reads for ten everyday tasks, with Carve and without.

mod files;
mod plain;
mod tasks;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use self::files::Files;
use self::plain::Reading;
use self::tasks::{Call, Task};
use super::serena::Serena;
use super::subject::DJANGO;
use crate::Result;
use crate::carve::{Carve, Client, Format, Mcp};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds `django`
    #[arg(long, value_name = "DIR")]
    corpora: PathBuf,
    #[command(flatten)]
    serena: Serena,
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

pub fn run(carve: &Path, arguments: &Arguments) -> Result {
    let django = Files::read(&arguments.corpora.join(DJANGO.name))?;
    println!("| Task | Carve | Whole files | Frugal | Serena |\n|---|--:|--:|--:|--:|");
    let mut totals = [0; 4];
    for task in tasks::all(&django)? {
        let talks = talk_through(&task, &django, carve, &arguments.serena);
        let talks = talks.map_err(|error| format!("{}: {error}", task.title))?;
        if arguments.verbose {
            eprintln!("{}\n{}", talks[0].transcript, talks[3].transcript);
        }
        let counts = talks.each_ref().map(Talk::bytes);
        print_row(task.title, &counts);
        (totals.iter_mut().zip(counts)).for_each(|(total, count)| *total += count);
    }
    print_row("**All ten**", &totals);
    Ok(())
}

/// With Carve and then each other agent, once all are seen to have done the same.
fn talk_through(task: &Task, django: &Files, carve: &Path, serena: &Serena) -> Result<[Talk; 4]> {
    let start = |project: &Path| Carve::new(carve, project)?.mcp(Format::Text);
    let (ours, result) = serve(start, &task.carve, django)?;
    if task.facts.is_empty() && result == *django {
        return Err("nothing was changed".into());
    }
    let plain = |reading| -> Result<Talk> {
        let (talk, theirs) = plain::follow(&task.plain, django.clone(), reading)?;
        result.expect_same(&theirs).map(|()| talk)
    };
    let home = TempDir::new()?;
    let (rival, theirs) = serve(|it| serena.start(it, home.path()), &task.serena, django)?;
    (result.without_blank_lines()).expect_same(&theirs.without_blank_lines())?;
    let talks = [
        ours,
        plain(Reading::WholeFiles)?,
        plain(Reading::Frugal)?,
        rival,
    ];
    for talk in &talks {
        if let Some(fact) = task.facts.iter().find(|it| !talk.replies.contains(**it)) {
            return Err(format!("no reply has `{fact}`:\n{}", talk.transcript).into());
        }
    }
    Ok(talks)
}

/// Makes the calls of a new server, on a new copy.
fn serve(
    start: impl Fn(&Path) -> Result<Mcp>,
    calls: &[Call],
    django: &Files,
) -> Result<(Talk, Files)> {
    let copy = TempDir::with_prefix("carve-bench-")?;
    django.write(copy.path())?;
    let (mut server, mut talk) = (start(copy.path())?, Talk::default());
    for (tool, arguments) in calls {
        talk.add(
            tool,
            arguments,
            server.call(tool, arguments.clone())?.text(),
        );
    }
    Ok((talk, Files::read(copy.path())?))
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
