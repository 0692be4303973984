//! Every error as `application/problem+json`, and the one place where each layer's errors get their code.

use std::io;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    access::Denied,
    engine::EngineError,
    files::{BadRow, FileError},
    ledger::Refusal,
};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    status: u16,
    code: &'static str,
    detail: String,
    bad_rows: Box<[BadRow]>,
}

#[derive(Serialize, ToSchema)]
pub struct ProblemBody<'a> {
    #[schema(example = 404)]
    status: u16,
    /// A stable name for the cause. Later releases may add others.
    ///
    /// 400 `invalid_request`. 401 `unauthorized`. 403 `forbidden`. 404 `unknown_activity`, `unknown_bitmap`, `not_found`.
    /// 405 `method_not_allowed`. 408 `timeout`. 409 `not_empty`, `wrong_day`, `future_day`, `make_up_not_allowed`,
    /// `make_up_quota_used`, `already_signed`, `freezes_full`, `feed_off`, `not_a_member`, `period_locked`, `no_admin_key`.
    /// 410 `cursor_expired`. 412 `precondition_failed`. 413 `too_large`. 415 `unsupported_media_type`. 422 `bad_rows`, `ambiguous_date`,
    /// `bad_encoding`, `unknown_columns`, `not_numeric`, and under `strict` the code of an import's warning.
    /// 500 `internal`. 503 `overloaded`, `storage_unavailable`.
    /// 507 `memory_full`.
    #[schema(example = "unknown_activity")]
    code: &'a str,
    #[schema(example = "Not Found")]
    title: &'a str,
    /// The cause, in words.
    #[schema(example = "there is no activity `sing`")]
    detail: &'a str,
    /// With the code `bad_rows`, the first 1,000 of them.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schema(required = false)]
    bad_rows: &'a [BadRow],
}

impl Problem {
    pub fn new(status: u16, code: &'static str, detail: impl ToString) -> Problem {
        Problem { status, code, detail: detail.to_string(), bad_rows: Box::default() }
    }

    pub fn invalid(detail: impl ToString) -> Problem {
        Problem::new(400, "invalid_request", detail)
    }

    pub fn forbidden(detail: impl ToString) -> Problem {
        Problem::new(403, "forbidden", detail)
    }

    pub fn not_found(detail: impl ToString) -> Problem {
        Problem::new(404, "not_found", detail)
    }

    pub fn too_large(detail: impl ToString) -> Problem {
        Problem::new(413, "too_large", detail)
    }

    /// It only ends the work, since nobody is left to read it.
    pub fn caller_gone() -> Problem {
        Problem::invalid("the caller has gone")
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        let (status, code) = match refusal {
            Refusal::Invalid(_) => return Problem::invalid(refusal),
            Refusal::TooLarge(_) => return Problem::too_large(refusal),
            Refusal::OutOfReach(_) => return Problem::forbidden(refusal),
            Refusal::NotFound(_) => return Problem::not_found(refusal),
            Refusal::UnknownActivity(_) => (404, "unknown_activity"),
            Refusal::UnknownBitmap(_) => (404, "unknown_bitmap"),
            Refusal::NotEmpty(_) | Refusal::ViewHidesKey { .. } => (409, "not_empty"),
            Refusal::WrongDay { .. } => (409, "wrong_day"),
            Refusal::FutureDay { .. } => (409, "future_day"),
            Refusal::MakeUpNotAllowed(_) => (409, "make_up_not_allowed"),
            Refusal::MakeUpQuotaUsed(_) => (409, "make_up_quota_used"),
            Refusal::NotNumeric | Refusal::NeedsOffsets(_) => (422, "not_numeric"),
            Refusal::AlreadySigned(_) => (409, "already_signed"),
            Refusal::FreezesFull { .. } => (409, "freezes_full"),
            Refusal::FeedOff(_) => (409, "feed_off"),
            Refusal::NotAMember { .. } => (409, "not_a_member"),
            Refusal::PeriodLocked { .. } => (409, "period_locked"),
            Refusal::PreconditionFailed(_) => (412, "precondition_failed"),
            Refusal::CursorExpired => (410, "cursor_expired"),
            Refusal::Outdated | Refusal::DayNotClosed(_) => (503, "overloaded"),
        };
        Problem::new(status, code, refusal)
    }
}

impl From<Denied> for Problem {
    fn from(denied: Denied) -> Problem {
        match denied {
            Denied::UnknownKey => Problem::new(401, "unauthorized", "send a valid key as `Authorization: Bearer KEY`"),
            Denied::Forbidden(why) => Problem::forbidden(why),
            Denied::Unavailable(error) => error.into(),
        }
    }
}

impl From<EngineError> for Problem {
    fn from(error: EngineError) -> Problem {
        match error {
            EngineError::Refused(refusal) => refusal.into(),
            EngineError::Storage(cause) => Problem::new(503, "storage_unavailable", format!("the database: {cause}")),
            EngineError::Loading => Problem::new(503, "storage_unavailable", error),
            EngineError::Overloaded(_) => Problem::new(503, "overloaded", error),
            EngineError::MemoryFull => Problem::new(507, "memory_full", error),
            EngineError::Panicked => Problem::new(500, "internal", error),
        }
    }
}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Problem {
        match error {
            FileError::BadRows { detail, rows } => {
                Problem { bad_rows: rows.into(), ..Problem::new(422, "bad_rows", detail) }
            }
            FileError::InDoubt(ref warning) => Problem::new(422, warning.code.into(), &error),
            FileError::AmbiguousDate(_) => Problem::new(422, "ambiguous_date", error),
            FileError::BadEncoding { .. } => Problem::new(422, "bad_encoding", error),
            FileError::UnknownColumns(_) => Problem::new(422, "unknown_columns", error),
            FileError::TooLarge(_) => Problem::too_large(error),
            FileError::Invalid(_) => Problem::invalid(error),
            FileError::Upload(error) => error.into(),
            FileError::Engine(error) => error.into(),
        }
    }
}

/// `Read` and `Write` can only fail with an `io::Error`, so uploads wrap their real cause in one, and this unwraps it.
impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::carried_by(error).unwrap_or_else(|error| Problem::invalid(format!("the body broke off: {error}")))
    }
}

impl Problem {
    /// The cause that `error` wraps, if it is one of daybit's own.
    pub fn carried_by(error: io::Error) -> Result<Problem, io::Error> {
        (error.downcast::<Problem>())
            .or_else(|error| error.downcast::<Refusal>().map(Problem::from))
            .or_else(|error| error.downcast::<EngineError>().map(Problem::from))
    }
}

impl From<Problem> for io::Error {
    fn from(problem: Problem) -> io::Error {
        io::Error::other(problem)
    }
}

impl From<tokio::task::JoinError> for Problem {
    fn from(_: tokio::task::JoinError) -> Problem {
        EngineError::Panicked.into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let title = status.canonical_reason().unwrap_or_default();
        let body =
            ProblemBody { status: self.status, code: self.code, title, detail: &self.detail, bad_rows: &self.bad_rows };
        let mut response = (status, axum::Json(body)).into_response();
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        match self.status {
            401 => headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            503 => headers.insert(header::RETRY_AFTER, HeaderValue::from_static("1")),
            _ => None,
        };
        response
    }
}
