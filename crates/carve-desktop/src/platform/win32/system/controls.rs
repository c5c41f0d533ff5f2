//! Controls, through UI Automation.

use std::sync::Arc;

use super::element::{Client, Element};
use super::patience::{patiently, ping};
use super::reading::{Known, Reading, unless_hung};
use super::{panes, process};
use crate::errors::{Error, Result};
use crate::models::{Point, Window};
use crate::perception::{Handle, Quirks, Tree};
use crate::platform::shared::register::Register;
use crate::platform::{Accessibility, Adjustment, PATIENCE, Scope};

#[derive(Default)]
pub struct Controls(Arc<Register<Known>>);

fn client() -> Result<Client> {
    Client::new().map_err(|error| Error::AccessibilityUnavailable {
        detail: format!("UI Automation does not start ({})", error.code()),
    })
}

impl Controls {
    /// None if the node is gone, or cannot answer this.
    fn ask<T: Send + 'static>(
        &self,
        node: &Handle,
        question: impl FnOnce(&Element) -> windows::core::Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        match self.0.get(node).and_then(|it| it.element) {
            Some(element) => patiently(move |_| unless_hung(question(&element))),
            None => Ok(None),
        }
    }
}

impl Accessibility for Controls {
    fn check(&self) -> Result<()> {
        patiently(|_| client().map(drop))
    }

    fn read(&self, window: &Window, scope: Scope) -> Result<Tree> {
        if process::outranks_us(window.info.handle.pid) {
            let detail = process::ELEVATED.to_owned();
            return Err(Error::AccessibilityUnavailable { detail });
        }
        // So that no thread is left waiting on an app that was hung from the start.
        ping(panes::hwnd_of(window), PATIENCE)?;
        let (window, register, is_whole) =
            (window.clone(), self.0.clone(), scope != Scope::OnScreen);
        let wanted = match scope {
            Scope::AllWith(row) => Some(row.clone()),
            _ => None,
        };
        patiently(move |progress| {
            let reading = Reading {
                client: client()?,
                window: &window,
                register: &register,
                progress,
                is_whole,
                wanted,
                quirks: Quirks::default(),
                is_partial: false,
            };
            reading.tree()
        })
    }

    fn identifier(&self, node: &Handle) -> Result<String> {
        Ok(self.0.get(node).map(|it| it.identifier).unwrap_or_default())
    }

    fn bindings(&self, nodes: &[&Handle]) -> Result<Vec<String>> {
        let binding = |node: &&Handle| self.0.get(node).map(|it| it.binding).unwrap_or_default();
        Ok(nodes.iter().map(binding).collect())
    }

    fn node_at(&self, page: &Handle, shares: Point) -> Result<Vec<Handle>> {
        let Some(Known { window, bounds, .. }) = self.0.get(page) else {
            return Ok(Vec::new());
        };
        let point = bounds.point_at(shares);
        // Only the screen can be asked, and it would answer for whatever covers the page.
        if panes::id(panes::at(point)) != window {
            return Ok(Vec::new());
        }
        patiently(move |_| {
            let lineage = unless_hung(client()?.lineage_at(point))?.unwrap_or_default();
            Ok(lineage
                .iter()
                .map(|it| it.facts().handle(String::new))
                .collect())
        })
    }

    fn range(&self, node: &Handle) -> Result<Option<[f64; 3]>> {
        self.ask(node, Element::range)
    }

    fn adjust(&self, node: &Handle, adjustment: Adjustment) -> Result<bool> {
        Ok(self.ask(node, move |it| it.adjust(adjustment))? == Some(true))
    }
}
