//! Reading one user's days, and finding all that is held about them.

use std::sync::Arc;

use tokio::sync::Semaphore;

use super::{
    Engine, FeedEntry, ReadContext, Result,
    feed::{decode_row, entry, entry_of_set, is_of_erased_user},
};
use crate::{
    bits::Bits,
    cold,
    ledger::{History, Name, Refusal, Timestamp, UserId, signing::history::HistorySnapshot},
};

/// Such reads take turns, which bounds their threads. Those that need no file do not wait for that.
async fn read_cold<T: Send + 'static>(
    turns: &Arc<Semaphore>,
    days: HistorySnapshot,
    user: &UserId,
    read: impl Fn(&History) -> T + Send + 'static,
) -> Result<T> {
    if let Some(outcome) = cold::unless_it_reads(|| read(&days.of(user))) {
        return Ok(outcome);
    }
    let (turn, user) = (turns.clone().acquire_owned().await, user.clone());
    let reading = super::threads::spawn(move || {
        let _turn = turn;
        read(&days.of(&user))
    });
    Ok(reading.await?)
}

impl Engine {
    /// As `read`, of one user's days with every freeze spent that is due. If it meets a cold day, it starts again off
    /// the lock.
    pub async fn read_user<T: Send + 'static>(
        &self,
        activity: &Name,
        user: &UserId,
        read: impl Fn(&History, Timestamp) -> std::result::Result<T, Refusal> + Send + 'static,
    ) -> Result<T> {
        let under_lock = self.read_closed(activity, |ledger, now| {
            let history = ledger.closed_history(activity, user, now)?;
            match cold::unless_it_reads(|| read(&history, now)) {
                Some(outcome) => outcome.map(Ok),
                None => Ok(Err((ledger.snapshot_of(&history)?, now))),
            }
        });
        match under_lock.await? {
            Ok(outcome) => Ok(outcome),
            Err((snapshot, now)) => {
                Ok(read_cold(&self.cold.readers, snapshot, user, move |history| read(history, now)).await??)
            }
        }
    }

    /// Has the cold days read that the user's sign-in needs, so that the writer need not wait for the disk.
    pub(super) async fn read_ahead(&self, activity: &Name, user: &UserId) -> Result<()> {
        let snapshot = self.read_local(|ledger, _| {
            let history = ledger.history(activity, user).ok().filter(History::may_count_cold_days);
            history.map(|history| ledger.snapshot_of(&history)).transpose()
        })?;
        match snapshot {
            Some(snapshot) => read_cold(&self.cold.signers, snapshot, user, |history| history.read_ahead()).await,
            None => Ok(()),
        }
    }

    /// For a read that has gathered this many rows. A short one is answered however full the memory is.
    pub fn check_memory_after(&self, rows: usize) -> Result<()> {
        const FEW_ROWS: usize = 1_024;
        if rows > FEW_ROWS { self.check_memory() } else { Ok(()) }
    }

    /// The entries of these users in a feed, of every type, from the oldest on. Feeds have no index of users, so
    /// this reads them through, and blocks.
    pub fn feed_entries_of(&self, context: &ReadContext, activity: &Name, users: &Bits) -> Result<Vec<FeedEntry>> {
        let (text_ids, mut entries, mut first_batch) = (&context.ledger.text_ids, Vec::new(), 0);
        let erased = self.store.read_feed(activity.as_str())?.erasures()?.into_iter().collect();
        while !context.stop.is_set() && !users.is_empty() {
            self.check_memory_after(entries.len())?;
            // Each step is a read of its own, since a long one would keep SQLite's log from starting over.
            let mut reader = self.store.read_feed(activity.as_str())?;
            let first_kept = reader.start()?.batch.seq + 1;
            let rows = reader.rows(first_batch.max(first_kept), context.position.seq)?;
            let Some(last) = rows.last() else { break };
            first_batch = last.batch.seq + 1;
            for stored in &rows {
                let is_theirs =
                    |user: &u64| users.contains(*user) && !is_of_erased_user(Some(*user), stored.batch.seq, &erased);
                let row = decode_row(stored)?;
                let facts = row.entries.iter().filter(|fact| fact.user().as_ref().is_some_and(is_theirs));
                entries.extend(facts.filter_map(|fact| entry(*fact, &row, &self.workspace, activity, text_ids)));
                for set in &row.sets {
                    let held = users.and(&set.users);
                    entries.extend(held.iter().filter(is_theirs).map(|user| entry_of_set(set, user, &row, text_ids)));
                }
            }
        }
        Ok(entries)
    }
}
