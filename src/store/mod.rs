//! The journal, checkpoints, the audit trail and feeds, in a SQL database. Batches and records are opaque bytes here.

mod announcements;
mod audit;
mod audit_key;
mod checkpoints;
mod clock;
mod copying;
mod digests;
mod erasure_lists;
mod failed_commits;
mod feed;
mod forgetting;
mod host;
mod journal;
mod loading;
mod moving;
mod parts;
mod position;
mod postgres;
mod registry;
mod restore;
mod seal;
mod sql;
mod sqlite;
mod stages;
#[cfg(test)]
mod tests;
mod webhooks;

use std::path::Path;

pub use audit::{AuditRow, AuditWrite};
pub use audit_key::AuditKey;
pub use checkpoints::{Manifest, RecordRow};
pub use feed::{FeedPlace, FeedReader, FeedWrites, StoredFeedRow};
pub use forgetting::Deleted;
pub use host::{Host, extra_host};
pub use journal::{AppendLock, Batch, PlainBatch};
pub use loading::{Loader, RecordTaker, StoredRecord};
pub use parts::{Staged, StagedContents, StagedReader};
pub use position::Position;
pub use postgres::is_url;
pub use registry::{CopyState, Placement};
#[cfg(test)]
pub use seal::seal_as;
pub use seal::{seal, unseal};
pub use sql::{Database, When};
#[cfg(test)]
pub use sql::{Lane, Param, Row, Transaction};
pub use sqlite::{Sqlite, check_not_a_side_file};
pub use webhooks::WebhookRow;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StoreError {
    /// After a commit, this leaves open whether it took effect.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0} is damaged")]
    Damaged(String),
    #[error("{0} has format version {1}, which needs a newer daybit")]
    TooNew(String, u8),
    #[error("{0} holds a kind of data that needs a newer daybit")]
    UnknownTag(String),
    /// The journal lacks the last batch that this process applied: it was trimmed, or lost in a failover.
    #[error("the journal does not continue from batch {0}")]
    Diverged(u64),
    #[error("the workspace is being moved, and takes no writes until that is done")]
    Moving,
    /// With the id of the copy that has taken its place.
    #[error("the workspace has just been moved")]
    Moved(u64),
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> StoreError {
        StoreError::Unavailable(error.to_string())
    }
}

const MIGRATIONS_TABLE: &str = "daybit_migrations";

type Result<T> = std::result::Result<T, StoreError>;

/// The target as it may be shown.
pub fn describe(target: &str) -> String {
    match target {
        _ if postgres::is_url(target) => postgres::describe(target),
        _ if is_path(target) => target.into(),
        _ => "that --database names".into(),
    }
}

/// False for what was meant as a connection string, and must not become the name of a file.
fn is_path(target: &str) -> bool {
    let has_login = target.split_once(':').is_some_and(|(_, rest)| rest.contains('@'));
    let has_sign = ["://", "host=", "password=", "pwd="].iter().any(|sign| target.to_lowercase().contains(sign));
    !(has_login || has_sign) || Path::new(target).is_file()
}

pub struct Store {
    database: failed_commits::FailedCommitGuard,
    /// Stages that were given up while the database could not be told so.
    given_up: parking_lot::Mutex<Vec<stages::Stage>>,
    /// False for the main database.
    can_move: bool,
}

impl Store {
    pub fn new(database: impl Database + 'static) -> Store {
        Store {
            database: failed_commits::FailedCommitGuard::new(database),
            given_up: Default::default(),
            can_move: false,
        }
    }

    pub fn of_workspace(database: impl Database + 'static) -> Store {
        Store { can_move: true, ..Store::new(database) }
    }

    /// False while a crash could bring back a commit that failed. Any commit of an `AppendLock` ends that.
    pub fn matches_disk(&self) -> bool {
        self.database.matches_disk()
    }

    /// How much a checkpoint could still store, if the disk is known to be limited.
    pub fn free_bytes(&self) -> Result<Option<u64>> {
        self.database.free_bytes()
    }

    /// Leaves an embedded database with no fast log beside it.
    pub fn end_fast_log(&self, when: When) -> Result<()> {
        self.database.end_fast_log(when)
    }

    /// True if other processes write to the same database.
    pub fn is_shared(&self) -> bool {
        self.database.is_shared()
    }

    pub fn close(&self) {
        self.database.close();
    }

    pub fn close_after<T>(self, work: impl FnOnce(&Store) -> T) -> T {
        let outcome = work(&self);
        self.close();
        outcome
    }
}
