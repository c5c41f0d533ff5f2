//! The tools and the guide as an MCP server, for standard input and output and for HTTP.

mod order;
mod progress;
mod stdio;

use std::sync::Arc;

use carve_tools::{Code, Effect, Failure, GUIDE, INSTRUCTIONS, Task, Tool, Toolbox};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities,
    ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use self::order::Order;
use self::progress::Progress;
pub use self::stdio::serve_stdio;
use crate::call::{Call, Format, Rendered};
use crate::server::Server;
use crate::{NAME, VERSION};

const GUIDE_URI: &str = "carve://guide";
const MARKDOWN: &str = "text/markdown";

type Context = RequestContext<RoleServer>;

/// Answers one client.
pub struct Handler {
    server: Arc<Server>,
    format: Format,
    order: Order,
}

impl Handler {
    pub fn new(server: Arc<Server>, format: Format) -> Self {
        Self {
            server,
            format,
            order: Order::default(),
        }
    }

    async fn run(
        &self,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<Rendered, Failure> {
        let effect = self.effect(&request.name)?;
        let arguments = request.arguments.unwrap_or_default();
        let _turn = tokio::select! {
            biased;
            () = context.ct.cancelled() => {
                return Err(Failure::new(Code::Cancelled, "The call was cancelled."));
            }
            turn = self.order.wait_for_turn(effect, Toolbox::lane(&request.name, &arguments)) => turn,
        };

        let mut progress = Progress::requested_in(context);
        let task = progress.as_ref().map_or_else(Task::default, Progress::task);
        let call = self.server.call(Call {
            tool: request.name.into_owned(),
            arguments,
            format: self.format,
            task: task.clone(),
        });
        tokio::pin!(call);
        // A cancelled call is still awaited, since an edit keeps its turn until it has stopped.
        let outcome = loop {
            tokio::select! {
                outcome = &mut call => break outcome,
                () = context.ct.cancelled(), if !task.is_cancelled() => task.cancel(),
                () = tokio::time::sleep(progress::INTERVAL), if progress.is_some() => {
                    notify(&mut progress).await;
                }
            }
        };
        notify(&mut progress).await;
        outcome
    }

    fn effect(&self, name: &str) -> Result<Effect, Failure> {
        match self.server.toolbox.tools().find(|tool| tool.name == name) {
            Some(tool) if tool.for_models => Ok(tool.effect),
            Some(_) => {
                let error = format!("Unknown tool: {name}. It is only on HTTP and the CLI.");
                Err(Failure::new(Code::NotFound, error))
            }
            // Unknown or forbidden; the toolbox will say which.
            None => Ok(Effect::Reads),
        }
    }
}

async fn notify(progress: &mut Option<Progress>) {
    if let Some(progress) = progress {
        progress.notify().await;
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_resources();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new(NAME, VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.server.toolbox.tools().filter(|tool| tool.for_models);
        Ok(ListToolsResult::with_all_items(
            tools.map(describe).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let result = match self.run(request, &context).await {
            Ok(Rendered { text, png }) => {
                let picture = png.map(|png| ContentBlock::image(png, "image/png"));
                CallToolResult::success(
                    [ContentBlock::text(text)]
                        .into_iter()
                        .chain(picture)
                        .collect(),
                )
            }
            Err(failure) => {
                CallToolResult::error(vec![ContentBlock::text(self.format.failure(&failure))])
            }
        };
        Ok(result.into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let guide = Resource::new(GUIDE_URI, "guide")
            .with_description("How to use Carve")
            .with_mime_type(MARKDOWN);
        Ok(ListResourcesResult::with_all_items(vec![guide]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri != GUIDE_URI {
            let error = format!("The only resource is {GUIDE_URI}.");
            let asked = serde_json::json!({ "uri": request.uri });
            return Err(ErrorData::resource_not_found(error, Some(asked)));
        }
        let guide = ResourceContents::text(GUIDE, GUIDE_URI).with_mime_type(MARKDOWN);
        Ok(ReadResourceResult::new(vec![guide]).into())
    }
}

fn describe(tool: &Tool) -> rmcp::model::Tool {
    // The list is in every prompt, so it leaves out `destructiveHint` where that has no meaning.
    let hints = ToolAnnotations::new().read_only(tool.effect == Effect::Reads);
    let hints = match tool.effect {
        Effect::Reads => hints,
        Effect::MayAdd | Effect::Adds => hints.destructive(false),
        Effect::MayDestroy | Effect::Destroys | Effect::Operates => hints.destructive(true),
    };
    let (name, description) = (tool.name.to_owned(), tool.description.to_owned());
    rmcp::model::Tool::new(name, description, tool.request_schema()).with_annotations(hints)
}
