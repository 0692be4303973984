//! Converts the records of checkpoints, and their keys, to and from version 2.

use std::sync::Arc;

use super::{Record, RecordKey, values::checked_length};
use crate::ledger::{
    self as domain, LastingSet, Mark, SetKey,
    format::{Layout, all_into_domain, all_stored, stored},
};

impl Layout<domain::RecordKey> for RecordKey {
    fn from_domain(key: &domain::RecordKey) -> Option<RecordKey> {
        use domain::RecordKey as Domain;
        Some(match key {
            Domain::ActivityTile(name, SetKey::Day(day, Mark::Withdrawn), tile) => {
                RecordKey::WithdrawnTile { activity: stored(name)?, day: stored(day)?, tile: *tile }
            }
            Domain::Carried(name) => RecordKey::Carried { activity: stored(name)? },
            Domain::ActivityTile(name, SetKey::Carried { total, bit }, tile) => {
                RecordKey::CarriedTile { activity: stored(name)?, plane: stored(&(total.clone(), *bit))?, tile: *tile }
            }
            Domain::ActivityTile(name, SetKey::Day(day, Mark::Frozen), tile) => {
                RecordKey::FrozenTile { activity: stored(name)?, day: stored(day)?, tile: *tile }
            }
            Domain::ActivityTile(name, SetKey::Day(day, Mark::Closed), tile) => {
                RecordKey::ClosedTile { activity: stored(name)?, day: stored(day)?, tile: *tile }
            }
            Domain::ActivityTile(name, SetKey::Lasting(LastingSet::Number { number, bit }), tile) => {
                RecordKey::NumberTile { activity: stored(name)?, number: stored(number)?, bit: *bit, tile: *tile }
            }
            Domain::ActivityTile(name, SetKey::Day(day, mark), tile) => {
                RecordKey::MarkTile { activity: stored(name)?, day: stored(day)?, mark: stored(mark)?, tile: *tile }
            }
            Domain::ActivityTile(name, SetKey::Lasting(LastingSet::StillAtWork { until_seconds, day }), tile) => {
                RecordKey::StillAtWorkTile {
                    activity: stored(name)?,
                    day: stored(day)?,
                    until_seconds: *until_seconds,
                    tile: *tile,
                }
            }
            Domain::Times(name, day, page) => {
                RecordKey::Times { activity: stored(name)?, day: stored(day)?, page: *page }
            }
            Domain::StoredKey(id) => RecordKey::StoredKey { id: id.0 },
            Domain::Terminal(serial) => RecordKey::Terminal { serial: stored(serial)? },
            Domain::RejectedLines(serial) => RecordKey::RejectedLines { serial: stored(serial)? },
            Domain::ScatteredIds => RecordKey::ScatteredIds,
            Domain::Zones(name) => RecordKey::Zones { activity: stored(name)? },
            Domain::Orders(name, page) => RecordKey::Orders { activity: stored(name)?, page: *page },
            Domain::Bitmap(key) => RecordKey::Bitmap(stored(key)?),
            Domain::BitmapTile(key, tile) => RecordKey::BitmapTile { bitmap: stored(key)?, tile: *tile },
            _ => return None,
        })
    }

    fn into_domain(self) -> Option<domain::RecordKey> {
        use domain::RecordKey as Domain;
        Some(match self {
            RecordKey::WithdrawnTile { activity, day, tile } => {
                Domain::ActivityTile(activity.into_domain()?, SetKey::Day(day.into_domain()?, Mark::Withdrawn), tile)
            }
            RecordKey::Carried { activity } => Domain::Carried(activity.into_domain()?),
            RecordKey::CarriedTile { activity, plane, tile } => {
                let (total, bit) = plane.into_domain()?;
                Domain::ActivityTile(activity.into_domain()?, SetKey::Carried { total, bit }, tile)
            }
            RecordKey::FrozenTile { activity, day, tile } => {
                Domain::ActivityTile(activity.into_domain()?, SetKey::Day(day.into_domain()?, Mark::Frozen), tile)
            }
            RecordKey::ClosedTile { activity, day, tile } => {
                Domain::ActivityTile(activity.into_domain()?, SetKey::Day(day.into_domain()?, Mark::Closed), tile)
            }
            RecordKey::NumberTile { activity, number, bit, tile } => {
                let plane = (u32::from(bit) < u16::BITS)
                    .then_some(LastingSet::Number { number: number.into_domain()?, bit })?;
                Domain::ActivityTile(activity.into_domain()?, SetKey::Lasting(plane), tile)
            }
            RecordKey::MarkTile { activity, day, mark, tile } => Domain::ActivityTile(
                activity.into_domain()?,
                SetKey::Day(day.into_domain()?, mark.into_domain()?),
                tile,
            ),
            RecordKey::StillAtWorkTile { activity, day, until_seconds, tile } => {
                let set = LastingSet::StillAtWork { until_seconds, day: day.into_domain()? };
                Domain::ActivityTile(activity.into_domain()?, SetKey::Lasting(set), tile)
            }
            RecordKey::Times { activity, day, page } => {
                Domain::Times(activity.into_domain()?, day.into_domain()?, page)
            }
            RecordKey::StoredKey { id } => Domain::StoredKey(domain::KeyId(id)),
            RecordKey::Terminal { serial } => Domain::Terminal(serial.into_domain()?),
            RecordKey::RejectedLines { serial } => Domain::RejectedLines(serial.into_domain()?),
            RecordKey::ScatteredIds => Domain::ScatteredIds,
            RecordKey::Zones { activity } => Domain::Zones(activity.into_domain()?),
            RecordKey::Orders { activity, page } => Domain::Orders(activity.into_domain()?, page),
            RecordKey::Bitmap(key) => Domain::Bitmap(key.into_domain()?),
            RecordKey::BitmapTile { bitmap, tile } => Domain::BitmapTile(bitmap.into_domain()?, tile),
        })
    }
}

impl Layout<domain::Record> for Record {
    fn from_domain(record: &domain::Record) -> Option<Record> {
        Some(match record {
            domain::Record::Carried { through } => Record::Carried { through: stored(through)? },
            domain::Record::ScatteredIds => Record::ScatteredIds,
            domain::Record::Zones(zones) => Record::Zones(all_stored(zones.0.iter())?),
            domain::Record::Orders(orders) => Record::Orders(all_stored(orders)?),
            domain::Record::Members(members) => Record::Members(all_stored(members)?),
            domain::Record::Times(page) => Record::Times(stored(page)?),
            domain::Record::StoredKey(key) => Record::StoredKey(stored(key)?),
            domain::Record::Terminal(terminal) => Record::Terminal(stored(terminal)?),
            domain::Record::RejectedLines(lines) => Record::RejectedLines(all_stored(lines.iter().map(Arc::as_ref))?),
            domain::Record::Activity(settings) => Record::Activity(stored(settings)?),
            &domain::Record::Bitmap { expires_at_millis, least_length_bytes } => {
                Record::Bitmap { expires_at_millis, least_length_bytes }
            }
            _ => return None,
        })
    }

    fn into_domain(self) -> Option<domain::Record> {
        Some(match self {
            Record::Carried { through } => domain::Record::Carried { through: through.into_domain()? },
            Record::ScatteredIds => domain::Record::ScatteredIds,
            Record::Zones(zones) => domain::Record::Zones(domain::Zones(all_into_domain::<_, Vec<_>>(zones)?.into())),
            Record::Orders(orders) => domain::Record::Orders(all_into_domain(orders)?),
            Record::Members(members) => domain::Record::Members(all_into_domain(members)?),
            Record::Times(page) => domain::Record::Times(page.into_domain()?),
            Record::StoredKey(key) => domain::Record::StoredKey(key.into_domain()?),
            Record::Terminal(terminal) => domain::Record::Terminal(terminal.into_domain()?),
            Record::RejectedLines(lines) => {
                let lines = lines.into_iter().map(|line| line.into_domain().map(Arc::new));
                domain::Record::RejectedLines(Arc::new(lines.collect::<Option<_>>()?))
            }
            Record::Activity(settings) => domain::Record::Activity(settings.into_domain()?),
            Record::Bitmap { expires_at_millis, least_length_bytes } => {
                domain::Record::Bitmap { expires_at_millis, least_length_bytes: checked_length(least_length_bytes)? }
            }
        })
    }
}
