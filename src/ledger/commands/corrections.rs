//! An admin's correction of one user's day.

use super::{Action, AuditChange, Command, Decision};
use crate::{
    ledger::{
        Correction, Cost, Day, DayRef, DayRow, Effect, Event, History, Ledger, Mark, Name, Refusal, Timestamp, UserId,
    },
    limits,
};

/// What a correction asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RequestedCorrection {
    /// Without `late`, a recorded mark stays.
    Signed {
        late: Option<bool>,
    },
    Excused,
    Cleared,
}

pub struct CorrectDay {
    pub activity: Name,
    pub user: UserId,
    pub day: DayRef,
    pub wanted: RequestedCorrection,
    pub reason: Option<String>,
}

/// What it means to clear this day. `None` if there is nothing to clear.
fn clearing(history: &History, day: Day, today: Day) -> Option<Correction> {
    if history.signed(day) {
        Some(Correction::Cleared)
    } else if history.has(day, Mark::Excused) {
        Some(Correction::Withdrawn)
    } else if day > today {
        // The day's punches are yet to come, and must count.
        history.has(day, Mark::Corrected).then_some(Correction::Withdrawn)
    } else {
        // A repeated withdrawal must not turn into a correction that holds the punches off.
        (!history.has(day, Mark::Withdrawn)).then_some(Correction::Cleared)
    }
}

impl Command for CorrectDay {
    type Reply = (Day, DayRow);

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn adds_data(&self) -> bool {
        self.wanted != RequestedCorrection::Cleared
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let history = ledger.closed_history(&self.activity, &self.user, now)?;
        let today = history.today(now, None);
        let day = self.day.resolve(today);
        if self.reason.as_ref().is_some_and(|reason| reason.chars().count() > limits::REASON_CHARS) {
            return Err(Refusal::Invalid(format!("`reason` has at most {} characters", limits::REASON_CHARS)));
        }
        if history.activity.is_dropped(day) {
            return Err(Refusal::Invalid(format!("{day} cannot be corrected, since `keep_days` has dropped it")));
        }
        let (to, action) = match self.wanted {
            RequestedCorrection::Signed { .. } if day > today => return Err(Refusal::FutureDay { day, today }),
            RequestedCorrection::Signed { late } => {
                (Correction::Signed { late: late.unwrap_or_else(|| history.has(day, Mark::Late)) }, Action::Sign)
            }
            RequestedCorrection::Excused => (Correction::Excused, Action::Excuse),
            RequestedCorrection::Cleared => match clearing(&history, day, today) {
                Some(correction) => (correction, Action::Clear),
                None => return Ok(Decision::new([], (today, history.row(day, today)))),
            },
        };
        let reply = (today, history.row(day, today));
        if to.marks().all(|(mark, value)| history.has(day, mark) == value) {
            return Ok(Decision::new([], reply));
        }
        let event = Event::Corrected { activity: self.activity.clone(), user: self.user.clone(), day, to };
        Ok(Decision::new([event], reply).audited(AuditChange::on_day(
            ledger,
            &history,
            action,
            day,
            self.reason.clone(),
            now,
        )))
    }

    fn finish(&self, (today, row): &mut Self::Reply, _: Effect, ledger: &Ledger) {
        if let Ok(history) = ledger.history(&self.activity, &self.user) {
            *row = history.row(row.day, *today);
        }
    }
}
