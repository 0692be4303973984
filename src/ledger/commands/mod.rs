//! Commands: pure functions from the current state and the time to events, or to a refusal.

mod activities;
mod bitmaps;
mod bulk;
mod fields;
mod members;
mod signing;

pub use activities::{Configure, DeleteActivity, DropOldDays, EraseUser};
pub use bitmaps::{AddBits, BitmapInfo, ChangeBits, DeleteBitmap, SetExpiry, StoreSet, SweepBitmaps};
pub use bulk::{MergePunches, demo_history};
pub use fields::{FieldAction, FieldOperation, FieldType, Overflow, RunBitFields};
pub use members::{RemoveMember, SaveMembers};

pub use signing::{CorrectDay, MakeUp, Receipt, RequestedCorrection, SignIn};

use super::{Day, Effect, Event, Ledger, Name, Refusal, Timestamp, UserId};

pub trait Command: Send + 'static {
    type Reply: Send + 'static;

    /// False if the command can only free memory, so that it may run when memory is full.
    fn adds_data(&self) -> bool {
        true
    }

    /// The user whose data alone this command reads and writes. Commands for different users are decided against the
    /// same state and share a transaction. `None` runs alone, as any command that is audited must.
    fn only_user(&self, _ledger: &Ledger, _now: Timestamp) -> Option<&UserId> {
        None
    }

    /// A large event that is known beforehand, so that it can be encoded and stored without holding up the writer.
    /// It is applied before the decision's events, unless the command is refused.
    fn prepared_event(&self) -> Option<Event> {
        None
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal>;

    /// Completes the reply, just after the events are applied.
    fn finish(&self, _reply: &mut Self::Reply, _effect: Effect, _ledger: &Ledger) {}
}

pub struct Decision<Reply> {
    /// Empty if the command repeats what is already so.
    pub events: Vec<Event>,
    pub audit: Option<AuditChange>,
    pub reply: Reply,
}

impl<Reply> Decision<Reply> {
    fn new(events: impl IntoIterator<Item = Event>, reply: Reply) -> Self {
        Decision { events: events.into_iter().collect(), audit: None, reply }
    }

    fn audited(self, change: AuditChange) -> Self {
        Decision { audit: Some(change), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    MakeUp,
    Sign,
    Excuse,
    Clear,
    Import,
    Settings,
    Drop,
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
    fn new(action: Action, now: Timestamp) -> AuditNote {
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
    fn on_activity(activity: &Name, action: Action, now: Timestamp) -> AuditChange {
        AuditChange::Add { activity: activity.clone(), user: None, note: AuditNote::new(action, now) }
    }
}

/// Changes nothing. Its reply follows everything that was committed before it.
pub struct Barrier;

impl Command for Barrier {
    type Reply = ();

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, _: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        Ok(Decision::new([], ()))
    }
}
