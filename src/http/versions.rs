//! `ETag`, `If-Match` and `If-None-Match`, with which two admins keep from overwriting each other.

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, HeaderName, header, request::Parts},
    response::{IntoResponse, Response},
};
use utoipa::IntoParams;

use super::{App, problem::Problem};
use crate::ledger::{Precondition, Version, Versions};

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

/// A tag that daybit cannot have given matches nothing. A proxy that compresses replies marks their tags as weak, so
/// those count too.
fn versions_in(headers: &HeaderMap, name: HeaderName) -> Option<Versions> {
    headers.get(&name)?;
    let lists = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    let tags: Vec<&str> = lists.flat_map(|list| list.split(',')).map(str::trim).collect();
    let version =
        |tag: &&str| u64::from_str_radix(tag.trim_start_matches("W/").trim_matches('"'), 16).ok().map(Version);
    Some(if tags.contains(&"*") { Versions::Any } else { Versions::Listed(tags.iter().filter_map(version).collect()) })
}

impl FromRequestParts<App> for Conditions {
    type Rejection = Problem;

    async fn from_request_parts(Parts { headers, .. }: &mut Parts, _: &App) -> Result<Conditions, Problem> {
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
    ([(header::ETAG, format!("\"{version:016x}\""))], reply).into_response()
}
