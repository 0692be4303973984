//! The routes with their OpenAPI description, a file for each resource, and what guards them.

mod access;
mod activities;
mod alarm;
mod api;
mod audit;
mod bitmap_bits;
mod bitmaps;
mod bulk;
mod classic;
mod counting;
mod data;
mod extract;
mod guard;
mod import;
mod members;
mod operations;
mod pages;
mod paging;
mod problem;
mod raw;
mod server;
mod sets;
mod sheet;
mod signing;
mod spec;
mod stats;
mod transfer;
mod user_days;

use std::time::Duration;

pub use access::{Access, Scope};
use api::Api;
pub use operations::record_metrics;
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

fn api(app: Option<App>) -> Api {
    let mut api = Api::new(app);
    activities::add(api.tag("activities", "Things that users do once a day, and their settings."));
    signing::add(api.tag("signing", "Sign-ins, make-ups, corrections, and each user's days."));
    user_days::add(&mut api);
    bulk::add(&mut api);
    audit::add(&mut api);
    members::add(api.tag("attendance", "Rosters, and the month's attendance sheet."));
    sheet::add(&mut api);
    stats::add(api.tag("counting", "Exact counts, lists and reports over many users."));
    counting::add(&mut api);
    sets::add(&mut api);
    bitmaps::add(api.tag("bitmaps", "Named sets of users: tags, segments, who is online, feature flags."));
    bitmap_bits::add(&mut api);
    raw::add(api.tag("data", "Files in and out, backup and erasure."));
    import::add(&mut api);
    data::add(&mut api);
    classic::add(api.tag("classic", "The routes of the usual Redis sign-in controller. They act on `sign`."));
    operations::add(api.tag("operations", "Health, metrics and the test clock."));
    api
}

/// The OpenAPI description of the routes, in YAML.
pub fn openapi() -> String {
    spec::yaml(api(None).description())
}
