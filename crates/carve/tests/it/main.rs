//! Tests that run the real binary in a scratch project.

mod audit;
mod boundary;
mod cli;
mod commands;
mod crashes;
#[cfg(target_os = "linux")]
mod desktop;
mod editing;
mod files;
mod freshness;
mod http;
mod ids;
mod limits;
mod mcp;
mod model;
mod moves;
mod python_client;
mod reading;
mod reference_page;
mod references;
mod renames;
mod review;
mod rewrites;
mod settings;
mod support;
mod traces;
mod undo;
