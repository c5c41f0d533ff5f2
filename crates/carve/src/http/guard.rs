//! The checks that every request passes first. They keep out web pages and other machines.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use carve_tools::{Code, Failure, Route, TOOLS};
use constant_time_eq::constant_time_eq;

use super::request::{discard, read_body};
use super::review::is_page;
use super::{JSON, Refusal};

const TOKEN_VARIABLE: &str = "CARVE_TOKEN";

pub struct Guard {
    /// Only this machine can connect.
    is_loopback: bool,
    token: Option<String>,
    is_token_made_up: bool,
}

impl Guard {
    /// What shows the desktop always needs a token, since any user of this machine can reach loopback.
    pub fn new(addresses: &[SocketAddr], shows_desktop: bool) -> Result<Self, Failure> {
        let is_loopback = addresses.iter().all(|address| is_loopback(address.ip()));
        let given = std::env::var(TOKEN_VARIABLE).unwrap_or_default();
        let token = match given.trim() {
            _ if is_loopback && !shows_desktop => None,
            "" if is_loopback => Some(random_hex::<16>()?),
            "" => {
                let error = format!(
                    "This --host lets other machines edit your files. Set {TOKEN_VARIABLE} to a \
                     secret, which clients then send as `Authorization: Bearer SECRET`."
                );
                return Err(Failure::forbidden(TOKEN_VARIABLE, error));
            }
            token => Some(token.to_owned()),
        };
        Ok(Self {
            is_loopback,
            token,
            is_token_made_up: given.trim().is_empty(),
        })
    }

    /// The token, if the person has yet to be told it.
    pub fn made_up_token(&self) -> Option<&str> {
        self.token.as_deref().filter(|_| self.is_token_made_up)
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    fn admit(
        &self,
        Parts {
            method,
            uri,
            headers,
            ..
        }: &Parts,
    ) -> Result<(), Refusal> {
        if self.is_loopback {
            check_host(headers)?;
        }
        if let Some(token) = &self.token
            && !is_page(uri.path())
        {
            check_token(headers, token)?;
        }
        check_origin(headers)?;
        // The 405 that follows is better advice than a header that would not help.
        if method == Method::POST && !is_get_only(uri.path()) {
            check_content_type(headers)?;
        }
        Ok(())
    }
}

pub fn random_hex<const BYTES: usize>() -> Result<String, Failure> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|error| Failure::new(Code::Io, format!("Cannot make a token: {error}.")))?;
    Ok(bytes.map(|it| format!("{it:02x}")).concat())
}

/// The middleware. It also reads the body, so that one size limit holds for every route.
pub async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    if let Err(refusal) = guard.admit(&head) {
        discard(body).await;
        return Err(refusal);
    }
    let body = read_body(body).await?;
    Ok(next.run(Request::from_parts(head, body.into())).await)
}

/// A web page can point its own name at 127.0.0.1 (DNS rebinding), but `Host` still has that name.
fn check_host(headers: &HeaderMap) -> Result<(), Failure> {
    if sole(headers, HOST).is_some_and(names_loopback) {
        return Ok(());
    }
    let error = "The Host header must be localhost or a loopback address.";
    Err(Failure::forbidden("host", error))
}

fn check_token(headers: &HeaderMap, token: &str) -> Result<(), Refusal> {
    if let Some((scheme, given)) = sole(headers, AUTHORIZATION).and_then(|it| it.split_once(' '))
        && scheme.eq_ignore_ascii_case("Bearer")
        && constant_time_eq(given.trim().as_bytes(), token.as_bytes())
    {
        return Ok(());
    }
    let error = format!("Send the server's {TOKEN_VARIABLE} as `Authorization: Bearer SECRET`.");
    let failure = Failure::forbidden(TOKEN_VARIABLE, error);
    Err(Refusal::new(StatusCode::UNAUTHORIZED, failure))
}

/// Browsers name the page that made a request. Other clients send no `Origin`.
fn check_origin(headers: &HeaderMap) -> Result<(), Failure> {
    let page = sole(headers, ORIGIN).and_then(|origin| origin.strip_prefix("http://"));
    let is_own = page
        .zip(sole(headers, HOST))
        .is_some_and(|(page, host)| page.eq_ignore_ascii_case(host));
    if is_own || !headers.contains_key(ORIGIN) {
        return Ok(());
    }
    let error = "Requests from another origin's pages are refused.";
    Err(Failure::forbidden("origin", error))
}

fn is_get_only(path: &str) -> bool {
    (TOOLS.iter()).any(|tool| matches!(tool.route, Route::Get(own) if own == path))
}

/// A page may post a form or plain text anywhere, but must ask before it posts JSON.
fn check_content_type(headers: &HeaderMap) -> Result<(), Refusal> {
    let media_type = sole(headers, CONTENT_TYPE).and_then(|value| value.split(';').next());
    if media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(JSON)) {
        return Ok(());
    }
    let error = format!("A POST needs the header `Content-Type: {JSON}`.");
    let failure = Failure::new(Code::InvalidRequest, error);
    Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, failure))
}

/// A header's value, unless it is absent, repeated or not text.
fn sole(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    match (values.next(), values.next()) {
        (Some(value), None) => value.to_str().ok(),
        _ => None,
    }
}

/// Any port will do, since a forwarded port differs from the server's own.
fn names_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else {
        return false;
    };
    let name = authority.host().trim_matches(['[', ']']);
    !host.contains('@')
        && (name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(is_loopback))
}

fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}
