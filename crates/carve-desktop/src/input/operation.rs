//! One request under way: what every action shares, and the only caller of `Hands::post`.

use std::fs::{File, TryLockError};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::changes::{Before, quieten};
use super::{Action, Changes, Input, InputError, Outcome, Scene};
use crate::desktop::Call;
use crate::errors::{Error, Result};
use crate::models::{Point, Window};
use crate::perception::{A11yElementRecord, Flags, Tree};
use crate::platform::{Activity, Event, PATIENCE, Scope, Surface};
use crate::safety::{KillSwitch, PerWindowRateLimiter};

static RATE: PerWindowRateLimiter = PerWindowRateLimiter::new();

/// How often a wait looks at the kill switch.
const TICK: Duration = Duration::from_millis(10);

pub(super) struct Operation<'a> {
    pub call: &'a Call<'a>,
    pub input: &'a Input,
    pub window: Window,
    /// Nothing is posted, and the window is taken to be raised.
    pub is_rehearsal: bool,
    pub target: Option<A11yElementRecord>,
    pub unchecked: Option<&'static str>,
    pub keys_are_public: bool,
    pub typed: usize,
    /// The window as it was just before a control was pressed, which should have some effect.
    pub before_press: Option<Rc<Tree>>,
    /// Where to put its picture, if one is wanted.
    pub scene: Option<&'a mut Option<Scene>>,
    was_posted: bool,
    kill_switch: KillSwitch,
    pub activity: Box<dyn Activity + 'a>,
    /// The last read, while nothing has been done since.
    tree: Option<(Scope<'static>, Rc<Tree>)>,
}

pub(crate) fn run<'a>(
    call: &'a Call<'a>,
    input: &'a Input,
    scene: Option<&'a mut Option<Scene>>,
) -> std::result::Result<Outcome, InputError> {
    let kill_switch = KillSwitch::open()?;
    check_stop(call, &kill_switch)?;
    call.hands().listen_for_escape()?;
    let window = call.screen().window(input.window)?;
    let mut operation = Operation {
        call,
        input,
        activity: call.screen().watch(Some(&window))?,
        window,
        is_rehearsal: true,
        target: None,
        unchecked: None,
        keys_are_public: false,
        typed: 0,
        before_press: None,
        scene,
        was_posted: false,
        kill_switch,
        tree: None,
    };
    if input.paced {
        operation.wait_for_token()?;
    } else if let Err(wait) = RATE.take(input.window, Instant::now()) {
        return Err(InputError {
            retry_after: Some(wait),
            ..Error::RateLimited.into()
        });
    }
    let changes = operation.rehearse_and_perform();
    operation.take_scene(None);
    let Operation {
        window,
        target,
        unchecked,
        keys_are_public,
        typed,
        was_posted,
        ..
    } = operation;
    match changes {
        Ok(changes) => Ok(Outcome {
            window: window.info,
            target,
            unchecked,
            keys_are_public: keys_are_public && !input.dry_run,
            changes,
        }),
        Err(cause) => Err(InputError {
            cause,
            retry_after: None,
            was_posted,
            typed,
        }),
    }
}

fn check_stop(call: &Call, kill_switch: &KillSwitch) -> Result<()> {
    if kill_switch.is_tripped() || call.tripwire().is_stuck() {
        return Err(Error::KillSwitchActivated);
    }
    call.check_cancelled()
}

/// The sole right to send input to a desktop. However it ends, nothing stays held or remapped.
struct Turn<'a> {
    call: &'a Call<'a>,
    _lock: File,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.call.hands().let_go();
    }
}

impl<'a> Operation<'a> {
    fn rehearse_and_perform(&mut self) -> Result<Changes> {
        self.check_not_blocked()?;
        self.check_not_diverted(&self.window, &[])?;
        self.act()?;
        if self.input.dry_run {
            return Ok(Changes::default());
        }
        let turn = self.take_turn()?;
        (self.is_rehearsal, self.unchecked, self.before_press) = (false, None, None);
        self.raise()?;
        let tree = self.tree(Scope::OnScreen)?;
        let before = Before::new(self.call, &self.window, &tree)?;
        self.act()?;
        // An app may hang on a click, and only keys need the turn until they are read.
        let turn = (!matches!(self.input.action, Action::Click { .. })).then_some(turn);
        self.deliver()?;
        drop(turn);
        let changes =
            before.settle(self.call, self.before_press.as_deref(), &mut *self.activity)?;
        self.check_where_keys_went(&tree);
        Ok(changes)
    }

    fn act(&mut self) -> Result<()> {
        match &self.input.action {
            Action::Focus => Ok(()),
            Action::Click {
                at,
                button,
                count,
                modifiers,
            } => self.click(at, *button, *count, modifiers),
            Action::Type {
                text,
                element,
                replace,
            } => self.type_text(text, element.as_deref(), *replace),
            Action::Key(chord) => self.press(chord),
            Action::Scroll {
                at,
                direction,
                notches,
            } => self.scroll(at.as_ref(), *direction, *notches),
            Action::Drag { from, to } => self.drag(from, to),
            Action::SetValue { element, value } => self.set_value(element, value),
        }
    }

    fn take_turn(&mut self) -> Result<Turn<'a>> {
        let lock = self.kill_switch.turnstile(self.call.screen().name())?;
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    // A process that was killed on its turn could not tidy up.
                    self.call.hands().let_go();
                    return Ok(Turn {
                        call: self.call,
                        _lock: lock,
                    });
                }
                Err(TryLockError::Error(error)) => {
                    return Err(Error::os("wait for other input", error));
                }
                Err(TryLockError::WouldBlock) => {
                    self.tree = None;
                    self.pause(TICK)?;
                }
            }
        }
    }

    /// Rule 1: a window that waits for its dialog would drop the input.
    fn check_not_blocked(&self) -> Result<()> {
        let windows = self.call.screen().windows()?;
        let blocks = |it: &&Window| {
            it.is_modal && it.info.on_screen && it.parent == Some(self.input.window.window_id)
        };
        match windows.iter().find(blocks) {
            Some(dialog) => Err(Error::blocked_by(dialog.info.handle)),
            None => Ok(()),
        }
    }

    /// Rule 1.
    fn raise(&mut self) -> Result<()> {
        self.check_stop()?;
        // Its dialog takes the focus, so it comes first.
        let has_asked = self.call.hands().seek_consent()?;
        if has_asked {
            self.check_stop()?;
            self.check_not_blocked()?;
        }
        let was = std::mem::replace(
            &mut self.window,
            self.call.screen().window(self.input.window)?,
        );
        // Raising a window may close its menu.
        if !self.window.focused || self.window.popups.is_empty() {
            self.call.hands().raise(&self.window)?;
        }
        if self.window.focused && self.window == was && !has_asked {
            return Ok(());
        }
        if !self.until(PATIENCE, |it| {
            Ok(it.window.focused && it.window.info.on_screen)
        })? {
            return Err(Error::window(
                "The window cannot be given the focus, so nothing was sent.",
            ));
        }
        // Only once the app has heard of the focus does its tree say which control has it.
        self.tree = None;
        self.call.hands().deliver(&self.window)
    }

    /// Waits for a condition on the window, which is looked up afresh each time.
    pub fn until(
        &mut self,
        limit: Duration,
        mut holds: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<bool> {
        let deadline = Instant::now() + limit;
        loop {
            self.window = self.call.screen().window(self.input.window)?;
            if holds(self)? {
                return Ok(true);
            }
            if Instant::now() >= deadline {
                return Ok(false);
            }
            self.activity.wait(TICK);
            self.check_stop()?;
        }
    }

    /// Waits for a condition on the tree, which is read afresh each time.
    pub fn until_tree(
        &mut self,
        scope: Scope<'static>,
        mut holds: impl FnMut(&Self, &Tree) -> bool,
    ) -> Result<bool> {
        self.until(PATIENCE / 2, |it| {
            let tree = it.fresh_tree(scope)?;
            Ok(holds(it, &tree))
        })
    }

    /// Rule 6.
    pub fn check_stop(&self) -> Result<()> {
        check_stop(self.call, &self.kill_switch)
    }

    pub fn pause(&self, length: Duration) -> Result<()> {
        let end = Instant::now() + length;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.check_stop()?;
            std::thread::sleep(left.min(TICK));
        }
        self.check_stop()
    }

    /// Rule 4.
    pub fn wait_for_token(&self) -> Result<()> {
        while let Err(wait) = RATE.take(self.input.window, Instant::now()) {
            self.pause(wait)?;
        }
        Ok(())
    }

    /// Empty where there is no accessibility.
    pub fn tree(&mut self, scope: Scope<'static>) -> Result<Rc<Tree>> {
        if let Some((held, tree)) = &self.tree
            && (*held == scope || *held == Scope::All)
        {
            return Ok(tree.clone());
        }
        self.window = self.call.screen().window(self.input.window)?;
        let tree = Rc::new(self.call.read_if_possible(&self.window, scope)?);
        if tree.quirks.has_unplaced_popups {
            self.window.popups.clone_from(&tree.popups);
        }
        self.tree = Some((scope, tree.clone()));
        Ok(tree)
    }

    pub fn fresh_tree(&mut self, scope: Scope<'static>) -> Result<Rc<Tree>> {
        self.tree = None;
        self.tree(scope)
    }

    /// The tree that holds an element that can take input, and its place there.
    pub fn find(&mut self, id: &str) -> Result<(Rc<Tree>, usize)> {
        for scope in [Scope::OnScreen, Scope::All] {
            let tree = self.tree(scope)?;
            if let Some(index) = self.index_of(&tree, id) {
                if tree.nodes[index].has(Flags::DISABLED) {
                    return Err(Error::not_actionable(format!("Element {id} is disabled.")));
                }
                return Ok((tree, index));
            }
        }
        self.recover(id)
    }

    pub fn index_of(&self, tree: &Tree, id: &str) -> Option<usize> {
        self.call.ids().find(self.input.window, tree, id)
    }

    pub fn record(&self, tree: &Tree, index: usize) -> A11yElementRecord {
        A11yElementRecord::of(self.input.window, tree, self.call.ids(), index)
    }

    /// Rule 2.
    pub fn check_point(&self, window: &Window, (x, y): Point) -> Result<()> {
        let frames = window
            .popups
            .iter()
            .map(|it| it.frame)
            .chain([window.info.frame]);
        let is_reachable = frames.into_iter().any(|it| it.contains_point(x, y))
            && match self.call.screen().surface_at(window, (x, y))? {
                Surface::Own => true,
                Surface::Tooltip | Surface::Ordinary => self.is_rehearsal,
                Surface::Obstacle => false,
            };
        match is_reachable {
            true => Ok(()),
            false => Err(Error::OutOfTargetWindow {
                x,
                y,
                frame: window.info.frame,
            }),
        }
    }

    /// Rule 1.
    fn check_not_diverted(&self, window: &Window, events: &[Event]) -> Result<()> {
        match self.call.hands().diversion(window, events)? {
            Some(detail) => Err(Error::InputDiverted { detail }),
            None => Ok(()),
        }
    }

    /// Posts some of `events` and counts them, with rules 1, 2 and 6 checked in the same instant.
    pub fn post_some(&mut self, events: &[Event]) -> Result<usize> {
        if self.is_rehearsal {
            return self
                .check_not_diverted(&self.window, events)
                .map(|()| events.len());
        }
        match events {
            [Event::Move(_)] => {}
            [Event::Move(point), ..] => self.take_scene(Some(*point)),
            _ => self.take_scene(None),
        }
        self.check_stop()?;
        let mut count = 0;
        self.call.hands().atomically(&mut || {
            let now = self.call.screen().window(self.input.window)?;
            if !now.focused {
                return Err(Error::window(
                    "The window lost the focus, so the input was stopped.",
                ));
            }
            // A bare move presses nothing, and passes over other windows in a drag.
            if let [Event::Move(point), _, ..] = events {
                if now.info.frame != self.window.info.frame {
                    return Err(Error::OutOfTargetWindow {
                        x: point.0,
                        y: point.1,
                        frame: now.info.frame,
                    });
                }
                self.check_point(&now, *point)?;
            }
            self.check_not_diverted(&now, events)?;
            self.check_stop()?;
            count = self.call.hands().post(events)?;
            Ok(())
        })?;
        self.did_something();
        Ok(count)
    }

    pub fn post(&mut self, mut events: &[Event]) -> Result<()> {
        loop {
            events = &events[self.post_some(events)?..];
            if events.is_empty() {
                return Ok(());
            }
            self.deliver()?;
        }
    }

    /// Moves the pointer, which is nothing that a caller need beware of repeating.
    pub fn hover(&mut self, point: Point) -> Result<()> {
        let was_posted = self.was_posted;
        self.post(&[Event::Move(point)])?;
        self.was_posted = was_posted;
        self.wait_for_paint()
    }

    /// Ends a drag that was cut short where it began, so that nothing is dropped on the way.
    pub fn abandon_drag(&self, start: Point) {
        let _ = self
            .call
            .hands()
            .post(&[Event::Move(start), Event::Release]);
    }

    pub fn did_something(&mut self) {
        (self.was_posted, self.tree) = (true, None);
    }

    /// Gives the app a frame or two to lay out what has changed.
    pub fn wait_for_paint(&mut self) -> Result<()> {
        self.deliver()?;
        self.tree = None;
        quieten(&mut *self.activity);
        self.check_stop()
    }

    /// Waits until the app has read the input.
    pub fn deliver(&mut self) -> Result<()> {
        match self.is_rehearsal {
            true => Ok(()),
            false => self.call.hands().deliver(&self.window),
        }
    }
}
