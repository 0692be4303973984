//! The rules and the state. Commands are decided into events, and events are applied to state; with no clock, and no
//! I/O but reading cold days.
//!
//! Each feature has a folder with its values, commands and queries. Only the words that all of them share are exported
//! from here, so that any other import shows which feature it uses.

#[macro_use]
pub mod core;

pub mod access;
pub mod activities;
pub mod bitmaps;

pub mod format;
pub mod freezes;
pub mod punches;
pub mod redis;
pub mod rewards;
pub mod sets;
pub mod signing;
pub mod streaks;
#[cfg(test)]
pub mod tests;
pub mod users;
pub mod workplace;

pub use self::{
    activities::settings::Settings,
    bitmaps::bitmap_key::BitmapKey,
    core::{
        activity::Activity,
        apply::Effect,
        audit::{Action, AuditChange, AuditDetails, AuditNote},
        background::Background,
        command::{Command, Decision, Priority},
        cost::Cost,
        day::{ClockTime, Day, DayRange, DayRef, GivenTimestamp, Month, Timestamp, Weekday},
        event::{Correction, Event, Signing},
        ids::{Name, UserId},
        label::Label,
        large_command::{LargeCommand, Prepared},
        large_events::LargeEvents,
        ledger::{Garbage, Ledger},
        marks::Mark,
        record_key::RecordKey,
        records::Record,
        refusal::{Code, Message, Refusal},
        set_key::{LastingSet, SetKey, UserNumber},
        snapshot::LedgerSnapshot,
        time_zone::Zone,
        workspace_name::WorkspaceName,
    },
    signing::history::History,
    users::{
        dictionary::{Dictionary, TextIds},
        numeric_ids::NumericIds,
    },
    workplace::member::Member,
};
