//! The names of an activity's sets of users: one for each day and mark, and some that belong to no day.

use compact_str::CompactString;

use super::{day::Day, total::Total};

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
