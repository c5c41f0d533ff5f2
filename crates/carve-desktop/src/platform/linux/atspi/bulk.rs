//! What one call can tell of many nodes, to spare the walk a call for each.

use std::collections::{HashMap, HashSet};

use futures_util::{StreamExt, stream};
use zbus::wire::ObjectPath;

use super::States;
use super::apps::Toolkit;
use super::bus::{Caller, Object, Reference};
use crate::perception::AX_DEPTH_CAP;
use crate::platform::Scope;

#[derive(Default)]
pub(super) struct Bulk {
    pub facts: HashMap<Object, Facts>,
    /// Only of nodes whose children are all known.
    pub children: HashMap<Object, Vec<Object>>,
}

#[derive(Clone)]
pub(super) struct Facts {
    pub role: u32,
    pub states: States,
    pub name: String,
    pub description: String,
}

type Borrowed<'a> = (&'a str, ObjectPath<'a>);
/// Itself, app, parent, index, child count, interfaces, name, role, description and states.
type Item<'a> = (
    Borrowed<'a>,
    Borrowed<'a>,
    Borrowed<'a>,
    i32,
    i32,
    Vec<&'a str>,
    &'a str,
    u32,
    &'a str,
    Vec<u32>,
);

impl Bulk {
    pub async fn fetch(
        caller: &Caller,
        toolkit: Toolkit,
        frames: &[Object],
        scope: Scope<'_>,
    ) -> Self {
        let bulk = match toolkit {
            Toolkit::Qt => None,
            // A browser's cache holds every page of every window.
            _ if toolkit.is_browser() && scope == Scope::OnScreen => {
                Self::showing(caller, frames).await
            }
            _ => Self::cached(caller, frames[0].parts().0).await,
        };
        bulk.unwrap_or_default()
    }

    async fn cached(caller: &Caller, app: &str) -> Option<Self> {
        caller.expect_bulk();
        let cache = Object::new(app, "/org/a11y/atspi/cache");
        let body = caller
            .send(&cache, "org.a11y.atspi.Cache", "GetItems", &())
            .await?
            .body();
        let (mut bulk, mut counts) = (Self::default(), Vec::new());
        let mut families = HashMap::<Object, Vec<(i32, Object)>>::new();
        for (own, _, parent, index, count, _, name, role, description, states) in
            body.deserialize::<Vec<Item>>().ok()?
        {
            let object = Object::new(own.0, &own.1);
            let facts = Facts {
                role,
                states: States::of(&states),
                name: name.to_owned(),
                description: description.to_owned(),
            };
            families
                .entry(Object::new(parent.0, &parent.1))
                .or_default()
                .push((index, object.clone()));
            counts.push((object.clone(), count));
            bulk.facts.insert(object, facts);
        }
        // A cache may lack nodes, so it is believed only where a family adds up.
        for (parent, count) in counts {
            let mut family = families.remove(&parent).unwrap_or_default();
            family.sort_by_key(|&(index, _)| index);
            if count >= 0 && family.iter().map(|&(index, _)| index).eq(0..count) {
                bulk.children
                    .insert(parent, family.into_iter().map(|(_, child)| child).collect());
            }
        }
        Some(bulk)
    }

    /// Only for browsers: in GTK the search visits every row of a table, and freezes the app.
    async fn showing(caller: &Caller, frames: &[Object]) -> Option<Self> {
        const MATCH_ALL: i32 = 1;
        const IN_ORDER: u32 = 1;
        let (states, attributes) = (
            vec![States::SHOWING.bits() as i32, 0],
            HashMap::<&str, &str>::new(),
        );
        let (roles, interfaces) = (vec![0_i32; 4], Vec::<&str>::new());
        let rule = (
            states, MATCH_ALL, attributes, MATCH_ALL, roles, MATCH_ALL, interfaces, MATCH_ALL,
            false,
        );
        let mut nodes = Vec::new();
        for frame in frames {
            caller.expect_bulk();
            let found: Vec<Reference> = caller
                .call(
                    frame,
                    "org.a11y.atspi.Collection",
                    "GetMatches",
                    &(&rule, IN_ORDER, 0_i32, true),
                )
                .await?;
            nodes.extend(found.iter().filter_map(Object::of));
        }
        let showing = HashSet::<_>::from_iter(nodes.iter().chain(frames));
        // What has a fixed position shows although its parent is scrolled away.
        let nearest_showing = async |node: &Object| {
            let mut above = caller.parent(node).await?;
            for _ in 0..AX_DEPTH_CAP {
                if showing.contains(&above) {
                    return Some(above);
                }
                above = caller.parent(&above).await?;
            }
            None
        };
        let parents: Vec<_> = stream::iter(nodes.iter().map(nearest_showing))
            .buffered(256)
            .collect()
            .await;
        let mut children = HashMap::from_iter(showing.iter().map(|&it| (it.clone(), Vec::new())));
        for (node, parent) in nodes.iter().zip(parents) {
            parent
                .and_then(|it| children.get_mut(&it))
                .into_iter()
                .for_each(|family| family.push(node.clone()));
        }
        Some(Self {
            children,
            ..Self::default()
        })
    }
}
