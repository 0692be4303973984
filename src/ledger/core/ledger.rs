//! Everything that is known, in memory. Only applying an event or loading a checkpoint changes its facts.

use std::sync::Arc;

use super::{
    activity::Activities,
    changes::{ChangedRecords, Changes},
};
use crate::{
    bits::Bits,
    ledger::{
        Activity, Day, Dictionary, LedgerSnapshot, Name, Refusal,
        access::registry::AccessRegistry,
        bitmaps::named_bitmaps::NamedBitmaps,
        redis::views::Views,
        sets::{rollups::Rollups, stats::Stats},
        streaks::totals::Totals,
        users::former_ids::FormerIds,
    },
};

#[derive(Default)]
pub struct Ledger {
    pub activities: Activities,
    pub bitmaps: NamedBitmaps,
    pub views: Views,
    pub access: Arc<AccessRegistry>,
    pub dictionary: Dictionary,
    pub(in crate::ledger) former_ids: FormerIds,
    pub(in crate::ledger) changes: Changes,
    /// While unused ids are searched for, the users that events have named.
    pub(in crate::ledger) watched_users: Option<Bits>,
    /// No batch after this one has freed an id.
    pub last_freeing: u64,
    pub garbage: Garbage,
}

/// What the ledger no longer needs. Freeing it can take long, so whoever holds the lock takes it away to free elsewhere.
#[derive(Default)]
pub struct Garbage(Vec<Box<dyn Send + Sync>>);

impl Garbage {
    pub fn add(&mut self, value: impl Send + Sync + 'static) {
        self.0.push(Box::new(value));
    }

    pub fn take(&mut self) -> Option<Garbage> {
        (!self.0.is_empty()).then(|| std::mem::take(self))
    }
}

impl Ledger {
    pub fn snapshot(&self) -> LedgerSnapshot {
        let text_ids = self.dictionary.text_ids().clone();
        LedgerSnapshot {
            activities: self.activities.clone(),
            bitmaps: self.bitmaps.clone(),
            views: self.views.clone(),
            access: self.access.clone(),
            text_ids,
            former_ids: self.former_ids.clone(),
            numeric_ids: self.dictionary.numeric_ids(),
            last_erasure: self.last_erasure(),
        }
    }

    /// A set that was made from a snapshot with this `last_erasure` would bring back a user who has been erased since.
    pub fn check_no_erasure_since(&self, last_erasure: u64) -> Result<(), Refusal> {
        if self.last_erasure() == last_erasure { Ok(()) } else { Err(Refusal::Outdated) }
    }

    /// Installs rollups that were built from a snapshot, and gives their figures.
    pub fn install_rollups(&mut self, mut rollups: Rollups, built_from: &Activity) -> Option<Stats> {
        let activity = Arc::make_mut(self.activities.0.get_mut(&built_from.name)?);
        rollups.catch_up(built_from, activity);
        let stats = rollups.stats(activity);
        self.garbage.add(activity.rollups.replace(rollups));
        Some(stats)
    }

    /// A snapshot to count totals from. From now on, the users whose days up to `through` change are noted.
    pub fn start_counting_totals(&mut self, name: &Name, through: Day) -> Option<Arc<Activity>> {
        let activity = self.activities.0.get_mut(name)?;
        Arc::make_mut(activity).totals_cache.start_counting(through);
        Some(activity.clone())
    }

    /// Caches the totals that were counted from that snapshot.
    pub fn install_totals(&mut self, totals: Totals, counted_from: &Activity) {
        if let Some(activity) = self.activities.0.get_mut(&counted_from.name) {
            let cache = &mut Arc::make_mut(activity).totals_cache;
            self.garbage.add(cache.clone());
            let counted = counted_from.totals_to_cache(totals.through);
            cache.finish_counting(totals, counted);
        }
    }
}

impl Ledger {
    pub fn changed_after(&mut self, batch: u64) -> ChangedRecords {
        self.changes.close_notes();
        let later = self.changes.closed.iter().filter(|(last, _)| *last > batch);
        ChangedRecords { after: batch, notes: later.map(|(_, notes)| notes.clone()).collect() }
    }

    /// Forgets the changes that a published checkpoint holds. Notes that also have later ones go with the next checkpoint.
    pub fn forget_changes_through(&mut self, batch: u64) {
        self.changes.close_notes();
        let forgotten: Vec<_> = self.changes.closed.extract_if(.., |(last, _)| *last <= batch).collect();
        self.garbage.add(forgotten);
    }

    /// How many bytes of journal the events since the last call count as, beyond their own.
    pub fn take_hidden_journal_bytes(&mut self) -> u64 {
        std::mem::take(&mut self.changes.hidden_journal_bytes)
    }

    /// About the memory of deleted bitmaps that only the next checkpoint gives back.
    pub fn bytes_awaiting_checkpoint(&self) -> u64 {
        self.changes.deleted_bytes()
    }

    /// The last batch that erased a user, or 0.
    pub fn last_erasure(&self) -> u64 {
        self.changes.last_erasure
    }
}
