//! What every feature is built on: days and ids, the state, commands, the events that they give, and how those are applied.

/// Implements serde for a type that is text in JSON and URLs, through its `Display` and `FromStr`.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = compact_str::CompactString::deserialize(deserializer)?;
                text.parse().map_err($crate::ledger::Refusal::into_serde)
            }
        }
    };
}

#[macro_use]
pub mod refusal;

pub mod activity;
pub mod apply;
pub mod audit;
pub mod background;
pub mod bounded;
pub mod changes;
pub mod command;
mod consequences;
pub mod cooling;
pub mod cost;
pub mod day;
pub mod day_marks;
pub mod digest;
pub mod editor;
pub mod event;
mod event_cost;
pub mod excerpt;
pub mod ids;
pub mod label;
pub mod large_command;
pub mod large_events;
mod lasting_sets;
pub mod ledger;
pub mod marks;
pub mod precondition;
pub mod record_key;
pub mod records;

pub mod requested_days;
pub mod set_key;
mod shared_refusals;
pub mod short_list;
pub mod size;
pub mod snapshot;
pub mod time_zone;
pub mod user_events;
pub mod workspace_name;
