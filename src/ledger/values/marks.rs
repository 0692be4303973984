//! The names of an activity's sets of users: one for each day and mark, and some that belong to no day.

use compact_str::CompactString;

use super::{day::Day, label::Label, leave::HalfDay, total::Total};

/// A fact that is recorded about a user's day. Each day has a set of users for each mark.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    Signed,
    Late,
    MadeUp,
    Excused,
    /// An admin corrected the day, so uploads leave it alone.
    Corrected,
    /// An admin withdrew the day's leave. Punches count again, but an upload cannot bring the leave back.
    Withdrawn,
    /// A freeze was spent on the day. The mark stays if the day is signed or excused later.
    Frozen,
    /// The day had been closed for the user when they moved to a zone in which it was still open.
    Closed,
    /// The reward of this name was granted for the day.
    Reward(CompactString),
    /// The day is signed, but by nothing that could tell whether the user was late. The first punch that can will decide.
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

    pub fn is_leave(&self) -> bool {
        matches!(self, Mark::Leave(_) | Mark::LeaveKind(_))
    }

    /// True if it overrides a schedule for one day.
    pub fn is_swap(&self) -> bool {
        matches!(self, Mark::DayOff | Mark::Shift(_))
    }
}

/// A set that stays when the days that it came from are dropped.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LastingSet {
    /// One bit of the number of make-ups that each user made in the month that starts on `month`.
    MakeUps { month: Day, bit: u8 },
    /// Who was ever granted this reward.
    Earned(CompactString),
    /// One bit of a number that each user has.
    Number { number: UserNumber, bit: u8 },
    /// The members whose shift was still running when `day` was closed. It is closed for them once that has ended.
    StillAtWork { until_seconds: i64, day: Day },
}

/// A small number for each user, which is 0 at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UserNumber {
    /// The freezes that they hold.
    Freezes,
    /// The place of their zone among the activity's `Zones`.
    Zone,
}

/// Names one of an activity's sets.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SetKey {
    Day(Day, Mark),
    Lasting(LastingSet),
    /// One bit of what each user's dropped days add up to.
    Carried {
        total: Total,
        bit: u8,
    },
}
