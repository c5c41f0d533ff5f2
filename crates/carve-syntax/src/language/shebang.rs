//! The program that a script's first line names.

/// `python` for `#!/usr/bin/python3.12`, and for `#!/usr/bin/env -S LANG=C python3 -u`.
pub(super) fn interpreter(text: &str) -> Option<&str> {
    let line = text.strip_prefix("#!")?.lines().next()?;
    let words = line.split_ascii_whitespace();
    let programs = words.filter(|word| !word.starts_with('-') && !word.contains('='));
    let mut names = programs.filter_map(|path| path.rsplit('/').next());
    let name = names.find(|name| !matches!(*name, "env" | "busybox" | "npx"))?;
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
