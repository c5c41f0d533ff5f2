//! Windows. Only `system` calls it. The rest translates, and is tested on any system.

mod codes;
mod escape;
mod stack;
#[cfg(windows)]
pub(super) mod system;
mod vocabulary;
