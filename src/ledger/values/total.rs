//! The numbers that a user's days add up to, which streaks and rewards are made of.

use std::borrow::Cow;

use compact_str::CompactString;

use super::marks::Mark;

/// One number for each user. It counts the days with certain marks, over all time, a month or an unbroken run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Total {
    AllDays,
    MonthDays,
    DaysInRun(Run),
    /// The grants of the reward of this name.
    GrantsInRun(Run, CompactString),
}

/// A stretch of days in which no required day was missed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Run {
    Streak,
    /// The streak as it would be if every day that an admin has touched were signed. Corrections cannot cut this run,
    /// so it still knows of a grant that was made for days which were cleared afterwards.
    Uncorrected,
}

impl Run {
    /// The marks that, besides `Signed`, keep a workday from breaking the run.
    pub fn bridging_marks(self) -> &'static [Mark] {
        match self {
            Run::Streak => &[Mark::Excused],
            Run::Uncorrected => &[Mark::Excused, Mark::Corrected, Mark::Withdrawn],
        }
    }
}

impl Total {
    pub const STREAK: Total = Total::DaysInRun(Run::Streak);

    /// A day counts if it has any of these marks.
    pub fn counted_marks(&self) -> Cow<'static, [Mark]> {
        match self {
            Total::AllDays | Total::MonthDays | Total::DaysInRun(Run::Streak) => Cow::Borrowed(&[Mark::Signed]),
            Total::DaysInRun(Run::Uncorrected) => Cow::Borrowed(&[Mark::Signed, Mark::Corrected, Mark::Withdrawn]),
            Total::GrantsInRun(_, reward) => Cow::Owned(vec![Mark::Reward(reward.clone())]),
        }
    }

    /// The run whose end sets the total back to 0.
    pub fn run(&self) -> Option<Run> {
        match self {
            Total::AllDays | Total::MonthDays => None,
            Total::DaysInRun(run) | Total::GrantsInRun(run, _) => Some(*run),
        }
    }
}
