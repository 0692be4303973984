//! Converts settings, keys, totals and the parts of a BITOP to and from version 2.

use std::sync::Arc;

use super::{BitOperation, BitmapKey, Plane, RedisView, Run, Setting, Settings, Source, Total};
use crate::{
    ledger::{
        self as domain,
        format::{Layout, all_into_domain, all_stored, stored, v1},
    },
    limits,
};

/// Converts an enum whose variants have no fields, and the same names as the domain's.
macro_rules! same_variants {
    ($name:ident: $($variant:ident),*) => {
        impl Layout<domain::$name> for $name {
            fn from_domain(value: &domain::$name) -> Option<$name> {
                Some(match value { $(domain::$name::$variant => $name::$variant),* })
            }

            fn into_domain(self) -> Option<domain::$name> {
                Some(match self { $($name::$variant => domain::$name::$variant),* })
            }
        }
    };
}

same_variants!(Run: Streak, Uncorrected);
same_variants!(BitOperation: And, Or, Xor, Not, Diff, Diff1, AndOr, One);

/// `None` for a length that no Redis string has.
pub(super) fn checked_length(bytes: u64) -> Option<u64> {
    (bytes <= limits::STRING_BYTES).then_some(bytes)
}

impl Layout<domain::BitmapKey> for BitmapKey {
    fn from_domain(key: &domain::BitmapKey) -> Option<BitmapKey> {
        Some(BitmapKey(key.as_ref().into()))
    }

    fn into_domain(self) -> Option<domain::BitmapKey> {
        Some(self.0[..].into())
    }
}

impl Layout<domain::Source> for Source {
    fn from_domain(source: &domain::Source) -> Option<Source> {
        Some(match source {
            domain::Source::Missing => Source::Missing,
            domain::Source::Bitmap(key) => Source::Bitmap(stored(key)?),
            domain::Source::SignedDay(activity, day) => Source::SignedDay(stored(activity)?, stored(day)?),
        })
    }

    fn into_domain(self) -> Option<domain::Source> {
        Some(match self {
            Source::Missing => domain::Source::Missing,
            Source::Bitmap(key) => domain::Source::Bitmap(key.into_domain()?),
            Source::SignedDay(activity, day) => domain::Source::SignedDay(activity.into_domain()?, day.into_domain()?),
        })
    }
}

impl Layout<Arc<domain::Settings>> for Settings {
    fn from_domain(settings: &Arc<domain::Settings>) -> Option<Settings> {
        let mut later = Vec::new();
        if !settings.redis_views.is_empty() {
            later.push(Setting::RedisViews(all_stored(&settings.redis_views)?));
        }
        Some(Settings { first: v1::Settings::part_of(settings)?, later })
    }

    fn into_domain(self) -> Option<Arc<domain::Settings>> {
        let mut settings = Arc::unwrap_or_clone(self.first.into_domain()?);
        for setting in self.later {
            match setting {
                Setting::RedisViews(views) => settings.redis_views = all_into_domain(views)?,
            }
        }
        Some(Arc::new(settings))
    }
}

impl Layout<domain::RedisView> for RedisView {
    fn from_domain(view: &domain::RedisView) -> Option<RedisView> {
        let domain::RedisView { pattern, first_offset, epoch, backfill } = view.clone();
        Some(RedisView { pattern: pattern.to_string(), first_offset, epoch: stored(&epoch)?, backfill })
    }

    fn into_domain(self) -> Option<domain::RedisView> {
        let RedisView { pattern, first_offset, epoch, backfill } = self;
        Some(domain::RedisView { pattern: pattern.parse().ok()?, first_offset, epoch: epoch.into_domain()?, backfill })
    }
}

impl Layout<(domain::Total, u8)> for Plane {
    fn from_domain((total, bit): &(domain::Total, u8)) -> Option<Plane> {
        let total = match total {
            domain::Total::AllDays => Total::AllDays,
            domain::Total::MonthDays => Total::MonthDays,
            domain::Total::DaysInRun(run) => Total::DaysInRun(stored(run)?),
            domain::Total::GrantsInRun(run, reward) => Total::GrantsInRun(stored(run)?, reward.clone()),
        };
        Some(Plane { total, bit: *bit })
    }

    fn into_domain(self) -> Option<(domain::Total, u8)> {
        /// No total is larger than the number of days from 1970 to 2199.
        const MOST_BITS: u8 = 17;
        let total = match self.total {
            Total::AllDays => domain::Total::AllDays,
            Total::MonthDays => domain::Total::MonthDays,
            Total::DaysInRun(run) => domain::Total::DaysInRun(run.into_domain()?),
            Total::GrantsInRun(run, reward) => domain::Total::GrantsInRun(run.into_domain()?, reward),
        };
        (self.bit < MOST_BITS).then_some((total, self.bit))
    }
}
