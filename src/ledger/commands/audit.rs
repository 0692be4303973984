//! What commands write to the audit trail.

use crate::ledger::{Day, History, Ledger, Name, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    MakeUp,
    Sign,
    Excuse,
    Clear,
    Import,
    Settings,
    Drop,
    Earned,
}

impl Action {
    pub fn as_str(self) -> &'static str {
        match self {
            Action::MakeUp => "make_up",
            Action::Sign => "sign",
            Action::Excuse => "excuse",
            Action::Clear => "clear",
            Action::Import => "import",
            Action::Settings => "settings",
            Action::Drop => "drop",
            Action::Earned => "earned",
        }
    }
}

/// What an audit entry says, beyond whose it is.
#[derive(Clone, Debug, PartialEq)]
pub struct AuditNote {
    pub at_millis: i64,
    pub action: String,
    pub day: Option<Day>,
    pub reason: Option<String>,
}

impl AuditNote {
    pub(in crate::ledger) fn new(action: Action, now: Timestamp) -> AuditNote {
        AuditNote { at_millis: now.timestamp_millis(), action: action.as_str().into(), day: None, reason: None }
    }
}

/// Entries name users by number, so that an id is kept in the dictionary alone.
#[derive(Clone, Debug, PartialEq)]
pub enum AuditChange {
    Add { activity: Name, user: Option<u64>, note: AuditNote },
    ForgetActivity(Name),
    ForgetUser(u64),
}

impl AuditChange {
    pub(super) fn on_day(
        ledger: &Ledger,
        history: &History,
        action: Action,
        day: Day,
        reason: Option<String>,
        now: Timestamp,
    ) -> AuditChange {
        // Such a command runs alone, so a new id is sure to get the next number.
        let user = history.number.unwrap_or_else(|| ledger.dictionary.text_ids().next_number());
        let note = AuditNote { day: Some(day), reason, ..AuditNote::new(action, now) };
        AuditChange::Add { activity: history.activity.name.clone(), user: Some(user), note }
    }

    pub(super) fn on_activity(activity: &Name, action: Action, now: Timestamp) -> AuditChange {
        AuditChange::Add { activity: activity.clone(), user: None, note: AuditNote::new(action, now) }
    }
}
