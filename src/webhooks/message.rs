//! One message, as the Standard Webhooks specification has it.

use std::time::Duration;

use reqwest::{Method, StatusCode, header::CONTENT_TYPE};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::Webhook;
use crate::{
    engine::{FeedEntry, FeedPlace, real_seconds},
    ledger::{Name, Timestamp, WorkspaceName},
    outgoing::{Outgoing, describe},
};

pub const ENTRIES: usize = 100;
const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Serialize)]
struct Body<'a> {
    r#type: &'static str,
    /// That of its last entry, so that it is the same at each try.
    timestamp: Option<Timestamp>,
    data: Data<'a>,
}

#[derive(Serialize)]
struct Data<'a> {
    activity: &'a Name,
    entries: &'a [FeedEntry],
}

pub enum Failure {
    Gone,
    Other(String),
}

/// `places` has the place after each of the entries.
pub async fn send(
    (outgoing, workspace): (&Outgoing, &WorkspaceName),
    webhook: &Webhook,
    entries: &[FeedEntry],
    places: &[FeedPlace],
) -> Result<(), Failure> {
    let ends = [places.first(), places.last()].map(|place| place.map(ToString::to_string).unwrap_or_default());
    let id = format!("msg_{:032x}", xxh3_128(format!("{} {}", webhook.id, ends.join(" ")).as_bytes()));
    let (data, timestamp) = (Data { activity: &webhook.activity, entries }, entries.last().map(|entry| entry.at));
    let body = serde_json::to_vec(&Body { r#type: "feed.entries", timestamp, data }).expect("entries are JSON");
    let now = real_seconds() as i64;
    let signature =
        standardwebhooks::Webhook::new(&webhook.setup.secret).and_then(|signer| signer.sign(&id, now, &body));
    let request = (outgoing.request(workspace, Method::POST, &webhook.setup.url).map_err(Failure::Other)?)
        .header(CONTENT_TYPE, "application/json")
        .header("webhook-id", id)
        .header("webhook-timestamp", now)
        .header("webhook-signature", signature.map_err(|error| Failure::Other(error.to_string()))?);
    match request.body(body).timeout(TIMEOUT).send().await.map(|reply| reply.status()) {
        Ok(status) if status.is_success() => Ok(()),
        Ok(StatusCode::GONE) => Err(Failure::Gone),
        Ok(status) => Err(Failure::Other(format!("it answered {status}"))),
        Err(error) => Err(Failure::Other(describe(&error))),
    }
}
