//! How a request to PostgreSQL can fail, and what the rest of the store is told of it.

use tokio_postgres::error::SqlState;

use crate::store::StoreError;

pub const READ_ONLY: &str = "the database does not allow writes: it is read-only";
pub const STANDBY: &str = "the database does not allow writes: it is a standby, whose reads could be stale";

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// The wait for a lock ran into `lock_timeout`, so its holder may have stalled.
    #[error("another transaction has held a lock for too long")]
    LockTimeout,
    #[error("{READ_ONLY}")]
    ReadOnly,
    /// Its schema or one of its tables is not there, which says nothing of other workspaces.
    #[error("its tables are missing: {0}")]
    NoTable(String),
    /// Nor does a column that is missing, or a right.
    #[error("{0}")]
    BadStatement(String),
    #[error(transparent)]
    Other(#[from] StoreError),
}

impl From<tokio_postgres::Error> for RequestError {
    fn from(error: tokio_postgres::Error) -> RequestError {
        let cause = match (error.as_db_error(), std::error::Error::source(&error)) {
            (Some(refusal), _) if *refusal.code() == SqlState::LOCK_NOT_AVAILABLE => return RequestError::LockTimeout,
            (Some(refusal), _) if *refusal.code() == SqlState::READ_ONLY_SQL_TRANSACTION => {
                return RequestError::ReadOnly;
            }
            (Some(refusal), _) if *refusal.code() == SqlState::UNDEFINED_TABLE => {
                return RequestError::NoTable(refusal.message().into());
            }
            (Some(refusal), _) if refusal.code().code().starts_with("42") => {
                return RequestError::BadStatement(refusal.message().into());
            }
            (Some(refusal), _) => refusal.message().into(),
            (None, Some(cause)) => format!("{error}: {cause}"),
            (None, None) => error.to_string(),
        };
        StoreError::Unavailable(cause).into()
    }
}

impl From<RequestError> for StoreError {
    fn from(error: RequestError) -> StoreError {
        match error {
            RequestError::Other(error) => error,
            other => StoreError::Unavailable(other.to_string()),
        }
    }
}
