//! From a control on screen to its source.

use serde_json::json;

use super::launch::{FRAGILE, place};
use super::stage::{Stage, text};

/// Each candidate, as `node line: why`.
#[track_caller]
fn locate(stage: &mut Stage, window: &str, name: &str) -> Vec<String> {
    let element = stage.on(window, name, json!({}));
    let located = stage.ok("locate", element);
    let candidates = located["candidates"].as_array().unwrap().iter();
    candidates
        .map(|it| {
            format!(
                "{} {}: {}",
                text(&it["node_id"]),
                it["line"],
                text(&it["why"])
            )
        })
        .collect()
}

const MENUS: &str = r#"void edit_menu(void) {
    // "Open" is also here.
    add(_("_Open"));
}

void file_menu(void) {
    add(_("_Open"));
    add(_("Save _As..."));
    add(_("Page _Setup"));
}
"#;
const CHARSETS: &str = r#"CHARSETS = [
    ("KOI8-R", "Cyrillic"),
    ("CP1251", "Cyrillic"),
]
"#;
const GERMAN: &str = "msgid \"Page _Setup\"\nmsgstr \"\"\n\"Seite _einrichten\"\n";
const FRENCH: &str = r#"<?xml version="1.0"?><!DOCTYPE TS><TS><context><message>
<source>Find &amp;&amp; &amp;Replace</source><translation>&amp;Remplacer</translation>
</message></context></TS>"#;
const TOOLBAR: &str = r#"export function Toolbar({ count }) {
  return (
    <button>
      Sign in
    </button>
  );
}
export const Cart = ({ count }) => <button>Cart items: {count}</button>;
"#;

#[test]
fn a_name_is_found_however_the_source_spells_it() {
    let labels = "Open 'Save As…' 'Seite einrichten' Remplacer 'Sign in' 'Cart items: 3' Preferences 'Cyrillic (CP1251)' Unwritten Merge";
    let command = format!("{FRAGILE} {labels}");
    let mut stage = Stage::with_apps(place(), &[], &[("app", &command)]);
    for (path, source) in [
        ("menus.c", MENUS),
        (
            "find.cpp",
            "void Find::build() { add(tr(\"Find && &Replace\")); }\n",
        ),
        ("charsets.py", CHARSETS),
        ("git.py", "NAMES = ['Merge']\nadd(\n    N_('Merge'))\n"),
        ("po/de.po", GERMAN),
        ("i18n/app_fr.ts", FRENCH),
        ("toolbar.jsx", TOOLBAR),
        (
            "main.ui",
            "<object>\n<property name=\"label\">gtk-preferences</property>\n</object>\n",
        ),
        ("README.md", "Press \"Open\", then \"Save As…\".\n"),
        (
            "a_test.py",
            "def test():\n    button(\"Open\")\n    button(\"Save As…\")\n",
        ),
    ] {
        stage.project.write(path, source);
    }
    stage.project.write(".gitignore", "carvesettings.toml\n");
    let window = stage.launch("app");
    for (name, best) in [
        ("Open", "menus.c::file_menu 7: its name, near \"Save As…\""),
        ("Save As…", "menus.c::file_menu 8: its name"),
        (
            "Seite einrichten",
            "menus.c::file_menu 9: its name through po/de.po",
        ),
        (
            "Remplacer",
            "find.cpp::Find::build 1: its name through i18n/app_fr.ts",
        ),
        ("Sign in", "toolbar.jsx::Toolbar 4: its name"),
        ("Cart items: 3", "toolbar.jsx::Cart 8: part of its name"),
        (
            "Cyrillic (CP1251)",
            "charsets.py::CHARSETS 3: part of its name",
        ),
        ("Merge", "git.py:3 3: its name"),
        ("Preferences", "main.ui 2: its stock name"),
    ] {
        let found = locate(&mut stage, &window, name);
        assert!(
            found.first().is_some_and(|it| it.starts_with(best)),
            "{name}: {found:#?}"
        );
    }
    let found = locate(&mut stage, &window, "Open");
    assert!(
        found.len() == 4 && found[2].ends_with("in a test") && found[3].ends_with("in docs"),
        "{found:#?}"
    );
    assert_eq!(locate(&mut stage, &window, "Unwritten"), [""; 0]);
    let unknown = json!({"window": window, "element": "zzzzz"});
    stage.refused("locate", unknown, "unknown_element");
}

const FORM: &str = r#"<ui version="4.0"><class>Form</class><widget class="QDialog" name="Form">
 <layout class="QVBoxLayout" name="column">
  <item><widget class="QPushButton" name="applyButton">
   <property name="text"><string>&amp;Apply</string></property>
  </widget></item>
 </layout>
</widget></ui>
"#;
const SHOW_FORM: &str = "from PyQt5 import QtWidgets, uic
app = QtWidgets.QApplication([])
uic.loadUi('form.ui').exec()
";
const PAGE: &str = r#"<!doctype html><title>Shop</title>
<button id="first">Add</button>
<button id="second">Add</button>
<script>document.getElementById("second").textContent = ["Ad", "ded"].join("")</script>
"#;

#[test]
fn forms_and_pages_lead_to_their_markup() {
    let place = place();
    let chromium = place.chromium(&format!(
        "file://{}",
        place.project.path("page.html").display()
    ));
    let words = chromium.get_args().map(|it| format!(" '{}'", it.display()));
    let chromium = format!("chromium{}", words.collect::<String>());
    let apps = [("form", "/usr/bin/python3 show.py"), ("page", &chromium)];
    let mut stage = Stage::with_apps(place, &[], &apps);
    for (path, source) in [
        ("form.ui", FORM),
        ("show.py", SHOW_FORM),
        ("page.html", PAGE),
    ] {
        stage.project.write(path, source);
    }
    let form = stage.launch("form");
    let found = locate(&mut stage, &form, "Apply");
    assert!(found[0].starts_with("form.ui 4: its name"), "{found:#?}");

    let page = stage.launch("page");
    stage.wait_for(&page, "Added");
    let found = locate(&mut stage, &page, "Added");
    assert!(
        found[0].starts_with("page.html::button#second 3: its ID"),
        "{found:#?}"
    );
}
