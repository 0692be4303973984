//! Parses paths, queries and JSON bodies into types. A failure is a problem that says where.

use std::cell::Cell;

use axum::{
    body::{Body, HttpBody},
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use http_body_util::BodyExt;
use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use tokio::sync::{Semaphore, SemaphorePermit};
use utoipa::ToSchema;

use super::{App, problem::Problem};
use crate::{engine::EngineError, limits};

/// A body up to this size is parsed where it arrives, and is outside the budget, so that sign-ins always get through.
const SMALL_BODY_BYTES: usize = 16 << 10;

static BODY_BUDGET: Semaphore = Semaphore::const_new(limits::BODY_BYTES_IN_FLIGHT as usize);

tokio::task_local! {
    /// The share of the budget that this request's body has taken.
    static BODY_SHARE: Cell<Option<SemaphorePermit<'static>>>;
}

/// Keeps a large body in the budget until `reply` is ready, since what was parsed from it may wait in a queue.
pub fn budgeted<F: Future>(reply: F) -> impl Future<Output = F::Output> {
    BODY_SHARE.scope(Cell::new(None), reply)
}

pub type Reply<T> = Result<Json<T>, Problem>;

/// An object with no fields.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Empty {}

/// For a field that null clears: absent is `None`, and null is `Some(None)`.
pub fn clearable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(input: D) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(input).map(Some)
}

fn placed(error: &serde_path_to_error::Error<impl std::fmt::Display>) -> String {
    let cause = format!("{:.500}", error.inner().to_string());
    if error.path().iter().len() == 0 { cause } else { format!("{:.500}: {cause}", error.path().to_string()) }
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let path = axum::extract::Path::from_request_parts(parts, app).await;
        path.map(|path| Path(path.0)).map_err(|rejection| Problem::invalid(format!("{:.500}", rejection.body_text())))
    }
}

/// The guard has already refused parameters that the route does not describe.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Problem> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let query = serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs));
        query.map(Query).map_err(|error| Problem::invalid(placed(&error)))
    }
}

/// A body that is JSON whatever its `Content-Type` says, and `{}` if it is absent.
pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<T: DeserializeOwned + Send + 'static> FromRequest<App> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self, Problem> {
        if request.body().is_end_stream() {
            return parse(b"");
        }
        let arrived = tokio::time::timeout(app.body_timeout, collect(request.into_body())).await;
        match arrived.map_err(|_| too_slow(app))?? {
            (bytes, None) => parse(&bytes),
            (bytes, share) => {
                BODY_SHARE.with(|held| held.set(share));
                tokio::task::spawn_blocking(move || parse(&bytes)).await?
            }
        }
    }
}

pub fn too_slow(app: App) -> Problem {
    Problem::new(408, "timeout", format!("the body did not arrive within {} seconds", app.body_timeout.as_secs()))
}

async fn collect(mut body: Body) -> Result<(Vec<u8>, Option<SemaphorePermit<'static>>), Problem> {
    let (mut bytes, mut budget) = (Vec::new(), None::<SemaphorePermit>);
    loop {
        if bytes.len() as u64 + body.size_hint().lower() > limits::JSON_BODY_BYTES {
            return Err(Problem::too_large(format!("a JSON body has at most {} MiB", limits::JSON_BODY_BYTES >> 20)));
        }
        let Some(frame) = body.frame().await else { return Ok((bytes, budget)) };
        let data = frame.map_err(std::io::Error::other)?.into_data().unwrap_or_default();
        bytes.extend_from_slice(&data);
        if bytes.len() > SMALL_BODY_BYTES {
            let more = BODY_BUDGET.try_acquire_many(data.len() as u32);
            let more = more.map_err(|_| EngineError::Overloaded("large bodies"))?;
            match &mut budget {
                Some(budget) => budget.merge(more),
                None => budget = Some(more),
            }
        }
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<Json<T>, Problem> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let bytes = match bytes.trim_ascii_start() {
        [] => b"{}",
        [b'{', ..] => bytes,
        _ => return Err(Problem::invalid("the body must be a JSON object")),
    };
    // Keeping track of the place costs time, so it is done only for a body that has failed.
    serde_json::from_slice(bytes).map(Json).map_err(|error| {
        if error.to_string().starts_with("recursion limit") {
            return Problem::too_large(format!(
                "the body is nested too deeply: a set is at most {} deep",
                limits::SET_DEPTH
            ));
        }
        let located = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(bytes));
        Problem::invalid(located.err().map_or_else(|| error.to_string(), |error| placed(&error)))
    })
}
