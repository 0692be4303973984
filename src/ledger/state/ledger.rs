//! Everything that is known, in memory. Only applying an event or loading a checkpoint changes its facts.

use std::sync::Arc;

use super::{changes::Changes, doors::Doors, named_bitmaps::NamedBitmaps, snapshot::Activities, views::Views};
use crate::ledger::{
    Activity, Day, Dictionary, History, LedgerSnapshot, Name, Refusal, Rollups, Stats, Timestamp, Totals, UserId,
};

#[derive(Default)]
pub struct Ledger {
    pub activities: Activities,
    pub bitmaps: NamedBitmaps,
    pub views: Views,
    pub doors: Arc<Doors>,
    pub dictionary: Dictionary,
    pub(in crate::ledger) changes: Changes,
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
            doors: self.doors.clone(),
            text_ids,
            numeric_ids: self.dictionary.numeric_ids(),
            last_erasure: self.last_erasure(),
        }
    }

    /// A set that was made from a snapshot with this `last_erasure` would bring back a user who has been erased since.
    pub(in crate::ledger) fn check_no_erasure_since(&self, last_erasure: u64) -> Result<(), Refusal> {
        if self.last_erasure() == last_erasure { Ok(()) } else { Err(Refusal::Outdated) }
    }

    pub fn history<'a>(&'a self, activity: &Name, user: &'a UserId) -> Result<History<'a>, Refusal> {
        Ok(History::new(self.activities.get(activity)?, user, self.dictionary.number(user)))
    }

    /// As `history`, for whatever depends on the user's freezes having been spent for the days that have ended.
    pub fn closed_history<'a>(
        &'a self,
        activity: &Name,
        user: &'a UserId,
        now: Timestamp,
    ) -> Result<History<'a>, Refusal> {
        self.history(activity, user).and_then(|history| history.check_closed(now).map(|()| history))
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
            cache.finish_counting(totals, counted_from.settings.totals_in_use());
        }
    }
}
