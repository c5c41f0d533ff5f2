//! Key presses and text.

use std::collections::HashSet;
use std::rc::Rc;

use super::TEXT_LIMIT;
use super::operation::Operation;
use crate::errors::{Error, Result};
use crate::models::{Chord, Key};
use crate::perception::{Flags, Role, Tree};
use crate::platform::{Adjustment, Event, Scope};
use crate::safety::{gate, keys, shortcut};

/// The characters that one token of rule 4 pays for.
const PER_TOKEN: usize = 64;

impl Operation<'_> {
    pub fn press(&mut self, chord: &Chord) -> Result<()> {
        if let Key::Char(character) = chord.key() {
            check_typable(character)?;
        }
        if shortcut::is_system_wide(chord) {
            return Err(Error::InputDiverted {
                detail: format!("{chord} is a shortcut of the desktop"),
            });
        }
        if shortcut::opens_context_menu(chord) {
            self.check_context_menu_would_show()?;
        }
        self.refuse(shortcut::closes_window(chord).then(|| "Quit".to_owned()))?;
        self.keys_are_public = true;
        self.press_all(std::slice::from_ref(chord))
    }

    fn press_all(&mut self, chords: &[Chord]) -> Result<()> {
        self.judge(chords)?;
        self.post(&Vec::from_iter(chords.iter().cloned().map(Event::Key)))
    }

    /// An app may move the focus by itself as text comes, into a password field and out again.
    pub fn check_where_keys_went(&mut self, before: &Tree) {
        let may_be_secret =
            before.quirks.hides_passwords || before.nodes.iter().any(|it| it.has(Flags::PASSWORD));
        if self.keys_are_public && may_be_secret && self.typed > 0 {
            let field = self
                .target
                .as_ref()
                .map(|it| it.id.clone())
                .unwrap_or_default();
            let now = self.fresh_tree(Scope::OnScreen).unwrap_or_default();
            self.keys_are_public = self
                .index_of(&now, &field)
                .is_some_and(|at| now.focus().first() == Some(&at));
        }
    }

    pub fn type_text(&mut self, text: &str, element: Option<&str>, replace: bool) -> Result<()> {
        let chords = chords_of(text)?;
        self.keys_are_public = true;
        let is_newly_focused = match element {
            Some(id) => self.focus_element(id, &chords)?,
            None => false,
        };
        if self.is_rehearsal && is_newly_focused {
            return Ok(());
        }
        let tree = self.focused_tree()?;
        let is_locked = tree
            .focus()
            .first()
            .is_some_and(|&at| tree.nodes[at].has(Flags::READ_ONLY));
        if is_locked && !tree.has_open_menu() && chords.first().is_some_and(Chord::is_text) {
            return Err(Error::not_actionable(
                "The field that has the focus is read-only.",
            ));
        }
        if let Some(editor) = keys::editor(&tree) {
            self.target = Some(self.record(&tree, editor));
            self.place_caret(replace, is_newly_focused, chords.is_empty())?;
        } else if replace && self.can_see_focus(&tree) {
            return Err(Error::not_actionable(
                "replace needs a text field, and none has the focus.",
            ));
        }
        if self.is_rehearsal {
            return self.judge(&foreseeable(&chords));
        }
        self.type_chords(&chords)
    }

    /// Some toolkits select a field's text when it gets the focus, and typing would then erase it.
    fn place_caret(&mut self, replace: bool, is_newly_focused: bool, is_empty: bool) -> Result<()> {
        match (replace, is_newly_focused) {
            (true, _) if is_empty => {
                self.press_all(&[shortcut::select_all(), Key::Backspace.into()])
            }
            (true, _) => self.press_all(&[shortcut::select_all()]),
            (false, true) => self.press_all(&[shortcut::go_to_end()]),
            (false, false) => Ok(()),
        }
    }

    fn type_chords(&mut self, chords: &[Chord]) -> Result<()> {
        let (mut paid_for, first_target) = (PER_TOKEN, self.target.clone());
        let minds_spaces = chords.contains(&Key::Space.into()) && self.has_anything_to_guard()?;
        while self.typed < chords.len() {
            if self.typed == paid_for {
                self.wait_for_token()?;
                paid_for += PER_TOKEN;
            }
            let tree = self.focused_tree()?;
            // A field for a code or a card number may hand the focus to a button once it is full.
            let is_short_field =
                keys::editor(&tree).is_some_and(|at| !tree.nodes[at].has(Flags::MULTILINE));
            let needs_a_look =
                |it: &Chord| minds_spaces && is_short_field && it.key() == Key::Space;
            let ahead = &chords[self.typed..paid_for.min(chords.len())];
            let ahead = &ahead[..ahead
                .iter()
                .skip(1)
                .position(needs_a_look)
                .map_or(ahead.len(), |at| at + 1)];
            let run = &ahead[..run_length(&tree, ahead)];
            self.judge(run)?;
            let count = self.post_some(&Vec::from_iter(run.iter().cloned().map(Event::Key)))?;
            self.typed += count;
            let Some(next) = chords.get(self.typed) else {
                break;
            };
            self.deliver()?;
            if run[..count]
                .last()
                .is_some_and(|it| may_move_focus(&tree, it))
            {
                self.wait_for_focus_to_move(&tree)?;
            } else if may_press(&tree, next) {
                self.wait_for_text_to_count(&tree)?;
            } else if needs_a_look(next) {
                self.wait_for_paint()?;
            }
        }
        self.target = first_target.or(self.target.take());
        Ok(())
    }

    fn has_anything_to_guard(&mut self) -> Result<bool> {
        let tree = self.tree(Scope::All)?;
        let mut buttons = tree
            .indices()
            .filter(|&at| matches!(tree.nodes[at].role, Role::Button | Role::Link));
        Ok(!self.input.unsafe_ok && buttons.any(|at| gate::danger(&tree, at).is_some()))
    }

    /// The text so far may rename the button that the next key presses, or enable it after a while.
    fn wait_for_text_to_count(&mut self, before: &Tree) -> Result<()> {
        self.wait_for_paint()?;
        self.pause(before.quirks.lag)?;
        let is_ready = |_: &Self, tree: &Tree| {
            !tree
                .nodes
                .iter()
                .any(|it| it.has(Flags::DEFAULT | Flags::DISABLED))
        };
        self.until_tree(Scope::OnScreen, is_ready).map(drop)
    }

    /// A tree that lags would still show the focus where it was.
    fn wait_for_focus_to_move(&mut self, before: &Tree) -> Result<()> {
        let focus = |tree: &Tree| {
            tree.focus()
                .first()
                .map(|&at| tree.nodes[at].handle.clone())
        };
        let (was, lag) = (focus(before), before.quirks.lag);
        self.wait_for_paint()?;
        self.until(
            lag,
            |it| Ok(focus(&*it.fresh_tree(Scope::OnScreen)?) != was),
        )
        .map(drop)
    }

    /// Rule 3, for keys that go to the present focus.
    fn judge(&mut self, chords: &[Chord]) -> Result<()> {
        let mut tree = self.focused_tree()?;
        if !chords.iter().all(|it| keys::is_harmless(&tree, it)) {
            // A default button or a shortcut need not be on screen.
            tree = self.tree(Scope::All)?;
        }
        self.before_press = chords
            .iter()
            .any(|it| may_press(&tree, it))
            .then(|| tree.clone());
        self.judge_in(&tree, chords)
    }

    fn judge_in(&mut self, tree: &Tree, chords: &[Chord]) -> Result<()> {
        let focus = tree.focus().first().copied();
        self.target = focus.map(|at| self.record(tree, at));
        self.keys_are_public &= focus.is_some_and(|at| {
            let node = &tree.nodes[at];
            let may_hide = tree.quirks.hides_passwords && !node.has(Flags::MULTILINE);
            !node.has(Flags::PASSWORD) && node.role != Role::Terminal && !may_hide
        });
        self.note_blind_spots(tree);
        if tree.nodes.is_empty() {
            return Ok(());
        }
        if tree.has_unread_popup() && !chords.iter().all(keys::only_navigates) {
            self.guard_unread_popup(tree)?;
        }
        let mut chords = chords.to_vec();
        if !self.can_see_focus(tree) {
            self.unchecked = Some("which control has the focus shows only once the window has it");
            chords.retain(|it| !it.is_text() && it.key() != Key::Return);
        }
        let bindings = |nodes: &[usize]| {
            let handles = Vec::from_iter(nodes.iter().map(|&at| &tree.nodes[at].handle));
            self.call.accessibility().bindings(&handles)
        };
        self.refuse(keys::danger(tree, &chords, bindings)?)
    }

    fn can_see_focus(&self, tree: &Tree) -> bool {
        !self.is_rehearsal || self.window.focused || keys::editor(tree).is_some() || {
            tree.focus()
                .iter()
                .any(|&at| tree.nodes[at].role.is_command())
        }
    }

    /// A tree that has the focused control, even if that is scrolled away.
    fn focused_tree(&mut self) -> Result<Rc<Tree>> {
        let tree = self.tree(Scope::OnScreen)?;
        let has_control = tree
            .focus()
            .first()
            .is_some_and(|&at| tree.nodes[at].role.is_interactive());
        if has_control || tree.nodes.is_empty() {
            Ok(tree)
        } else {
            self.tree(Scope::All)
        }
    }

    /// Gives the element the focus, and says whether it lacked it.
    fn focus_element(&mut self, id: &str, chords: &[Chord]) -> Result<bool> {
        let (tree, index) = self.find(id)?;
        let node = &tree.nodes[index];
        if node.has(Flags::READ_ONLY) || !(node.has(Flags::FOCUSABLE) || node.role.is_interactive())
        {
            return Err(Error::not_actionable(format!(
                "Element {id} takes no text."
            )));
        }
        let has_focus = |it: &Self, tree: &Tree| {
            let focus = tree.focus().first().copied();
            let own = it.index_of(tree, id);
            focus.is_some_and(|focus| tree.lineage(focus).any(|at| Some(at) == own))
        };
        if has_focus(self, &tree) {
            return Ok(false);
        }
        if self.is_rehearsal {
            let tree = self.tree(Scope::All)?;
            let index = self
                .index_of(&tree, id)
                .ok_or_else(|| Error::unknown_element(id))?;
            self.judge_in(&tree.with_focus_on(index), &foreseeable(chords))?;
            return Ok(true);
        }
        let mut is_focused = self.adjust(&node.handle, Adjustment::Focus)?
            && self.until_tree(Scope::All, has_focus)?;
        if !is_focused && node.role.is_field() {
            self.click_element(id)?;
            self.deliver()?;
            is_focused = self.until_tree(Scope::OnScreen, has_focus)?;
        }
        match is_focused {
            true => Ok(true),
            false => Err(Error::not_actionable(format!(
                "Element {id} does not take the focus, so nothing was typed."
            ))),
        }
    }
}

fn chords_of(text: &str) -> Result<Vec<Chord>> {
    if text.chars().nth(TEXT_LIMIT).is_some() {
        return Err(Error::invalid(
            "text",
            format!("Type at most {TEXT_LIMIT} characters at once."),
        ));
    }
    let chord = |character| check_typable(character).map(|()| Key::Char(character).into());
    text.replace("\r\n", "\n").chars().map(chord).collect()
}

/// The different keys before the first tab. Where the focus goes then is known only once it has.
fn foreseeable(chords: &[Chord]) -> Vec<Chord> {
    let mut seen = HashSet::new();
    let before_tab = chords.iter().take_while(|it| it.key() != Key::Tab);
    before_tab.filter(|it| seen.insert(*it)).cloned().collect()
}

fn check_typable(character: char) -> Result<()> {
    match character.is_control() && !matches!(character, '\t' | '\n' | '\r') {
        true => Err(Error::UnsupportedCharacter {
            codepoint: character.into(),
        }),
        false => Ok(()),
    }
}

/// How many keys can go out before the focus must be read again.
fn run_length(tree: &Tree, ahead: &[Chord]) -> usize {
    let first = ahead.iter().position(|it| may_move_focus(tree, it));
    match first {
        // What came before it may have changed what it will press.
        Some(at) if ahead[at].key() != Key::Tab => at.max(1),
        Some(at) => at + 1,
        None => ahead.len(),
    }
}

fn may_move_focus(tree: &Tree, chord: &Chord) -> bool {
    may_press(tree, chord) || (chord.key() == Key::Tab && !tree.nodes.is_empty())
}

fn may_press(tree: &Tree, chord: &Chord) -> bool {
    match chord.key() {
        Key::Return | Key::Space => !tree.nodes.is_empty() && !keys::edits(tree, chord),
        _ => tree.has_open_menu(),
    }
}
