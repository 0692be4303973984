//! Dropping a feed's old entries, and blanking those of erased users.

use chrono::TimeDelta;
use hashbrown::HashMap;
use tokio::time::Instant;

use super::{
    EngineCore, Result,
    feed::{decode_row, is_of_erased_user},
};
use crate::{
    bits::Bits,
    ledger::{Name, format, rewards::feed::FeedFact},
    store::{FeedPlace, StoreError, StoredFeedRow},
};

/// One pass through all feeds, for the erasures that were there when it began.
#[derive(Default)]
pub struct ErasurePass {
    /// Each user's number, and the batch that erased them.
    erased: HashMap<u64, u64>,
    users: Bits,
    last_batch: Option<u64>,
    /// The feeds that are left, each with the batch to go on from.
    feeds: Vec<(Name, u64)>,
}

impl ErasurePass {
    /// The row without the erased users' entries. `None` if it has none.
    fn blanked(&self, stored: &StoredFeedRow) -> std::result::Result<Option<Vec<u8>>, StoreError> {
        let mut row = decode_row(stored)?;
        let is_erased = |fact: &&mut FeedFact| is_of_erased_user(fact.user(), stored.batch.seq, &self.erased);
        let mut blanked = row.entries.iter_mut().filter(is_erased).map(|fact| *fact = FeedFact::Erased).count();
        for set in &mut row.sets {
            let held = self.users.and(&set.users);
            let erased = held.iter().filter(|user| is_of_erased_user(Some(*user), stored.batch.seq, &self.erased));
            blanked += erased.map(|user| usize::from(set.remove(user))).sum::<usize>();
        }
        Ok((blanked > 0).then(|| format::encode(&row)))
    }
}

impl EngineCore {
    /// Moves the feed's start past the entries that are older than `feed_days`, up to the first that is not. Every row
    /// on the way is read, since one from a clock that had fallen back says nothing of those before it.
    pub(super) fn drop_old_feed_entries(&self, activity: &Name) -> Result<()> {
        let (feed_days, now) = (self.loaded()?.ledger.activities.get(activity)?.settings.feed_days, self.clock.now());
        let kept = (now - TimeDelta::days(feed_days.into())).timestamp_millis()
            ..=(now + TimeDelta::days(1)).timestamp_millis();
        let (reader, last) = (|| self.store.read_feed(activity.as_str()), self.loaded()?.position.seq);
        let (mut first, mut start) = (reader()?.start()?.batch.seq + 1, None);
        'reading: while !self.is_stopping() {
            let rows = reader()?.rows(first, last)?;
            let Some(end) = rows.last() else { break };
            first = end.batch.seq + 1;
            for stored in &rows {
                let row = decode_row(stored)?;
                if kept.contains(&row.at_millis) {
                    break 'reading;
                }
                // One from a clock that was ahead goes with the next that is old.
                if row.at_millis < *kept.start() {
                    start = Some(FeedPlace { batch: stored.batch, place: row.end() });
                }
            }
        }
        Ok(start.map_or(Ok(()), |start| self.store.start_feed_at(activity.as_str(), start))?)
    }

    /// Deletes dropped rows and blanks erased entries, until `deadline` at most. True if more may be left.
    pub(super) fn clean_feeds(&self, pass: &mut ErasurePass, deadline: Instant) -> Result<bool> {
        while self.store.delete_some_dropped_feed_rows()? || self.blank_some_erased_entries(pass)? {
            if Instant::now() >= deadline {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes one step. False if there was none to take.
    fn blank_some_erased_entries(&self, pass: &mut ErasurePass) -> Result<bool> {
        let Some(last_batch) = pass.last_batch else {
            let erasures = self.store.read_feed("")?.erasures()?;
            let (position, activities) =
                self.loaded().map(|loaded| (loaded.position, loaded.ledger.activities.clone()))?;
            // Only for the batches that this replica has applied does it know which activities there are.
            pass.erased = erasures.into_iter().filter(|(_, batch)| *batch <= position.seq).collect();
            (pass.users, pass.last_batch) =
                (pass.erased.keys().copied().collect(), pass.erased.values().copied().max());
            let with_feeds = activities.iter().filter(|activity| activity.settings.feed_days > 0);
            pass.feeds = with_feeds.map(|activity| (activity.name.clone(), 0)).collect();
            return Ok(!pass.erased.is_empty());
        };
        let Some((activity, first_batch)) = pass.feeds.last().cloned() else {
            self.store.finish_feed_erasures(last_batch)?;
            self.checkpoints.lock().scrub_is_owed = true;
            *pass = ErasurePass::default();
            return Ok(true);
        };
        let rows = self.store.read_feed(activity.as_str())?.rows(first_batch, last_batch)?;
        for row in &rows {
            if pass.blanked(row)?.is_some() {
                self.store.rewrite_feed_row(activity.as_str(), row.batch.seq, |row| {
                    Ok(pass.blanked(row)?.unwrap_or_else(|| row.entries.clone()))
                })?;
            }
        }
        pass.feeds.pop();
        pass.feeds.extend(rows.last().map(|row| (activity, row.batch.seq + 1)));
        Ok(true)
    }
}
