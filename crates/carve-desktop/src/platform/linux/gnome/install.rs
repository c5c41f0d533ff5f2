//! Putting our extension where GNOME Shell finds it.

use std::path::PathBuf;
use std::process::Command;

use crate::errors::{Error, Result};

const UUID: &str = "desktop@carve";
/// From this release on, an extension is an ES module.
const FIRST_MODERN: u32 = 45;
const MODULES: [(&str, &str); 3] = [
    ("service.js", include_str!("extension/service.js")),
    ("scene.js", include_str!("extension/scene.js")),
    ("keys.js", include_str!("extension/keys.js")),
];

/// Writes it for the release that is installed and switches it on. Returns its folder.
pub(crate) fn install_extension() -> Result<PathBuf> {
    let version = output_of(&["gnome-shell", "--version"])?;
    let release = version
        .split([' ', '.'])
        .find_map(|it| it.parse::<u32>().ok())
        .ok_or_else(|| Error::refused(format!("{version:?} names no release of GNOME.")))?;
    let entry = match release < FIRST_MODERN {
        true => include_str!("extension/legacy.js"),
        false => include_str!("extension/modern.js"),
    };
    let metadata = serde_json::json!({
        "uuid": UUID,
        "name": "Carve",
        "description": "Tells Carve where windows are, raises them, and hears Esc-Esc.",
        "shell-version": [release.to_string()],
    })
    .to_string();
    let folder = data_home()?.join("gnome-shell/extensions").join(UUID);
    let mut files = [("extension.js", entry), ("metadata.json", &metadata)]
        .into_iter()
        .chain(MODULES);
    std::fs::create_dir_all(&folder)
        .and_then(|()| files.try_for_each(|(name, text)| std::fs::write(folder.join(name), text)))
        .map_err(|error| Error::os("write the extension", error))?;
    enable().map(|()| folder)
}

/// `gnome-extensions enable` knows only those that were there at the last login.
fn enable() -> Result<()> {
    for (key, is_wanted) in [("enabled-extensions", true), ("disabled-extensions", false)] {
        let was = output_of(&["gsettings", "get", "org.gnome.shell", key])?;
        let list = list_with(&was, is_wanted);
        output_of(&["gsettings", "set", "org.gnome.shell", key, &list])?;
    }
    Ok(())
}

/// A list in GVariant's notation, with or without our name. No extension's name needs an escape.
fn list_with(list: &str, is_wanted: bool) -> String {
    let others = list.split('\'').skip(1).step_by(2).filter(|&it| it != UUID);
    let names = Vec::from_iter(others.chain(is_wanted.then_some(UUID)));
    format!("{names:?}")
}

fn data_home() -> Result<PathBuf> {
    std::env::var_os("XDG_DATA_HOME")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".local/share")))
        .ok_or_else(|| Error::refused("There is no home folder, so set XDG_DATA_HOME."))
}

fn output_of<const N: usize>(words: &[&str; N]) -> Result<String> {
    let output = Command::new(words[0]).args(&words[1..]).output();
    let output = output.map_err(|error| Error::os(&format!("run {}", words[0]), error))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(Error::refused(format!(
            "{} failed: {}",
            words[0],
            text(&output.stderr)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::list_with;

    #[test]
    fn other_extensions_stay_as_they_are() {
        assert_eq!(list_with("@as []", true), r#"["desktop@carve"]"#);
        let both = "['desktop@carve', 'dock@a.b']";
        assert_eq!(list_with(both, true), r#"["dock@a.b", "desktop@carve"]"#);
        assert_eq!(list_with(both, false), r#"["dock@a.b"]"#);
    }
}
