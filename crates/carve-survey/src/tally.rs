//! Counts of what passed, by language and check.

use std::collections::BTreeMap;
use std::sync::Mutex;

use carve_syntax::Node;

#[derive(Default)]
pub struct Tally(Mutex<BTreeMap<(&'static str, &'static str), Counts>>);

#[derive(Default)]
struct Counts {
    passed: usize,
    failures: Vec<String>,
}

impl Tally {
    pub fn record(&self, check: &'static str, node: Node, result: Result<(), String>) {
        let mut all = self.0.lock().expect("no survey panics while counting");
        let counts = all
            .entry((node.document().language().name(), check))
            .or_default();
        match result {
            Ok(()) => counts.passed += 1,
            Err(why) => {
                counts
                    .failures
                    .push(format!("{} (line {})\n{why}", node.id(), node.lines().0))
            }
        }
    }

    /// Prints the counts. True if something was tried and everything passed.
    pub fn report(self, show: usize) -> bool {
        let mut all = self
            .0
            .into_inner()
            .expect("no survey panics while counting");
        for ((language, check), counts) in &mut all {
            counts.failures.sort();
            counts
                .failures
                .iter()
                .take(show)
                .for_each(|failure| println!("FAILED {language}, {check}: {failure}"));
        }
        for ((language, check), Counts { passed, failures }) in &all {
            println!(
                "{language:<11}{check:<34}{passed:>7} of {}",
                passed + failures.len()
            );
        }
        !all.is_empty() && all.values().all(|counts| counts.failures.is_empty())
    }
}

pub fn expect_text(wanted: &str, got: &str) -> Result<(), String> {
    if wanted == got {
        return Ok(());
    }
    let diff = similar::TextDiff::from_lines(wanted, got)
        .unified_diff()
        .context_radius(2)
        .to_string();
    Err(diff
        .lines()
        .take(24)
        .map(|line| format!("  {line:.140}\n"))
        .collect())
}
