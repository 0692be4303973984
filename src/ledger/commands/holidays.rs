//! Adding days to an activity's holidays.

use std::collections::BTreeSet;

use super::{Command, Configure, Decision};
use crate::ledger::{Cost, Day, Ledger, Name, Refusal, SettingsPatch, Timestamp, Zone};

/// Joins the days to the holidays that the writer sees, so that no change made meanwhile is lost. It is a change of
/// settings like any other, with the same checks and the same audit entry.
pub struct AddHolidays {
    pub activity: Name,
    pub days: BTreeSet<Day>,
    pub default_zone: Zone,
}

impl Command for AddHolidays {
    /// How many of the days are new.
    type Reply = usize;

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<usize>, Refusal> {
        let old = &ledger.activities.get(&self.activity)?.settings.holidays;
        let holidays = old | &self.days;
        let added = holidays.len() - old.len();
        let configure = Configure {
            activity: self.activity.clone(),
            patch: SettingsPatch { holidays: Some(holidays), ..Default::default() },
            default_zone: self.default_zone,
            audited: true,
            precondition: Default::default(),
        };
        let Decision { events, audit, reply: _ } = configure.decide(ledger, now).map_err(|refusal| match refusal {
            Refusal::PeriodLocked { through, why, instead: _ } => {
                Refusal::PeriodLocked { through, why, instead: Some("set `since` to the first day after them") }
            }
            other => other,
        })?;
        Ok(Decision { events, audit, reply: added })
    }
}
