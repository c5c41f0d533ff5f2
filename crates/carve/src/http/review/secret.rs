//! What tells the person from an agent, which may well have the server's token.

use std::fmt;
use std::io::{self, IsTerminal};

use carve_tools::Failure;
use constant_time_eq::constant_time_eq;

use crate::http::guard::random_hex;

const RULE: &str = "kill switch";

pub struct Secret(String);

impl Secret {
    /// None where standard error is a pipe or a file, which an agent could read.
    pub fn for_terminal() -> Result<Option<Self>, Failure> {
        io::stderr()
            .is_terminal()
            .then(|| random_hex::<8>().map(Self))
            .transpose()
    }

    pub fn check(secret: Option<&Self>, given: &str) -> Result<(), Failure> {
        let error = match secret {
            Some(Self(it)) if constant_time_eq(it.as_bytes(), given.trim().as_bytes()) => {
                return Ok(());
            }
            Some(_) => "That is not the secret that this server printed on its terminal.",
            None => {
                "This server has no terminal, and so no secret. Run `carve desktop resume` in one."
            }
        };
        Err(Failure::forbidden(RULE, error))
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
