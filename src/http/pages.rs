//! The static pages, which need no key: the OpenAPI description and Swagger UI.

use std::sync::{Arc, LazyLock};

use axum::{
    Router,
    http::{Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use utoipa_swagger_ui::Config;

use super::{App, problem::Problem};

/// Swagger UI styles its elements inline.
const DOCS_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'self'; frame-ancestors 'none'";

pub fn add(router: Router<App>) -> Router<App> {
    router
        .route("/", get(async || Redirect::temporary("docs")))
        .route("/openapi.yaml", get(description))
        .route("/docs", get(docs))
        .route("/docs/", get(docs))
        .route("/docs/{file}", get(docs))
}

async fn description() -> Response {
    static YAML: LazyLock<String> = LazyLock::new(super::openapi);
    ([(header::CONTENT_TYPE, "application/yaml")], YAML.as_str()).into_response()
}

async fn docs(uri: Uri) -> Result<Response, Problem> {
    let config = Arc::new(Config::new(["/openapi.yaml"]).validator_url("none").use_base_layout());
    let name = uri.path().trim_start_matches("/docs").trim_start_matches('/');
    let file =
        utoipa_swagger_ui::serve(name, config).ok().flatten().ok_or_else(|| Problem::not_found("no such file"))?;
    let mut response = match name {
        // The page names its files relative to a folder, and `/docs` is not one.
        "" => String::from_utf8_lossy(&file.bytes).replace("<head>", "<head><base href=\"/docs/\">").into_response(),
        _ => file.bytes.into_owned().into_response(),
    };
    if file.gzpipped {
        response.headers_mut().insert(header::CONTENT_ENCODING, header::HeaderValue::from_static("gzip"));
    }
    let headers = [(header::CONTENT_TYPE, file.content_type), (header::CONTENT_SECURITY_POLICY, DOCS_POLICY.into())];
    Ok((headers, response).into_response())
}
