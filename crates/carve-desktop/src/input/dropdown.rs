//! Choosing an option of a dropdown.

use super::Spot;
use super::operation::Operation;
use crate::errors::{Error, Result};
use crate::models::Key;
use crate::perception::{Role, Tree, filter, quoted};
use crate::platform::{Direction, Event, Scope};

impl Operation<'_> {
    pub fn choose(&mut self, id: &str, option: &str) -> Result<()> {
        if self.tree(Scope::OnScreen)?.quirks.leaks_dropdown_keys {
            return self.step_to(id, option);
        }
        self.click_element(id)?;
        if self.is_rehearsal {
            return Ok(());
        }
        self.deliver()?;
        self.until_tree(Scope::OnScreen, |_, tree| {
            tree.indices()
                .any(|at| is_option(tree, at) && tree.is_in_popup(at))
        })?;
        self.wait_for_paint()?;
        let tree = self.tree(Scope::All)?;
        let dropdown = self
            .index_of(&tree, id)
            .ok_or_else(|| Error::unknown_element(id))?;
        let is_offered =
            |&at: &usize| tree.is_in_popup(at) || tree.descendants(dropdown).contains(&at);
        let options = Vec::from_iter(
            tree.indices()
                .filter(|&at| is_option(&tree, at))
                .filter(is_offered),
        );
        match place_among(&tree, &options, option) {
            Ok(place) => self.click_element(&self.record(&tree, options[place]).id),
            Err(error) => {
                if !self.window.popups.is_empty() {
                    self.post(&[Event::Key(Key::Escape.into())])?;
                    self.deliver()?;
                }
                Err(error)
            }
        }
    }

    /// With the wheel, and without opening it.
    fn step_to(&mut self, id: &str, option: &str) -> Result<()> {
        let tree = self.tree(Scope::All)?;
        let dropdown = self.find(id)?.1;
        let options = Vec::from_iter(
            tree.descendants(dropdown)
                .filter(|&at| is_option(&tree, at)),
        );
        let wanted = place_among(&tree, &options, option)?;

        let value = |it: &Self, tree: &Tree| {
            it.index_of(tree, id)
                .and_then(|at| tree.nodes[at].value.clone())
        };
        let present = value(self, &tree).and_then(|it| place_among(&tree, &options, &it).ok());
        let (direction, notches) = match present {
            Some(present) if present > wanted => (Direction::Up, present - wanted),
            Some(present) => (Direction::Down, wanted - present),
            None => (Direction::Down, wanted + 1),
        };
        if notches > 0 {
            self.scroll(
                Some(&Spot::Element(id.to_owned())),
                direction,
                notches as u32,
            )?;
        }
        let name = option_name(&tree, options[wanted]);
        match self.is_rehearsal
            || self.until_tree(Scope::All, |it, tree| {
                value(it, tree).as_ref() == Some(&name)
            })? {
            true => Ok(()),
            false => Err(Error::not_actionable(
                "The wheel led to another option. Observe it.",
            )),
        }
    }
}

/// In any case, though one in the same case comes first, and then one that shows.
fn place_among(tree: &Tree, options: &[usize], wanted: &str) -> Result<usize> {
    let names = Vec::from_iter(options.iter().map(|&at| option_name(tree, at)));
    let fitting =
        (0..names.len()).filter(|&place| names[place].to_lowercase() == wanted.to_lowercase());
    fitting
        .min_by_key(|&place| {
            (
                names[place] != wanted,
                tree.visible(options[place]).is_none(),
            )
        })
        .ok_or_else(|| {
            let names = Vec::from_iter(names.iter().take(30).map(|name| quoted(name, 40)));
            Error::invalid(
                "value",
                format!("There is no such option. It offers: {}.", names.join(", ")),
            )
        })
}

fn is_option(tree: &Tree, index: usize) -> bool {
    matches!(
        tree.nodes[index].role,
        Role::MenuItem | Role::ListItem | Role::TableCell
    )
}

/// A row of a list may have no name but that of the text in it.
fn option_name(tree: &Tree, index: usize) -> String {
    let mut names = std::iter::once(index)
        .chain(tree.inner_labels(index))
        .map(|at| filter::name(tree, at));
    names.find(|it| !it.is_empty()).unwrap_or_default()
}
