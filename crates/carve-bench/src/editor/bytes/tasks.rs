//! The ten tasks, on Django 5.2. Each agent is told a name or a trace, and takes no wrong step.

use serde_json::{Value, json};

use super::files::Files;
use super::plain::Step::{self, Grep, GrepIn, Look, ReplaceInHits};
use crate::Result;

/// A tool and its arguments.
pub type Call = (&'static str, Value);

pub struct Task {
    pub title: &'static str,
    pub carve: Vec<Call>,
    pub serena: Vec<Call>,
    pub plain: Vec<Step>,
    /// For a question: what every agent must have been shown.
    pub facts: &'static [&'static str],
}

pub fn all(django: &Files) -> Result<[Task; 10]> {
    Ok([
        fix_from_a_trace(),
        rename(),
        add_a_parameter(),
        change_a_setting(),
        add_a_method(),
        delete_a_function(django)?,
        move_a_function(django)?,
        rewrite_a_pattern(),
        find_callers(),
        outline_a_class(),
    ])
}

fn replace(path: &'static str, old: &str, new: &str) -> Step {
    Step::Replace(path, old.to_owned(), new.to_owned())
}

fn update(id: &str, old: &str, new: &str) -> Value {
    json!({"node_id": id, "old_text": old, "snippet": new})
}

fn find_symbol(name: &str) -> Call {
    ("find_symbol", json!({"name_path_pattern": name}))
}

fn read_symbol(name: &str) -> Call {
    (
        "find_symbol",
        json!({"name_path_pattern": name, "include_body": true}),
    )
}

fn find_users(name: &str, path: &str) -> Call {
    (
        "find_referencing_symbols",
        json!({"name_path": name, "relative_path": path}),
    )
}

fn insert_after(name: &str, path: &str, body: &str) -> Call {
    (
        "insert_after_symbol",
        json!({"name_path": name, "relative_path": path, "body": body}),
    )
}

fn replace_content(path: &str, mode: &str, (old, new): (&str, &str)) -> Call {
    (
        "replace_content",
        json!({"relative_path": path, "needle": old, "repl": new, "mode": mode}),
    )
}

fn fix_from_a_trace() -> Task {
    let file = "django/utils/cache.py";
    let frame = format!("File \"{file}\", line 74, in patch_cache_control");
    let id = format!("{file}::patch_cache_control");
    let old = r#"if "max-age" in cc and "max_age""#;
    let new = r#"if str(cc.get("max-age")).isdecimal() and "max_age""#;
    Task {
        title: "Fix a crash from its trace",
        carve: vec![
            ("error_locate", json!({"traceback": frame})),
            ("inspect", json!({"node_id": id})),
            ("update", update(&id, old, new)),
        ],
        serena: vec![
            read_symbol("patch_cache_control"),
            replace_content(file, "literal", (old, new)),
        ],
        plain: vec![Look(file, 34..=100), replace(file, old, new)],
        facts: &[],
    }
}

fn rename() -> Task {
    let (old, new) = ("constant_time_compare", "secure_equals");
    Task {
        title: "Rename a function, in 6 files",
        carve: vec![("rename", json!({"node_id": old, "new_name": new}))],
        serena: vec![
            find_symbol(old),
            (
                "rename_symbol",
                json!({"name_path": old, "relative_path": "django/utils/crypto.py", "new_name": new}),
            ),
        ],
        plain: vec![Grep(old), ReplaceInHits(old, new)],
        facts: &[],
    }
}

fn add_a_parameter() -> Task {
    let name = "get_valid_filename";
    let (file, caller) = ("django/utils/text.py", "django/core/files/storage/base.py");
    let signature = ("filename(name)", r#"filename(name, space="_")"#);
    let body = (r#"(" ", "_")"#, r#"(" ", space)"#);
    let call = ("filename(name)", r#"filename(name, "-")"#);
    let operation = |id, (old, new)| json!({"tool": "update", "kwargs": update(id, old, new)});
    let operations = [
        operation(name, signature),
        operation(name, body),
        operation("Storage::get_valid_name", call),
    ];
    Task {
        title: "Add a parameter, and pass it",
        carve: vec![
            ("inspect", json!({"node_id": name})),
            ("find_references", json!({"node_id": name})),
            ("batch", json!({"operations": operations})),
        ],
        serena: vec![
            read_symbol(name),
            find_users(name, file),
            replace_content(file, "literal", signature),
            replace_content(file, "literal", body),
            replace_content(caller, "literal", call),
        ],
        plain: vec![
            Grep(name),
            Look(file, 261..=274),
            replace(file, signature.0, signature.1),
            replace(file, body.0, body.1),
            replace(caller, call.0, call.1),
        ],
        facts: &[],
    }
}

fn change_a_setting() -> Task {
    let (file, key) = (
        "django/conf/global_settings.py",
        "DATA_UPLOAD_MAX_NUMBER_FIELDS",
    );
    let (id, snippet) = (format!("{file}::{key}"), format!("{key} = 2000"));
    Task {
        title: "Change a key in the settings",
        carve: vec![("update", json!({"node_id": id, "snippet": snippet}))],
        serena: vec![replace_content(
            file,
            "regex",
            (&format!(r"{key} = \d+"), &snippet),
        )],
        plain: vec![
            GrepIn(file, key),
            replace(file, "FIELDS = 1000", "FIELDS = 2000"),
        ],
        facts: &[],
    }
}

fn add_a_method() -> Task {
    let (file, next) = ("django/core/paginator.py", "\n\nclass Page(");
    let method = "def last_page(self):\n    \"\"\"Return the last Page.\"\"\"\n    return self.page(self.num_pages)";
    let indented = method.replace('\n', "\n    ");
    Task {
        title: "Add a method to a class",
        carve: vec![(
            "insert",
            json!({"parent_id": "Paginator", "snippet": method}),
        )],
        serena: vec![
            find_symbol("Paginator"),
            insert_after("Paginator", file, &format!("    {indented}")),
        ],
        plain: vec![
            Grep(r"^class Paginator\b"),
            GrepIn(file, "^class "),
            replace(file, next, &format!("\n    {indented}\n{next}")),
        ],
        facts: &[],
    }
}

fn delete_a_function(django: &Files) -> Result<Task> {
    let (file, name) = ("django/utils/_os.py", "symlinks_supported");
    Ok(Task {
        title: "Delete a function, if it is unused",
        carve: vec![("delete", json!({"node_id": name}))],
        serena: vec![
            find_symbol(name),
            (
                "safe_delete_symbol",
                json!({"name_path_pattern": name, "relative_path": file}),
            ),
        ],
        plain: vec![
            Grep(name),
            Look(file, 38..=55),
            replace(file, &django.lines(file, 38..=55)?, ""),
        ],
        facts: &[],
    })
}

fn move_a_function(django: &Files) -> Result<Task> {
    let name = "is_same_domain";
    let (from, to) = ("django/utils/http.py", "django/http/request.py");
    let user = "django/middleware/csrf.py";
    let import = ("utils.http import", "http.request import");
    let (function, end) = (django.lines(from, 223..=242)?, "allowed_hosts\n    )\n");
    Ok(Task {
        title: "Move a function, with its imports",
        carve: vec![("move", json!({"node_id": name, "dest_parent_id": to}))],
        serena: vec![
            read_symbol(name),
            find_users(name, from),
            insert_after("validate_host", to, function.trim_end()),
            replace_content(from, "regex", (r"def is_same_domain.*?\n\n\n", "")),
            replace_content(to, "literal", ("is_same_domain, ", "")),
            replace_content(user, "literal", import),
        ],
        plain: vec![
            Grep(name),
            Look(from, 223..=242),
            Look(to, 796..=797),
            replace(from, &function, ""),
            replace(to, end, &format!("{end}\n\n{}\n", function.trim_end())),
            replace(to, "is_same_domain, ", ""),
            replace(user, import.0, import.1),
        ],
        facts: &[],
    })
}

fn rewrite_a_pattern() -> Task {
    // The one match that spans lines.
    let file = "django/conf/__init__.py";
    let wrapped = "(\n                    setting_value, (list, tuple)\n                )";
    let unwrapped = "(setting_value, list | tuple)";
    let (old, new) = ("(list, tuple)", "list | tuple");
    let arguments = json!({
        "pattern": "isinstance($A, (list, tuple))",
        "replacement": "isinstance($A, list | tuple)",
    });
    Task {
        title: "Rewrite a pattern, in 43 files",
        carve: vec![("rewrite", arguments)],
        serena: vec![
            replace_content(file, "literal", (wrapped, unwrapped)),
            (
                "replace_in_files",
                json!({"needle": old, "repl": new, "mode": "literal"}),
            ),
        ],
        plain: vec![
            Grep(r"\(list, tuple\)"),
            Look(file, 180..=182),
            replace(file, wrapped, unwrapped),
            ReplaceInHits(old, new),
        ],
        facts: &[],
    }
}

fn find_callers() -> Task {
    let name = "is_same_domain";
    Task {
        title: "Name the callers of a function",
        carve: vec![("find_references", json!({"node_id": name}))],
        serena: vec![find_symbol(name), find_users(name, "django/utils/http.py")],
        plain: vec![
            Grep(name),
            GrepIn("django/http/request.py", "^def "),
            GrepIn("django/middleware/csrf.py", "^ +def "),
        ],
        facts: &["validate_host", "_origin_verified", "_check_referer"],
    }
}

fn outline_a_class() -> Task {
    let file = "django/forms/forms.py";
    Task {
        title: "List what a class has",
        carve: vec![("subtree", json!({"node_id": "BaseForm"}))],
        serena: vec![(
            "find_symbol",
            json!({"name_path_pattern": "BaseForm", "depth": 1}),
        )],
        plain: vec![
            Grep(r"^class BaseForm\b"),
            GrepIn(file, r"^(class |    def |    \w+ =)"),
        ],
        facts: &["default_renderer", "add_error", "get_initial_for_field"],
    }
}
