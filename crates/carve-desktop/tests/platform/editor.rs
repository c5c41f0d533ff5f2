//! An editor with a file of its own. What it saves shows what it received.

use std::path::PathBuf;
use std::process::Child;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use carve_desktop::{
    Action, CarDesktopError, Desktop, Input, KillSwitch, MouseButton, Outcome, Point, Spot, Window,
    WindowFilter, WindowHandle,
};

use crate::system;

/// There is one mouse, so the tests take turns.
pub fn take_desktop() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // Checked first, so that a person's own latch is never cleared.
    folder();
    KillSwitch::open().unwrap().resume().unwrap();
    turn
}

fn folder() -> PathBuf {
    let folder = std::env::var_os("CARVE_STATE_DIR").filter(|it| !it.is_empty());
    folder
        .expect("set CARVE_STATE_DIR to an empty folder")
        .into()
}

/// The first answer, or None if there is none for a long time.
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        match attempt() {
            None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(50)),
            answer => return answer,
        }
    }
}

pub struct Editor {
    pub desktop: Desktop,
    pub handle: WindowHandle,
    pub name: String,
    file: PathBuf,
    child: Option<Child>,
}

impl Editor {
    pub fn open(text: &str) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let name = format!("carve-{}-{number:03}", std::process::id());
        let file = folder().join(format!("{name}.txt"));
        std::fs::write(&file, format!("{}{text}", system::BYTE_ORDER_MARK)).unwrap();
        let (desktop, child) = (Desktop::new(), system::open(&file));
        let filter = WindowFilter::by_title_contains(&name);
        let Some(window) = eventually(|| desktop.windows(&filter).ok()?.pop()) else {
            system::close(child, None);
            panic!(
                "no {name} in {:?}",
                desktop.windows(&WindowFilter::default())
            );
        };
        Self {
            desktop,
            handle: window.info.handle,
            name,
            file,
            child: Some(child),
        }
    }

    pub fn window(&self) -> Window {
        let windows = self.desktop.windows(&WindowFilter::default()).unwrap();
        windows
            .into_iter()
            .find(|it| it.info.handle == self.handle)
            .unwrap()
    }

    /// In the empty space below the text, in pixels of the picture.
    pub fn blank_spot(&self) -> Point {
        let frame = self.window().info.frame;
        (frame.width / 2.0, frame.height / 2.0)
    }

    pub fn request(&self, action: Action) -> Input {
        Input {
            paced: true,
            ..Input::new(self.handle, action)
        }
    }

    pub fn send(&self, input: &Input) -> Result<Outcome, CarDesktopError> {
        self.desktop.input(input, &|| false).map_err(|it| it.cause)
    }

    #[track_caller]
    pub fn act(&self, action: Action) -> Outcome {
        self.send(&self.request(action)).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self, action: Action) -> CarDesktopError {
        self.send(&self.request(action)).unwrap_err()
    }

    pub fn freeze(&self) {
        system::freeze(self.child.as_ref().unwrap(), self.handle.pid);
    }

    pub fn on_disk(&self) -> String {
        let text = std::fs::read_to_string(&self.file).unwrap_or_default();
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
    }

    #[track_caller]
    pub fn assert_holds(&self, expected: &str) {
        self.act(key(system::SAVE));
        eventually(|| (self.on_disk() == expected).then_some(()));
        assert_eq!(self.on_disk(), expected);
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let Some(child) = self.child.take() {
            system::close(child, Some(self.handle.pid));
        }
        let own = WindowFilter::by_pid(self.handle.pid);
        eventually(|| self.desktop.windows(&own).ok()?.is_empty().then_some(()));
    }
}

pub fn key(chord: &str) -> Action {
    Action::Key(chord.parse().unwrap())
}

pub fn text(text: &str) -> Action {
    Action::Type {
        text: text.to_owned(),
        element: None,
        replace: false,
    }
}

pub fn click(point: Point, button: MouseButton, count: u32) -> Action {
    Action::Click {
        at: Spot::Picture(point),
        button,
        count,
        modifiers: Vec::new(),
    }
}
