//! Converts the names of carried totals to and from version 2.

use super::{Plane, Total};
use crate::ledger::{
    self as domain, Total as Domain, WeekRule,
    format::{Layout, stored},
};

/// No total is larger than the number of days from 1970 to 2199.
const MOST_BITS: u8 = 17;

impl Layout<(Domain, u8)> for Plane {
    fn from_domain((total, bit): &(Domain, u8)) -> Option<Plane> {
        Some(match total {
            Domain::Since(first, total) => Plane { total: stored(&**total)?, bit: *bit, since: Some(stored(first)?) },
            total => Plane { total: stored(total)?, bit: *bit, since: None },
        })
    }

    fn into_domain(self) -> Option<(Domain, u8)> {
        let (total, since): (Domain, Option<domain::Day>) = (self.total.into_domain()?, self.since.into_domain()?);
        (self.bit < MOST_BITS).then_some((total.since(since.unwrap_or(domain::Day::FIRST)), self.bit))
    }
}

impl Layout<Domain> for Total {
    fn from_domain(total: &Domain) -> Option<Total> {
        Some(match total.clone() {
            Domain::AllDays => Total::AllDays,
            Domain::MonthDays => Total::MonthDays,
            Domain::DaysInRun(run) => Total::DaysInRun(stored(&run)?),
            Domain::GrantsInRun(run, reward) => Total::GrantsInRun(stored(&run)?, reward),
            Domain::Grants(reward) => Total::Grants(reward),
            Domain::WeekDays(starts) => Total::WeekDays(stored(&starts)?),
            Domain::WeekGrants(starts, reward) => Total::WeekGrants(stored(&starts)?, reward),
            Domain::WeeksInRun(WeekRule { starts, days }) => Total::WeeksInRun { starts: stored(&starts)?, days },
            Domain::GrantsInWeeks(WeekRule { starts, days }, reward) => {
                Total::GrantsInWeeks { starts: stored(&starts)?, days, reward }
            }
            Domain::FirstDay => Total::FirstDay,
            Domain::Since(..) => return None,
        })
    }

    fn into_domain(self) -> Option<Domain> {
        Some(match self {
            Total::AllDays => Domain::AllDays,
            Total::MonthDays => Domain::MonthDays,
            Total::DaysInRun(run) => Domain::DaysInRun(run.into_domain()?),
            Total::GrantsInRun(run, reward) => Domain::GrantsInRun(run.into_domain()?, reward),
            Total::Grants(reward) => Domain::Grants(reward),
            Total::WeekDays(starts) => Domain::WeekDays(starts.into_domain()?),
            Total::WeekGrants(starts, reward) => Domain::WeekGrants(starts.into_domain()?, reward),
            Total::WeeksInRun { starts, days } => Domain::WeeksInRun(WeekRule { starts: starts.into_domain()?, days }),
            Total::GrantsInWeeks { starts, days, reward } => {
                Domain::GrantsInWeeks(WeekRule { starts: starts.into_domain()?, days }, reward)
            }
            Total::FirstDay => Domain::FirstDay,
        })
    }
}
