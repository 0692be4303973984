//! `ETag`, `If-Match` and `If-None-Match`, with which two admins keep from overwriting each other.

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, HeaderName, header, request::Parts},
    response::{IntoResponse, Response},
};
use utoipa::IntoParams;

use super::problem::Problem;
use crate::ledger::core::precondition::{Precondition, Version, Versions};

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct Conditions {
    /// The `ETag` of an earlier reply. 412 `precondition_failed` if there has been a change since.
    #[param(rename = "If-Match", value_type = Option<String>, nullable = false)]
    if_match: Option<Versions>,
    /// With `*`, 412 `precondition_failed` if it exists already.
    #[param(rename = "If-None-Match", value_type = Option<String>, nullable = false)]
    if_none_match: Option<Versions>,
}

/// The hex digits of a tag.
const TAG_DIGITS: usize = 16;

/// A proxy that compresses a reply changes its tag: nginx puts `W/` before it, and Caddy and Apache add an ending such
/// as `-gzip`. So only the tag's own digits count. `None` for a tag that daybit cannot have given.
fn version_of(tag: &str) -> Option<Version> {
    let digits = tag.trim_start_matches("W/").trim_start_matches('"').get(..TAG_DIGITS)?;
    u64::from_str_radix(digits, 16).ok().map(Version)
}

fn versions_in(headers: &HeaderMap, name: HeaderName) -> Option<Versions> {
    headers.get(&name)?;
    let lists = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    let tags: Vec<&str> = lists.flat_map(|list| list.split(',')).map(str::trim).collect();
    Some(if tags.contains(&"*") {
        Versions::Any
    } else {
        Versions::Listed(tags.into_iter().filter_map(version_of).collect())
    })
}

/// True if `If-None-Match` says that the caller has this version.
pub fn is_cached(headers: &HeaderMap, version: Version) -> bool {
    match versions_in(headers, header::IF_NONE_MATCH) {
        Some(Versions::Listed(cached)) => cached.contains(&version),
        Some(Versions::Any) => true,
        None => false,
    }
}

impl FromRequestParts<()> for Conditions {
    type Rejection = Problem;

    async fn from_request_parts(Parts { headers, .. }: &mut Parts, _: &()) -> Result<Conditions, Problem> {
        Ok(Conditions {
            if_match: versions_in(headers, header::IF_MATCH),
            if_none_match: versions_in(headers, header::IF_NONE_MATCH),
        })
    }
}

impl From<Conditions> for Precondition {
    fn from(conditions: Conditions) -> Precondition {
        Precondition { one_of: conditions.if_match, none_of: conditions.if_none_match }
    }
}

pub fn with_etag(Version(version): Version, reply: impl IntoResponse) -> Response {
    ([(header::ETAG, format!("\"{version:0TAG_DIGITS$x}\""))], reply).into_response()
}
