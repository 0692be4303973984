//! The numbers that a user's days add up to, which streaks and rewards are made of.

use std::borrow::Cow;

use compact_str::CompactString;

use crate::ledger::{Day, DayRange, Mark, Weekday};

/// One number for each user. It counts the days with certain marks, over all time, a month or an unbroken run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Total {
    AllDays,
    MonthDays,
    DaysInRun(Run),
    /// The days of the run that have a mark of a reward.
    MarksInRun(Run, Mark),
    /// The grants of the reward with this key.
    Grants(CompactString),
    /// The signed days of the last week, or those with the mark. Weeks start on this day.
    WeekDays(Weekday),
    WeekMarks(Weekday, Mark),
    /// The whole weeks in a row that had their days, or the marks in those weeks. A week that has not ended is left out.
    WeeksInRun(WeekRule),
    MarksInWeeks(WeekRule, Mark),
    /// No count, but 1 more than the number of the user's first signed day. No reward counts it.
    FirstDay,
    /// The same for the last one.
    LastDay,
    /// The same for the day of the user's last grant of this reward.
    LastGrant(CompactString),
    /// Release 0.2.0 dropped most first days without carrying them. For those users, the first day dropped since.
    FirstKnownDay,
    /// No reward counts these two either. The second is 1 for a user all of whose days were made up.
    LongestStreak,
    OnlyMadeUp,
    /// Another total, for which only the days from this one on count. It names no last day, so that what is carried
    /// for an event still holds when the event is extended.
    Since(Day, Box<Total>),
}

/// What a week needs to add to a weekly streak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WeekRule {
    pub starts: Weekday,
    pub days: u8,
}

/// How a total of weeks is made of totals of one week.
pub struct WeekParts {
    pub rule: WeekRule,
    /// The week's signed days, which decide whether it counts.
    pub days: Total,
    /// What a week that counts adds, if not 1.
    pub adds: Option<Total>,
}

/// A stretch of days in which no required day was missed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Run {
    Streak,
    /// Release 0.2.0 has carried totals of such a run. They are not read, and go when days are next dropped.
    Uncorrected,
}

impl Run {
    /// The marks that, besides `Signed`, keep a workday from breaking a run.
    pub const BRIDGING_MARKS: &[Mark] = &[Mark::Excused, Mark::Frozen];
}

impl Total {
    pub const STREAK: Total = Total::DaysInRun(Run::Streak);

    pub fn since(self, first: Day) -> Total {
        if first == Day::FIRST { self } else { Total::Since(first, Box::new(self)) }
    }

    /// What is counted, and from which day on.
    fn parts(&self) -> (&Total, Day) {
        if let Total::Since(first, total) = self { (total, *first) } else { (self, Day::FIRST) }
    }

    /// The days that it counts, as it stands at the end of `last`.
    pub fn days_through(&self, last: Day) -> DayRange {
        let (total, since) = self.parts();
        let first = match total {
            Total::MonthDays => last.month().first,
            Total::WeekDays(starts) | Total::WeekMarks(starts, _) => last.week(*starts).first,
            _ => Day::FIRST,
        };
        first.max(since).through(last)
    }

    /// A day counts if it has this mark.
    pub fn counted_mark(&self) -> Cow<'_, Mark> {
        match self.parts().0 {
            Total::MarksInRun(_, mark) | Total::WeekMarks(_, mark) | Total::MarksInWeeks(_, mark) => {
                Cow::Borrowed(mark)
            }
            Total::Grants(reward) => Cow::Owned(Mark::Reward(reward.clone())),
            _ => Cow::Owned(Mark::Signed),
        }
    }

    /// True if a missed day sets it back to 0.
    pub fn is_of_a_run(&self) -> bool {
        matches!(self.parts().0, Total::DaysInRun(_) | Total::MarksInRun(..))
    }

    /// True if it is still carried once nothing counts it. The others go with their season or their thresholds, or
    /// each new one would add more of them for good.
    pub fn is_lasting(&self) -> bool {
        !matches!(self, Total::Since(..) | Total::DaysInRun(Run::Uncorrected) | Total::MarksInRun(Run::Uncorrected, _))
            && !matches!(*self.counted_mark(), Mark::Edition(..))
    }

    /// `None` unless it is counted week by week.
    pub fn week_parts(&self) -> Option<WeekParts> {
        let (total, since) = self.parts();
        let (rule, adds) = match total {
            Total::WeeksInRun(rule) => (*rule, None),
            Total::MarksInWeeks(rule, mark) => (*rule, Some(Total::WeekMarks(rule.starts, mark.clone()).since(since))),
            _ => return None,
        };
        Some(WeekParts { rule, days: Total::WeekDays(rule.starts).since(since), adds })
    }
}
