//! The plain values that everything else is made of: days, ids, marks, members and settings.

pub mod addresses;
pub mod bitmap_key;
pub mod calendar;
pub mod day;
pub mod hours;
pub mod ids;
pub mod key_pattern;
pub mod label;
pub mod leave;
pub mod marks;
pub mod member;
pub mod numeric_ids;
pub mod order;
mod pattern_overlap;
pub mod precondition;
pub mod punch_times;
pub mod redis_view;
pub mod reward;
pub mod settings;
mod settings_check;
pub mod shifts;
pub mod stored_key;
pub mod terminal;
pub mod total;
pub mod zone;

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
                compact_str::CompactString::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(super) use serde_as_text;
