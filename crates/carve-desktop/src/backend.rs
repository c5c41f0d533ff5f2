//! The asynchronous interface, with car-desktop's names. It works on any executor.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;

use crate::desktop::Desktop;
use crate::errors::{Error, Result};
use crate::input::{Action, Input, Spot};
use crate::models::{
    Chord, ClickRequest, DisplayId, Frame, KeyPressRequest, PermissionRequest, PermissionSnapshot,
    TypeRequest, UiMap, WindowFilter, WindowHandle, WindowInfo,
};

/// Looks at a desktop and operates it. [`Desktop`] does more, and says what each input hit.
#[async_trait]
pub trait DesktopBackend: Send + Sync {
    /// Topmost first. No match is an empty list.
    async fn list_windows(&self, filter: WindowFilter) -> Result<Vec<WindowInfo>>;

    /// The window's elements and its picture. Without accessibility, only the picture.
    async fn observe_window(&self, window: WindowHandle) -> Result<UiMap>;

    /// A monitor's picture.
    async fn capture_display(&self, display: DisplayId) -> Result<Frame>;

    /// Raises the window, and checks that it has the focus.
    async fn focus_window(&self, window: WindowHandle) -> Result<()>;

    /// Clicks once.
    async fn click(&self, request: ClickRequest) -> Result<()>;

    /// Types. Dropping the future stops the rest of the text.
    async fn type_text(&self, request: TypeRequest) -> Result<()>;

    /// Presses one key.
    async fn keypress(&self, request: KeyPressRequest) -> Result<()>;

    /// What works now. It never asks the person.
    async fn permissions(&self) -> Result<PermissionSnapshot>;

    /// Asks the person for what is missing. Only macOS has anything to ask for.
    async fn request_permissions(&self, needs: PermissionRequest) -> Result<PermissionSnapshot>;
}

/// The backend for the desktop that this process runs on.
pub fn default_backend() -> Box<dyn DesktopBackend> {
    Box::new(NativeBackend::new())
}

/// A [`Desktop`] as a [`DesktopBackend`].
#[derive(Clone, Default)]
pub struct NativeBackend(Desktop);

impl From<Desktop> for NativeBackend {
    fn from(desktop: Desktop) -> Self {
        Self(desktop)
    }
}

struct SetOnDrop(Arc<AtomicBool>);

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl NativeBackend {
    /// For the desktop that this process runs on.
    pub fn new() -> Self {
        Self::default()
    }

    async fn run<T: Send + 'static>(&self, call: impl FnOnce(Desktop) -> T + Send + 'static) -> T {
        let desktop = self.0.clone();
        blocking::unblock(|| call(desktop)).await
    }

    async fn send(&self, input: Input) -> Result<()> {
        let abandoned = SetOnDrop(Arc::default());
        let is_abandoned = abandoned.0.clone();
        let outcome =
            self.run(move |it| it.input(&input, &|| is_abandoned.load(Ordering::Relaxed)));
        outcome.await.map(drop).map_err(|error| error.cause)
    }
}

#[async_trait]
impl DesktopBackend for NativeBackend {
    async fn list_windows(&self, filter: WindowFilter) -> Result<Vec<WindowInfo>> {
        let windows = self.run(move |it| it.windows(&filter)).await?;
        Ok(windows.into_iter().map(|it| it.info).collect())
    }

    async fn observe_window(&self, window: WindowHandle) -> Result<UiMap> {
        self.run(move |it| it.observe_with_frame(window)).await
    }

    async fn capture_display(&self, display: DisplayId) -> Result<Frame> {
        self.run(move |it| it.capture_display(display)).await
    }

    async fn focus_window(&self, window: WindowHandle) -> Result<()> {
        self.send(Input::new(window, Action::Focus)).await
    }

    async fn click(&self, request: ClickRequest) -> Result<()> {
        let ClickRequest {
            window,
            element_id,
            point,
            button,
            modifiers,
            unsafe_ok,
            dry_run,
        } = request;
        let at = element_id.map(Spot::Element).or(point.map(Spot::Screen));
        let at =
            at.ok_or_else(|| Error::invalid("element_id", "A click needs an element or a point."))?;
        let click = Action::Click {
            at,
            button,
            count: 1,
            modifiers,
        };
        self.send(Input {
            unsafe_ok,
            dry_run,
            ..Input::new(window, click)
        })
        .await
    }

    async fn type_text(
        &self,
        TypeRequest {
            window,
            text,
            dry_run,
        }: TypeRequest,
    ) -> Result<()> {
        let typing = Action::Type {
            text,
            element: None,
            replace: false,
        };
        self.send(Input {
            dry_run,
            ..Input::new(window, typing)
        })
        .await
    }

    async fn keypress(&self, request: KeyPressRequest) -> Result<()> {
        let KeyPressRequest {
            window,
            key,
            modifiers,
            dry_run,
        } = request;
        let press = Action::Key(Chord::new(key, &modifiers));
        self.send(Input {
            dry_run,
            ..Input::new(window, press)
        })
        .await
    }

    async fn permissions(&self) -> Result<PermissionSnapshot> {
        Ok(self.run(|it| it.permissions()).await)
    }

    async fn request_permissions(&self, needs: PermissionRequest) -> Result<PermissionSnapshot> {
        Ok(self.run(move |it| it.request_permissions(needs)).await)
    }
}
