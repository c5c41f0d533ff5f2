//! How likely a file is to be the source of a running program, going by its path.

use carve_workspace::WorkspacePath;

const PROSE: &[&str] = &[
    "md", "markdown", "rst", "txt", "adoc", "org", "page", "docbook", "tex", "1", "desktop", "log",
    "patch", "diff", "svg",
];
const DOC_FOLDERS: &[&str] = &["doc", "docs", "documentation", "man"];
const DOC_FILES: &[&str] = &[
    "help",
    "manual",
    "readme",
    "changelog",
    "changes",
    "news",
    "todo",
    "appdata",
    "metainfo",
];
const TESTS: &[&str] = &[
    "test", "tests", "tst", "testing", "spec", "specs", "e2e", "fixtures", "stories", "snap",
    "conftest",
];
const DERIVED: &[&str] = &["dist", "generated", "min", "vendor", "3rdparty", "moc"];

/// A factor for the file's scores, and the reason if it is under 1.
pub(super) fn standing(path: &WorkspacePath) -> (f64, Option<&'static str>) {
    let (name, folders) = (path.name(), path.as_str().to_lowercase());
    let lower = name.to_lowercase();
    let is_under = |list: &[&str]| {
        folders
            .split('/')
            .rev()
            .skip(1)
            .any(|it| list.contains(&it.trim_matches('_')))
    };
    let is_called = |list: &[&str]| lower.split(['.', '_', '-']).any(|it| list.contains(&it));
    let extension = lower.rsplit_once('.').map_or("", |it| it.1);
    // `help_dialog.py` is code, and `help.html` is not.
    let may_be_prose = matches!(extension, "" | "html" | "htm" | "xml" | "in");
    if PROSE.contains(&extension)
        || is_under(DOC_FOLDERS)
        || (may_be_prose && (is_called(DOC_FILES) || is_under(DOC_FILES)))
    {
        (0.15, Some("in docs"))
    } else if is_under(TESTS)
        || is_called(TESTS)
        || name.contains("Test.")
        || name.contains("Tests.")
    {
        (0.2, Some("in a test"))
    } else if is_under(DERIVED)
        || is_called(DERIVED)
        || (lower.starts_with("ui_") && extension == "h")
    {
        (0.5, Some("in generated or borrowed code"))
    } else {
        (1.0, None)
    }
}
