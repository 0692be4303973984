//! The feed: what happened in an activity, in the order of the commits.

use std::time::Duration;

use axum::http::HeaderMap;
use serde::{
    Deserialize, Serialize,
    de::value::{Error, StrDeserializer},
};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    engine::{FeedEntry, FeedPlace, FeedQuery, FeedStart, FeedType},
    http::{
        ApiBuilder, App, Reach,
        extract::{Path, Query},
        large_reply::{LargeReply, as_json},
    },
    ledger::{Name, Refusal},
    limits,
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Activity, routes!(read_feed));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FeedParameters {
    /// The `next` of the page before, or `latest` to start at the end. If left out, it starts at the oldest entry that is kept.
    after: Option<String>,
    /// The most entries to answer: 1,000 if left out, and 10,000 at most.
    limit: Option<usize>,
    /// Holds an empty reply for up to this many seconds, 30 at most, until there is an entry.
    wait: Option<u64>,
    /// Only entries of these types, with commas between them: `signed`, `granted`, `changed`, `bulk_changed`,
    /// `freeze_spent`, `freeze_returned` or `streak_lost`. If left out, it is the first four.
    #[param(
        pattern = "^(signed|granted|changed|bulk_changed|freeze_spent|freeze_returned|streak_lost)(,(signed|granted|changed|bulk_changed|freeze_spent|freeze_returned|streak_lost))*$"
    )]
    r#type: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Feed {
    entries: Vec<FeedEntry>,
    /// Pass it as `after`, on any replica. It is never null.
    next: String,
}

fn start_of(after: Option<&str>) -> Result<FeedStart, Refusal> {
    let cursor = match after {
        None | Some("") => return Ok(FeedStart::Oldest),
        Some("latest") => return Ok(FeedStart::Latest),
        Some(cursor) => cursor,
    };
    FeedPlace::read(cursor).map(FeedStart::After).ok_or_else(|| {
        refusal!(bad_feed_cursor at "after" => "`after` is neither `latest` nor the `next` of an earlier page"; value = cursor)
    })
}

fn types_of(list: Option<&str>) -> Result<Vec<FeedType>, Refusal> {
    list.map_or(Ok(FeedType::USUAL.into()), |list| types_named(list.split(',')))
}

pub fn types_named<'a>(names: impl Iterator<Item = &'a str>) -> Result<Vec<FeedType>, Refusal> {
    let mut types = Vec::new();
    for name in names {
        let named = FeedType::deserialize(StrDeserializer::<Error>::new(name))
            .map_err(|_| refusal!(unknown_feed_type at "type" => "the feed has no entries of this `type`: name `signed`, `granted`, `changed`, `bulk_changed`, `freeze_spent`, `freeze_returned` or `streak_lost`"; value = name))?;
        if !types.contains(&named) {
            types.push(named);
        }
    }
    Ok(types)
}

/// Read what happened, in the order of the commits
///
/// An entry is written in the same transaction as its fact, so a wallet that reads the feed sees every grant, even if a
/// sign-in's reply was lost. It needs `feed_days`. A cursor from which entries would be skipped is 410 `cursor_expired`.
#[utoipa::path(get, path = "/v1/activities/{activity}/feed", params(FeedParameters), responses((status = 200, body = Feed)))]
async fn read_feed(
    app: App,
    Path(activity): Path<Name>,
    Query(given): Query<FeedParameters>,
    caller: Caller,
    headers: HeaderMap,
) -> LargeReply {
    let (limit, wait_seconds) = (given.limit.unwrap_or(1_000), given.wait.unwrap_or(0));
    check_limit!(page_too_large at "limit" => "as `limit`", limit, limits::FEED_PAGE)?;
    refuse_if!(wait_seconds > limits::FEED_WAIT_SECONDS, bad_wait at "wait" => "`wait` is at most {limit} seconds",
        limit = limits::FEED_WAIT_SECONDS; value = wait_seconds);
    let types = types_of(given.r#type.as_deref())?;
    let query = FeedQuery { activity: activity.clone(), start: start_of(given.after.as_deref())?, types, limit };
    let page = app.engine.feed(query, Duration::from_secs(wait_seconds), &app.service.stop).await;
    // During the wait, the key may have ended, or lost the activity.
    caller
        .renewed(|| app.service.access.caller_address(&headers), &app.engine)
        .await?
        .check_activity(activity.as_str())?;
    let page = page?;
    as_json(&app, Feed { entries: page.entries, next: page.next.to_string() }).await
}
