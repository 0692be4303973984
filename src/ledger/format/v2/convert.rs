//! Converts the values that are new in version 2.

use super::{Event, Plane, Record, RecordKey, Run, Total};
use crate::ledger::{
    self as domain, Correction, Mark, SetKey,
    format::{Layout, all_into_domain, stored},
};

impl Layout<domain::Event> for Event {
    fn from_domain(event: &domain::Event) -> Option<Event> {
        Some(match event {
            domain::Event::Corrected { activity, user, day, to: Correction::Withdrawn } => {
                Event::LeaveWithdrawn { activity: stored(activity)?, user: stored(user)?, day: stored(day)? }
            }
            domain::Event::BitsEdited { bitmap, added, removed } => {
                Event::BitsEdited { bitmap: stored(bitmap)?, added: stored(added)?, removed: stored(removed)? }
            }
            domain::Event::DaysDropped { activity, before, carried: Some(carried) } => {
                let planes = carried.planes.iter().map(|(plane, users)| Some((stored(plane)?, stored(users)?)));
                Event::DaysDropped {
                    activity: stored(activity)?,
                    before: stored(before)?,
                    carried_through: stored(&carried.through)?,
                    carried: planes.collect::<Option<_>>()?,
                }
            }
            _ => return None,
        })
    }

    fn into_domain(self) -> Option<domain::Event> {
        Some(match self {
            Event::LeaveWithdrawn { activity, user, day } => domain::Event::Corrected {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
                to: Correction::Withdrawn,
            },
            Event::BitsEdited { bitmap, added, removed } => domain::Event::BitsEdited {
                bitmap: bitmap.into_domain()?,
                added: added.into_domain()?,
                removed: removed.into_domain()?,
            },
            Event::DaysDropped { activity, before, carried_through, carried } => domain::Event::DaysDropped {
                activity: activity.into_domain()?,
                before: before.into_domain()?,
                carried: Some(domain::Totals {
                    through: carried_through.into_domain()?,
                    planes: all_into_domain(carried)?,
                }),
            },
        })
    }
}

impl Layout<(domain::Total, u8)> for Plane {
    fn from_domain((total, bit): &(domain::Total, u8)) -> Option<Plane> {
        let total = match total {
            domain::Total::AllDays => Total::AllDays,
            domain::Total::MonthDays => Total::MonthDays,
            domain::Total::DaysInRun(run) => Total::DaysInRun(stored(run)?),
            domain::Total::GrantsInRun(run, reward) => Total::GrantsInRun(stored(run)?, reward.clone()),
        };
        Some(Plane { total, bit: *bit })
    }

    fn into_domain(self) -> Option<(domain::Total, u8)> {
        /// No total is larger than the number of days from 1970 to 2199.
        const MOST_BITS: u8 = 17;
        let total = match self.total {
            Total::AllDays => domain::Total::AllDays,
            Total::MonthDays => domain::Total::MonthDays,
            Total::DaysInRun(run) => domain::Total::DaysInRun(run.into_domain()?),
            Total::GrantsInRun(run, reward) => domain::Total::GrantsInRun(run.into_domain()?, reward),
        };
        (self.bit < MOST_BITS).then_some((total, self.bit))
    }
}

impl Layout<domain::Run> for Run {
    fn from_domain(run: &domain::Run) -> Option<Run> {
        Some(match run {
            domain::Run::Streak => Run::Streak,
            domain::Run::Uncorrected => Run::Uncorrected,
        })
    }

    fn into_domain(self) -> Option<domain::Run> {
        Some(match self {
            Run::Streak => domain::Run::Streak,
            Run::Uncorrected => domain::Run::Uncorrected,
        })
    }
}

impl Layout<domain::RecordKey> for RecordKey {
    fn from_domain(key: &domain::RecordKey) -> Option<RecordKey> {
        use domain::RecordKey as Domain;
        Some(match key {
            Domain::ActivityTile(name, SetKey::Day(day, Mark::Withdrawn), tile) => {
                RecordKey::WithdrawnTile { activity: stored(name)?, day: stored(day)?, tile: *tile }
            }
            Domain::Carried(name) => RecordKey::Carried { activity: stored(name)? },
            Domain::ActivityTile(name, SetKey::Carried { total, bit }, tile) => {
                RecordKey::CarriedTile { activity: stored(name)?, plane: stored(&(total.clone(), *bit))?, tile: *tile }
            }
            _ => return None,
        })
    }

    fn into_domain(self) -> Option<domain::RecordKey> {
        use domain::RecordKey as Domain;
        Some(match self {
            RecordKey::WithdrawnTile { activity, day, tile } => {
                Domain::ActivityTile(activity.into_domain()?, SetKey::Day(day.into_domain()?, Mark::Withdrawn), tile)
            }
            RecordKey::Carried { activity } => Domain::Carried(activity.into_domain()?),
            RecordKey::CarriedTile { activity, plane, tile } => {
                let (total, bit) = plane.into_domain()?;
                Domain::ActivityTile(activity.into_domain()?, SetKey::Carried { total, bit }, tile)
            }
        })
    }
}

impl Layout<domain::Record> for Record {
    fn from_domain(record: &domain::Record) -> Option<Record> {
        match record {
            domain::Record::Carried { through } => Some(Record::Carried { through: stored(through)? }),
            _ => None,
        }
    }

    fn into_domain(self) -> Option<domain::Record> {
        let Record::Carried { through } = self;
        Some(domain::Record::Carried { through: through.into_domain()? })
    }
}
