//! The review page, and the routes behind it. They are the page's own, and may change.

mod page;
mod secret;

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use carve_tools::{Code, Failure, Review, Setup, person};
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::page::is_page;
use self::secret::Secret;
use super::Refusal;
use super::guard::Guard;
use crate::server::Server;

type Opener = Box<dyn FnOnce() -> Result<Review, Failure> + Send>;

pub struct Desk {
    /// Opened when the page first asks.
    review: LazyLock<Result<Review, Failure>, Opener>,
    secret: Option<Secret>,
    /// Any user of this machine can reach a server that has no token.
    shows_pictures: bool,
}

#[derive(Deserialize)]
struct Id {
    id: i64,
}

#[derive(Deserialize)]
struct Resume {
    secret: String,
}

impl Desk {
    pub fn new(setup: Setup, guard: &Guard) -> Result<Self, Failure> {
        Ok(Self {
            review: LazyLock::new(Box::new(move || Review::open(&setup))),
            secret: Secret::for_terminal()?,
            shows_pictures: guard.has_token(),
        })
    }

    /// What to tell the person, for a server at `origin`.
    pub fn invitation(&self, origin: &str, guard: &Guard) -> String {
        // A browser sends no fragment to anyone.
        let fragment = guard
            .made_up_token()
            .map_or(String::new(), |it| format!("#token={it}"));
        let secret = self.secret.as_ref().map_or(String::new(), |it| {
            format!("To resume desktop input there, enter {it}\n")
        });
        format!("Review at {origin}/{fragment}\n{secret}")
    }

    pub fn router(self) -> Router<Arc<Server>> {
        let desk = Arc::new(self);
        let ask = async move |State(server): State<Arc<Server>>,
                              Path(name): Path<String>,
                              body: Bytes| {
            Ok::<_, Refusal>(
                server
                    .block_on_thread(move |_| desk.answer(&name, &body))
                    .await?,
            )
        };
        page::router().route("/review/api/{name}", post(ask))
    }

    fn answer(&self, name: &str, body: &[u8]) -> Result<Response, Failure> {
        let review = self.review.as_ref().map_err(Failure::clone)?;
        match name {
            "pulse" => json(review.pulse()?),
            "timeline" => json(review.timeline(parse(body)?)?),
            "diff" => json(review.diff(parse::<Id>(body)?.id)?),
            "travel" => json(review.travel(parse(body)?)?),
            "picture" => self.png(|| review.picture(parse::<Id>(body)?.id)),
            "screen" => self.png(|| review.screen()),
            "stop" => json(person::stop()?),
            "resume" => json(person::resume(|| {
                Secret::check(self.secret.as_ref(), &parse::<Resume>(body)?.secret)
            })?),
            _ => Err(Failure::new(
                Code::NotFound,
                "The review page has no such route.",
            )),
        }
    }

    fn png(&self, take: impl FnOnce() -> Result<Vec<u8>, Failure>) -> Result<Response, Failure> {
        if !self.shows_pictures {
            let error = "This server has no token, so it shows no pictures. Run `carve review`.";
            return Err(Failure::forbidden("CARVE_TOKEN", error));
        }
        Ok((
            [(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, "no-store")],
            take()?,
        )
            .into_response())
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(|error| {
        Failure::new(
            Code::InvalidRequest,
            format!("The request is malformed: {error}."),
        )
    })
}

fn json(reply: impl serde::Serialize) -> Result<Response, Failure> {
    Ok(super::json(serde_json::json!(reply).to_string()))
}
