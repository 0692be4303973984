//! The HTTP service. `routes/` has the handlers and `openapi/` their description, `iclock/` serves punch
//! terminals, and `pages.rs` the dashboard. The other files are what every route shares: the server, the guard,
//! extractors, paging, large replies, errors and file transfers.

mod address;
mod app;
mod authorization;
mod compression;
mod cross_origin;
mod download;
mod entering;
mod extract;
mod guard;
mod header_timer;
mod iclock;
mod large_reply;
mod openapi;
mod pages;
mod paging;
mod parse_errors;
mod prefetch;
mod problem;
mod reach;
mod request_body;
mod request_scope;
mod routes;
mod search;
mod server;
mod transfer;
mod versions;

use app::App;
pub use app::{Root, Service};
pub use authorization::AccessPolicy;
use openapi::ApiBuilder;
use reach::Reach;
pub use routes::install_metrics_recorder;
pub use server::serve;

use crate::ledger::core::bounded;

/// The OpenAPI description of the routes, in YAML.
pub fn openapi() -> String {
    openapi::yaml(routes::all(None).into_description())
}
