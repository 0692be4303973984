//! A snapshot of everything, taken in O(1). Later writes copy what they touch, so it never changes.

use std::sync::Arc;

use crate::ledger::{
    Activity, Name, NumericIds, Refusal, TextIds,
    state::{doors::Doors, named_bitmaps::NamedBitmaps, views::Views},
};

#[derive(Clone, Debug, Default)]
pub struct Activities(pub(in crate::ledger) imbl::OrdMap<Name, Arc<Activity>>);

impl Activities {
    pub fn get(&self, name: &Name) -> Result<&Arc<Activity>, Refusal> {
        self.0.get(name).ok_or_else(|| Refusal::UnknownActivity(name.clone()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Activity>> {
        self.0.values()
    }
}

#[derive(Clone, Debug)]
pub struct LedgerSnapshot {
    pub activities: Activities,
    pub bitmaps: NamedBitmaps,
    pub views: Views,
    pub doors: Arc<Doors>,
    pub text_ids: TextIds,
    pub numeric_ids: NumericIds,
    /// The last batch that erased a user, or 0.
    pub(in crate::ledger) last_erasure: u64,
}
