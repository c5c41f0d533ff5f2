//! The ways in which programs write a place in their source.

use std::sync::LazyLock;

use regex::Regex;

use super::Frame;

/// A longer line is data, such as a minified file that a runtime quotes.
const LONGEST_LINE: usize = 4096;

/// Tried in order on each line. `FILE` is a path with an extension, and `LINE` a number.
const FORMATS: &[&str] = &[
    // Python.
    r#"File "(?<file>[^"]+)", line LINE(?:, in (?<function>.+))?"#,
    // The JVM. A module or a class loader may come before the class.
    r"\bat (?:\S*/)?(?<function>(?:(?<package>[\w.$]+)\.)?[\w$]+\.[^.(]+)\((?<file>[^():]+):LINE\)",
    // .NET and Mono.
    r"\bat (?<function>[^(]+?) ?\(.*\).* in FILE:(?:line )?LINE\s*$",
    // A Rust panic. Before 1.73 its message came first.
    r"panicked at (?:'.*', )?FILE:LINE:\d",
    // V8, then a bare place in V8 or in a Rust backtrace.
    r"\bat (?:async )?(?<function>.+?) \((?:eval at .+? \()*(?<file>.+?):LINE:\d+\)",
    r"^\W*at (?:async )?(?<file>.+?):LINE(?::\d+|\s*$)",
    // Chromium's and Electron's log of an uncaught error.
    r#""Uncaught .*", source: FILE \(LINE\)\s*$"#,
    // Ruby, and pytest's short form.
    r"^\s*(?:from |# )?FILE:LINE: ?in [`']?(?<function>[^']+)",
    // Firefox and Safari.
    r"^\s*(?<function>[^@\s]*(?: code)?)@(?<file>[\w-]+://.+?):LINE(?::\d+)?\s*$",
    // PHP. A frame names the function that it calls, not the one that it is in.
    r"^#\d+ FILE\(LINE\): ",
    r"\bin (?<file>(?:[A-Za-z]:)?[^:]+?\.php)(?::| on line )LINE",
    // Go.
    r"^\s+(?<file>.+\.go):LINE(?: \+0x.*)?\s*$",
    // tsc and MSBuild, Maven, then a shell.
    r"^\s*FILE\(LINE(?:,\d+)*\) ?: ",
    r"^(?:\[\w+\] )?FILE:\[LINE,\d+\]",
    r"^FILE: line LINE: ",
    // Compilers, linters and pytest: at the start of a line, where a path may have spaces.
    r"^\s*(?:--> |::: |[┌╭]─\[? ?)FILE:LINE",
    r"^(?<file>(?:[A-Za-z]:)?[^\s:][^:]*?\.[A-Za-z]\w*):LINE:",
    r#"(?:^|[\s(\['"])(?<file>(?:\w+://[^/\s]*|[A-Za-z]:)?[^\s:(\['"]+\.[A-Za-z]\w*):LINE:(?:\d|\s|$)"#,
];

/// What a stack trace has and a warning does not, although both name a place.
const TRACE_MARKS: &[&str] = &[
    r"Traceback \(most recent call last\)|^Fatal Python error",
    r"panicked at |^goroutine \d+ \[",
    r"^\s+at .*:(?:line )?\d+|^\s+from .*:\d+:in |^#\d+ .*[:(]\d+",
    r#""Uncaught |JS ERROR: "#,
    // What a wrapper's shell says of a native crash. Its own exit status may not tell.
    r"(?:^|: +\d+ )(?:Segmentation fault|Bus error|Illegal instruction|Aborted \(core dumped\))",
];

struct Patterns {
    trace: Regex,
    frames: Vec<Regex>,
    /// The line above a place in a Rust backtrace or a Go one.
    caller: Regex,
    /// ESLint names a file once, above its problems.
    heading: Regex,
    problem: Regex,
    colour: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let compile = |format: &str| {
        let format = (format.replace("LINE", r"(?<line>\d+)"))
            .replace("FILE", r"(?<file>\S.*?\.[A-Za-z]\w*)")
            // Unicode classes would take a hundred times as long to compile.
            .replace(r"\d", "[0-9]")
            .replace(r"\w", "[[:word:]]")
            .replace(r"\W", "[[:^word:]]")
            .replace(r"\b", r"(?-u:\b)");
        Regex::new(&format).expect("the pattern is valid")
    };
    Patterns {
        trace: compile(&format!("(?m){}", TRACE_MARKS.join("|"))),
        frames: FORMATS.iter().copied().map(compile).collect(),
        caller: compile(r"^\s*\d+:\s+(?:0x\w+ - )?(\S.*)$|^created by (\S+)|^(\S+)\(.*\)$"),
        heading: compile(r"^FILE$"),
        problem: compile(r"^\s+LINE:\d+\s+(?:error|warning)\s"),
        colour: compile(r"\x1b\[[\d;]*[mK]"),
    }
});

/// Whether a program's output shows that it met an error which it did not handle.
pub fn has_stack_trace(output: &str) -> bool {
    !output.is_empty()
        && PATTERNS
            .trace
            .is_match(&PATTERNS.colour.replace_all(output, ""))
}

/// The frames in `trace`, in its order.
pub fn parse_frames(trace: &str) -> Vec<Frame> {
    let trace = PATTERNS.colour.replace_all(trace, "");
    let (mut frames, mut above, mut heading) = (Vec::new(), "", "");
    for line in trace.lines().filter(|line| line.len() <= LONGEST_LINE) {
        if PATTERNS.heading.is_match(line) {
            heading = line;
        }
        frames.extend(problem(line, heading).or_else(|| frame(line, above)));
        above = line;
    }
    frames
}

fn frame(line: &str, above: &str) -> Option<Frame> {
    let found = PATTERNS
        .frames
        .iter()
        .find_map(|format| format.captures(line))?;
    let file = &found["file"];
    let caller = || {
        let is_below =
            line.starts_with([' ', '\t']) && (file.ends_with(".rs") || file.ends_with(".go"));
        let caller = PATTERNS.caller.captures(above).filter(|_| is_below)?;
        caller.iter().skip(1).flatten().next()
    };
    let function = found.name("function").or_else(caller);
    Some(Frame {
        file: file.to_owned(),
        line: found["line"].parse().ok()?,
        function: function.map_or("", |it| it.as_str().trim()).to_owned(),
        package: found
            .name("package")
            .map(|it| it.as_str().replace('.', "/")),
    })
}

fn problem(line: &str, heading: &str) -> Option<Frame> {
    let found = PATTERNS
        .problem
        .captures(line)
        .filter(|_| !heading.is_empty())?;
    Some(Frame {
        file: heading.to_owned(),
        line: found["line"].parse().ok()?,
        function: String::new(),
        package: None,
    })
}
