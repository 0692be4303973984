//! The rules and the state. Commands are decided into events, and events are applied to state; no I/O and no clock.

mod background;
pub mod commands;
mod cost;
mod event;
pub mod feed;
pub mod format;
pub mod keys;
mod punches;
mod query;
mod refusal;
mod state;
#[cfg(test)]
pub mod tests;
mod values;

pub use background::Background;
pub use cost::Cost;
pub use event::{Correction, Event, Signing};
use punches::DayPunches;
pub use punches::{MergeCounts, Punch, PunchCollector, Punches};
pub use query::{
    all_totals::Streaks,
    duties::PlacedPunch,
    grants::{DatedGrant, Grant, grant_id},
    history::{History, Summary},
    plan::Plan,
    rewards::RewardPreview,
    sets::{Attendance, Quorum, SetExpr},
    user_day::{DayRow, Status, UserDay},
};
pub use refusal::Refusal;
pub use state::{
    activity::Activity,
    apply::Effect,
    combination::{BitOperation, Combination, Source},
    dictionary::{Dictionary, FIRST_TEXT_NUMBER, TextIdChunk, TextIds},
    large_events::LargeEvents,
    ledger::{Garbage, Ledger},
    records::{Record, RecordKey},
    renumbering::{Renumbered, renumber},
    rollups::{Rollups, Stats},
    snapshot::LedgerSnapshot,
    totals::Totals,
    zones::{ZoneEntry, Zones},
};
use values::serde_as_text;
pub use values::{
    addresses::AddressRange,
    bitmap_key::BitmapKey,
    calendar::EarlierWorkdays,
    day::{ClockTime, Day, DayRange, DayRef, GivenTimestamp, Month, Timestamp},
    hours::ShiftSpan,
    ids::{Name, UserId},
    key_pattern::{KeyLayout, KeyPattern},
    label::Label,
    leave::{HalfDay, Leave},
    marks::{LastingSet, Mark, SetKey, UserNumber},
    member::{Member, MemberPatch, ScheduleEdit},
    numeric_ids::NumericIds,
    order::{Order, OrderId, OrderKind},
    precondition::{Precondition, Version, Versions},
    punch_times::{DaySecond, Hours, PunchTimes},
    redis_view::{BadKey, BadOffset, KeyContents, RedisView},
    reward::{Measure, Payload, Reward, RewardPatch, Unit},
    settings::{MakeUpRule, Settings, SettingsPatch, Weekday},
    shifts::{Cycle, Rota, Schedule, Schedules, Shift},
    stored_key::{KeyDigest, KeyId, Restrictions, Role, StoredKey},
    terminal::{RejectedLine, Serial, Terminal, TerminalSetup, TerminalStatus},
    total::{Run, Total, WeekRule},
    zone::Zone,
};
