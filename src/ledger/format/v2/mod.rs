//! Format version 2: the values that version 1 cannot hold. Everything else is still written in version 1.
//!
//! Postcard stores fields and variants by position. Add variants at the end only, and none once this version is released.

mod events;
#[cfg(test)]
mod golden;
mod records;
mod values;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::v1::{self, Bits, Day, Name, Tile, UserId};

#[derive(Serialize, Deserialize)]
pub struct BitmapKey(#[serde(with = "serde_bytes")] Vec<u8>);

#[derive(Serialize, Deserialize)]
pub struct Settings {
    first: v1::Settings,
    /// Only those that do not have their default.
    later: Vec<Setting>,
}

/// A setting that version 1 lacks.
#[derive(Serialize, Deserialize)]
enum Setting {
    RedisViews(Vec<RedisView>),
}

#[derive(Serialize, Deserialize)]
struct RedisView {
    pattern: String,
    first_offset: u32,
    epoch: Option<Day>,
    backfill: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    LeaveWithdrawn { activity: Name, user: UserId, day: Day },
    DaysDropped { activity: Name, before: Day, carried_through: Day, carried: Vec<(Plane, Bits)> },
    BitsEdited { bitmap: BitmapKey, added: Bits, removed: Bits },
    Configured { activity: Name, settings: Settings },
    BitsChanged { bitmap: BitmapKey, added: Vec<UserId>, removed: Vec<UserId> },
    BitsReplaced { bitmap: BitmapKey, bits: Option<Bits>, tiles: Vec<(u32, Option<Tile>)> },
    ExpirySet { bitmap: BitmapKey, expires_at_millis: Option<i64> },
    BitmapDeleted { bitmap: BitmapKey },
    LengthSet { bitmap: BitmapKey, bytes: u64 },
    BitsCombined { bitmap: BitmapKey, operation: BitOperation, sources: Vec<Source> },
    BitmapsFlushed,
    DayUnsigned { activity: Name, day: Day },
}

#[derive(Serialize, Deserialize)]
pub enum BitOperation {
    And,
    Or,
    Xor,
    Not,
    Diff,
    Diff1,
    AndOr,
    One,
}

#[derive(Serialize, Deserialize)]
pub enum Source {
    Missing,
    Bitmap(BitmapKey),
    SignedDay(Name, Day),
}

/// One bit of one total.
#[derive(Serialize, Deserialize)]
pub struct Plane {
    total: Total,
    bit: u8,
}

#[derive(Serialize, Deserialize)]
enum Total {
    AllDays,
    MonthDays,
    DaysInRun(Run),
    GrantsInRun(Run, CompactString),
}

#[derive(Serialize, Deserialize)]
enum Run {
    Streak,
    Uncorrected,
}

#[derive(Serialize, Deserialize)]
pub enum RecordKey {
    WithdrawnTile { activity: Name, day: Day, tile: u32 },
    Carried { activity: Name },
    CarriedTile { activity: Name, plane: Plane, tile: u32 },
    Bitmap(BitmapKey),
    BitmapTile { bitmap: BitmapKey, tile: u32 },
}

#[derive(Serialize, Deserialize)]
pub enum Record {
    Carried { through: Day },
    Activity(Settings),
    Bitmap { expires_at_millis: Option<i64>, least_length_bytes: u64 },
}
