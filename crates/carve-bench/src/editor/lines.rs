//! Reads code line by line, so that expected answers come from none of the tools being timed.
//! It is right for the formatted code that it is asked about.

/// A language, as this reader and each tool know it.
pub struct Tongue {
    /// To Carve and ast-grep.
    pub name: &'static str,
    pub ctags: &'static str,
    /// Also ripgrep's name for it.
    pub extension: &'static str,
    /// A function named `bench_added`.
    pub sample: &'static str,
    comment: &'static str,
    /// What stands before the name of a function or a type.
    keywords: &'static [&'static str],
}

pub const PYTHON: Tongue = Tongue {
    name: "python",
    ctags: "Python",
    extension: "py",
    sample: "def bench_added():\n    return 1",
    comment: "#",
    keywords: &["def ", "async def ", "class "],
};

pub const TYPESCRIPT: Tongue = Tongue {
    name: "typescript",
    ctags: "TypeScript",
    extension: "ts",
    sample: "function bench_added() {\n  return 1\n}",
    comment: "//",
    keywords: &["function ", "class ", "interface "],
};

pub const GO: Tongue = Tongue {
    name: "go",
    ctags: "Go",
    extension: "go",
    sample: "func bench_added() int {\n\treturn 1\n}",
    comment: "//",
    keywords: &["func ", "type "],
};

fn in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !in_word(it))
        .filter(|word| !word.is_empty())
}

/// Each line with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
}

impl Tongue {
    /// Like [`numbered`], but without comments and triple-quoted strings.
    pub fn code_lines<'t>(&self, text: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
        let mut quoted = false;
        numbered(text).filter_map(move |(number, line)| {
            let is_prose = quoted || line.trim_start().starts_with("* ");
            quoted ^= self.comment == "#" && line.matches(r#"""""#).count() % 2 == 1;
            let code = line.split(self.comment).next()?.split(r#"""""#).next()?;
            (!is_prose).then_some((number, code))
        })
    }

    /// The name of the function or type whose header starts the line.
    pub fn defined<'t>(&self, line: &'t str) -> Option<&'t str> {
        let line = line.trim_start().trim_start_matches("export ");
        let rest = self.keywords.iter().find_map(|it| line.strip_prefix(it))?;
        rest.split(|it| !in_word(it))
            .next()
            .filter(|it| !it.is_empty())
    }

    /// What an outline must list: top-level types and functions, and the methods of Python's classes.
    pub fn outline<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let mut names = Vec::new();
        let mut in_class = false;
        for (_, line) in self.code_lines(text) {
            let Some(name) = self.defined(line) else {
                continue;
            };
            let indent = line.len() - line.trim_start().len();
            if indent == 0 {
                in_class = line.starts_with("class ") && self.comment == "#";
            }
            if indent == 0 || (indent == 4 && in_class) {
                names.push(name);
            }
        }
        names
    }
}
