//! A failure as an HTTP response.

use axum::http::header::WWW_AUTHENTICATE;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use carve_tools::Failure;

use crate::call::Format;

pub struct Refusal {
    status: StatusCode,
    body: String,
}

impl Refusal {
    /// For the few cases that HTTP has a more exact status for than the failure's code has.
    pub fn new(status: StatusCode, failure: Failure) -> Self {
        let body = Format::Json.failure(&failure);
        Self { status, body }
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        let status = StatusCode::from_u16(failure.code.http_status());
        Self::new(status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), failure)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.status, super::json(self.body)).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            let scheme = HeaderValue::from_static("Bearer");
            response.headers_mut().insert(WWW_AUTHENTICATE, scheme);
        }
        response
    }
}
