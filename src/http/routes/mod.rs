//! The routes, in a folder for each feature.

mod access;
mod activities;
mod bitmaps;
mod files;
mod freezes;
mod metrics;
mod operations;
mod rewards;
mod sets;
mod signing;
mod users;
mod workplace;
mod workspaces;

pub use self::metrics::install_metrics_recorder;

use super::{ApiBuilder, Root};

/// Every route, in the order of the OpenAPI description. With no `root`, the result can only describe them.
pub fn all(root: Option<Root>) -> ApiBuilder {
    let mut api = ApiBuilder::new(root);
    activities::settings::register(api.start_tag("activities", "Things that users do once a day, and their settings."));
    signing::sign_in::register(api.start_tag("signing", "Sign-ins, make-ups, corrections, and each user's days."));
    signing::user_days::register(&mut api);
    signing::bulk::register(&mut api);
    activities::audit::register(&mut api);
    rewards::grants::register(
        api.start_tag("rewards", "Previews and grants of rewards, streak freezes, the feed, and webhooks."),
    );
    freezes::register(&mut api);
    rewards::feed::register(&mut api);
    rewards::webhooks::register(&mut api);
    workplace::members::register(
        api.start_tag("attendance", "Rosters, shifts, leave, holidays and the attendance sheet."),
    );
    workplace::member_lists::register(&mut api);
    workplace::swaps::register(&mut api);
    workplace::leave::register(&mut api);
    workplace::sheet::register(&mut api);
    workplace::exceptions::register(&mut api);
    sets::stats::register(api.start_tag("counting", "Exact counts, lists and reports over many users."));
    sets::counting::register(&mut api);
    sets::rankings::register(&mut api);
    sets::lists::register(&mut api);
    bitmaps::whole::register(
        api.start_tag("bitmaps", "Named sets of users: tags, segments, who is online, feature flags."),
    );
    bitmaps::bits::register(&mut api);
    bitmaps::raw::register(api.start_tag("data", "Files in and out, backup, merging and erasure."));
    files::import::register(&mut api);
    workplace::holidays::register(&mut api);
    files::export::register(&mut api);
    files::backup::register(&mut api);
    users::user_data::register(&mut api);
    users::merge::register(&mut api);
    users::erasure::register(&mut api);
    access::keys::register(
        api.start_tag("doors", "Keys for one team, app or person, users' own tokens, and punch terminals."),
    );
    access::issuers::register(&mut api);
    access::terminals::register(&mut api);
    signing::classic::register(
        api.start_tag("classic", "The routes of the usual Redis sign-in controller. They act on `sign`."),
    );
    operations::register(api.start_tag("operations", "Health, metrics and the test clock."));
    metrics::register(&mut api);
    workspaces::register(
        api.start_tag("workspaces", "Many apps or customers in one deployment, each with its own data."),
    );
    api
}
