//! Telling a press of Escape from its auto-repeat, which a keyboard hook does not mark.

/// More than the longest delay before a key repeats, in milliseconds.
const LONGEST_REPEAT: u32 = 1200;

#[derive(Default)]
pub struct EscapeKey {
    /// When it was last reported down, unless it has been released since.
    down_at: Option<u32>,
}

impl EscapeKey {
    /// Whether this report is of a new press. `time` is in milliseconds, and wraps.
    pub fn is_press(&mut self, is_down: bool, time: u32) -> bool {
        let before = std::mem::replace(&mut self.down_at, is_down.then_some(time));
        // A release is missed while an elevated window has the focus.
        is_down && before.is_none_or(|it| time.wrapping_sub(it) > LONGEST_REPEAT)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_held_key_is_one_press_and_a_missed_release_is_forgotten() {
        let mut key = super::EscapeKey::default();
        let reports = [
            (true, u32::MAX - 9, true),
            (true, 490, false),
            (true, 520, false),
            (false, 530, false),
            (true, 600, true),
            (true, 5000, true),
        ];
        for (is_down, time, is_press) in reports {
            assert_eq!(key.is_press(is_down, time), is_press, "at {time}");
        }
    }
}
