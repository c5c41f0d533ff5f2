//! Names that a file system takes for something other than what they spell.

/// Whether a file system that ignores case, and trailing dots and spaces, takes `name` for `wanted`.
pub(crate) fn is_named(name: &str, wanted: &str) -> bool {
    let name = name.trim_end_matches(['.', ' ']);
    name.eq_ignore_ascii_case(wanted) || (cfg!(target_os = "macos") && folds_to(name, wanted))
}

/// macOS folds case by Unicode's rules, under which `ſ` is `s` and `ﬆ` is `st`.
fn folds_to(name: &str, wanted: &str) -> bool {
    !name.is_ascii() && name.to_uppercase().eq_ignore_ascii_case(wanted)
}

/// Whether Windows keeps a file under this name. It takes others for a device, for a stream of
/// another file, or for a shorter name.
pub(crate) fn is_plain_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || matches!(port.map(str::parse), Some(Ok('1'..='9' | '¹' | '²' | '³')));
    !is_device && !name.ends_with(['.', ' ']) && !name.contains(['<', '>', ':', '"', '|', '?', '*'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_that_folds_does_not_disguise_a_name() {
        assert!(folds_to("Carveſettings.toml", "carvesettings.toml"));
        assert!(!folds_to("carvésettings.toml", "carvesettings.toml"));
    }

    #[test]
    fn windows_keeps_no_device_or_stream_as_a_file() {
        for name in [
            "nul", "Aux.c", "con .txt", "COM1", "lpt²", "a.py:x", "a.", "a ", "a?",
        ] {
            assert!(!is_plain_on_windows(name), "{name}");
        }
        for name in [
            "null",
            "console.js",
            "com",
            "com10",
            "a.nul",
            ".git",
            "a b.py",
        ] {
            assert!(is_plain_on_windows(name), "{name}");
        }
    }
}
