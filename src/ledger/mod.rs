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
    grants::{DatedGrant, Grant, grant_id},
    history::{DayRow, History, Status, Summary},
    plan::Plan,
    rewards::RewardPreview,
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
    zones::{ZoneEntry, Zones},
};
use values::serde_as_text;
pub use values::{
    bitmap_key::BitmapKey,
    day::{ClockTime, Day, DayRange, DayRef, GivenTimestamp, Month, Timestamp},
    ids::{Name, UserId},
    key_pattern::{KeyLayout, KeyPattern},
    marks::{LastingSet, Mark, SetKey, UserNumber},
    member::{Member, MemberPatch},
    order::{Order, OrderId, OrderKind},
    redis_view::{BadKey, BadOffset, KeyContents, RedisView},
    reward::{Measure, Payload, Reward, RewardPatch, Unit},
    settings::{MakeUpRule, Settings, SettingsPatch, Weekday},
    total::{Run, Total, WeekRule},
    zone::Zone,
};
