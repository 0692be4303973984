//! Reports: pure functions of a snapshot. But for the sheet, which lists users, they work on whole blocks of bits.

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
    /// Only these users count.
    pub segment: Option<&'a Bits>,
    pub text_ids: &'a TextIds,
    pub stop: &'a StopFlag,
}

impl<'a> ReportInput<'a> {
    fn days(self, range: DayRange) -> Vec<&'a Bits> {
        self.activity.signed_in(range).collect()
    }

    fn scan(self, range: DayRange) -> Scan {
        Scan::over(self.segment.map_or_else(|| self.days(range), |segment| vec![segment]), self.stop)
    }

    /// The users of a block who count, unless there are none.
    fn within(self, block: BlockNo) -> Option<Block<'a>> {
        Some(self.segment.map_or(Block::FULL, |segment| segment.block(block))).filter(|users| !users.is_known_empty())
    }
}
