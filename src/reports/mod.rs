//! Reports, which are pure functions of a snapshot. The sheet lists users one by one, and the others count whole
//! blocks of users at a time.

mod cohorts;
mod days;
mod periods;
mod rankings;
mod sheet;
#[cfg(test)]
mod tests;

pub use cohorts::{Cohort, CohortKind, TrendRow, retention, trend};
pub use days::{DayCount, day_counts};
pub use periods::Period;
pub use rankings::{Leader, UsersByDays, frequency, leaders_by_days, leaders_by_streak};
pub use sheet::{Sheet, SheetRow};

use crate::{
    bits::{Bits, Block, BlockNo, Scan, StopFlag},
    ledger::{Activity, Day, DayRange, TextIds},
};

/// What a report is about.
#[derive(Clone, Copy)]
pub struct ReportInput<'a> {
    pub activity: &'a Activity,
    pub today: Day,
    /// If given, only these users count.
    pub segment: Option<&'a Bits>,
    pub text_ids: &'a TextIds,
    pub stop: &'a StopFlag,
}

impl<'a> ReportInput<'a> {
    /// The sets of users who signed in on the days of `range`.
    fn signed_sets(self, range: DayRange) -> Vec<&'a Bits> {
        self.activity.signed_in(range).collect()
    }

    /// A scan of the blocks that can matter: those of the segment, or else those with a sign-in in `range`.
    fn scan(self, range: DayRange) -> Scan {
        Scan::over(self.segment.map_or_else(|| self.signed_sets(range), |segment| vec![segment]), self.stop)
    }

    /// The segment's users in a block, or `None` if it has none there. With no segment, every user counts.
    fn segment_users(self, block: BlockNo) -> Option<Block<'a>> {
        Some(self.segment.map_or(Block::FULL, |segment| segment.block(block))).filter(|users| !users.is_known_empty())
    }
}
