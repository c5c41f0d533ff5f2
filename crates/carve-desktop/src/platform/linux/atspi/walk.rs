//! Reading a window's nodes, with many calls in flight.

use std::collections::{HashSet, VecDeque};

use futures_util::stream::FuturesUnordered;
use futures_util::{StreamExt, join, stream};

use super::apps::Toolkit;
use super::bulk::{Bulk, Facts};
use super::bus::{ACCESSIBLE, COMPONENT, Caller, Object};
use super::frames::{self, Mapping};
use super::vocabulary::number::{LANDMARK, VIEWPORT};
use super::{States, details, rows, vocabulary};
use crate::models::{Bounds, Popup, Window};
use crate::perception::{AX_DEPTH_CAP, AX_NODE_CAP, Flags, Node, Role};
use crate::platform::{LONG_LIST, Scope};

/// The nodes being read at once. Each has a few calls in flight.
const IN_FLIGHT: usize = 96;

pub(super) struct Walk<'a> {
    pub caller: &'a Caller,
    pub toolkit: Toolkit,
    pub window: &'a Window,
    /// The window's own list of them then comes from the last walk, and may be out of date.
    pub are_popups_hidden: bool,
    pub mapping: Mapping,
    pub scope: Scope<'a>,
    pub bulk: Bulk,
    /// The row that the scope asks for, then its parents.
    pub wanted: Vec<Object>,
}

/// What a node takes over from its parent.
#[derive(Clone, Copy)]
struct Above {
    role: Role,
    flags: Flags,
    depth: usize,
    mapping: Mapping,
    bounds: Bounds,
}

struct Slot {
    node: Option<Node>,
    children: Vec<usize>,
}

impl Walk<'_> {
    /// The nodes in reading order, and whether there were more. The first of `frames` is the window.
    pub async fn run(&self, frames: &[Object]) -> (Vec<Node>, bool) {
        let mut slots = vec![Slot {
            node: None,
            children: Vec::new(),
        }];
        let mut queue = VecDeque::from([(0, frames[0].clone(), None)]);
        let (mut seen, mut is_truncated) = (HashSet::from([frames[0].clone()]), false);
        let mut visits = FuturesUnordered::new();
        loop {
            while visits.len() < IN_FLIGHT
                && let Some((slot, object, above)) = queue.pop_front()
            {
                visits.push(async move {
                    (
                        slot,
                        above,
                        self.visit(&object, above, frames.contains(&object)).await,
                    )
                });
            }
            let Some((slot, above, visit)) = visits.next().await else {
                return (flatten(slots), is_truncated);
            };
            let Some((node, mapping, mut children)) = visit else {
                continue;
            };
            children.extend_from_slice(if slot == 0 { &frames[1..] } else { &[] });
            let depth = above.map_or(1, |it: Above| it.depth + 1);
            for child in children.into_iter().filter(|it| seen.insert(it.clone())) {
                if depth > AX_DEPTH_CAP || slots.len() >= AX_NODE_CAP {
                    is_truncated = true;
                    break;
                }
                let own = slots.len();
                slots.push(Slot {
                    node: None,
                    children: Vec::new(),
                });
                slots[slot].children.push(own);
                queue.push_back((
                    own,
                    child,
                    Some(Above {
                        role: node.role,
                        flags: node.flags,
                        depth,
                        mapping,
                        bounds: node.bounds,
                    }),
                ));
            }
            slots[slot].node = Some(node);
        }
    }

    async fn visit(
        &self,
        object: &Object,
        above: Option<Above>,
        is_frame: bool,
    ) -> Option<(Node, Mapping, Vec<Object>)> {
        let facts = self.facts(object, above).await?;
        let mut role = self.role(&facts, above, is_frame);
        // A form with a name is only a landmark to the bus.
        if facts.role == LANDMARK
            && self
                .caller
                .attribute(object, "xml-roles")
                .await
                .is_some_and(|it| it == "form" || it == "search")
        {
            role = Role::Form;
        }
        let mut is_showing = self.may_show(facts.role, facts.states, above);
        let is_list = facts.states.contains(States::MANAGES_DESCENDANTS);
        let extents = match self.needs_place(&facts, role, is_showing) {
            true => frames::extents(self.caller, self.toolkit, object).await,
            false => None,
        };
        let mut mapping = above.map_or(self.mapping, |it| it.mapping);
        match (self.toolkit, extents.zip(above)) {
            (Toolkit::Gtk4, Some((extents, above))) if self.are_popups_hidden => {
                is_showing = self.is_mapped(object, above, extents).await
            }
            (Toolkit::Gtk4, Some((extents, above))) => {
                is_showing = self.is_mapped(object, above, extents).await;
                mapping = mapping
                    .for_popover(extents, above.bounds, self.window)
                    .unwrap_or(mapping);
            }
            // A long list claims to show although its dropdown is closed.
            (Toolkit::Qt, Some((extents, above)))
                if (above.role, role) == (Role::Dropdown, Role::List) =>
            {
                let is_in = |it: &Popup| mapping.to_screen(extents).share_in(&it.frame) > 0.9;
                is_showing = match self.are_popups_hidden {
                    true => extents.area() > 0.0,
                    false => self.window.popups.iter().any(is_in),
                };
            }
            (Toolkit::Chromium, Some((extents, _)))
                if role == Role::Document && mapping.scale != 1.0 =>
            {
                let view = frames::extents(
                    self.caller,
                    self.toolkit,
                    &self.caller.parent(object).await?,
                )
                .await;
                mapping = mapping.for_page(extents, view.unwrap_or_default());
            }
            _ => {}
        }
        if !is_showing && self.scope == Scope::OnScreen {
            return None;
        }
        let mut node = self.node(object, facts, role, above);
        node.flags.set(Flags::SHOWING, is_showing);
        node.bounds = match (above, extents) {
            (None, _) => self.window.info.frame,
            (_, extents) => extents
                .filter(|it| it.area() > 0.0)
                .map(|it| mapping.to_screen(it))
                .unwrap_or_default(),
        };
        let (children, ()) = join!(
            self.children(object, is_list, extents),
            details::fill_in(self.caller, self.toolkit, object, &mut node),
        );
        Some((node, mapping, children))
    }

    fn needs_place(&self, facts: &Facts, role: Role, is_showing: bool) -> bool {
        let is_box = role == Role::Container
            && facts.name.is_empty()
            && !facts.states.contains(States::MANAGES_DESCENDANTS);
        match self.toolkit {
            // Only Qt says how far away a row is.
            Toolkit::Qt => is_showing || matches!(role, Role::TableCell | Role::ListItem),
            Toolkit::Gtk4 | Toolkit::Firefox => is_showing,
            // A box matters only if it may be a pop-up, or is asked for.
            _ => {
                is_showing
                    && (!is_box || self.scope != Scope::OnScreen || !self.window.popups.is_empty())
            }
        }
    }

    async fn facts(&self, object: &Object, above: Option<Above>) -> Option<Facts> {
        if let Some(facts) = self.bulk.facts.get(object) {
            return Some(facts.clone()).filter(|it| !it.states.contains(States::DEFUNCT));
        }
        let states = self
            .caller
            .states(object)
            .await
            .filter(|it| !it.contains(States::DEFUNCT))?;
        // Its role is not known yet, so assume the one that is likeliest to show.
        if self.scope == Scope::OnScreen && !self.may_show(VIEWPORT, states, above) {
            return None;
        }
        let (role, name) = join!(
            self.caller.call(object, ACCESSIBLE, "GetRole", &()),
            self.caller.name(object)
        );
        let role = role?;
        let description = match vocabulary::role(role, states) {
            Role::Container | Role::Text | Role::TableCell => None,
            _ => self.caller.get(object, ACCESSIBLE, "Description").await,
        };
        Some(Facts {
            role,
            states,
            name,
            description: description.unwrap_or_default(),
        })
    }

    fn may_show(&self, role: u32, states: States, above: Option<Above>) -> bool {
        let Some(above) = above else {
            return true;
        };
        match self.toolkit {
            Toolkit::Chromium | Toolkit::Firefox => states.contains(States::SHOWING),
            Toolkit::Gtk4 => {
                above.flags.contains(Flags::SHOWING) && states.contains(States::VISIBLE)
            }
            // Once it has scrolled, GTK 3 takes a viewport to be outside itself.
            Toolkit::Atk if role == VIEWPORT => {
                above.flags.contains(Flags::SHOWING) && states.contains(States::VISIBLE)
            }
            Toolkit::Atk | Toolkit::Qt => {
                above.flags.contains(Flags::SHOWING) && states.contains(States::SHOWING)
            }
        }
    }

    /// GTK 4 marks nothing as showing, and a hidden page keeps its size. But it contains no point.
    async fn is_mapped(&self, object: &Object, above: Above, extents: Bounds) -> bool {
        if extents.area() <= 0.0 {
            return false;
        }
        if above.role != Role::Container {
            return true;
        }
        let (x, y) = extents.center();
        let point = (x as i32, y as i32, self.toolkit.coordinates());
        self.caller
            .call(object, COMPONENT, "Contains", &point)
            .await
            .unwrap_or(true)
    }

    fn role(&self, facts: &Facts, above: Option<Above>, is_frame: bool) -> Role {
        let role = vocabulary::role(facts.role, facts.states);
        let is_dialog = matches!(role, Role::Dialog | Role::Alert);
        match above.map(|it| it.role) {
            None if is_dialog || self.window.parent.is_some() || self.window.is_modal => {
                Role::Dialog
            }
            None => Role::Window,
            Some(_) if is_frame && !is_dialog => Role::Menu,
            // GTK 3 calls the entry that opens a menu by the menu's role.
            Some(Role::MenuBar | Role::Menu | Role::MenuItem)
                if role == Role::Menu && self.toolkit == Toolkit::Atk && !facts.name.is_empty() =>
            {
                Role::MenuItem
            }
            Some(_) => role,
        }
    }

    fn node(&self, object: &Object, facts: Facts, role: Role, above: Option<Above>) -> Node {
        let mut flags = vocabulary::flags(facts.role, role, facts.states);
        let (mut name, mut description) = (
            facts.name.trim().to_owned(),
            facts.description.trim().to_owned(),
        );
        if self.toolkit == Toolkit::Qt {
            (name, description) = (
                vocabulary::qt_name(facts.role, &name),
                vocabulary::qt_description(&description),
            );
        }
        if self.toolkit == Toolkit::Gtk4 {
            name = vocabulary::gtk4_name(facts.role, role, &name);
            flags |= above.map_or(Flags::empty(), |it| it.flags & Flags::DISABLED);
        }
        // GTK 3 marks a label's link as focused wherever the focus is.
        if self.toolkit == Toolkit::Atk
            && role == Role::Link
            && above.is_some_and(|it| it.role == Role::Text && !it.flags.contains(Flags::FOCUSED))
        {
            flags -= Flags::FOCUSED;
        }
        if above.is_none() {
            name.clone_from(&self.window.info.title);
        }
        Node {
            handle: object.0.clone(),
            parent: None,
            role,
            name,
            description,
            value: None,
            flags,
            bounds: Bounds::default(),
        }
    }

    async fn children(
        &self,
        object: &Object,
        is_list: bool,
        extents: Option<Bounds>,
    ) -> Vec<Object> {
        if !is_list && let Some(children) = self.bulk.children.get(object) {
            return children.clone();
        }
        // `GetChildren` would make every row of a list, and in GTK 4 it misses some nodes.
        if !is_list && self.toolkit != Toolkit::Gtk4 {
            return self.caller.children(object).await.unwrap_or_default();
        }
        let count: i32 = self
            .caller
            .get(object, ACCESSIBLE, "ChildCount")
            .await
            .unwrap_or(0);
        let indices = match extents.filter(|_| is_list && count > LONG_LIST as i32) {
            Some(extents) => rows::showing(self.caller, self.toolkit, object, extents, count).await,
            None => (0..count.min(if is_list {
                LONG_LIST as i32
            } else {
                AX_NODE_CAP as i32
            }))
                .collect(),
        };
        let child = async |index: i32| {
            self.caller
                .object(object, ACCESSIBLE, "GetChildAtIndex", &index)
                .await
        };
        let children: Vec<_> = stream::iter(indices)
            .map(child)
            .buffered(256)
            .collect()
            .await;
        let wanted = self
            .wanted
            .windows(2)
            .find(|pair| pair[1] == *object)
            .map(|pair| pair[0].clone());
        children.into_iter().flatten().chain(wanted).collect()
    }
}

fn flatten(mut slots: Vec<Slot>) -> Vec<Node> {
    let (mut nodes, mut stack) = (Vec::new(), vec![(0, None)]);
    while let Some((slot, parent)) = stack.pop() {
        if let Some(node) = slots[slot].node.take() {
            stack.extend(
                slots[slot]
                    .children
                    .iter()
                    .rev()
                    .map(|&child| (child, Some(nodes.len()))),
            );
            nodes.push(Node { parent, ..node });
        }
    }
    nodes
}
