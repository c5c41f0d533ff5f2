//! Starting `sh` with a script, and with words that it must take exactly as they are.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The script, in `folder`, without the server's secret.
pub(super) fn shell(script: &str, words: &[String], folder: &Path) -> Command {
    let mut command;
    if cfg!(windows) {
        let found = std::env::var_os("PATH").and_then(|it| find_on_windows(&it));
        command = Command::new(found.unwrap_or_else(|| "sh".into()));
        pass_by_environment(&mut command, script, words);
    } else {
        command = Command::new("sh");
        command.args(["-c", script, "sh"]).args(words);
    }
    command.current_dir(folder).env_remove("CARVE_TOKEN");
    command
}

/// Git for Windows has one, but puts only its `cmd` folder on the path.
fn find_on_windows(path: &OsStr) -> Option<PathBuf> {
    let folders = std::env::split_paths(path).filter(|it| it.is_absolute());
    let mut places = folders.map(|folder| match folder.join("git.exe").is_file() {
        true => folder.with_file_name("bin").join("sh.exe"),
        false => folder.join("sh.exe"),
    });
    places.find(|it| it.is_file())
}

/// On Windows `sh` splits its own command line, and would act on the quotes and stars in a word.
fn pass_by_environment(command: &mut Command, script: &str, words: &[String]) {
    let mut preamble = "set --".to_owned();
    for (number, word) in words.iter().enumerate() {
        command.env(format!("CARVE_WORD_{number}"), word);
        preamble += &format!(r#" "$CARVE_WORD_{number}""#);
    }
    let starter = format!(r#"{preamble}; eval "$CARVE_SCRIPT""#);
    command
        .env("CARVE_SCRIPT", script)
        .args(["-c", &starter, "sh"]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_pass_through_the_environment_unchanged() {
        let words = ["it's", "*", "", r#"a "b" \"#, "$(exit)"].map(String::from);
        let mut command = Command::new(shell("", &[], Path::new(".")).get_program());
        pass_by_environment(&mut command, r#"printf '[%s]' "$@""#, &words);
        let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
        assert_eq!(printed, r#"[it's][*][][a "b" \][$(exit)]"#);
    }

    #[test]
    fn the_shell_is_found_beside_git() {
        let git = tempfile::tempdir().unwrap();
        let [program, shell] = [["cmd", "git.exe"], ["bin", "sh.exe"]].map(|[folder, name]| {
            let folder = git.path().join(folder);
            std::fs::create_dir(&folder).unwrap();
            std::fs::write(folder.join(name), "").unwrap();
            folder.join(name)
        });
        assert_eq!(find_on_windows(git.path().as_os_str()), None);
        let folder = program.parent().unwrap();
        assert_eq!(find_on_windows(folder.as_os_str()), Some(shell));
    }
}
