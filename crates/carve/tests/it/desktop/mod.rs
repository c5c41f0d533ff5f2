//! The desktop tools against real windows, each test on a private desktop of its own.
//!
//! They need the packages that `scripts/test` installs. What counts is what the app received.

mod demo;
mod displays;
mod faults;
mod gnome;
mod interfaces;
mod keyboard;
mod kill_switch;
mod launch;
mod library;
mod locate;
mod programs;
mod rules;
mod stage;
mod sway;
mod toolkits;
mod traps;
