//! What differs between two looks.

use serde::{Deserialize, Serialize};

use super::{A11yElementRecord, UiMap};

/// The elements that appeared, changed or went. One that only moved has not changed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct UiMapDiff {
    /// In reading order.
    pub added: Vec<A11yElementRecord>,
    /// In name, value or states.
    pub changed: Vec<ElementChange>,
    /// As they were.
    pub removed: Vec<A11yElementRecord>,
}

/// One element, in two looks. It prints as it is now, with only the part of its value that is new.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct ElementChange {
    pub was: A11yElementRecord,
    pub now: A11yElementRecord,
}

impl UiMapDiff {
    /// Whether the two looks agree.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.removed.is_empty()
    }
}

impl UiMap {
    /// What happened between this look and a `later` one.
    pub fn diff(&self, later: &Self) -> UiMapDiff {
        let mut diff = UiMapDiff::default();
        for now in later.elements() {
            match self.a11y_by_id.get(&now.id) {
                None => diff.added.push(now.clone()),
                Some(was)
                    if (&was.name, &was.value, &was.states)
                        == (&now.name, &now.value, &now.states) => {}
                Some(was) => diff.changed.push(ElementChange {
                    was: was.clone(),
                    now: now.clone(),
                }),
            }
        }
        let gone = self
            .elements()
            .filter(|it| !later.a11y_by_id.contains_key(&it.id));
        diff.removed.extend(gone.cloned());
        diff
    }
}
