//! The locks at which replicas take turns, and what keeps one that has stalled from holding them.

use std::time::Duration;

use super::connection::{Link, within};

/// The advisory lock under which replicas migrate: "daybit" in ASCII.
const MIGRATION_LOCK: u64 = 0x6461_7962_6974;

pub const TIMED_OUT: &str = "another transaction has held a lock for too long";

/// A row of the table `locks`.
#[derive(Clone, Copy)]
pub struct Lock {
    lane: &'static str,
    /// How long its holder may be silent. Others wait for it twice as long.
    hold_seconds: u64,
    /// How long the server may be silent, which is longer than that wait.
    pub deadline_seconds: u64,
}

pub const JOURNAL: Lock = Lock { lane: "journal", hold_seconds: 3, deadline_seconds: 8 };
pub const BULK: Lock = Lock { lane: "bulk", hold_seconds: 10, deadline_seconds: 25 };

/// Each timeout bounds a stall that the others miss: a holder that is frozen, one that has stopped reading, and a long
/// queue. Whatever the server's default, a commit must reach the disk.
fn begin(hold_seconds: u64, lock: &str) -> String {
    format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '{hold_seconds}s'; \
         SET LOCAL tcp_user_timeout = '{hold_seconds}s'; SET LOCAL lock_timeout = '{}s'; \
         SELECT CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END{lock}",
        2 * hold_seconds
    )
}

pub fn begin_migration() -> String {
    begin(30, &format!(", pg_advisory_xact_lock({MIGRATION_LOCK})"))
}

impl Lock {
    pub fn begin(self) -> String {
        begin(self.hold_seconds, &format!(" FROM locks WHERE lane = '{}' FOR UPDATE", self.lane))
    }

    /// No timeout of the server covers a holder that fell silent in the middle of a statement, so whoever has waited
    /// for it in vain, on `link`, ends its session. A commit that waits for a disk or a standby is left alone.
    pub fn evict_stalled_holder(self, link: &Link, deadline: Duration) {
        let Lock { lane, hold_seconds, .. } = self;
        let evict = format!(
            "ROLLBACK; SELECT pg_terminate_backend(pid) FROM pg_stat_activity, locks \
             WHERE lane = '{lane}' AND backend_xid = locks.xmax AND usename = session_user \
             AND wait_event_type = 'Client' AND state_change < now() - interval '{hold_seconds}s'"
        );
        match link.run(within(deadline, link.client.simple_query(&evict))) {
            Ok(answer) if answer.iter().any(|part| matches!(part, tokio_postgres::SimpleQueryMessage::Row(_))) => {
                tracing::warn!(lane, "ended the session of a replica that stalled with the lock");
            }
            Ok(_) => {}
            Err(error) => tracing::warn!(lane, %error, "the holder of the lock could not be checked"),
        }
    }
}
