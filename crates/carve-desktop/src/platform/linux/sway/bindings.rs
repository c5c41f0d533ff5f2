//! Whether sway would keep a chord for itself. It lists no bindings, so its settings are read.

use crate::models::{Chord, Modifier};
use crate::platform::linux::wayland::symbol_name;

/// Included files are not in `settings`. Nearly all that they bind uses Meta, so that always counts.
pub(super) fn is_bound(settings: &str, chord: &Chord) -> bool {
    let mut variables = Vec::<(&str, &str)>::new();
    let mut blocks = Vec::new();
    let mut is_its_binding = |line| {
        let words = Vec::from_iter(str::split_whitespace(line));
        let is_in_mode = blocks.contains(&"mode");
        let rest = match words[..] {
            ["set", name, value] => {
                variables.push((name, value));
                // So that `$mod2` is not taken for `$mod` and a 2.
                variables.sort_by_key(|it| std::cmp::Reverse(it.0.len()));
                return false;
            }
            [kind, .., "{"] => {
                blocks.push(kind);
                return false;
            }
            ["}"] => {
                blocks.pop();
                return false;
            }
            ["bindsym", ref rest @ ..] => rest,
            _ if blocks.last() == Some(&"bindsym") => &words,
            _ => return false,
        };
        let keys = rest
            .iter()
            .find(|it| !it.starts_with("--"))
            .copied()
            .unwrap_or_default();
        let keys = variables
            .iter()
            .fold(keys.to_owned(), |keys, (name, value)| {
                keys.replace(name, value)
            });
        !is_in_mode && spells(&keys, chord)
    };
    chord.modifiers().contains(&Modifier::Meta) || settings.lines().any(&mut is_its_binding)
}

fn spells(keys: &str, chord: &Chord) -> bool {
    let mut parts = keys.rsplit('+');
    let is_its_key = parts
        .next()
        .zip(symbol_name(chord.key()))
        .is_some_and(|(one, other)| one.eq_ignore_ascii_case(other));
    let held: Result<Vec<Modifier>, _> = parts.map(str::parse).collect();
    is_its_key
        && held.is_ok_and(|held| {
            held.len() == chord.modifiers().len()
                && held.iter().all(|it| chord.modifiers().contains(it))
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn bindings_of_the_default_mode_are_found_however_they_are_written() {
        let settings = "set $mod Mod1\nset $left h\n# bindsym Ctrl+c kill\nbindsym --to-code $mod+Shift+$left move left\n\
            mode \"resize\" {\n bindsym Return mode default\n}\nbindsym --locked {\n Control+Prior workspace prev\n}\n";
        let is_bound = |chord: &str| super::is_bound(settings, &chord.parse().unwrap());
        assert_eq!(
            ["alt+shift+h", "ctrl+PageUp", "meta+x"].map(is_bound),
            [true; 3]
        );
        assert_eq!(["alt+h", "Return", "ctrl+c"].map(is_bound), [false; 3]);
    }
}
