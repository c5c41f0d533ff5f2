//! What only some kinds of node have: a value, and a label that stands elsewhere.

use super::apps::Toolkit;
use super::bus::{ACCESSIBLE, Caller, Object, Reference};
use crate::perception::{Flags, Node, Role};
use crate::platform::LONGEST_VALUE;

pub(super) const VALUE: &str = "org.a11y.atspi.Value";
const TEXT: &str = "org.a11y.atspi.Text";
/// The first stands in a text for a child. Firefox puts the second after an emoji.
const FILLERS: [char; 2] = ['\u{fffc}', '\u{feff}'];

/// Parts of the names of password fields.
const SECRETS: &[&str] = &[
    "passw",
    "passphrase",
    "kennwort",
    "mot de passe",
    "contraseña",
    "senha",
    "пароль",
    "パスワード",
    "密码",
    "密碼",
];

pub(super) async fn fill_in(caller: &Caller, toolkit: Toolkit, object: &Object, node: &mut Node) {
    if node.role == Role::Dropdown {
        node.value = choice(caller, toolkit, object, node).await;
        // Without a name of its own, it goes by what is chosen.
        if node.value.as_ref() == Some(&node.name) {
            node.name.clear();
        }
    }
    if node.name.is_empty() && (node.role.is_field() || node.role == Role::Slider) {
        node.name = label(caller, object).await.unwrap_or_default();
    }
    // GTK 4 marks only its own password widget, and gives away the text of any other hidden entry.
    if toolkit == Toolkit::Gtk4 && node.role == Role::TextInput {
        let name = format!("{} {}", node.name, node.description).to_lowercase();
        node.flags |= if SECRETS.iter().any(|it| name.contains(it))
            || name
                .split(|it: char| !it.is_alphanumeric())
                .any(|it| matches!(it, "pin" | "secret"))
        {
            Flags::PASSWORD
        } else {
            Flags::empty()
        };
    }
    // A page may name a button one thing and show another on it.
    if toolkit.is_browser() && node.role == Role::Button {
        let shown: String = caller
            .call(object, TEXT, "GetText", &(0, -1))
            .await
            .unwrap_or_default();
        let shown = shown.replace(FILLERS, "");
        if !node.name.contains(shown.trim()) {
            node.description = format!("{shown} {}", node.description).trim().to_owned();
        }
    }
    // In Firefox a run of text is no node, but belongs to the box or item around it.
    if toolkit == Toolkit::Firefox
        && node.name.is_empty()
        && node.has(Flags::SHOWING)
        && matches!(node.role, Role::Container | Role::ListItem)
    {
        node.name = text(caller, object)
            .await
            .unwrap_or_default()
            .trim()
            .to_owned();
        if node.role == Role::Container && !node.name.is_empty() {
            node.role = Role::Text;
        }
    }
    node.value = match node.role {
        _ if node.has(Flags::PASSWORD) => None,
        Role::TextInput | Role::SpinButton | Role::Terminal => text(caller, object).await,
        Role::Dropdown if node.has(Flags::EDITABLE) => text(caller, object).await,
        Role::Text | Role::TableCell if node.name.is_empty() && toolkit != Toolkit::Chromium => {
            node.name = text(caller, object)
                .await
                .unwrap_or_default()
                .trim()
                .to_owned();
            None
        }
        Role::Slider | Role::Progress | Role::ScrollBar => {
            let number = caller.get::<f64>(object, VALUE, "CurrentValue").await;
            number.map(|it| ((it * 1000.0).round() / 1000.0).to_string())
        }
        _ => node.value.take(),
    };
}

/// A page's `id`, or else the toolkit's own ID for the object.
pub(super) async fn identifier(caller: &Caller, object: &Object) -> String {
    if let Some(id) = caller.attribute(object, "id").await {
        return id;
    }
    let id: String = caller
        .get(object, ACCESSIBLE, "AccessibleId")
        .await
        .unwrap_or_default();
    // Qt gives a path from the application down, with a class for each object that has no name.
    let own = id.rsplit('.').next().unwrap_or_default();
    let is_class = own
        .strip_prefix('Q')
        .is_some_and(|it| it.starts_with(char::is_uppercase));
    // Chromium numbers its nodes.
    if is_class || own.parse::<i64>().is_ok() {
        String::new()
    } else {
        own.to_owned()
    }
}

async fn text(caller: &Caller, object: &Object) -> Option<String> {
    // GTK 4 does not take -1 for the end.
    let length: i32 = caller.get(object, TEXT, "CharacterCount").await?;
    if length <= 0 {
        return Some(String::new());
    }
    let text: String = caller
        .call(
            object,
            TEXT,
            "GetText",
            &(0, length.min(LONGEST_VALUE as i32)),
        )
        .await?;
    Some(
        text.replace(FILLERS, "")
            + if length > LONGEST_VALUE as i32 {
                "…"
            } else {
                ""
            },
    )
}

async fn label(caller: &Caller, object: &Object) -> Option<String> {
    const LABELLED_BY: u32 = 2;
    let relations: Option<Vec<(u32, Vec<Reference>)>> =
        caller.call(object, ACCESSIBLE, "GetRelationSet", &()).await;
    let labels = relations
        .iter()
        .flatten()
        .filter(|(kind, _)| *kind == LABELLED_BY)
        .flat_map(|(_, all)| all);
    match labels.filter_map(Object::of).next() {
        Some(label) => Some(caller.name(&label).await),
        None => caller.attribute(object, "placeholder-text").await,
    }
}

async fn choice(
    caller: &Caller,
    toolkit: Toolkit,
    dropdown: &Object,
    node: &Node,
) -> Option<String> {
    let list = match toolkit {
        Toolkit::Qt => return Some(node.name.clone()),
        Toolkit::Gtk4 => return None,
        Toolkit::Atk => dropdown.clone(),
        Toolkit::Chromium | Toolkit::Firefox => {
            caller
                .object(dropdown, ACCESSIBLE, "GetChildAtIndex", &0)
                .await?
        }
    };
    let chosen = caller
        .object(&list, "org.a11y.atspi.Selection", "GetSelectedChild", &0)
        .await?;
    Some(caller.name(&chosen).await)
}
