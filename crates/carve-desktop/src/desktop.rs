//! The desktop, through blocking calls.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::errors::{Error, Result};
use crate::input::{self, Input, InputError, Outcome, Scene};
use crate::models::{
    Bounds, DisplayId, PermissionRequest, PermissionSnapshot, Window, WindowFilter, WindowHandle,
};
use crate::perception::{Ids, Look, Role, Tree, UiMap, quoted};
use crate::picture::{Frame, Projection};
use crate::platform::{self, Accessibility, Address, Hands, Platform, Scope, Screen};
use crate::safety::{Busy, KillSwitch, Tripwire};

/// How often a wait looks again although nothing was drawn.
const RECHECK: Duration = Duration::from_millis(200);
/// The least time between two looks of a wait, however much is drawn.
const BREATHER: Duration = Duration::from_millis(30);

/// Says whether the caller has given up. It is asked often, between the steps of long calls.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

/// A desktop to look at and operate. Clones share their connection, and calls may overlap.
///
/// It connects on first use, and again if the connection is lost.
#[derive(Clone, Default)]
pub struct Desktop(Arc<Shared>);

#[derive(Default)]
struct Shared {
    address: Address,
    platform: Mutex<Option<Arc<dyn Platform>>>,
    tripwire: Arc<Tripwire>,
    ids: Ids,
}

/// What to show of a window in its picture.
#[derive(Debug, Clone, Default)]
pub struct Shot {
    /// Only this element.
    pub element: Option<String>,
    /// Draws each control's ID on it.
    pub marks: bool,
}

/// Something to wait for.
#[derive(Debug, Clone)]
pub struct Wait {
    /// The window to look in for an element. Without one, a window is looked for by its title.
    pub window: Option<WindowHandle>,
    /// As in [`Look::query`], or part of a title in any case.
    pub query: String,
    /// Waits until nothing matches instead.
    pub gone: bool,
    /// How long.
    pub timeout: Duration,
    /// It is a step between inputs, so the kill switch cuts it short.
    pub is_step: bool,
}

/// What a wait ended on.
#[derive(Debug, Clone)]
#[expect(missing_docs)]
pub enum Found {
    Windows(Vec<Window>),
    Elements(Box<UiMap>),
}

impl Desktop {
    /// The desktop that this process runs on.
    pub fn new() -> Self {
        Self::default()
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn at(address: Address) -> Self {
        Self(Arc::new(Shared {
            address,
            ..Shared::default()
        }))
    }

    /// Topmost first.
    pub fn windows(&self, filter: &WindowFilter) -> Result<Vec<Window>> {
        let mut windows = self.begin(&|| false)?.screen().windows()?;
        windows.retain(|it| filter.matches(&it.info));
        Ok(windows)
    }

    /// Where each monitor is, in the order of their [`DisplayId`]s.
    pub fn displays(&self) -> Result<Vec<Bounds>> {
        self.begin(&|| false)?.screen().displays()
    }

    /// The window's elements, without its picture.
    pub fn observe(&self, window: WindowHandle, look: &Look) -> Result<UiMap> {
        let call = self.begin(&|| false)?;
        call.observe(&call.screen().window(window)?, look)
    }

    /// The window's elements and its picture at full size. Without accessibility, only the picture.
    pub fn observe_with_frame(&self, window: WindowHandle) -> Result<UiMap> {
        let call = self.begin(&|| false)?;
        let window = call.window_to_capture(window)?;
        let tree = call.read_if_possible(&window, Scope::OnScreen)?;
        let frame = Some(call.capture(&window)?);
        Ok(UiMap {
            frame,
            ..UiMap::of(&window.info, &tree, call.ids(), &Look::default(), 0)
        })
    }

    /// The window's picture, with its open menus, even if it is covered. See [`Projection`].
    pub fn capture(&self, window: WindowHandle, shot: &Shot) -> Result<Frame> {
        let call = self.begin(&|| false)?;
        let window = call.window_to_capture(window)?;
        let look = Look {
            element: shot.element.clone(),
            ..Look::default()
        };
        let map = (shot.marks || shot.element.is_some())
            .then(|| call.observe(&window, &look))
            .transpose()?;
        let (mut area, mut frame) = (window.info.frame, call.capture(&window)?);
        if let (Some(id), Some(root)) = (
            &shot.element,
            map.as_ref().and_then(|it| it.a11y_root.as_ref()),
        ) {
            let part = root.bounds;
            if part.area() <= 0.0 {
                return Err(Error::not_actionable(format!(
                    "Element {id} is not on screen."
                )));
            }
            frame = match part.share_in(&area) < 1.0 && call.screen().places_popups() {
                // Only a pop-up reaches beyond the window, and nothing covers one.
                true => call.screen().capture_area(part)?,
                false => frame.cut(Bounds {
                    x: part.x - area.x,
                    y: part.y - area.y,
                    ..part
                }),
            };
            area = part;
        }
        let projection = Projection::of(area);
        let mut frame = frame.fitted()?;
        for element in map.iter().flat_map(UiMap::elements).filter(|_| shot.marks) {
            if element.role.is_interactive()
                || matches!(element.role, Role::ListItem | Role::TableCell)
            {
                frame.mark(projection.bounds(element.bounds), &element.id);
            }
        }
        Ok(frame)
    }

    /// A monitor's picture, at full size.
    pub fn capture_display(&self, DisplayId(number): DisplayId) -> Result<Frame> {
        let call = self.begin(&|| false)?;
        let displays = call.screen().displays()?;
        let missing = || {
            Error::invalid(
                "display",
                format!(
                    "The displays are 0 to {}.",
                    displays.len().saturating_sub(1)
                ),
            )
        };
        call.screen()
            .capture_area(*displays.get(number as usize).ok_or_else(missing)?)
    }

    /// Sends input, under the six rules, and waits for the window to settle.
    pub fn input(
        &self,
        input: &Input,
        cancelled: Cancelled,
    ) -> std::result::Result<Outcome, InputError> {
        input::run(&self.begin(cancelled)?, input, None)
    }

    /// The same, with a picture of what it was about to do or was refused, if one could be had.
    pub fn input_with_scene(
        &self,
        input: &Input,
        cancelled: Cancelled,
    ) -> (std::result::Result<Outcome, InputError>, Option<Scene>) {
        let mut scene = None;
        let outcome = self
            .begin(cancelled)
            .map_err(Into::into)
            .and_then(|call| input::run(&call, input, Some(&mut scene)));
        (outcome, scene)
    }

    /// Looks whenever something is drawn, until what is waited for is so.
    pub fn wait(&self, wait: &Wait, cancelled: Cancelled) -> Result<Found> {
        let (call, start) = (self.begin(cancelled)?, Instant::now());
        let window = wait.window.map(|it| call.screen().window(it)).transpose();
        let window = window.or_else(|error| if wait.gone { Ok(None) } else { Err(error) })?;
        let mut activity = call.screen().watch(window.as_ref())?;
        loop {
            match call.search(wait) {
                Ok((found, is_empty)) if is_empty == wait.gone => return Ok(found),
                // Being busy for a while is what an app is waited for.
                Err(Error::AppNotResponding) if start.elapsed() < wait.timeout => {}
                outcome => drop(outcome?),
            }
            let Some(left) = wait.timeout.checked_sub(start.elapsed()) else {
                let condition = format!(
                    "{} to {}",
                    quoted(&wait.query, 80),
                    if wait.gone { "go" } else { "appear" }
                );
                return Err(Error::WaitTimeout {
                    condition,
                    elapsed_ms: start.elapsed().as_millis() as u64,
                });
            };
            std::thread::sleep(BREATHER.min(left));
            activity.wait(RECHECK.min(left.saturating_sub(BREATHER)));
            call.check_cancelled()?;
            if wait.is_step && KillSwitch::open()?.is_tripped() {
                return Err(Error::KillSwitchActivated);
            }
        }
    }

    /// What works now. It never asks the person.
    pub fn permissions(&self) -> PermissionSnapshot {
        self.request_permissions(PermissionRequest::default())
    }

    /// Has macOS ask the person for what is missing, and does not wait for the answer.
    #[cfg(target_os = "macos")]
    pub fn request_permissions(&self, needs: PermissionRequest) -> PermissionSnapshot {
        platform::permissions(needs)
    }

    /// What works now. GNOME asks the person first for what is needed, and this waits for the answer.
    #[cfg(not(target_os = "macos"))]
    pub fn request_permissions(&self, needs: PermissionRequest) -> PermissionSnapshot {
        let call = self.begin(&|| false).ok();
        // The snapshot says how it went.
        if let Some(call) = &call {
            if needs.accessibility {
                let _ = call.hands().seek_consent();
            }
            if needs.screen_recording {
                let _ = call.screen().seek_consent();
            }
        }
        PermissionSnapshot {
            screen_recording: call
                .as_ref()
                .is_some_and(|it| !it.screen().awaits_consent()),
            accessibility: call.is_some_and(|it| it.accessibility().check().is_ok()),
            needs_restart: false,
        }
    }

    pub(crate) fn begin<'a>(&'a self, cancelled: Cancelled<'a>) -> Result<Call<'a>> {
        let shared = &*self.0;
        let mut held = shared.platform.lock();
        let platform = match held.take().filter(|it| it.screen().is_alive()) {
            Some(platform) => platform,
            None => platform::connect(&shared.address, shared.tripwire.clone())?,
        };
        *held = Some(platform.clone());
        drop(held);
        let busy = shared.tripwire.hold();
        // Input asks again, and is refused if this fails. Looking is not.
        let _ = platform.hands().listen_for_escape();
        Ok(Call {
            shared,
            platform,
            cancelled,
            _busy: busy,
        })
    }
}

/// One call's hold on the desktop.
pub(crate) struct Call<'a> {
    shared: &'a Shared,
    platform: Arc<dyn Platform>,
    cancelled: Cancelled<'a>,
    _busy: Busy,
}

impl Call<'_> {
    pub fn screen(&self) -> &dyn Screen {
        self.platform.screen()
    }

    pub fn hands(&self) -> &dyn Hands {
        self.platform.hands()
    }

    pub fn accessibility(&self) -> &dyn Accessibility {
        self.platform.accessibility()
    }

    pub fn ids(&self) -> &Ids {
        &self.shared.ids
    }

    pub fn tripwire(&self) -> &Tripwire {
        &self.shared.tripwire
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if (self.cancelled)() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    /// Empty where the whole desktop has no accessibility.
    pub fn read_if_possible(&self, window: &Window, scope: Scope) -> Result<Tree> {
        match self.accessibility().read(window, scope) {
            Err(Error::AccessibilityUnavailable { .. }) => Ok(Tree::default()),
            tree => tree,
        }
    }

    fn observe(&self, window: &Window, look: &Look) -> Result<UiMap> {
        let handle = window.info.handle;
        let mut tree = self.accessibility().read(
            window,
            if look.all {
                Scope::All
            } else {
                Scope::OnScreen
            },
        )?;
        let mut top = 0;
        if let Some(id) = &look.element {
            if self.ids().find(handle, &tree, id).is_none() {
                let node = self.ids().handle(handle, id);
                tree = self
                    .accessibility()
                    .read(window, node.as_ref().map_or(Scope::All, Scope::AllWith))?;
            }
            top = self
                .ids()
                .find(handle, &tree, id)
                .ok_or_else(|| Error::unknown_element(id))?;
        }
        Ok(UiMap::of(&window.info, &tree, self.ids(), look, top))
    }

    /// As it is once the person has consented, which may take a minute.
    fn window_to_capture(&self, handle: WindowHandle) -> Result<Window> {
        let window = self.screen().window(handle)?;
        if !window.info.on_screen || !self.screen().awaits_consent() {
            return Ok(window);
        }
        self.screen().seek_consent()?;
        self.screen().window(handle)
    }

    pub fn capture(&self, window: &Window) -> Result<Frame> {
        if !window.info.on_screen {
            return Err(Error::window(
                "The window is minimised or on another workspace. Focus it first.",
            ));
        }
        let (area, mut frame) = (window.info.frame, self.screen().capture_window(window)?);
        // At a guessed place there may be another window. The screen's picture has the pop-ups.
        if !self.screen().places_popups() {
            return Ok(frame);
        }
        for part in window
            .popups
            .iter()
            .filter_map(|it| it.frame.intersection(&area))
        {
            frame.overlay(
                &self.screen().capture_area(part)?,
                part.x - area.x,
                part.y - area.y,
            );
        }
        Ok(frame)
    }

    /// What matches now, and whether that is nothing.
    fn search(&self, wait: &Wait) -> Result<(Found, bool)> {
        let Some(handle) = wait.window else {
            let (mut windows, part) = (self.screen().windows()?, wait.query.to_lowercase());
            windows.retain(|it| it.info.on_screen && it.info.title.to_lowercase().contains(&part));
            let is_empty = windows.is_empty();
            return Ok((Found::Windows(windows), is_empty));
        };
        let look = Look {
            query: Some(wait.query.clone()),
            ..Look::default()
        };
        match self
            .screen()
            .window(handle)
            .and_then(|it| self.observe(&it, &look))
        {
            Err(Error::WindowNotFound { .. }) if wait.gone => {
                Ok((Found::Windows(Vec::new()), true))
            }
            map => map.map(|map| {
                let is_empty = map.a11y_index.is_empty();
                (Found::Elements(Box::new(map)), is_empty)
            }),
        }
    }
}
