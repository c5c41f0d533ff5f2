//! Markdown for the results.

mod chart;
mod grid;

use std::fmt::{self, Display};
use std::time::Duration;

pub use self::grid::{Figure, Grid};
use crate::{Result, process};

pub fn machine() -> Result<String> {
    // Arm machines give no model name.
    let cpu = process::proc_field("cpuinfo", "model name");
    let cpu = cpu.unwrap_or_else(|_| std::env::consts::ARCH.into());
    let cores = std::thread::available_parallelism()?;
    Ok(format!("- Machine: {cpu}, {cores} cores"))
}

pub struct Table {
    header: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

/// A row of one of the kinds of table.
pub trait Row {
    const HEADER: &[&str];
    fn cells(self) -> Vec<String>;
}

impl<R: Row> FromIterator<R> for Table {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        Self {
            header: R::HEADER.to_vec(),
            rows: rows.into_iter().map(R::cells).collect(),
        }
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "| {} |", self.header.join(" | "))?;
        writeln!(out, "|{}", "---|".repeat(self.header.len()))?;
        let mut rows = self.rows.iter();
        rows.try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))
    }
}

/// Carve's time beside a peer's.
pub struct Versus {
    work: String,
    carve: Duration,
    peer: (&'static str, Duration),
    goal: Option<f64>,
}

impl Versus {
    pub fn new(work: impl Into<String>, carve: Duration, peer: (&'static str, Duration)) -> Self {
        Self {
            work: work.into(),
            carve,
            peer,
            goal: None,
        }
    }

    pub fn goal(mut self, times_faster: f64) -> Self {
        self.goal = Some(times_faster);
        self
    }
}

impl Row for Versus {
    const HEADER: &[&str] = &["Work", "Carve", "Peer", "Peer's time", "Speed-up", "Goal"];

    fn cells(self) -> Vec<String> {
        let (name, peer) = self.peer;
        let ratio = peer.div_duration_f64(self.carve);
        let goal = self.goal.map(|it| verdict(format!("{it}x"), ratio >= it));
        vec![
            self.work,
            time(self.carve),
            name.into(),
            time(peer),
            format!("{ratio:.2}x"),
            goal.unwrap_or_default(),
        ]
    }
}

/// A time with no peer's beside it.
pub struct Timed {
    pub work: &'static str,
    pub time: Duration,
    pub goal: Option<Duration>,
}

impl Row for Timed {
    const HEADER: &[&str] = &["Work", "Carve", "Goal"];

    fn cells(self) -> Vec<String> {
        let goal = self.goal.map(|it| verdict(time(it), self.time <= it));
        vec![self.work.into(), time(self.time), goal.unwrap_or_default()]
    }
}

/// The times for some work and for ten times as much.
pub struct Growth(pub &'static str, pub [Duration; 2]);

impl Row for Growth {
    const HEADER: &[&str] = &["Work", "Small", "Large", "Growth (10x is linear)"];

    fn cells(self) -> Vec<String> {
        let Self(work, [small, large]) = self;
        let ratio = format!("{:.1}x", large.div_duration_f64(small));
        vec![work.into(), time(small), time(large), ratio]
    }
}

/// A number of bytes that should stay within a goal.
pub struct Size {
    pub what: &'static str,
    pub bytes: usize,
    pub goal: usize,
}

impl Row for Size {
    const HEADER: &[&str] = &["What", "Size", "Share of goal", "Goal"];

    fn cells(self) -> Vec<String> {
        vec![
            self.what.into(),
            size(self.bytes),
            format!("{:.0}%", 100.0 * self.bytes as f64 / self.goal as f64),
            verdict(size(self.goal), self.bytes <= self.goal),
        ]
    }
}

fn verdict(goal: String, met: bool) -> String {
    format!("{goal}, {}", if met { "met" } else { "**missed**" })
}

fn time(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

pub fn size(bytes: usize) -> String {
    match bytes {
        ..1_000_000 => format!("{bytes} B"),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
