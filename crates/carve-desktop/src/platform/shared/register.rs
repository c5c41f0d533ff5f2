//! The system's object for each node that was read lately, since neither system finds one by name.

use std::collections::HashMap;

use parking_lot::Mutex;

use crate::perception::{AX_NODE_CAP, Handle};

/// Two generations, so that the largest tree is held whole and memory stays bounded.
pub struct Register<T>(Mutex<[HashMap<Handle, T>; 2]>);

impl<T> Default for Register<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Register<T> {
    pub fn insert(&self, handle: Handle, entry: T) {
        let [recent, older] = &mut *self.0.lock();
        if recent.len() >= AX_NODE_CAP {
            *older = std::mem::take(recent);
        }
        recent.insert(handle, entry);
    }

    pub fn get(&self, handle: &str) -> Option<T> {
        self.0.lock().iter().find_map(|it| it.get(handle)).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_tree_is_held_and_old_ones_are_let_go() {
        let register = Register::default();
        let count = 2 * AX_NODE_CAP + 1;
        (0..count).for_each(|at| register.insert(at.to_string().into(), at));
        assert_eq!(register.get("0"), None);
        assert!((count - AX_NODE_CAP..count).all(|at| register.get(&at.to_string()) == Some(at)));
    }
}
