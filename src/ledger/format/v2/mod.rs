//! Format version 2: the values that version 1 cannot hold. Everything else is still written in version 1.
//!
//! Postcard stores fields and variants by position. Add variants at the end only, and none once this version is released.

mod doors;
mod events;
mod feed;
#[cfg(test)]
mod golden;
#[cfg(test)]
mod golden_doors;
#[cfg(test)]
mod golden_workplace;
mod records;
mod settings;
mod times;
mod totals;
mod values;
mod workplace;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::v1::{self, Bits, ClockTime, Day, Name, Tile, UserId, Weekday};
use doors::{RejectedLine, StoredKey, Terminal, Text};
pub use times::{PunchTimes, TimesPage};
pub use workplace::{AuditDetails, Label, Mark, Member, Shift};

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
    /// One for each reward, in their order.
    Rewards(Vec<Reward>),
    MakeUpAfterFirstDay,
    RememberZones,
    MaxFreezes(u8),
    DaysPerWeek(u8),
    WeekStarts(Weekday),
    FeedDays(u32),
    KeepTimes,
    EarlyBefore(ClockTime),
    Shifts(Vec<Shift>),
    LeaveKinds(Vec<Label>),
    /// Each week after its last day.
    EarlierWorkdays(Vec<(Day, Vec<Weekday>)>),
    LockedThrough(Day),
    MembersOnly,
}

/// The fields of a reward that version 1 lacks.
#[derive(Serialize, Deserialize)]
struct Reward {
    from: Option<Day>,
    to: Option<Day>,
    within_days: Option<u32>,
    payload: Option<Json>,
    freezes: u8,
    counts_weeks: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Json(String);

#[derive(Serialize, Deserialize)]
pub struct ZoneEntry {
    zone: Option<String>,
    closed_through: Day,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    is_make_up: bool,
    id: [u8; 16],
    day: Day,
    expires_at_millis: i64,
}

#[derive(Serialize, Deserialize)]
pub struct FeedRow {
    at_millis: i64,
    rewards: Vec<(CompactString, Option<Json>)>,
    entries: Vec<FeedFact>,
}

#[derive(Serialize, Deserialize)]
enum FeedFact {
    Signed { user: u64, day: Day },
    Granted { user: u64, day: Day, reward: u8 },
    Changed { user: u64, day: Day },
    BulkChanged { day: Day, to: Day },
    Erased,
}

#[derive(Serialize, Deserialize)]
pub enum UserNumber {
    Freezes,
    Zone,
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
    MakeUpBought { activity: Name, user: UserId, day: Day, rewards: Vec<CompactString> },
    ZoneRemembered { activity: Name, user: UserId, zone: ZoneEntry, closed: Vec<Day>, frozen: Vec<Day> },
    FreezesSet { activity: Name, user: UserId, held: u8 },
    DayClosed { activity: Name, day: Day, zones: Vec<u16>, frozen: Bits },
    OrderPlaced { activity: Name, user: UserId, order: Order },
    OrdersExpired { activity: Name, at_millis: i64, most: u32 },
    Earned { activity: Name, reward: CompactString, users: Bits },
    MarksSet { activity: Name, user: UserId, day: Day, marks: Vec<(Mark, bool)> },
    TimesSet { activity: Name, user: UserId, day: Day, times: PunchTimes },
    Merged { activity: Name, punches: v1::Punches, times: Vec<Vec<(u32, TimesPage)>> },
    MembersChanged { activity: Name, members: Vec<(UserId, Option<Member>)> },
    ClosingPutOff { activity: Name, day: Day, until_seconds: i64, members: Bits },
    ShiftClosed { activity: Name, day: Day, until_seconds: i64, frozen: Bits },
    KeySet { id: u64, key: Option<StoredKey> },
    TerminalSet { serial: Text, terminal: Option<Terminal> },
    LinesRejected { serial: Text, lines: Vec<RejectedLine<UserId>> },
    NumericIdsScattered,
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
    /// The first day that counts, if not all do.
    since: Option<Day>,
}

#[derive(Serialize, Deserialize)]
enum Total {
    AllDays,
    MonthDays,
    DaysInRun(Run),
    GrantsInRun(Run, CompactString),
    Grants(CompactString),
    WeekDays(Weekday),
    WeekGrants(Weekday, CompactString),
    WeeksInRun { starts: Weekday, days: u8 },
    GrantsInWeeks { starts: Weekday, days: u8, reward: CompactString },
    FirstDay,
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
    FrozenTile { activity: Name, day: Day, tile: u32 },
    ClosedTile { activity: Name, day: Day, tile: u32 },
    NumberTile { activity: Name, number: UserNumber, bit: u8, tile: u32 },
    Zones { activity: Name },
    Orders { activity: Name, page: u64 },
    MarkTile { activity: Name, day: Day, mark: Mark, tile: u32 },
    StillAtWorkTile { activity: Name, day: Day, until_seconds: i64, tile: u32 },
    Times { activity: Name, day: Day, page: u32 },
    StoredKey { id: u64 },
    Terminal { serial: Text },
    RejectedLines { serial: Text },
    ScatteredIds,
}

#[derive(Serialize, Deserialize)]
pub enum Record {
    Carried { through: Day },
    Activity(Settings),
    Bitmap { expires_at_millis: Option<i64>, least_length_bytes: u64 },
    Zones(Vec<ZoneEntry>),
    Orders(Vec<(u64, Order)>),
    Members(Vec<(u64, Member)>),
    Times(TimesPage),
    StoredKey(StoredKey),
    Terminal(Terminal),
    RejectedLines(Vec<RejectedLine<u64>>),
    ScatteredIds,
}
