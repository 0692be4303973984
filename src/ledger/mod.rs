//! The rules and the state. Commands are decided into events, and events are applied to state; no I/O and no clock.

mod background;
pub mod commands;
mod cost;
mod event;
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
pub use event::{Correction, Event};
use punches::DayPunches;
pub use punches::{MergeCounts, Punch, PunchCollector, Punches};
pub use query::{
    all_totals::Streaks,
    history::{DayRow, History, Status, Summary},
    plan::Plan,
    rewards::Grant,
    sets::{Attendance, Quorum, SetExpr},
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
    rollups::{Rollups, Stats},
    snapshot::LedgerSnapshot,
    totals::Totals,
};
use values::serde_as_text;
pub use values::{
    bitmap_key::BitmapKey,
    day::{ClockTime, Day, DayRange, DayRef, GivenTimestamp, Month, Timestamp},
    ids::{Name, UserId},
    key_pattern::{KeyLayout, KeyPattern},
    marks::{LastingSet, Mark, SetKey},
    member::{Member, MemberPatch},
    redis_view::{BadKey, BadOffset, KeyContents, RedisView},
    settings::{MakeUpRule, Measure, Reward, Settings, SettingsPatch, Weekday},
    total::{Run, Total},
    zone::Zone,
};
