//! The routes, in a file for each resource.

mod activities;
mod audit;
mod bitmap_bits;
mod bitmaps;
mod bulk;
pub mod classic;
mod counting;
mod export;
mod import;
mod members;
mod operations;
mod raw;
mod sets;
mod sheet;
mod signing;
mod stats;
mod user_days;

pub use operations::record_metrics;

use super::{Api, App};

pub fn api(app: Option<App>) -> Api {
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
    export::add(&mut api);
    classic::add(api.tag("classic", "The routes of the usual Redis sign-in controller. They act on `sign`."));
    operations::add(api.tag("operations", "Health, metrics and the test clock."));
    api
}
