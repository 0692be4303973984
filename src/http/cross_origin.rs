//! CORS. A page on any origin may call with one user's token or key, which is all that such a page can be trusted with.

use std::{convert::Infallible, time::Duration};

use axum::{
    extract::Request,
    http::{HeaderValue, Method, StatusCode, header},
    response::Response,
    routing::{MethodRouter, options},
};
use tower_http::cors::{Any, CorsLayer};

use super::entering::WORKSPACE;
use crate::access::Caller;

/// A browser asks before it sends a key, so this cannot depend on one. It asks again after this long.
const ANSWER_LIFE: Duration = Duration::from_secs(7_200);

/// For a path that users reach with these methods.
pub fn preflight(methods: Vec<Method>) -> MethodRouter<(), Infallible> {
    let cors = CorsLayer::new().allow_origin(Any).allow_methods(methods).max_age(ANSWER_LIFE);
    options(async |_: Request| StatusCode::NO_CONTENT).route_layer(cors.allow_headers([
        header::AUTHORIZATION,
        header::CONTENT_TYPE,
        WORKSPACE,
    ]))
}

/// Lets the page read the reply. With no `caller` that is a refusal, by which it learns to get a new token.
pub fn open_to_pages(mut response: Response, caller: Option<&Caller>) -> Response {
    if caller.is_none_or(|caller| caller.restrictions().user.is_some()) {
        let headers = response.headers_mut();
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after, x-request-id"));
    }
    response
}
