//! The diff in a real change's text reply. A model knows what it just wrote, moved or deleted, so
//! it needs to see only where that happened.

use crate::reply::cut;

const LIMIT: usize = 480;
/// A run of added or of removed lines is whole up to this length. Of a longer one, its start shows.
const LONGEST_RUN: usize = 6;
const START: usize = 3;

pub(crate) fn echo(diff: &str) -> String {
    let lines = Vec::from_iter(diff.split_inclusive('\n'));
    let mut text = String::new();
    for run in lines.chunk_by(|a, b| sign(a).is_some() && sign(a) == sign(b)) {
        if run.len() > LONGEST_RUN {
            text += &format!(
                "{}… {} more lines\n",
                run[..START].concat(),
                run.len() - START
            );
        } else {
            text += &run.concat();
        }
    }
    cut(&text, LIMIT, "")
}

/// Of a line that was added or removed.
fn sign(line: &str) -> Option<char> {
    let is_header = line.starts_with("--- ") || line.starts_with("+++ ");
    (line.chars().next()).filter(|it| matches!(it, '+' | '-') && !is_header)
}

#[cfg(test)]
mod tests {
    use super::echo;

    #[test]
    fn a_long_run_shrinks_and_the_next_file_still_shows() {
        let next = "--- a/b.py\n+++ b/b.py\n@@ -1 +1 @@\n-x\n+y\n";
        let diff = |removed| format!("@@ -1,9 +1 @@\n a\n{}{next}", "-b\n".repeat(removed));
        assert_eq!(echo(&diff(6)), diff(6));
        assert_eq!(
            echo(&diff(8)),
            format!("@@ -1,9 +1 @@\n a\n-b\n-b\n-b\n… 5 more lines\n{next}")
        );
    }
}
