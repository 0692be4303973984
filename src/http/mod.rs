//! The routes with their OpenAPI description, a file for each resource, and what guards them.

mod authorization;
mod extract;
mod guard;
mod header_timer;
mod openapi;
mod pages;
mod paging;
mod problem;
mod routes;
mod server;
mod transfer;

use std::time::Duration;

pub use authorization::{Access, Scope};
use openapi::Api;
pub use routes::record_metrics;
pub use server::serve;

use crate::engine::Engine;

/// What every request can reach. It lives as long as the process, so handing it to a handler costs nothing.
type App = &'static Service;

pub struct Service {
    pub engine: Engine,
    pub access: Access,
    pub metrics: metrics_exporter_prometheus::PrometheusHandle,
    /// How long a connection may take to send a request's headers, or idle between requests.
    pub header_timeout: Duration,
    /// How long a JSON body may take in all, and how long an upload or a reply may stall.
    pub body_timeout: Duration,
}

/// The OpenAPI description of the routes, in YAML.
pub fn openapi() -> String {
    openapi::yaml(routes::api(None).description())
}
