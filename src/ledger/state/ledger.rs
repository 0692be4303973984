//! Everything that is known, in memory. Only applying an event or loading a checkpoint changes its facts.

use std::sync::Arc;

use super::{changes::Changes, named_bitmaps::NamedBitmaps, snapshot::Activities};
use crate::ledger::{Activity, Dictionary, History, LedgerSnapshot, Name, Refusal, Rollups, Stats, UserId};

#[derive(Default)]
pub struct Ledger {
    pub activities: Activities,
    pub bitmaps: NamedBitmaps,
    pub dictionary: Dictionary,
    pub(in crate::ledger) changes: Changes,
}

impl Ledger {
    pub fn snapshot(&self) -> LedgerSnapshot {
        let text_ids = self.dictionary.text_ids().clone();
        LedgerSnapshot { activities: self.activities.clone(), bitmaps: self.bitmaps.clone(), text_ids }
    }

    pub fn history<'a>(&'a self, activity: &Name, user: &'a UserId) -> Result<History<'a>, Refusal> {
        Ok(History::new(self.activities.get(activity)?, user, self.dictionary.number(user)))
    }

    /// Installs rollups that were built from a snapshot, and gives their figures.
    pub fn install_rollups(&mut self, mut rollups: Rollups, built_from: &Activity) -> Option<Stats> {
        let activity = Arc::make_mut(self.activities.0.get_mut(&built_from.name)?);
        rollups.catch_up(built_from, activity);
        let stats = rollups.stats(activity);
        activity.rollups = Some(rollups);
        Some(stats)
    }
}
