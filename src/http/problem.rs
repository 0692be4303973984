//! Every error as `application/problem+json`, and the one place where a code gets its status.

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
    ledger::{Code, Message, Refusal},
};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", message.detail)]
pub struct Problem {
    code: Code,
    message: Box<Message>,
    bad_rows: Box<[BadRow]>,
}

#[derive(Serialize, ToSchema)]
pub struct ProblemBody<'a> {
    #[schema(example = 400)]
    status: u16,
    /// A stable name for the kind of problem, which `cause` refines. Later releases may add others.
    ///
    /// 400 `invalid_request`. 401 `unauthorized`. 403 `forbidden`. 404 `unknown_activity`, `unknown_bitmap`, `unknown_workspace`, `not_found`.
    /// 405 `method_not_allowed`. 408 `timeout`. 409 `not_empty`, `wrong_day`, `future_day`, `make_up_not_allowed`,
    /// `make_up_quota_used`, `already_signed`, `order_conflict`, `freezes_full`, `feed_off`, `not_a_member`, `period_locked`, `cannot_undo`,
    /// `changes_the_past`, `no_admin_key`, `bitmap_in_use`.
    /// 410 `cursor_expired`. 412 `precondition_failed`. 413 `too_large`. 415 `unsupported_media_type`. 422 `bad_rows`, `ambiguous_date`,
    /// `bad_encoding`, `unknown_columns`, `not_numeric`, and the code of an import's doubt.
    /// 429 `too_many_requests`. 500 `internal`. 503 `overloaded`, `storage_unavailable`.
    /// 507 `memory_full`.
    #[schema(value_type = String, example = "invalid_request")]
    code: Code,
    #[schema(example = "Bad Request")]
    title: &'a str,
    #[serde(flatten)]
    #[schema(inline)]
    message: &'a Message,
    /// With the code `bad_rows`, the first 1,000 of them.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schema(required = false)]
    bad_rows: &'a [BadRow],
}

impl Problem {
    pub fn without_field(mut self) -> Problem {
        self.message.field = None;
        self
    }

    fn status(&self) -> u16 {
        use Code::*;
        match self.code {
            InvalidRequest => 400,
            Unauthorized => 401,
            Forbidden => 403,
            UnknownActivity | UnknownBitmap | UnknownWorkspace | NotFound => 404,
            MethodNotAllowed => 405,
            Timeout => 408,
            NotEmpty | WrongDay | FutureDay | MakeUpNotAllowed | MakeUpQuotaUsed | AlreadySigned | OrderConflict => 409,
            FreezesFull | FeedOff | NotAMember | PeriodLocked | ChangesThePast | CannotUndo | NoAdminKey => 409,
            BitmapInUse => 409,
            CursorExpired => 410,
            PreconditionFailed => 412,
            TooLarge => 413,
            UnsupportedMediaType => 415,
            BadRows | AmbiguousDate | BadEncoding | UnknownColumns | NotNumeric => 422,
            DoubtfulLayout | UnknownStatuses | UnusedColumns | DoubtfulUser | UnknownUsers => 422,
            DoubtfulDays | ConflictingDays | TimesNotKept | RepeatedUsers => 422,
            TooManyRequests => 429,
            Internal => 500,
            Overloaded | StorageUnavailable => 503,
            MemoryFull => 507,
        }
    }

    /// It only ends the work, since nobody is left to read it.
    pub fn caller_gone() -> Problem {
        refusal!(caller_gone => "the caller has gone").into()
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        let (code, message) = refusal.into_parts();
        Problem { code, message: message.into(), bad_rows: Box::default() }
    }
}

impl From<Denied> for Problem {
    fn from(denied: Denied) -> Problem {
        match denied {
            Denied::UnknownKey => {
                refusal!(Unauthorized::key_needed => "send a valid key as `Authorization: Bearer KEY`").into()
            }
            Denied::BadToken(why) => refusal!(Unauthorized::bad_token => "the token is refused: {why}", why).into(),
            Denied::Forbidden(why) => why.into(),
            Denied::Unavailable(error) => error.into(),
        }
    }
}

impl From<EngineError> for Problem {
    fn from(error: EngineError) -> Problem {
        let refusal = match &error {
            EngineError::Refused(refusal) => return refusal.clone().into(),
            _ if error.is_of_a_move() => refusal!(StorageUnavailable::workspace_moving),
            EngineError::Storage(_) => refusal!(StorageUnavailable::database_failed => "the database: "),
            EngineError::Loading => refusal!(StorageUnavailable::loading),
            EngineError::Overloaded(what) => refusal!(Overloaded::too_many_waiting; what),
            EngineError::MemoryFull => refusal!(MemoryFull::memory_full),
            EngineError::Panicked => refusal!(Internal::internal_fault),
        };
        refusal.reworded(|start| format!("{start}{error}")).into()
    }
}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Problem {
        match error {
            FileError::Refused(refusal) => refusal.into(),
            FileError::BadRows(refusal, rows) => Problem { bad_rows: rows.into(), ..refusal.into() },
            FileError::Upload(error) => error.into(),
            FileError::Engine(error) => error.into(),
        }
    }
}

/// `Read` and `Write` can only fail with an `io::Error`, so uploads wrap their real cause in one, and this unwraps it.
impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::carried_by(error).unwrap_or_else(|error| {
            refusal!(body_broke_off => "the body broke off: {error}", error = error.to_string()).into()
        })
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
    fn from(error: tokio::task::JoinError) -> Problem {
        EngineError::from(error).into()
    }
}

impl Serialize for Problem {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (status, Problem { code, message, bad_rows }) = (self.status(), self);
        let title = StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason()).unwrap_or_default();
        ProblemBody { status, code: *code, title, message, bad_rows }.serialize(serializer)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, axum::Json(&self)).into_response();
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        match self.status() {
            401 => headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            429 | 503 => headers.insert(header::RETRY_AFTER, HeaderValue::from_static("1")),
            _ => None,
        };
        response
    }
}
