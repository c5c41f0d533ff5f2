//! One read of a window's tree.

use super::element::{Client, Element};
use super::menus::MenuEntry;
use super::panes;
use super::patience::Progress;
use windows::Win32::UI::Accessibility::{UIA_E_ELEMENTNOTAVAILABLE, UIA_E_TIMEOUT};

use crate::errors::{Error, Result};
use crate::models::{Bounds, Window};
use crate::perception::{Flags, Handle, Node, Quirks, Role, Tree};
use crate::platform::shared::register::Register;
use crate::platform::shared::walk::walk;
use crate::platform::shared::{LAG, field_text, number_text};
use crate::platform::win32::vocabulary::{Facts, Setting};
use crate::platform::{BROWSER_LAG, LONG_LIST};

/// What is kept of a node for later questions.
#[derive(Clone)]
pub struct Known {
    /// None for an entry of a closed menu.
    pub element: Option<Element>,
    pub window: u64,
    pub bounds: Bounds,
    pub binding: String,
    pub identifier: String,
}

enum Item {
    Element(Element, Box<Facts>, Handle, Setting),
    Closed(Box<MenuEntry>),
}

pub struct Reading<'a> {
    pub client: Client,
    pub window: &'a Window,
    pub register: &'a Register<Known>,
    pub progress: Progress<'a>,
    /// Also what is not on screen.
    pub is_whole: bool,
    /// A row to read even if it is far down a long list.
    pub wanted: Option<Handle>,
    pub quirks: Quirks,
    /// The app failed to give some part.
    pub is_partial: bool,
}

/// None for any failure but silence.
pub fn unless_hung<T>(outcome: windows::core::Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.code().0 as u32 == UIA_E_TIMEOUT => Err(Error::AppNotResponding),
        outcome => Ok(outcome.ok()),
    }
}

impl Reading<'_> {
    pub fn tree(mut self) -> Result<Tree> {
        // Loading UI Automation is not the app's time.
        (self.progress)()?;
        let own = panes::hwnd_of(self.window);
        let Some(root) = unless_hung(self.client.of_window(own))? else {
            return panes::read(own)
                .map(|_| Tree::default())
                .ok_or_else(Error::window_gone);
        };
        let mut facts = root.facts();
        facts.is_dialog |= self.window.parent.is_some();
        let closed = MenuEntry::of(own);
        self.quirks.lag = LAG;
        // A classic app translates its accelerators before it hands a key to the focus.
        self.quirks.has_eager_shortcuts = !closed.is_empty();
        // These go under the window, after its own children.
        let mut extras = Vec::new();
        for popup in &self.window.popups {
            (self.progress)()?;
            let element = unless_hung(self.client.of_window(panes::hwnd(popup.id)))?;
            self.is_partial |= element.is_none();
            extras.extend(element.map(|it| item(it, || popup.id.to_string(), Setting::default())));
        }
        if self.is_whole {
            extras.extend(closed.into_iter().map(|it| Item::Closed(it.into())));
        }
        let handle = facts.handle(String::new);
        let root = Item::Element(root, facts.into(), handle, Setting::default());
        let popups = Vec::from_iter(extras.iter().filter_map(|it| match it {
            Item::Element(_, _, handle, _) => Some(handle.clone()),
            Item::Closed(_) => None,
        }));
        let is_vital = |item: &Item| match item {
            Item::Element(_, facts, handle, _) => {
                facts.role() == Role::MenuBar || popups.contains(handle)
            }
            Item::Closed(_) => true,
        };
        let (nodes, is_cut) = walk(root, is_vital, |item| {
            let mut visited = self.visit(item)?;
            if let Some((_, children)) = &mut visited {
                children.append(&mut extras);
            }
            Ok(visited)
        })?;
        Ok(Tree::new(
            nodes,
            self.window,
            self.quirks,
            is_cut || self.is_partial,
        ))
    }

    fn visit(&mut self, item: Item) -> Result<Option<(Node, Vec<Item>)>> {
        (self.progress)()?;
        let (element, facts, handle, setting) = match item {
            Item::Element(element, facts, handle, setting) => (element, facts, handle, setting),
            Item::Closed(entry) => {
                let handle = entry.facts.handle(|| entry.place.clone());
                let (node, _) = entry.facts.node(handle, Setting::default());
                self.keep(&node, &entry.facts, Setting::default(), None);
                let children = entry
                    .children()
                    .into_iter()
                    .map(|it| Item::Closed(it.into()));
                return Ok(Some((node, children.collect())));
            }
        };
        let (mut node, inner) = facts.node(handle, setting);
        // A box may be out of view while what it holds is not.
        let is_skipped = !self.is_whole && facts.is_offscreen && node.role != Role::Container;
        let children = match is_skipped {
            true => Vec::new(),
            false => match self.client.children(&element) {
                Err(error) if error.code().0 as u32 == UIA_E_ELEMENTNOTAVAILABLE => {
                    return Ok(None);
                }
                outcome => unless_hung(outcome)?.unwrap_or_else(|| {
                    self.is_partial = true;
                    Vec::new()
                }),
            },
        };
        node.value = match node.role {
            _ if node.has(Flags::PASSWORD) || is_skipped => None,
            Role::Slider | Role::Progress | Role::ScrollBar => {
                element.range().ok().map(|[_, now, _]| number_text(now))
            }
            role if role.is_field() => element.text().map(|it| field_text(&it)),
            _ => None,
        };
        self.quirks.hides_default |= facts.may_hide_default();
        self.quirks.has_defaults_anywhere = self.quirks.hides_default;
        if facts.is_web() {
            self.quirks.lag = BROWSER_LAG;
        }
        self.keep(&node, &facts, setting, Some(element));
        let children = self.items(&node, children, inner);
        Ok(Some((node, children)))
    }

    fn items(&self, parent: &Node, children: Vec<Element>, setting: Setting) -> Vec<Item> {
        let is_long = matches!(parent.role, Role::List | Role::Table) && children.len() > LONG_LIST;
        // A window's dialogs are given as its children, but are windows of their own.
        let is_apart = |element: &Element| {
            element.window().is_some_and(|it| {
                let is_popup = self
                    .window
                    .popups
                    .iter()
                    .any(|popup| popup.id == panes::id(it));
                let is_own = it == panes::hwnd_of(self.window);
                panes::root(it) == it
                    && !is_popup
                    && !is_own
                    && element.facts().role() != Role::List
            })
        };
        let is_wanted = |item: &Item| match item {
            Item::Element(_, facts, handle, _) if is_long => {
                !facts.is_offscreen || facts.is_focused || self.wanted.as_ref() == Some(handle)
            }
            _ => true,
        };
        let own = children.into_iter().filter(|it| !is_apart(it)).enumerate();
        own.map(|(at, it)| item(it, || format!("{} {at}", parent.handle), setting))
            .filter(is_wanted)
            .collect()
    }

    fn keep(&self, node: &Node, facts: &Facts, setting: Setting, element: Option<Element>) {
        let known = Known {
            element,
            window: self.window.info.handle.window_id,
            bounds: node.bounds,
            binding: facts.binding(setting),
            identifier: facts.identifier().to_owned(),
        };
        self.register.insert(node.handle.clone(), known);
    }
}

fn item(element: Element, place: impl FnOnce() -> String, setting: Setting) -> Item {
    let facts = element.facts();
    let handle = facts.handle(place);
    Item::Element(element, facts.into(), handle, setting)
}
