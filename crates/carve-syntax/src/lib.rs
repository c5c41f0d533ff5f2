//! Languages, outlines, node IDs, and edits that leave the rest of a file alone.
//!
//! Text goes in; outlines and edited text come out. Nothing here touches a file.
//!
//! ```
//! use carve_syntax::{Document, Edit, Source};
//!
//! let source = Source::new("class Jar:\n    def size(self):\n        return 0\n");
//! let document = Document::parse("jar.py", source)?;
//! let node = document.find("Jar::size")?;
//! let snippet = "def size(self):\n    return 1";
//! let edited = document.apply(&[Edit::Update { node, snippet }])?;
//! assert_eq!(edited.document.text(), "class Jar:\n    def size(self):\n        return 1\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod document;
mod edit;
mod id;
#[cfg_attr(
    not(feature = "default"),
    allow(
        dead_code,
        unused_imports,
        unused_macros,
        reason = "only some languages need each part"
    )
)]
mod language;
mod limit;
mod lines;
mod node;
mod outline;
mod query;
mod source;
mod splice;
mod syntax;
mod token;

pub use check::SyntaxError;
pub use document::Document;
pub use edit::{Both, Clipping, Edit, EditError, Edited, Kept, Outcome, Place, Refusal, Side};
pub use edit::{Replacement, Retouched};
pub use id::LookupError;
pub use language::{Language, Role, Sightings};
pub use limit::{FILE_LIMIT, Limit, TIME_LIMIT};
pub use lines::Point;
pub use node::{Node, NodeKey};
pub use query::{Capture, Query, QueryError, QueryMatch};
pub use source::{NotText, Source};
pub use syntax::DEEP_STACK;
pub use token::Token;
