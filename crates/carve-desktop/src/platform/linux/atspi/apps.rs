//! The apps on the accessibility bus.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;
use parking_lot::Mutex;
use zbus::Connection;
use zbus::connection::Builder;

use super::bus::{Caller, Object, ROOT};
use crate::errors::{Error, Result};

const APPLICATION: &str = "org.a11y.atspi.Application";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Toolkit {
    /// GTK 3, and whatever else speaks through ATK.
    Atk,
    Gtk4,
    Qt,
    /// Also Electron.
    Chromium,
    Firefox,
}

impl Toolkit {
    /// It builds its tree late and on demand, and a node may show although its parent does not.
    pub fn is_browser(self) -> bool {
        matches!(self, Self::Chromium | Self::Firefox)
    }
}

pub(super) struct App {
    pub root: Object,
    pub pid: u32,
    /// Learnt at the first look, since a hung app would hold up a look at any other.
    link: OnceLock<(Toolkit, Option<Connection>)>,
    /// Whether it has been read before.
    pub is_awake: AtomicBool,
}

/// One connection to the bus, and what is known of the apps there.
pub(super) struct Apps {
    pub bus: Connection,
    known: Mutex<HashMap<Object, Arc<App>>>,
}

impl Apps {
    pub fn new(bus: Connection) -> Self {
        Self {
            bus,
            known: Mutex::default(),
        }
    }

    pub fn all(&self) -> Result<Vec<Arc<App>>> {
        let caller = Caller::new(self.bus.clone(), None);
        let known = self.known.lock().clone();
        let listed = caller.run(async {
            let roots = caller
                .children(&Object::new("org.a11y.atspi.Registry", ROOT))
                .await?;
            let apps = roots.into_iter().map(async |root| match known.get(&root) {
                Some(app) => Some(app.clone()),
                None => App::meet(&caller, root).await.map(Arc::new),
            });
            Some(Vec::from_iter(join_all(apps).await.into_iter().flatten()))
        });
        let detail = "its registry does not answer".to_owned();
        let apps = listed
            .ok()
            .flatten()
            .ok_or(Error::AccessibilityUnavailable { detail })?;
        *self.known.lock() = apps
            .iter()
            .map(|it| (it.root.clone(), it.clone()))
            .collect();
        Ok(apps)
    }

    /// A caller that takes the shortest way to the object's app.
    pub fn caller_for(&self, object: &Object) -> Caller {
        let name = object.parts().0;
        let app = self.known.lock().get(&Object::new(name, ROOT)).cloned();
        let direct = app
            .and_then(|it| it.link.get()?.1.clone())
            .filter(|it| !it.is_closed());
        Caller::new(self.bus.clone(), direct.map(|it| (name.to_owned(), it)))
    }

    pub fn toolkit(&self, app: &App) -> Result<Toolkit> {
        if let Some((toolkit, _)) = app.link.get() {
            return Ok(*toolkit);
        }
        let caller = Caller::new(self.bus.clone(), None);
        let link = caller.run(app.link_up(&caller))?;
        Ok(app.link.get_or_init(|| link).0)
    }
}

impl App {
    async fn meet(caller: &Caller, root: Object) -> Option<Self> {
        const DBUS: &str = "org.freedesktop.DBus";
        let daemon = Object::new(DBUS, "/org/freedesktop/DBus");
        let pid = caller
            .call(&daemon, DBUS, "GetConnectionUnixProcessID", &root.parts().0)
            .await?;
        Some(Self {
            root,
            pid,
            link: OnceLock::new(),
            is_awake: false.into(),
        })
    }

    async fn link_up(&self, caller: &Caller) -> (Toolkit, Option<Connection>) {
        let property = async |name| {
            caller
                .get::<String>(&self.root, APPLICATION, name)
                .await
                .unwrap_or_default()
        };
        let toolkit = match property("ToolkitName").await.to_lowercase().as_str() {
            "qt" => return (Toolkit::Qt, None),
            "gtk" if !property("Version").await.starts_with(['2', '3']) => {
                return (Toolkit::Gtk4, None);
            }
            "chromium" => Toolkit::Chromium,
            "gecko" => Toolkit::Firefox,
            _ => Toolkit::Atk,
        };
        // Asking for its address is also what makes it start the cache that `GetItems` reads.
        let address: Option<String> = caller
            .call(&self.root, APPLICATION, "GetApplicationBusAddress", &())
            .await;
        // An app's word is no reason to open anything but a local socket.
        let direct = match address.filter(|it| it.starts_with("unix:")) {
            Some(address) => Builder::address(address.as_str()).p2p().build().await.ok(),
            None => None,
        };
        (toolkit, direct)
    }
}
