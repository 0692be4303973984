//! The readers that wait on feeds. Only a batch that has something for them wakes them.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::EngineCore;
use crate::ledger::{
    Name,
    rewards::{
        feed::{FeedChanges, FeedFact, FeedRow},
        feed_sets::{FeedSet, FeedSetKind},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeedType {
    Signed,
    Granted,
    Changed,
    BulkChanged,
    FreezeSpent,
    FreezeReturned,
    StreakLost,
}

impl FeedType {
    /// What a reader gets who names no type.
    pub const USUAL: [FeedType; 4] = [Self::Signed, Self::Granted, Self::Changed, Self::BulkChanged];
    pub const ALL: [FeedType; 7] = [
        Self::Signed,
        Self::Granted,
        Self::Changed,
        Self::BulkChanged,
        Self::FreezeSpent,
        Self::FreezeReturned,
        Self::StreakLost,
    ];

    pub(super) fn of(set: &FeedSet) -> FeedType {
        match set.kind {
            FeedSetKind::FreezeSpent => FeedType::FreezeSpent,
            FeedSetKind::FreezeReturned => FeedType::FreezeReturned,
            FeedSetKind::StreakLost => FeedType::StreakLost,
        }
    }

    pub(super) fn of_fact(fact: &FeedFact) -> Option<FeedType> {
        match fact {
            FeedFact::Signed { .. } => Some(FeedType::Signed),
            FeedFact::Granted { .. } => Some(FeedType::Granted),
            FeedFact::Changed { .. } => Some(FeedType::Changed),
            FeedFact::BulkChanged { .. } => Some(FeedType::BulkChanged),
            FeedFact::Erased => None,
        }
    }
}

/// A bit for each `FeedType`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Types(u32);

impl Types {
    const ALL: Types = Types(u32::MAX);

    fn new(types: impl Iterator<Item = FeedType>) -> Types {
        Types(types.fold(0, |bits, one| bits | 1 << one as u32))
    }

    fn in_row(row: &FeedRow) -> Types {
        Types::new(row.entries.iter().filter_map(FeedType::of_fact).chain(row.sets.iter().map(FeedType::of)))
    }
}

/// The types of entries that a batch adds to each feed. A feed that ends is news to all of its readers.
pub struct FeedNews(Vec<(Name, Types)>);

impl FeedNews {
    pub fn of(changes: &FeedChanges) -> FeedNews {
        let rows = changes.rows.iter().map(|(activity, row)| (activity.clone(), Types::in_row(row)));
        FeedNews(rows.chain(changes.ended.iter().map(|activity| (activity.clone(), Types::ALL))).collect())
    }
}

/// Readers of the same types of one feed share a channel. Closing it wakes them.
#[derive(Default)]
pub struct FeedWaiters(Mutex<HashMap<(Name, Types), watch::Sender<()>>>);

impl FeedWaiters {
    /// The future is ready once a batch that is applied after this call has such an entry.
    pub fn news(&self, activity: &Name, types: &[FeedType]) -> impl Future<Output = ()> + use<> {
        let key = (activity.clone(), Types::new(types.iter().copied()));
        let mut channel = self.0.lock().entry(key).or_insert_with(|| watch::channel(()).0).subscribe();
        async move { _ = channel.changed().await }
    }

    /// Whether anybody waits. It also forgets the channels whose readers have left.
    pub fn any(&self) -> bool {
        let mut channels = self.0.lock();
        channels.retain(|_, channel| !channel.is_closed());
        !channels.is_empty()
    }

    pub fn wake_all(&self) {
        let channels = std::mem::take(&mut *self.0.lock());
        drop(channels);
    }
}

impl EngineCore {
    /// Call it once the batch is applied.
    pub(super) fn wake_feed_readers(&self, FeedNews(news): FeedNews) {
        if news.is_empty() {
            return;
        }
        let has_news = |(activity, wanted): &(Name, Types)| {
            news.iter().any(|(name, types)| name == activity && types.0 & wanted.0 != 0)
        };
        let channels = Vec::from_iter(self.feed_waiters.0.lock().extract_if(|key, _| has_news(key)));
        self.answer_all(channels, Ok(()), |channel, _| drop(channel));
    }
}
