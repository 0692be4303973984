//! The routes, in a file for each resource.

mod activities;
mod activity_update;
mod audit;
mod backup;
mod bitmap_bits;
mod bitmaps;
mod bulk;
mod classic;
mod counting;
mod erasure;
mod export;
mod feed;
mod holidays;
mod import;
mod keys;
mod leave;
mod member_lists;
mod members;
mod operations;
mod rankings;
mod raw;
mod rewards;
mod sets;
mod sheet;
mod signing;
mod stats;
mod swaps;
mod terminals;
mod user_days;

pub use operations::install_metrics_recorder;

use super::{ApiBuilder, App};

/// Every route, in the order of the OpenAPI description. With no `app`, the result can only describe them.
pub fn all(app: Option<App>) -> ApiBuilder {
    let mut api = ApiBuilder::new(app);
    activities::register(api.start_tag("activities", "Things that users do once a day, and their settings."));
    signing::register(api.start_tag("signing", "Sign-ins, make-ups, corrections, and each user's days."));
    user_days::register(&mut api);
    bulk::register(&mut api);
    audit::register(&mut api);
    rewards::register(api.start_tag("rewards", "Previews and grants of rewards, streak freezes, and the feed."));
    feed::register(&mut api);
    members::register(api.start_tag("attendance", "Rosters, shifts, leave, holidays and the attendance sheet."));
    member_lists::register(&mut api);
    swaps::register(&mut api);
    leave::register(&mut api);
    sheet::register(&mut api);
    stats::register(api.start_tag("counting", "Exact counts, lists and reports over many users."));
    counting::register(&mut api);
    rankings::register(&mut api);
    sets::register(&mut api);
    bitmaps::register(api.start_tag("bitmaps", "Named sets of users: tags, segments, who is online, feature flags."));
    bitmap_bits::register(&mut api);
    raw::register(api.start_tag("data", "Files in and out, backup and erasure."));
    import::register(&mut api);
    holidays::register(&mut api);
    export::register(&mut api);
    backup::register(&mut api);
    erasure::register(&mut api);
    keys::register(api.start_tag("doors", "Keys for one team, app or person, and punch terminals."));
    terminals::register(&mut api);
    classic::register(
        api.start_tag("classic", "The routes of the usual Redis sign-in controller. They act on `sign`."),
    );
    operations::register(api.start_tag("operations", "Health, metrics and the test clock."));
    api
}
