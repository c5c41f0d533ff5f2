//! Giving a control a value, the way that a person would, and checking that it took.

use super::operation::Operation;
use crate::errors::{Error, Result};
use crate::perception::{Flags, Node, Role, Tree};
use crate::platform::{Adjustment, Scope};

impl Operation<'_> {
    pub fn set_value(&mut self, id: &str, value: &str) -> Result<()> {
        let (tree, index) = self.find(id)?;
        let (node, target) = (&tree.nodes[index], self.record(&tree, index));
        self.keys_are_public = !node.has(Flags::PASSWORD);
        match node.role {
            // A page's number field takes only typing.
            Role::SpinButton if tree.within(index, Role::Document).is_some() => {
                self.set_text(node, id, value)?
            }
            Role::Slider | Role::SpinButton | Role::ScrollBar => self.set_number(node, value)?,
            _ if node.has(Flags::EDITABLE) => self.set_text(node, id, value)?,
            Role::Checkbox | Role::Radio => self.set_checked(node, id, value)?,
            _ if node.has(Flags::TOGGLES) => self.set_checked(node, id, value)?,
            Role::Dropdown => self.choose(id, value)?,
            role => {
                return Err(Error::not_actionable(format!(
                    "A {role} has no value to set. Click it."
                )));
            }
        }
        self.target = Some(target);
        Ok(())
    }

    fn set_text(&mut self, node: &Node, id: &str, text: &str) -> Result<()> {
        // Either would leave the field, and the rest would go elsewhere.
        if !node.has(Flags::MULTILINE) && text.contains(['\n', '\r', '\t']) {
            return Err(Error::invalid(
                "value",
                "This field takes one line, with no tabs.",
            ));
        }
        self.type_text(text, Some(id), true)?;
        if self.is_rehearsal {
            return Ok(());
        }
        self.deliver()?;
        // A field may add spaces or dashes of its own. One that is full may vanish.
        let gist = |text: &str| {
            String::from_iter(
                text.chars()
                    .filter(|it| it.is_alphanumeric())
                    .flat_map(char::to_lowercase),
            )
        };
        let has_taken = |it: &Self, tree: &Tree| {
            let held = it
                .index_of(tree, id)
                .and_then(|at| tree.nodes[at].value.as_deref());
            held.is_none_or(|held| {
                gist(held) == gist(text)
                    || (held.ends_with('…') && gist(text).starts_with(&gist(held)))
            })
        };
        match self.until_tree(Scope::OnScreen, has_taken)? {
            true => Ok(()),
            false => Err(Error::not_actionable(
                "The field did not take the text as it was given. Observe it.",
            )),
        }
    }

    fn set_number(&mut self, node: &Node, value: &str) -> Result<()> {
        let unsettable =
            || Error::not_actionable("The app does not let this be set. Use keys or a drag.");
        let [least, was, most] = self
            .call
            .accessibility()
            .range(&node.handle)?
            .ok_or_else(unsettable)?;
        let number = value
            .trim()
            .parse()
            .ok()
            .filter(|it| (least..=most).contains(it));
        let number = number.ok_or_else(|| {
            Error::invalid(
                "value",
                format!("It takes a number from {least} to {most}."),
            )
        })?;
        if self.is_rehearsal || number == was {
            return Ok(());
        }
        let has_moved = |it: &Self, _: &Tree| matches!(it.call.accessibility().range(&node.handle), Ok(Some([_, now, _])) if now != was);
        let is_set = self.adjust(&node.handle, Adjustment::Value(number))?
            && self.until_tree(Scope::OnScreen, has_moved)?;
        is_set.then_some(()).ok_or_else(unsettable)
    }

    fn set_checked(&mut self, node: &Node, id: &str, value: &str) -> Result<()> {
        let wanted = match value.trim().to_lowercase().as_str() {
            "true" | "on" | "checked" | "1" => true,
            "false" | "off" | "unchecked" | "0" => false,
            _ => return Err(Error::invalid("value", "It takes true or false.")),
        };
        if node.has(Flags::CHECKED) == wanted && !node.has(Flags::MIXED) {
            return Ok(());
        }
        if node.role == Role::Radio && !wanted {
            return Err(Error::not_actionable(
                "To clear a radio button, set another of its group.",
            ));
        }
        self.click_element(id)?;
        // The click may close the menu that holds it.
        let has_taken = |it: &Self, tree: &Tree| {
            it.index_of(tree, id)
                .is_none_or(|at| tree.nodes[at].has(Flags::CHECKED) == wanted)
        };
        self.deliver()?;
        match self.is_rehearsal || self.until_tree(Scope::OnScreen, has_taken)? {
            true => Ok(()),
            false => Err(Error::not_actionable(format!(
                "Element {id} was clicked, but is not {wanted}."
            ))),
        }
    }
}
