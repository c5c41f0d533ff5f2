//! Text in, text out.

mod batches;
mod edit_cases;
mod every_language;
mod fitting;
mod fragments;
mod ids;
mod languages;
mod limits;
mod members;
mod neighbours;
mod properties;
mod sightings;
mod support;
mod validation;
