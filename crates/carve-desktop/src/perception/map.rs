//! The short account of a window: its elements, by ID.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Flags, Ids, Role, State, Tree, filter};
use crate::models::{Bounds, WindowHandle, WindowInfo};
use crate::picture::Frame;

/// One control, text or picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct A11yElementRecord {
    /// Lasts as long as the element.
    pub id: String,
    /// The nearest element of the same map that holds it.
    pub parent: Option<String>,
    /// The same words on every platform.
    pub role: Role,
    /// Its label.
    pub name: Option<String>,
    /// Never a password. Long text is cut, and then ends in `…`.
    pub value: Option<String>,
    /// All that holds of it.
    pub states: Vec<State>,
    /// The part that is in view. Empty if none is.
    pub bounds: Bounds,
    /// Whether it can take keys.
    pub focusable: bool,
    /// Whether `states` has [`State::Focused`].
    pub focused: bool,
    /// Whether `states` has [`State::Disabled`].
    pub disabled: bool,
}

/// The window's own element, with the IDs of those directly inside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "as in A11yElementRecord")]
pub struct A11yNode {
    pub node_id: String,
    pub children: Vec<String>,
    pub role: Role,
    pub name: Option<String>,
    pub value: Option<String>,
    pub bounds: Bounds,
    pub focusable: bool,
    pub focused: bool,
    pub disabled: bool,
}

/// What a window holds, be it a native one or a web page. It prints as one line for each element.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UiMap {
    /// The window, as it was then.
    pub window: WindowInfo,
    /// Its picture, if one was taken. It is not serialised.
    #[serde(skip)]
    pub frame: Option<Frame>,
    /// The first element.
    pub a11y_root: Option<A11yNode>,
    /// The IDs, in reading order.
    pub a11y_index: Vec<String>,
    /// The elements.
    pub a11y_by_id: HashMap<String, A11yElementRecord>,
    /// Whether the window holds more than was read.
    pub a11y_truncated: bool,
    /// Whether the window has no accessibility tree, so that only its picture tells what it holds.
    pub a11y_empty: bool,
    /// When it was read.
    pub observed_at: DateTime<Utc>,
}

/// Which elements to list. By default: those on screen, without layout boxes.
#[derive(Debug, Clone, Default)]
pub struct Look {
    /// Only those with this in their name or value, or as their role, in any case.
    pub query: Option<String>,
    /// Only this one and those inside it.
    pub element: Option<String>,
    /// Also layout boxes, and what is hidden or scrolled away.
    pub all: bool,
}

/// The map of a window that has no accessibility tree.
pub fn empty_a11y_uimap(window: WindowInfo) -> UiMap {
    UiMap {
        window,
        frame: None,
        a11y_root: None,
        a11y_index: Vec::new(),
        a11y_by_id: HashMap::new(),
        a11y_truncated: false,
        a11y_empty: true,
        observed_at: Utc::now(),
    }
}

/// A map from its parts, for a backend of one's own.
pub fn populated_uimap(
    window: WindowInfo,
    root: A11yNode,
    a11y_index: Vec<String>,
    a11y_by_id: HashMap<String, A11yElementRecord>,
    a11y_truncated: bool,
) -> UiMap {
    let a11y_root = Some(root);
    UiMap {
        a11y_root,
        a11y_index,
        a11y_by_id,
        a11y_truncated,
        a11y_empty: false,
        ..empty_a11y_uimap(window)
    }
}

impl UiMap {
    /// In reading order.
    pub fn elements(&self) -> impl Iterator<Item = &A11yElementRecord> {
        self.a11y_index
            .iter()
            .filter_map(|id| self.a11y_by_id.get(id))
    }

    /// The first element with this role and name.
    pub fn find(&self, role: Role, name: &str) -> Option<&A11yElementRecord> {
        self.elements()
            .find(|it| it.role == role && it.name.as_deref() == Some(name))
    }

    /// `top` is the node that `look.element` names, or else the window's.
    pub(crate) fn of(window: &WindowInfo, tree: &Tree, ids: &Ids, look: &Look, top: usize) -> Self {
        let mut map = empty_a11y_uimap(window.clone());
        if tree.nodes.is_empty() {
            return map;
        }
        (map.a11y_empty, map.a11y_truncated) = (false, tree.is_truncated);
        let query = look.query.as_ref().map(|it| it.trim().to_lowercase());
        let notable = filter::notable(tree);
        let mut listed: Vec<Option<String>> = vec![None; tree.nodes.len()];
        for at in std::iter::once(top).chain(tree.descendants(top)) {
            if !(look.all || at == top || notable[at] && tree.visible(at).is_some()) {
                continue;
            }
            let mut element = A11yElementRecord::of(window.handle, tree, ids, at);
            if query.as_ref().is_some_and(|query| !element.matches(query)) {
                continue;
            }
            element.parent = tree.lineage(at).find_map(|above| listed[above].clone());
            listed[at] = Some(element.id.clone());
            map.a11y_index.push(element.id.clone());
            map.a11y_by_id.insert(element.id.clone(), element);
        }
        let root = map.elements().next().map(|first| map.node(first.clone()));
        map.a11y_root = root;
        map
    }

    fn node(&self, element: A11yElementRecord) -> A11yNode {
        let A11yElementRecord {
            id,
            role,
            name,
            value,
            bounds,
            focusable,
            focused,
            disabled,
            ..
        } = element;
        let inside = self.elements().filter(|it| it.parent.as_ref() == Some(&id));
        let children = inside.map(|it| it.id.clone()).collect();
        A11yNode {
            node_id: id,
            children,
            role,
            name,
            value,
            bounds,
            focusable,
            focused,
            disabled,
        }
    }
}

impl A11yElementRecord {
    pub(crate) fn of(window: WindowHandle, tree: &Tree, ids: &Ids, index: usize) -> Self {
        let (node, visible) = (&tree.nodes[index], tree.visible(index));
        let offscreen = visible.is_none().then_some(State::Offscreen);
        Self {
            id: ids.of(window, tree, index),
            parent: None,
            role: node.role,
            name: Some(filter::name(tree, index)).filter(|name| !name.is_empty()),
            value: node.value.clone().filter(|_| !node.has(Flags::PASSWORD)),
            states: node.flags.states().chain(offscreen).collect(),
            bounds: visible.unwrap_or_default(),
            focusable: node.has(Flags::FOCUSABLE),
            focused: node.has(Flags::FOCUSED),
            disabled: node.has(Flags::DISABLED),
        }
    }

    /// `query` is in lower case.
    fn matches(&self, query: &str) -> bool {
        let mut texts = self.name.iter().chain(&self.value);
        self.role == query || texts.any(|text| text.to_lowercase().contains(query))
    }
}
