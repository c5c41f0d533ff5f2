//! Calls to an app, many at once and under one deadline.

use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_timer::Delay;
use futures_util::future::{Either, select};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::connection::Builder;
use zbus::wire::{DynamicType, OwnedObjectPath, Type};
use zbus::{Connection, Message, OwnedVariant};

use crate::errors::{Error, Result};
use crate::platform::PATIENCE;

pub(super) const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub(super) const COMPONENT: &str = "org.a11y.atspi.Component";
pub(super) const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub(super) const ROOT: &str = "/org/a11y/atspi/accessible/root";

/// How long an app that has just answered may take over one call for a whole tree.
const BULK_PATIENCE: Duration = Duration::from_secs(10);

/// How the bus refers to an object.
pub(super) type Reference = (String, OwnedObjectPath);

/// An accessible object: its app's unique name, then its path. This is also its handle.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Object(pub Arc<str>);

impl Object {
    pub fn new(app: &str, path: &str) -> Self {
        Self(format!("{app}{path}").into())
    }

    pub fn of((app, path): &Reference) -> Option<Self> {
        (!app.is_empty() && !path.ends_with("/null")).then(|| Self::new(app, path))
    }

    pub fn parts(&self) -> (&str, &str) {
        self.0.split_at(self.0.find('/').unwrap_or(0))
    }
}

/// Makes calls for one piece of work. A call that fails gives None, since nodes vanish all the time.
pub(super) struct Caller {
    bus: Connection,
    /// An app, and a socket to it that saves the trip through the bus.
    direct: Option<(String, Connection)>,
    /// When to give up, unless an answer comes first.
    deadline: Cell<Instant>,
}

impl Caller {
    pub fn new(bus: Connection, direct: Option<(String, Connection)>) -> Self {
        Self {
            bus,
            direct,
            deadline: Cell::new(Instant::now() + PATIENCE),
        }
    }

    /// Fails once nothing has been heard for too long. Slow work that makes progress goes on.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.deadline.set(Instant::now() + PATIENCE);
        let silence = async {
            while let Some(left) = self.deadline.get().checked_duration_since(Instant::now()) {
                Delay::new(left.min(PATIENCE)).await;
            }
        };
        zbus::block_on(first(work, silence)).ok_or(Error::AppNotResponding)
    }

    pub fn expect_bulk(&self) {
        self.deadline.set(Instant::now() + BULK_PATIENCE);
    }

    pub async fn send(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<Message> {
        let (app, path) = object.parts();
        let (connection, destination) = match &self.direct {
            Some((own, direct)) if own == app => (direct, None),
            _ => (&self.bus, Some(app)),
        };
        let reply = connection
            .call_method(destination, path, Some(interface), method, body)
            .await;
        self.deadline.set(Instant::now() + PATIENCE);
        reply.ok()
    }

    pub async fn call<R: DeserializeOwned + Type>(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<R> {
        self.send(object, interface, method, body)
            .await?
            .body()
            .deserialize()
            .ok()
    }

    /// One at a time, because `GetAll` crashes Qt.
    pub async fn get<R: TryFrom<OwnedVariant>>(
        &self,
        object: &Object,
        interface: &str,
        property: &str,
    ) -> Option<R> {
        let value: OwnedVariant = self
            .call(object, PROPERTIES, "Get", &(interface, property))
            .await?;
        value.try_into().ok()
    }

    pub async fn object(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<Object> {
        Object::of(&self.call(object, interface, method, body).await?)
    }

    pub async fn name(&self, object: &Object) -> String {
        self.get(object, ACCESSIBLE, "Name")
            .await
            .unwrap_or_default()
    }

    pub async fn parent(&self, object: &Object) -> Option<Object> {
        Object::of(&self.get(object, ACCESSIBLE, "Parent").await?)
    }

    /// The object, its parent and its grandparent.
    pub async fn with_parents(&self, object: Object) -> Vec<Object> {
        let mut lineage = vec![object];
        while lineage.len() < 3
            && let Some(parent) = self.parent(&lineage[lineage.len() - 1]).await
        {
            lineage.push(parent);
        }
        lineage
    }

    pub async fn children(&self, object: &Object) -> Option<Vec<Object>> {
        let children: Vec<Reference> = self.call(object, ACCESSIBLE, "GetChildren", &()).await?;
        Some(children.iter().filter_map(Object::of).collect())
    }

    pub async fn states(&self, object: &Object) -> Option<super::States> {
        let words: Vec<u32> = self.call(object, ACCESSIBLE, "GetState", &()).await?;
        Some(super::States::of(&words))
    }

    pub async fn attribute(&self, object: &Object, name: &str) -> Option<String> {
        let mut all: std::collections::HashMap<String, String> =
            self.call(object, ACCESSIBLE, "GetAttributes", &()).await?;
        all.remove(name)
    }
}

/// The environment's, unless an address is given.
pub(in crate::platform::linux) async fn session_bus(
    address: Option<&str>,
) -> zbus::Result<Connection> {
    address
        .map_or_else(Builder::session, Builder::address)
        .build()
        .await
}

/// What `work` gives, unless `limit` ends first.
pub(in crate::platform::linux) async fn first<T>(
    work: impl Future<Output = T>,
    limit: impl Future<Output = ()>,
) -> Option<T> {
    match select(pin!(work), pin!(limit)).await {
        Either::Left((outcome, _)) => Some(outcome),
        Either::Right(_) => None,
    }
}
