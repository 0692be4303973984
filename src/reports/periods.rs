//! Days, weeks and months as the steps of a report.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::ledger::{Day, DayRange, Weekday};

/// Weeks start on the activity's `week_starts`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    #[default]
    Day,
    Week,
    Month,
}

impl Period {
    /// The day, week or month that `day` is in.
    pub(super) fn containing(self, day: Day, week_starts: Weekday) -> DayRange {
        match self {
            Period::Day => day.through(day),
            Period::Week => day.week(week_starts),
            Period::Month => day.month(),
        }
    }

    /// The whole periods that the range touches.
    pub(super) fn covering(self, range: DayRange, week_starts: Weekday) -> Vec<DayRange> {
        let periods = std::iter::successors(Some(self.containing(range.first, week_starts)), |last| {
            Some(self.containing(last.last + 1, week_starts))
        });
        periods.take_while(|period| period.first <= range.last).collect()
    }
}
