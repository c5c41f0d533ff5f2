//! Pictures of windows and displays, and the coordinates that go with them.

mod frame;
mod marks;
mod projection;

pub use self::frame::Frame;
pub use self::projection::Projection;
