//! The locks at which replicas take turns, and what keeps one that has stalled from holding them.

use std::time::Duration;

use tokio_postgres::SimpleQueryMessage;

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Postgres,
    connection::{Connection, with_deadline},
};

/// The advisory lock under which replicas migrate: "daybit" in ASCII.
const MIGRATION_LOCK: u64 = 0x6461_7962_6974;

/// A row of the table `locks`.
#[derive(Clone, Copy)]
pub struct Lock {
    lane: &'static str,
    /// How long its holder may be silent. Others wait for it twice as long.
    hold_seconds: u64,
    /// How long to wait for an answer from the server. It is longer than the wait for the lock.
    pub deadline_seconds: u64,
}

pub const JOURNAL: Lock = Lock { lane: "journal", hold_seconds: 3, deadline_seconds: 8 };
pub const BULK: Lock = Lock { lane: "bulk", hold_seconds: 10, deadline_seconds: 25 };

/// Lifts, for one transaction, the limits that a role or a server may set on its length. One that ended the wait for a
/// lock before `lock_timeout` would hide a stalled holder. `transaction_timeout` exists only from PostgreSQL 17 on.
const LIFT_TIME_LIMITS: &str = "SET LOCAL statement_timeout = 0; \
    SELECT set_config('transaction_timeout', '0', true) WHERE current_setting('transaction_timeout', true) <> '0'";

/// What every transaction of several statements starts with.
pub fn own_settings(database: &Postgres) -> String {
    database.choose_schema().map_or(LIFT_TIME_LIMITS.into(), |choose| format!("{choose}; {LIFT_TIME_LIMITS}"))
}

/// The SQL that begins a transaction and takes a lock, by ending its last `SELECT` with `lock_clause`.
///
/// Each of the three timeouts bounds a stall that the others miss: a holder that is frozen, a holder that has stopped
/// reading, and a long queue. `synchronous_commit` is turned on if it is off, because a commit must reach the disk.
fn begin_sql(database: &Postgres, hold_seconds: u64, lock_clause: &str) -> String {
    format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED; {}; \
         SET LOCAL idle_in_transaction_session_timeout = '{hold_seconds}s'; \
         SET LOCAL tcp_user_timeout = '{hold_seconds}s'; SET LOCAL lock_timeout = '{}s'; \
         SELECT CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END{lock_clause}",
        own_settings(database),
        2 * hold_seconds
    )
}

/// Each schema has a lock of its own.
pub fn begin_migration_sql(database: &Postgres) -> String {
    let lock = database.schema.as_ref().map_or(MIGRATION_LOCK, |schema| xxh3_64(schema.as_bytes()) >> 1);
    begin_sql(database, 30, &format!(", pg_advisory_xact_lock({lock})"))
}

impl Lock {
    pub fn begin_sql(self, database: &Postgres) -> String {
        begin_sql(database, self.hold_seconds, &format!(" FROM locks WHERE lane = '{}' FOR UPDATE", self.lane))
    }

    /// Ends the session of a holder that fell silent in the middle of a statement, which no timeout of the server covers.
    /// `connection` is the one whose wait for the lock has just timed out. A holder whose commit is waiting for a disk or
    /// a standby is left alone.
    pub fn evict_stalled_holder(self, database: &Postgres, connection: &Connection, deadline: Duration) {
        let Lock { lane, hold_seconds, .. } = self;
        let settings = own_settings(database);
        let evict = format!(
            "ROLLBACK; {settings}; \
             SELECT pg_terminate_backend(pid) AS ended FROM pg_stat_activity, locks \
             WHERE lane = '{lane}' AND backend_xid = locks.xmax AND usename = session_user \
             AND wait_event_type = 'Client' AND state_change < now() - interval '{hold_seconds}s'"
        );
        let is_eviction =
            |part: &SimpleQueryMessage| matches!(part, SimpleQueryMessage::Row(row) if row.try_get("ended").is_ok());
        match connection.block_on(with_deadline(deadline, connection.client.simple_query(&evict))) {
            Ok(answer) if answer.iter().any(is_eviction) => {
                tracing::warn!(lane, "ended the session of a replica that stalled with the lock");
            }
            Ok(_) => {}
            Err(error) => tracing::warn!(lane, %error, "the holder of the lock could not be checked"),
        }
    }
}
