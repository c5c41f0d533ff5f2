//! `desktop_logs`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{LAUNCH, Report, command_of};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Code, Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Logs {
    app: String,
}

impl Request for Logs {
    type Reply = Report;

    const NAME: &str = "desktop_logs";
    const DESCRIPTION: &str =
        "A launched app's status and output, with stack traces mapped to node IDs.";
    const ROUTE: Route = Route::Post("/desktop/logs");
    const POSITIONAL: &[&str] = &["app"];

    fn run(self, context: &Context) -> Result<Report, Failure> {
        command_of(&self.app, context)?;
        let run = context.session()?.apps.runs().get(&self.app).cloned();
        let run = run.ok_or_else(|| {
            Failure::new(
                Code::NotFound,
                format!("{} has not been launched. Use {LAUNCH}.", self.app),
            )
        })?;
        run.follow(&context.session()?.desktop);
        Ok(Report::of(&run, 0, context))
    }
}
