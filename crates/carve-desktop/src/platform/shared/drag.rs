//! Whether the left button is down for a drag of ours, or of a process that was killed in one.
//!
//! A drag keeps a file locked, with a byte in it. A kill takes away the lock and leaves the byte.

use std::fs::File;

use parking_lot::Mutex;

use crate::safety::KillSwitch;

pub struct Drag {
    /// None if there is no state folder, and then no input is sent.
    note: Option<File>,
    is_ours: Mutex<bool>,
}

impl Drag {
    pub fn new() -> Self {
        Self::noted_in(KillSwitch::open().and_then(|it| it.turnstile("drag")).ok())
    }

    fn noted_in(note: Option<File>) -> Self {
        let is_ours = Mutex::new(false);
        Self { note, is_ours }
    }

    /// The note only serves the next process, so the drag does not depend on it.
    pub fn set(&self, is_held: bool) {
        let mut is_ours = self.is_ours.lock();
        if let Some(note) = &self.note {
            if is_held && !*is_ours {
                let _ = note.try_lock();
            }
            let _ = note.set_len(is_held.into());
            if !is_held && *is_ours {
                let _ = note.unlock();
            }
        }
        *is_ours = is_held;
    }

    /// Whether the button is for us to release.
    pub fn is_held(&self) -> bool {
        let is_orphaned = |note: &File| {
            note.metadata().is_ok_and(|it| it.len() > 0)
                && note.try_lock().is_ok()
                && note.unlock().is_ok()
        };
        let is_ours = self.is_ours.lock();
        *is_ours || self.note.as_ref().is_some_and(is_orphaned)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::Drag;

    #[test]
    fn only_a_drag_whose_process_has_gone_is_taken_over() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let [first, second] = [(); 2].map(|()| Drag::noted_in(file.reopen().ok()));
        first.set(true);
        assert_eq!([first.is_held(), second.is_held()], [true, false]);
        drop(first);
        assert!(second.is_held());
        second.set(false);
        assert!(!second.is_held());
    }
}
