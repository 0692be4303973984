//! The marks that a user's day can have.

use compact_str::CompactString;

use crate::ledger::{Label, punches::upload_sets::UploadSet, workplace::leave::HalfDay};

/// A fact that is recorded about a user's day. Each day has a set of users for each mark.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    Signed,
    Late,
    MadeUp,
    Excused,
    /// A correction of the day stands.
    Corrected,
    /// An admin withdrew the day's leave. Punches count again, but an upload cannot bring the leave back.
    Withdrawn,
    /// A freeze was spent on the day. The mark stays if the day is made up.
    Frozen,
    /// That freeze has come back, since the day was not missed after all.
    Thawed,
    /// That freeze has come back, since the clock went back and the day was opened again.
    Reopened,
    /// The feed has told that the day ended the user's streak.
    LossTold,
    /// The day was signed, and may have counted towards a streak reward's grant.
    WasSigned,
    /// The day had been closed for the user when they moved to a zone in which it was still open.
    Closed,
    /// The reward with this key was granted for the day.
    Reward(CompactString),
    /// That grant has the payload at this place among the reward's. Without the mark it has the first.
    Payload(CompactString, u32),
    /// The user's id is a guest's that is used again, and merges had moved this many of the reward's grants for the day
    /// to accounts. The number goes into the new grant's id, so that it differs from theirs.
    Reuse(CompactString, u32),
    /// A grant of this streak reward has counted later days than its own, as a make-up's does. Its own day has the mark
    /// with false, and the day that it lies on with true.
    CountedAhead(CompactString, bool),
    /// The grant of this streak reward that lies on the day was made after that many edits of its thresholds.
    Edition(CompactString, u32),
    /// Whom a recent upload has, where only bits are kept.
    Upload(UploadSet),
    /// Something that cannot be undone has the day too.
    Confirmed,
    /// Release 0.2.0 signed the day by nothing that could tell whether the user was late.
    Unjudged,
    /// These two follow from the day's punch times.
    LeftEarly,
    SinglePunch,
    /// The user has leave for this half of the day, or for all of it. A whole day is also `Excused` while it is unsigned.
    Leave(Option<HalfDay>),
    /// The user was given the day off, whatever their schedule says.
    DayOff,
    /// They were given this shift.
    Shift(Label),
    LeaveKind(Label),
}

impl Mark {
    /// The leave that hides a late mark.
    pub const FORGIVING_LATE: [Mark; 2] = [Mark::Leave(None), Mark::Leave(Some(HalfDay::Am))];
    /// The leave that hides leaving early.
    pub const FORGIVING_EARLY: [Mark; 2] = [Mark::Leave(None), Mark::Leave(Some(HalfDay::Pm))];

    /// True if it follows from the day's facts.
    pub fn is_derived(&self) -> bool {
        !matches!(
            self,
            Mark::Frozen
                | Mark::Thawed
                | Mark::Reopened
                | Mark::LossTold
                | Mark::WasSigned
                | Mark::Closed
                | Mark::Reward(_)
                | Mark::Payload(..)
                | Mark::Reuse(..)
                | Mark::CountedAhead(..)
                | Mark::Edition(..)
                | Mark::Upload(_)
                | Mark::Confirmed
        )
    }

    /// True if it has a say in whether the day costs a freeze.
    pub fn tells_a_miss(&self) -> bool {
        matches!(self, Mark::Signed | Mark::MadeUp | Mark::Excused | Mark::Frozen | Mark::Thawed) || self.is_swap()
    }

    pub fn is_leave(&self) -> bool {
        matches!(self, Mark::Leave(_) | Mark::LeaveKind(_))
    }

    /// True if it overrides a schedule for one day.
    pub fn is_swap(&self) -> bool {
        matches!(self, Mark::DayOff | Mark::Shift(_))
    }
}
