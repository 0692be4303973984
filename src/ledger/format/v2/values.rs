//! Converts keys, zones, orders, payloads and the parts of a BITOP to and from version 2.

use std::sync::Arc;

use super::{BitOperation, BitmapKey, Json, Order, Run, Source, UserNumber, ZoneEntry, doors::Role};
use crate::{
    ledger::{
        self as domain,
        format::{Layout, stored},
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
same_variants!(Role: Read, Write, Admin, Punch, Manage, Backup);
same_variants!(UserNumber: Freezes, Zone);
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

impl Layout<domain::Payload> for Json {
    fn from_domain(payload: &domain::Payload) -> Option<Json> {
        Some(Json(payload.to_string()))
    }

    fn into_domain(self) -> Option<domain::Payload> {
        serde_json::from_str(&self.0).ok().map(Arc::new)
    }
}

impl Layout<domain::ZoneEntry> for ZoneEntry {
    fn from_domain(entry: &domain::ZoneEntry) -> Option<ZoneEntry> {
        Some(ZoneEntry {
            zone: entry.zone.map(|zone| zone.to_string()),
            closed_through: stored(&entry.closed_through)?,
        })
    }

    fn into_domain(self) -> Option<domain::ZoneEntry> {
        let zone = self.zone.map(|name| name.parse()).transpose().ok()?;
        Some(domain::ZoneEntry { zone, closed_through: self.closed_through.into_domain()? })
    }
}

impl Layout<domain::Order> for Order {
    fn from_domain(&domain::Order { kind, id, day, expires_at_millis }: &domain::Order) -> Option<Order> {
        Some(Order { is_make_up: kind == domain::OrderKind::MakeUp, id: id.0, day: stored(&day)?, expires_at_millis })
    }

    fn into_domain(self) -> Option<domain::Order> {
        let Order { is_make_up, id, day, expires_at_millis } = self;
        let kind = if is_make_up { domain::OrderKind::MakeUp } else { domain::OrderKind::Freezes };
        Some(domain::Order { kind, id: domain::OrderId(id), day: day.into_domain()?, expires_at_millis })
    }
}
