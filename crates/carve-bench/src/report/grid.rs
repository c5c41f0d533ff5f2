//! Tables with a row for each piece of work and a column for each project.

use std::fmt::{self, Display};
use std::time::Duration;

use super::{Table, chart, size, time};

/// What one job found on one project.
pub struct Figure {
    work: String,
    text: String,
    speed_up: Option<f64>,
    /// The least speed-up that will do.
    goal: Option<f64>,
}

impl Figure {
    pub fn text(work: impl Into<String>, text: String) -> Self {
        Self {
            work: work.into(),
            text,
            speed_up: None,
            goal: None,
        }
    }

    pub fn time(work: impl Into<String>, taken: Duration) -> Self {
        Self::text(work, time(taken))
    }

    pub fn size(what: &str, bytes: usize, goal: Option<usize>) -> Self {
        let verdict =
            goal.map(|goal| format!(" (goal {})", super::verdict(size(goal), bytes <= goal)));
        Self::text(what, size(bytes) + &verdict.unwrap_or_default())
    }

    /// The times for some work and for ten times as much.
    pub fn growth(work: &str, [small, large]: [Duration; 2]) -> Self {
        let ratio = large.div_duration_f64(small);
        Self::text(
            work,
            format!("{} and {}, {ratio:.1}x", time(small), time(large)),
        )
    }

    pub fn versus(work: impl Display, carve: Duration, (peer, theirs): (&str, Duration)) -> Self {
        Self {
            speed_up: Some(theirs.div_duration_f64(carve)),
            ..Self::time(format!("{work}, against {peer}"), carve)
        }
    }

    pub fn goal(self, speed_up: f64) -> Self {
        let goal = Some(speed_up);
        Self { goal, ..self }
    }
}

impl Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = &self.text;
        // Rounded down, so that a miss never reads as the goal.
        match (
            self.speed_up.map(|it| (it * 10.0).floor() / 10.0),
            self.goal,
        ) {
            (None, _) => write!(out, "{text}"),
            (Some(ratio), Some(goal)) if ratio < goal => {
                write!(out, "{text}, **{ratio:.1}x** of {goal}x")
            }
            (Some(ratio), _) => write!(out, "{text}, {ratio:.1}x"),
        }
    }
}

struct Cell {
    table: &'static str,
    project: &'static str,
    figure: Figure,
}

#[derive(Default)]
pub struct Grid(Vec<Cell>);

impl Grid {
    pub fn add(&mut self, table: &'static str, project: &'static str, figures: Vec<Figure>) {
        let cell = |figure| Cell {
            table,
            project,
            figure,
        };
        self.0.extend(figures.into_iter().map(cell));
    }

    pub fn chart(&self) -> String {
        let dots = self.0.iter().filter_map(
            |Cell {
                 project, figure, ..
             }| {
                Some(chart::Dot {
                    work: &figure.work,
                    project,
                    speed_up: figure.speed_up?,
                    goal: figure.goal?,
                })
            },
        );
        chart::draw(&Vec::from_iter(dots))
    }
}

impl Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for title in distinct(self.0.iter().map(|it| it.table)) {
            let cells = self.0.iter().filter(|it| it.table == title);
            let projects = distinct(cells.clone().map(|it| it.project));
            let row = |work: &str| {
                let own = cells.clone().filter(|it| it.figure.work == work);
                let text = |&project| own.clone().find(|it| it.project == project);
                let texts = projects
                    .iter()
                    .map(|it| text(it).map_or_default(|it| it.figure.to_string()));
                std::iter::once(work.to_owned()).chain(texts).collect()
            };
            let works = distinct(cells.clone().map(|it| &*it.figure.work));
            let table = Table {
                header: [&["Work"], &projects[..]].concat(),
                rows: works.into_iter().map(row).collect(),
            };
            write!(out, "\n## {title}\n\n{table}")?;
        }
        Ok(())
    }
}

/// In the order of their first appearance.
pub(super) fn distinct<'a>(all: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    all.filter(|it| seen.insert(*it)).collect()
}
