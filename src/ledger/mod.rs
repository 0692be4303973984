//! The rules and the state. Commands are decided into events, and events are applied to state; no I/O and no clock.

pub mod commands;
mod event;
mod punches;
mod query;
mod refusal;
mod state;
#[cfg(test)]
pub mod tests;
mod values;

pub use event::{Correction, Event};
pub use punches::{MergeCounts, Punch, PunchBook, Punches};
pub use query::history::{DayRow, Grant, History, Status, Summary};
pub use query::plan::{Plan, Streaks};
pub use query::sets::{Attendance, Quorum, SetExpr};
pub use refusal::Refusal;
pub use state::activity::{Activity, Mark};
pub use state::apply::{Effect, Ledger};
pub use state::dictionary::{Dictionary, FIRST_TEXT_NUMBER, TextIds};
pub use state::records::{Record, RecordKey};
pub use state::rollups::{Rollups, Stats};
pub use state::roster::{Member, MemberPatch};
pub use state::snapshot::LedgerSnapshot;
pub use values::day::{ClockTime, Day, DayRange, DayRef, GivenTimestamp, Month, Timestamp};
pub use values::ids::{Name, UserId};
pub use values::settings::{Measure, Reward, Settings, SettingsPatch, Weekday, Zone};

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
