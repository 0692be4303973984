//! Keeps the rollups of past weeks and months, within a share of the time and of the memory.

use std::time::Duration;

use tokio::time::Instant;

use super::{EngineCore, Result};
use crate::ledger::{Activity, sets::periods::PeriodRollup};

/// With fewer, the days themselves are combined in no time.
const LEAST_SIGN_INS: u64 = 200_000;
/// The rest waits for the next round.
const LONGEST_ROUND: Duration = Duration::from_millis(500);
/// All rollups together may take the memory's limit divided by this.
const MEMORY_DIVISOR: u64 = 32;

impl EngineCore {
    pub(super) fn period_rollup_bytes(&self) -> u64 {
        self.memory.read().ledger.period_rollup_bytes()
    }

    pub(super) fn roll_up_periods(&self) -> Result<()> {
        let (activities, started) = (self.loaded()?.ledger.activities.clone(), Instant::now());
        let set = |activity: &Activity, period, rollup| {
            self.change_memory(|loaded| loaded.ledger.set_period_rollup(&activity.name, period, rollup));
        };
        // They are only a cache, so they give their memory back once writes need it.
        let is_memory_short = self.memory_budget.for_data().is_short();
        for activity in activities.iter() {
            let unwanted = if is_memory_short { activity.rolled_up_periods() } else { activity.outdated_periods() };
            unwanted.into_iter().for_each(|period| set(activity, period, None));
        }
        let least_sign_ins = if self.cold.is_eager { 1 } else { LEAST_SIGN_INS };
        for activity in activities.iter() {
            for period in activity.periods_to_roll_up(activity.settings.today(self.clock.now(), None), least_sign_ins) {
                if !self.memory_budget.has_plenty() || started.elapsed() > LONGEST_ROUND || self.is_stopping() {
                    return Ok(());
                }
                let _reservation = self.empty_reservation();
                set(activity, period, Some(PeriodRollup::build(activity, period)));
                let most_bytes = self.memory_budget.limit() / MEMORY_DIVISOR;
                self.change_memory(|loaded| loaded.ledger.limit_period_rollups(most_bytes));
            }
        }
        Ok(())
    }
}
