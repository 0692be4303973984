//! The rules and the state. Commands are decided into events, and events are applied to state; no I/O and no clock.

mod activity;
mod apply;
mod changes;
pub mod commands;
mod day;
mod dictionary;
mod event;
mod history;
mod ids;
mod named;
mod plan;
mod punches;
mod records;
mod refusal;
mod rollups;
mod roster;
mod schema;
mod sets;
mod settings;
mod state;
#[cfg(test)]
pub mod tests;

pub use activity::{Activity, Mark};
pub use apply::{Effect, Ledger};
pub use day::{ClockTime, Day, DayRange, DayRef, GivenTimestamp, Month, Timestamp};
pub use dictionary::{Dictionary, FIRST_TEXT_NUMBER, TextIds};
pub use event::{Correction, Event};
pub use history::{DayRow, Grant, History, Status, Summary};
pub use ids::{Name, UserId};
pub use plan::{Plan, Streaks};
pub use punches::{MergeCounts, Punch, PunchBook, Punches};
pub use records::{Record, RecordKey};
pub use refusal::Refusal;
pub use rollups::{Rollups, Stats};
pub use roster::{Member, MemberPatch};
pub use sets::{Attendance, Quorum, SetExpr};
pub use settings::{Measure, Reward, Settings, SettingsPatch, Weekday, Zone};
pub use state::LedgerSnapshot;

/// Serde for a type that is text in JSON and URLs. The journal uses the text too, unless `$stored` is given,
/// with the `$range` of the values that the type's arithmetic can take.
macro_rules! serde_as_text {
    ($type:ty $(, $stored:ty, $range:expr)?) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $(if !serializer.is_human_readable() {
                    return <$stored>::serialize(&self.0, serializer);
                })?
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $(if !deserializer.is_human_readable() {
                    let stored = Some(<$stored>::deserialize(deserializer)?).filter(|value| $range.contains(value));
                    return stored.map(Self).ok_or_else(|| serde::de::Error::custom("out of range"));
                })?
                compact_str::CompactString::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
use serde_as_text;
