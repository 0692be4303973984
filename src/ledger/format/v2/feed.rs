//! Converts the rows of a feed to and from version 2.

use super::{FeedFact, FeedRow};
use crate::ledger::{
    feed::{self as domain, FeedFact as Domain},
    format::{Layout, all_into_domain, all_stored, stored},
};

impl Layout<domain::FeedRow> for FeedRow {
    fn from_domain(row: &domain::FeedRow) -> Option<FeedRow> {
        let rewards = row.rewards.iter().map(|(name, payload)| Some((name.clone(), stored(payload)?)));
        Some(FeedRow {
            at_millis: row.at_millis,
            rewards: rewards.collect::<Option<_>>()?,
            entries: all_stored(&row.entries)?,
        })
    }

    fn into_domain(self) -> Option<domain::FeedRow> {
        let rewards = self.rewards.into_iter().map(|(name, payload)| Some((name, payload.into_domain()?)));
        Some(domain::FeedRow {
            at_millis: self.at_millis,
            rewards: rewards.collect::<Option<_>>()?,
            entries: all_into_domain(self.entries)?,
        })
    }
}

impl Layout<Domain> for FeedFact {
    fn from_domain(fact: &Domain) -> Option<FeedFact> {
        Some(match *fact {
            Domain::Signed { user, day } => FeedFact::Signed { user, day: stored(&day)? },
            Domain::Granted { user, day, reward } => FeedFact::Granted { user, day: stored(&day)?, reward },
            Domain::Changed { user, day } => FeedFact::Changed { user, day: stored(&day)? },
            Domain::BulkChanged { day, to } => FeedFact::BulkChanged { day: stored(&day)?, to: stored(&to)? },
            Domain::Erased => FeedFact::Erased,
        })
    }

    fn into_domain(self) -> Option<Domain> {
        Some(match self {
            FeedFact::Signed { user, day } => Domain::Signed { user, day: day.into_domain()? },
            FeedFact::Granted { user, day, reward } => Domain::Granted { user, day: day.into_domain()?, reward },
            FeedFact::Changed { user, day } => Domain::Changed { user, day: day.into_domain()? },
            FeedFact::BulkChanged { day, to } => Domain::BulkChanged { day: day.into_domain()?, to: to.into_domain()? },
            FeedFact::Erased => Domain::Erased,
        })
    }
}
