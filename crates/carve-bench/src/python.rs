//! Reads Python line by line, so that expected answers come from none of the tools being timed.
//! It is right for code formatted with Black, which is all it is asked about.

fn in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !in_word(it))
        .filter(|word| !word.is_empty())
}

/// Each line with its number.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
}

/// Like [`lines`], but without comments and triple-quoted strings.
pub fn code_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut quoted = false;
    lines(text).filter_map(move |(number, line)| {
        let began_quoted = quoted;
        quoted ^= line.matches(r#"""""#).count() % 2 == 1;
        let code = line.split('#').next()?.split(r#"""""#).next()?;
        (!began_quoted).then_some((number, code))
    })
}

/// The name in a `def` or `class` header, anywhere in a line.
pub fn defined(line: &str) -> Option<&str> {
    ["def ", "class "].into_iter().find_map(|keyword| {
        let (before, rest) = line.split_once(keyword)?;
        let (name, _) = rest.split_once(['(', ':'])?;
        (!before.ends_with(in_word) && name.chars().all(in_word)).then_some(name)
    })
}

/// What an outline must list: top-level classes and functions, and the members of those classes.
pub fn outline(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut in_class = false;
    for (_, line) in code_lines(text) {
        let Some(name) = defined(line) else { continue };
        let indent = line.len() - line.trim_start().len();
        if indent == 0 {
            in_class = line.starts_with("class ");
        }
        if indent == 0 || (indent == 4 && in_class) {
            names.push(name);
        }
    }
    names
}
