//! Converts the records of checkpoints, and their keys, to and from version 1.

use super::{LastingSet, Mark, Record, RecordKey, SetKey};
use crate::ledger::{
    self as domain,
    format::{Layout, all_into_domain, all_stored, stored},
};

impl Layout<domain::RecordKey> for RecordKey {
    fn from_domain(key: &domain::RecordKey) -> Option<RecordKey> {
        use domain::RecordKey as Domain;
        Some(match key {
            Domain::TextIds(chunk) => RecordKey::TextIds { chunk: *chunk },
            Domain::Activity(name) => RecordKey::Activity(stored(name)?),
            Domain::Members(name, page) => RecordKey::Members { activity: stored(name)?, page: *page },
            Domain::ActivityTile(name, set, tile) => {
                RecordKey::ActivityTile { activity: stored(name)?, set: stored(set)?, tile: *tile }
            }
            Domain::Carried(_)
            | Domain::Zones(_)
            | Domain::Orders(..)
            | Domain::Times(..)
            | Domain::StoredKey(_)
            | Domain::Terminal(_)
            | Domain::ScatteredIds
            | Domain::RejectedLines(_) => return None,
            Domain::Bitmap(name) => RecordKey::Bitmap(stored(name)?),
            Domain::BitmapTile(name, tile) => RecordKey::BitmapTile { bitmap: stored(name)?, tile: *tile },
        })
    }

    fn into_domain(self) -> Option<domain::RecordKey> {
        use domain::RecordKey as Domain;
        Some(match self {
            RecordKey::TextIds { chunk } => Domain::TextIds(chunk),
            RecordKey::Activity(name) => Domain::Activity(name.into_domain()?),
            RecordKey::Members { activity, page } => Domain::Members(activity.into_domain()?, page),
            RecordKey::ActivityTile { activity, set, tile } => {
                Domain::ActivityTile(activity.into_domain()?, set.into_domain()?, tile)
            }
            RecordKey::Bitmap(name) => Domain::Bitmap(name.into_domain()?),
            RecordKey::BitmapTile { bitmap, tile } => Domain::BitmapTile(bitmap.into_domain()?, tile),
        })
    }
}

impl Layout<domain::SetKey> for SetKey {
    fn from_domain(key: &domain::SetKey) -> Option<SetKey> {
        Some(match key {
            domain::SetKey::Day(day, mark) => SetKey::Day(stored(day)?, stored(mark)?),
            domain::SetKey::Lasting(set) => SetKey::Lasting(stored(set)?),
            domain::SetKey::Carried { .. } => return None,
        })
    }

    fn into_domain(self) -> Option<domain::SetKey> {
        Some(match self {
            SetKey::Day(day, mark) => domain::SetKey::Day(day.into_domain()?, mark.into_domain()?),
            SetKey::Lasting(set) => domain::SetKey::Lasting(set.into_domain()?),
        })
    }
}

impl Layout<domain::Mark> for Mark {
    fn from_domain(mark: &domain::Mark) -> Option<Mark> {
        Some(match mark {
            domain::Mark::Signed => Mark::Signed,
            domain::Mark::Late => Mark::Late,
            domain::Mark::MadeUp => Mark::MadeUp,
            domain::Mark::Excused => Mark::Excused,
            domain::Mark::Corrected => Mark::Corrected,
            domain::Mark::Reward(name) => Mark::Reward(name.clone()),
            _ => return None,
        })
    }

    fn into_domain(self) -> Option<domain::Mark> {
        Some(match self {
            Mark::Signed => domain::Mark::Signed,
            Mark::Late => domain::Mark::Late,
            Mark::MadeUp => domain::Mark::MadeUp,
            Mark::Excused => domain::Mark::Excused,
            Mark::Corrected => domain::Mark::Corrected,
            Mark::Reward(name) => domain::Mark::Reward(name),
        })
    }
}

impl Layout<domain::LastingSet> for LastingSet {
    fn from_domain(set: &domain::LastingSet) -> Option<LastingSet> {
        Some(match set {
            domain::LastingSet::MakeUps { month, bit } => LastingSet::MakeUps { month: stored(month)?, bit: *bit },
            domain::LastingSet::Earned(reward) => LastingSet::Earned(reward.clone()),
            domain::LastingSet::Number { .. } | domain::LastingSet::StillAtWork { .. } => return None,
        })
    }

    fn into_domain(self) -> Option<domain::LastingSet> {
        Some(match self {
            LastingSet::MakeUps { month, bit } => domain::LastingSet::MakeUps { month: month.into_domain()?, bit },
            LastingSet::Earned(reward) => domain::LastingSet::Earned(reward),
        })
    }
}

impl Layout<domain::Record> for Record {
    fn from_domain(record: &domain::Record) -> Option<Record> {
        Some(match record {
            domain::Record::TextIds(chunk) => Record::TextIds(stored(chunk)?),
            domain::Record::Activity(settings) => Record::Activity(stored(settings)?),
            domain::Record::Members(members) => Record::Members(all_stored(members)?),
            domain::Record::Tile(tile) => Record::Tile(stored(tile)?),
            domain::Record::Carried { .. }
            | domain::Record::Zones(_)
            | domain::Record::Orders(_)
            | domain::Record::Times(_)
            | domain::Record::StoredKey(_)
            | domain::Record::Terminal(_)
            | domain::Record::ScatteredIds
            | domain::Record::RejectedLines(_) => return None,
            domain::Record::Bitmap { least_length_bytes: 1.., .. } => return None,
            domain::Record::Bitmap { expires_at_millis, .. } => {
                Record::Bitmap { expires_at_millis: *expires_at_millis }
            }
        })
    }

    fn into_domain(self) -> Option<domain::Record> {
        Some(match self {
            Record::TextIds(chunk) => domain::Record::TextIds(chunk.into_domain()?),
            Record::Activity(settings) => domain::Record::Activity(settings.into_domain()?),
            Record::Members(members) => domain::Record::Members(all_into_domain(members)?),
            Record::Tile(tile) => domain::Record::Tile(tile.into_domain()?),
            Record::Bitmap { expires_at_millis } => domain::Record::Bitmap { expires_at_millis, least_length_bytes: 0 },
        })
    }
}
