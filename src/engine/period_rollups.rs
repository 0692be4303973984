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
        self.memory.read().ledger.activities.iter().map(|activity| activity.period_rollup_bytes()).sum()
    }

    pub(super) fn roll_up_periods(&self) -> Result<()> {
        let (activities, started) = (self.loaded()?.ledger.activities.clone(), Instant::now());
        let set = |activity: &Activity, period, rollup| {
            self.change_memory(|loaded| loaded.ledger.set_period_rollup(&activity.name, period, rollup));
        };
        for activity in activities.iter() {
            activity.outdated_periods().into_iter().for_each(|period| set(activity, period, None));
        }
        let least_sign_ins = if self.cold.is_eager { 1 } else { LEAST_SIGN_INS };
        for activity in activities.iter() {
            for period in activity.periods_to_roll_up(activity.settings.today(self.clock.now(), None), least_sign_ins) {
                let room = (self.memory_budget.limit() / MEMORY_DIVISOR).saturating_sub(self.period_rollup_bytes());
                let is_memory_short = self.memory_budget.used_bytes() > self.memory_budget.limit() / 4 * 3;
                if room == 0 || is_memory_short || started.elapsed() > LONGEST_ROUND || self.is_stopping() {
                    return Ok(());
                }
                let _reservation = self.empty_reservation();
                set(activity, period, Some(PeriodRollup::build(activity, period, room)));
            }
        }
        Ok(())
    }
}
