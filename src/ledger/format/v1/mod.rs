//! Format version 1, which the first release writes. These types are frozen.
//!
//! Postcard stores fields and variants by position, so adding, removing, reordering or retyping any of them would make
//! existing databases unreadable. New facts go into a later version. Only the conversions follow the domain types.

mod bulk;
mod events;
#[cfg(test)]
pub(super) mod golden;
mod records;
mod values;

pub use bulk::{Bits, Punches, TextIdChunk, Tile};
use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// Days since 1970-01-01.
#[derive(Serialize, Deserialize)]
pub struct Day(i32);

/// Seconds since midnight.
#[derive(Serialize, Deserialize)]
pub struct ClockTime(u32);

#[derive(Serialize, Deserialize)]
pub struct Name(CompactString);

/// Numeric ids are text too. What one event can hold very many of is a `String`, which postcard reads from a stream
/// without using up its buffer.
#[derive(Serialize, Deserialize)]
pub struct UserId(String);

#[derive(Serialize, Deserialize)]
pub struct Settings {
    time_zone: String,
    day_starts_at: ClockTime,
    late_after: Option<ClockTime>,
    workdays: Vec<Weekday>,
    holidays: Vec<Day>,
    extra_workdays: Vec<Day>,
    make_up_window_days: u32,
    make_ups_per_month: u32,
    keep_days: Option<u32>,
    rewards: Vec<Reward>,
}

/// 0 is Monday.
#[derive(Serialize, Deserialize)]
pub struct Weekday(u8);

#[derive(Serialize, Deserialize)]
pub struct Reward {
    name: CompactString,
    when: Measure,
    reaches: u32,
    every: Option<u32>,
    once: bool,
}

#[derive(Serialize, Deserialize)]
enum Measure {
    Streak,
    MonthDays,
    TotalDays,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    name: Option<String>,
    joined: Option<Day>,
    left: Option<Day>,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    Configured {
        activity: Name,
        settings: Settings,
    },
    ActivityDeleted {
        activity: Name,
    },
    Signed {
        activity: Name,
        user: UserId,
        day: Day,
        late: bool,
        make_up_month: Option<Day>,
        rewards: Vec<CompactString>,
    },
    LateCleared {
        activity: Name,
        user: UserId,
        day: Day,
    },
    Corrected {
        activity: Name,
        user: UserId,
        day: Day,
        to: Correction,
    },
    Merged {
        activity: Name,
        punches: Punches,
    },
    DaysDropped {
        activity: Name,
        before: Day,
    },
    MembersChanged {
        activity: Name,
        members: Vec<(UserId, Option<Member>)>,
    },
    BitsChanged {
        bitmap: Name,
        added: Vec<UserId>,
        removed: Vec<UserId>,
    },
    BitsAdded {
        bitmap: Name,
        bits: Bits,
    },
    BitsReplaced {
        bitmap: Name,
        bits: Option<Bits>,
        tiles: Vec<(u32, Option<Tile>)>,
    },
    ExpirySet {
        bitmap: Name,
        expires_at_millis: Option<i64>,
    },
    BitmapDeleted {
        bitmap: Name,
    },
    Erased {
        user: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Correction {
    Signed { late: bool },
    Excused,
    Cleared,
    Withdrawn,
}

#[derive(Serialize, Deserialize)]
pub enum RecordKey {
    TextIds { chunk: u32 },
    Activity(Name),
    Members { activity: Name, page: u64 },
    ActivityTile { activity: Name, set: SetKey, tile: u32 },
    Bitmap(Name),
    BitmapTile { bitmap: Name, tile: u32 },
}

#[derive(Serialize, Deserialize)]
pub enum SetKey {
    Day(Day, Mark),
    Lasting(LastingSet),
}

#[derive(Serialize, Deserialize)]
pub enum Mark {
    Signed,
    Late,
    MadeUp,
    Excused,
    Corrected,
    Reward(CompactString),
}

#[derive(Serialize, Deserialize)]
pub enum LastingSet {
    MakeUps { month: Day, bit: u8 },
    Earned(CompactString),
}

#[derive(Serialize, Deserialize)]
pub enum Record {
    TextIds(TextIdChunk),
    Activity(Settings),
    Members(Vec<(u64, Member)>),
    Tile(Tile),
    Bitmap { expires_at_millis: Option<i64> },
}

#[derive(Serialize, Deserialize)]
pub struct AuditNote {
    at_millis: i64,
    action: String,
    day: Option<Day>,
    reason: Option<String>,
}

/// A piece of a backup file. The bytes inside are encoded values, each of its own version.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum BackupFrame {
    Audit(Vec<BackupAuditRow>),
    Record {
        #[serde(with = "serde_bytes")]
        key: Vec<u8>,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// The last batch that the backup holds. A file without this frame was cut short.
    End {
        seq: u64,
        hash: u64,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct BackupAuditRow {
    pub seq: u64,
    pub activity: String,
    pub user: Option<u64>,
    #[serde(with = "serde_bytes")]
    pub note: Vec<u8>,
}
