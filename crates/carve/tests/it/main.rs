//! Tests that run the real binary in a scratch project.

mod boundary;
mod cli;
mod editing;
mod files;
mod http;
mod ids;
mod limits;
mod mcp;
mod python_client;
mod reading;
mod support;
mod traces;
