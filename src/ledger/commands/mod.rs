//! Commands: pure functions from the current state and the time to events, or to a refusal.

mod activities;
mod audit;
mod bitmap_bits;
mod bitmaps;
mod bulk;
mod closing;
mod corrections;
mod earned;
mod fields;
mod freezes;
mod holidays;
mod large;
mod leave;
mod lock;
mod members;
mod moving;
mod numeric_ids;
mod punching;
mod redis_views;
mod signing;
mod stored_keys;
mod swaps;
mod terminals;

pub use activities::{Configure, DeleteActivity, DropOldDays, EraseUser};
pub(super) use audit::Action;
pub use audit::{AuditChange, AuditDetails, AuditNote};
pub use bitmap_bits::{AddBits, ChangeBits, SetBit, StoreSet};
pub use bitmaps::{BitmapInfo, DeleteBitmap, SetExpiry, SweepBitmaps};
pub use bulk::{MergePunches, demo_history};
pub use closing::CloseDay;
pub use corrections::{AddNote, CorrectDay, RequestedCorrection};
pub use earned::RecordEarned;
pub(super) use fields::run_fields;
pub use fields::{FieldAction, FieldOperation, FieldType, Overflow, RunBitFields};
pub use freezes::{AddFreezes, FreezesHeld, SweepOrders};
pub use holidays::AddHolidays;
pub use large::{Confirm, LargeCommand, NumberIds, OnWriter, Prepared};
pub use leave::SetLeave;
pub use members::{RemoveMember, SaveMembers, SavedMembers};
pub use moving::preview_rewards_in;
pub use numeric_ids::FixNumericIds;
pub(super) use punching::punch;
pub use redis_views::ConfigureWithViews;
pub use signing::{MakeUp, Receipt, SignIn};
pub use stored_keys::{CreateKey, DeleteKey, DetachSomeKeys};
pub use swaps::{Swap, SwapShift};
pub use terminals::{DeleteTerminal, NoteContact, SaveTerminal};

use super::{Cost, Effect, Event, Ledger, Refusal, Timestamp, UserId};

/// A write that the writer decides by itself, while every other write waits.
pub trait Command: Send + 'static {
    type Reply: Send + 'static;

    /// What deciding it and applying its events costs. If a request can make that more than `Cost::ONE_COMMAND`, the
    /// write has to be a `LargeCommand` instead.
    fn cost(&self) -> Cost;

    /// False if the command can only free memory, so that it may run when memory is full.
    fn adds_data(&self) -> bool {
        true
    }

    /// The user whose data alone this command reads and writes. Commands for different users are decided against the
    /// same state and share a transaction. `None` runs alone, as any command that is audited must.
    fn only_user(&self, _ledger: &Ledger, _now: Timestamp) -> Option<&UserId> {
        None
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal>;

    /// Completes the reply, just after the events are applied.
    fn finish(&self, _reply: &mut Self::Reply, _effect: Effect, _ledger: &Ledger) {}
}

pub struct Decision<Reply> {
    /// Empty if the command repeats what is already so.
    pub events: Vec<Event>,
    pub audit: Vec<AuditChange>,
    pub reply: Reply,
}

impl<Reply> Decision<Reply> {
    pub(super) fn new(events: impl IntoIterator<Item = Event>, reply: Reply) -> Self {
        Decision { events: events.into_iter().collect(), audit: Vec::new(), reply }
    }

    fn audited(self, change: AuditChange) -> Self {
        Decision { audit: vec![change], ..self }
    }
}
