//! Text in, text out.

mod batches;
mod edit_cases;
mod fitting;
mod fragments;
mod ids;
mod limits;
mod members;
mod neighbours;
mod properties;
mod support;
mod validation;
