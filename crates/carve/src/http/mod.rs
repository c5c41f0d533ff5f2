//! The tools as JSON over HTTP, with their description and streamable MCP.

mod docs;
mod guard;
mod openapi;
mod refusal;
mod request;
mod review;

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::{ALLOW, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post_service};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use carve_tools::{
    CUSTOM_PREFIX, CUSTOM_ROUTE, Code, Failure, REQUEST_LIMIT, Route, Setup, Task, Tool,
};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

use self::guard::Guard;
use self::refusal::Refusal;
use self::review::Desk;
use crate::call::{Call, Format};
use crate::mcp::Handler;
use crate::server::Server;

const JSON: &str = "application/json";

/// What is served.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    /// The tools and the review page. The format is for `/mcp`; other routes answer in JSON.
    Everything(Format),
    ReviewOnly,
}

pub async fn serve(
    server: Arc<Server>,
    address: (String, u16),
    setup: Setup,
    offer: Offer,
) -> Result<(), Failure> {
    let (host, port) = &address;
    let cannot_listen = |error: io::Error| {
        let error = format!("Cannot listen on {host}, port {port}: {error}.");
        Failure::new(Code::Io, error)
    };
    let addresses: Vec<SocketAddr> = address.to_socket_addrs().map_err(cannot_listen)?.collect();
    let guard = Guard::new(
        &addresses,
        offer == Offer::ReviewOnly || server.toolbox.has_desktop(),
    )?;
    let desk = Desk::new(setup, &guard)?;
    let listener = TcpListener::bind(&*addresses)
        .await
        .map_err(cannot_listen)?;
    let bound = listener.local_addr().map_err(cannot_listen)?;
    // In one write, so that whoever has read the address has the token too.
    let token = guard.made_up_token().map_or(String::new(), |it| {
        format!("Send this header: Authorization: Bearer {it}\n")
    });
    let origin = format!("http://{bound}");
    let invitation = desk.invitation(&origin, &guard);
    let (greeting, routes) = match offer {
        Offer::Everything(format) => (
            format!("Listening on {origin}\n{token}{invitation}"),
            desk.router().merge(tools(server.clone(), format)),
        ),
        Offer::ReviewOnly => (invitation, desk.router()),
    };
    let _ = io::stderr().write_all(greeting.as_bytes());

    // Otherwise each small write after the first waits for the client's delayed acknowledgement.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let stopping = server.stopping.clone().cancelled_owned();
    axum::serve(listener, guarded(routes, guard).with_state(server))
        .with_graceful_shutdown(stopping)
        .await
        .map_err(cannot_listen)
}

fn tools(server: Arc<Server>, mcp_format: Format) -> Router<Arc<Server>> {
    Router::new()
        .route("/openapi.json", get(openapi))
        .route("/docs", get(docs))
        .route("/redoc", get(docs))
        .route("/mcp", mcp(server, mcp_format))
        // Tools are looked up for each request, since the list may change while serving.
        .fallback(call_tool)
}

fn guarded(routes: Router<Arc<Server>>, guard: Guard) -> Router<Arc<Server>> {
    routes
        .method_not_allowed_fallback(async |method: Method| wrong_method(&method))
        .layer(DefaultBodyLimit::max(REQUEST_LIMIT))
        // Last, so that it covers everything above.
        .layer(middleware::from_fn_with_state(
            Arc::new(guard),
            guard::check,
        ))
}

fn mcp(server: Arc<Server>, format: Format) -> MethodRouter<Arc<Server>> {
    // With no sessions, nothing expires or piles up, and a dropped connection cancels its call.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(REQUEST_LIMIT)
        // The guard has checked `Host` already, and knows what the server is bound to.
        .disable_allowed_hosts();
    let service = StreamableHttpService::new(
        move || Ok(Handler::new(server.clone(), format)),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    post_service(service)
}

async fn call_tool(
    State(server): State<Arc<Server>>,
    head: Parts,
    body: Bytes,
) -> Result<Response, Refusal> {
    let path = head.uri.path();
    // A tool that policy forbids keeps its route, so that the toolbox can name the rule.
    let tool = server
        .toolbox
        .every_tool()
        .find(|tool| endpoint(tool).1 == path);
    let (name, method) = match (tool, path.strip_prefix(CUSTOM_ROUTE)) {
        (Some(tool), _) => (tool.name.to_owned(), endpoint(tool).0),
        (None, Some(custom)) => (format!("{CUSTOM_PREFIX}{custom}"), Method::POST),
        (None, None) => {
            let error = format!("There is no route {path}. GET /docs lists them.");
            return Err(Failure::new(Code::NotFound, error).into());
        }
    };
    if head.method != method {
        return Ok(([(ALLOW, method.as_str())], wrong_method(&head.method)).into_response());
    }
    let arguments = match tool.filter(|_| method == Method::GET) {
        Some(tool) => request::from_query(head.uri.query().unwrap_or_default(), tool)?,
        None => request::from_json(&body)?,
    };
    let call = Call {
        tool: name,
        arguments,
        format: Format::Json,
        task: Task::default(),
    };
    Ok(json(server.call(call).await?.text))
}

async fn openapi(State(server): State<Arc<Server>>) -> Response {
    json(openapi::document(&server.toolbox).to_string())
}

async fn docs(State(server): State<Arc<Server>>) -> impl IntoResponse {
    let policy = "default-src 'none'; style-src 'unsafe-inline'";
    let page = Html(docs::page(&server.toolbox));
    ([(CONTENT_SECURITY_POLICY, policy)], page)
}

fn endpoint(tool: &Tool) -> (Method, &str) {
    match &tool.route {
        Route::Get(path) => (Method::GET, path),
        Route::Post(path) => (Method::POST, path),
    }
}

fn wrong_method(method: &Method) -> Refusal {
    let error = format!("This route does not take {method}. The Allow header says what it takes.");
    let failure = Failure::new(Code::InvalidRequest, error);
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, failure)
}

fn json(body: String) -> Response {
    ([(CONTENT_TYPE, JSON)], body).into_response()
}
