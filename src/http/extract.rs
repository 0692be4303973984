//! Parses paths, queries and JSON bodies into types, and turns types into replies. An error names the field at fault.

use std::borrow::Cow;

use axum::{
    body::{Body, HttpBody},
    extract::{FromRequest, FromRequestParts, RawPathParams, Request, path::ErrorKind, rejection::PathRejection},
    http::{HeaderValue, header, request::Parts},
    response::{IntoResponse, Response},
};
use http_body_util::BodyExt;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, value},
};
use serde_path_to_error::Segment;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use utoipa::ToSchema;

use super::{App, bounded::watch_limits, parse_errors::refusal_of, problem::Problem, request_scope::hold_until_reply};
use crate::{
    engine::{EngineError, Reservation},
    ledger::Refusal,
    limits,
};

/// A body up to this size is parsed on the thread that received it. It does not count against its workspace's `body_bytes`, so that
/// sign-ins get through while large bodies fill that.
const SMALL_BODY_BYTES: usize = 16 << 10;

/// serde_json refuses to open an array or an object inside this many others.
const JSON_MAX_DEPTH: usize = 127;

/// A body up to this size, such as any sign-in's, is too small to be worth a reservation.
const TINY_BODY_BYTES: usize = 1 << 10;

/// The most that parsing makes of one byte: a list of `{},` becomes whole structs, in a vector with room to spare.
const PARSED_BYTES_PER_BYTE: usize = 48;
/// The most that a body's lists take within their limits, apart from their text.
const PARSED_LISTS_BYTES: usize = 12 << 20;

/// Parses or writes much JSON off the async threads. Few run at once, so that they cannot crowd out the sign-ins.
pub async fn on_json_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    static TURNS: Semaphore = Semaphore::const_new(limits::JSON_THREADS);
    let turn = TURNS.acquire().await;
    let work = move || {
        let _turn = turn;
        work()
    };
    tokio::task::spawn_blocking(work).await?
}

pub type Reply<T> = Result<Json<T>, Problem>;

/// An object with no fields.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Empty {}

/// Reads a field that null clears: an absent field is `None`, and null is `Some(None)`.
pub fn clearable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(input: D) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(input).map(Some)
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<()> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &()) -> Result<Self, Problem> {
        let rejection = match axum::extract::Path::from_request_parts(parts, &()).await {
            Ok(path) => return Ok(Path(path.0)),
            Err(rejection) => rejection,
        };
        let params = RawPathParams::from_request_parts(parts, &()).await;
        let refusal = match &rejection {
            PathRejection::FailedToDeserializePathParams(failed)
                if let ErrorKind::InvalidUtf8InPathParam { key } = failed.kind() =>
            {
                refusal!(path_not_utf8 at key)
            }
            _ => params.ok().and_then(|params| locate_in_path::<T>(&params)).unwrap_or_else(|| refusal!(bad_path)),
        };
        Err(refusal.reworded(|_| format!("{:.500}", rejection.body_text())).into())
    }
}

/// axum does not say which parameter it refused, so they are parsed again.
fn locate_in_path<T: DeserializeOwned>(params: &RawPathParams) -> Option<Refusal> {
    let (names, texts): (Vec<_>, Vec<_>) = params.iter().unzip();
    let (parsed, own) = Refusal::behind(|| match texts[..] {
        [only] => serde_path_to_error::deserialize::<_, T>(value::StrDeserializer::<value::Error>::new(only)),
        _ => serde_path_to_error::deserialize(value::SeqDeserializer::new(texts.iter().copied())),
    });
    let index = if let Some(Segment::Seq { index }) = parsed.err()?.path().iter().next() { *index } else { 0 };
    Some(own?.in_field(names.get(index)?))
}

/// The parsed query. The guard has already refused parameters that the route does not describe.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<()> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &()) -> Result<Self, Problem> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let (query, own) =
            Refusal::behind(|| serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs)));
        query.map(Query).map_err(|error| {
            let sent = pairs.into_iter().find(|(name, _)| *name == error.path().to_string()).map(|(_, text)| text);
            refusal_of(&error, own, sent.as_deref()).into()
        })
    }
}

/// A body that is JSON whatever its `Content-Type` says, and `{}` if it is absent or `null`.
pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<T: DeserializeOwned + Send + 'static> FromRequest<()> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &()) -> Result<Self, Problem> {
        if request.body().is_end_stream() {
            return parse_json(b"");
        }
        let app = App::of_request()?;
        let arrived = tokio::time::timeout(app.service.body_timeout, read_body(&app, request.into_body())).await;
        let (bytes, share) = arrived.map_err(|_| body_timed_out(&app))??;
        if bytes.len() <= TINY_BODY_BYTES {
            return parse_json(&bytes);
        }
        let is_small = share.is_none();
        let parse = move || {
            let most = bytes.len() + (bytes.len() * PARSED_BYTES_PER_BYTE).min(PARSED_LISTS_BYTES);
            let mut reservation = app.engine.reserve(most as u64)?;
            let parsed = parse_json(&bytes)?;
            // From here on the allocator counts what it really took.
            reservation.shrink_to(0);
            drop(bytes);
            Ok((parsed, (reservation, share.map(|share| share.permit))))
        };
        let (parsed, held) = if is_small { parse() } else { on_json_thread(parse).await }?;
        hold_until_reply(held);
        Ok(parsed)
    }
}

/// A body that is not JSON, under the same limits.
pub async fn whole_body(app: &App, body: Body) -> Result<Vec<u8>, Problem> {
    let (bytes, share) = tokio::time::timeout(app.service.body_timeout, read_body(app, body))
        .await
        .map_err(|_| body_timed_out(app))??;
    hold_until_reply(share);
    Ok(bytes)
}

/// The reply of a classic route.
#[derive(Default)]
pub struct PlainText(pub Cow<'static, str>);

impl IntoResponse for PlainText {
    fn into_response(self) -> Response {
        let mut response = Response::new(Body::from(self.0));
        response
            .headers_mut()
            .insert(header::CONTENT_TYPE, const { HeaderValue::from_static("text/plain;charset=UTF-8") });
        response
    }
}

pub fn body_timed_out(app: &App) -> Problem {
    refusal!(Timeout::body_timed_out => "the body did not arrive within {seconds} seconds",
        seconds = app.service.body_timeout.as_secs())
    .into()
}

/// What a large body has taken of its workspace's `body_bytes`, and of the memory.
struct BodyShare {
    permit: OwnedSemaphorePermit,
    reservation: Reservation,
}

/// Reads the whole body. A large one comes with its share.
async fn read_body(app: &App, mut body: Body) -> Result<(Vec<u8>, Option<BodyShare>), Problem> {
    let (mut bytes, mut share) = (Vec::new(), None::<BodyShare>);
    loop {
        refuse_if!(bytes.len() as u64 + body.size_hint().lower() > limits::JSON_BODY_BYTES, TooLarge::body_too_large =>
            "a body has at most {limit_mib} MiB", limit_mib = limits::JSON_BODY_BYTES >> 20);
        let Some(frame) = body.frame().await else { return Ok((bytes, share)) };
        let data = frame.map_err(std::io::Error::other)?.into_data().unwrap_or_default();
        let length = bytes.len() + data.len();
        if length > SMALL_BODY_BYTES {
            let more = app.body_bytes.clone().try_acquire_many_owned(data.len() as u32);
            let more = more.map_err(|_| EngineError::Overloaded("large bodies"))?;
            let share = match &mut share {
                Some(share) => {
                    share.permit.merge(more);
                    share
                }
                None => share.insert(BodyShare { permit: more, reservation: app.engine.empty_reservation() }),
            };
            if length > bytes.capacity() {
                let capacity = length.next_power_of_two();
                share.reservation.grow(capacity as u64 - share.reservation.bytes())?;
                bytes.reserve_exact(capacity - bytes.len());
                share.reservation.mark_allocated();
            }
        }
        bytes.extend_from_slice(&data);
    }
}

fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<Json<T>, Problem> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let bytes = match bytes.trim_ascii() {
        // Generated Go and Java clients send `null` for a body that is left out.
        b"" | b"null" => b"{}",
        [b'{', ..] => bytes,
        _ => refuse!(body_not_object => "the body must be a JSON object"),
    };
    watch_limits(|| serde_json::from_slice(bytes)).map(Json).map_err(|error| {
        // Tracking the path of each field costs time, so only a body that has failed is parsed again that way.
        let mut input = serde_json::Deserializer::from_slice(bytes);
        let (parsed, own) = Refusal::behind(|| watch_limits(|| serde_path_to_error::deserialize::<_, T>(&mut input)));
        Problem::from(match parsed {
            Err(located) if is_nested_too_deeply(bytes, &located) => refusal!(TooLarge::body_too_deep =>
                "the body is nested too deeply: a set is at most {limit} deep", limit = limits::SET_DEPTH),
            Err(located) => refusal_of(&located, own, None),
            // Only the first parse looks at what follows the object.
            Ok(_) => refusal!(bad_json).reworded(|_| error.to_string()),
        })
    })
}

/// serde_json reports its depth limit as a syntax error like any other. It is told apart by where it happens: at the
/// greatest depth, on a bracket that would open one more level.
fn is_nested_too_deeply(bytes: &[u8], located: &serde_path_to_error::Error<serde_json::Error>) -> bool {
    let error = located.inner();
    if !error.is_syntax() || located.path().iter().len() < JSON_MAX_DEPTH {
        return false;
    }
    // Lines and columns count from 1, and a column is a byte.
    let line = bytes.split(|byte| *byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    matches!(line.get(error.column().saturating_sub(1)), Some(b'[' | b'{'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The status for a body that has `innermost` inside `depth` levels, the first of which is an object.
    fn status_at_depth(depth: usize, innermost: &str) -> u16 {
        let body = format!("{{\n\"é\": {}{innermost}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
        parse_json::<serde_json::Value>(body.as_bytes()).into_response().status().as_u16()
    }

    #[test]
    fn only_the_parsers_depth_limit_counts_as_too_deep() {
        assert_eq!(status_at_depth(JSON_MAX_DEPTH, "1"), 200);
        assert_eq!(status_at_depth(JSON_MAX_DEPTH, "[]"), 413);
        assert_eq!(status_at_depth(JSON_MAX_DEPTH, "\n {}"), 413);
        assert_eq!(status_at_depth(10_000, "oops"), 413);
        assert_eq!(status_at_depth(JSON_MAX_DEPTH, "oops"), 400);
        assert_eq!(status_at_depth(JSON_MAX_DEPTH, "1 []"), 400);
        assert_eq!(status_at_depth(2, "1 []"), 400);
    }
}
