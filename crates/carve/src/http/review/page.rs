//! The page's files. They hold nothing of the user's, so they need no token.

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::routing::get;

/// Only its own scripts run, they cannot turn a string into markup, and no other page may frame it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! asset {
    ($name:literal, $kind:literal) => {
        (
            concat!("/review/", $name),
            concat!($kind, "; charset=utf-8"),
            include_str!(concat!("page/", $name)),
        )
    };
}

/// The path, type and text of each.
const FILES: &[(&str, &str, &str)] = &[
    (
        "/",
        "text/html; charset=utf-8",
        include_str!("page/index.html"),
    ),
    asset!("icon.svg", "image/svg+xml"),
    asset!("style.css", "text/css"),
    asset!("api.js", "text/javascript"),
    asset!("detail.js", "text/javascript"),
    asset!("dialog.js", "text/javascript"),
    asset!("diff.js", "text/javascript"),
    asset!("dom.js", "text/javascript"),
    asset!("live.js", "text/javascript"),
    asset!("main.js", "text/javascript"),
    asset!("rows.js", "text/javascript"),
    asset!("timeline.js", "text/javascript"),
];

pub fn is_page(path: &str) -> bool {
    FILES.iter().any(|file| file.0 == path)
}

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES
        .iter()
        .fold(Router::new(), |router, &(path, kind, text)| {
            let headers = [
                (CONTENT_TYPE, kind),
                (CONTENT_SECURITY_POLICY, POLICY),
                (X_CONTENT_TYPE_OPTIONS, "nosniff"),
                (CACHE_CONTROL, "no-cache"),
            ];
            router.route(path, get((headers, text)))
        })
}
