//! Tests that run the real binary in a scratch project.

mod cli;
mod http;
mod mcp;
mod python_client;
mod support;
