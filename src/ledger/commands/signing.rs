//! One user's day: signing in, making up, and correcting.

use compact_str::CompactString;

use super::{Action, AuditChange, AuditNote, Command, Decision};
use crate::{
    ledger::{
        Correction, Cost, Day, DayRef, DayRow, Effect, Event, History, Ledger, Mark, Name, Punch, Refusal, Timestamp,
        UserId, Zone,
    },
    limits,
};

/// The part of a sign-in's reply that only the writer knows. The rest, such as the streak, is read afterwards, off the writer.
#[derive(Debug, PartialEq)]
pub struct Receipt {
    pub day: Day,
    pub today: Day,
    /// The user's place on the day, if this command signed it.
    pub rank: Option<u64>,
    pub late: bool,
    pub new_rewards: Vec<CompactString>,
}

impl Receipt {
    fn repeat(day: Day, today: Day, late: bool) -> Receipt {
        Receipt { day, today, rank: None, late, new_rewards: Vec::new() }
    }
}

fn signed(history: &History, day: Day, today: Day, late: bool, make_up_month: Option<Day>) -> Event {
    let (activity, user) = (history.activity.name.clone(), history.id.clone());
    Event::Signed { activity, user, day, late, make_up_month, rewards: history.rewards_due(day, today) }
}

/// A sign-in of a user who has not signed today yet, with its late mark and its rewards.
pub fn sign_today(history: &History, now: Timestamp, zone: Option<Zone>) -> Event {
    let (today, punch) = history.activity.settings.punch_at(now, zone);
    let is_on_leave = || history.has(today, Mark::Excused) && history.has(today, Mark::Corrected);
    signed(history, today, today, punch == Punch::Late && !is_on_leave(), None)
}

fn with_receipt(signed: Event, today: Day) -> Decision<Receipt> {
    let Event::Signed { day, late, rewards, .. } = &signed else { unreachable!("only a signing has a receipt") };
    let receipt = Receipt { new_rewards: rewards.clone(), ..Receipt::repeat(*day, today, *late) };
    Decision::new([signed], receipt)
}

fn audit(
    ledger: &Ledger,
    history: &History,
    action: Action,
    day: Day,
    reason: Option<String>,
    now: Timestamp,
) -> AuditChange {
    // An audited command runs alone, so a new id is sure to get the next number.
    let user = history.number.unwrap_or_else(|| ledger.dictionary.text_ids().next_number());
    let note = AuditNote { day: Some(day), reason, ..AuditNote::new(action, now) };
    AuditChange::Add { activity: history.activity.name.clone(), user: Some(user), note }
}

pub struct SignIn {
    pub activity: Name,
    pub user: UserId,
    pub zone: Option<Zone>,
    /// The day that the caller believes it is.
    pub day: Option<DayRef>,
}

impl SignIn {
    /// The reply, if the day is signed already and the command would change nothing.
    pub fn repeat(&self, ledger: &Ledger, now: Timestamp) -> Result<Option<Receipt>, Refusal> {
        let history = ledger.history(&self.activity, &self.user)?;
        if !history.signed(history.activity.settings.today(now, self.zone)) {
            return Ok(None);
        }
        self.decide(ledger, now).map(|decision| Some(decision.reply))
    }
}

impl Command for SignIn {
    type Reply = Receipt;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn only_user(&self, _: &Ledger, _: Timestamp) -> Option<&UserId> {
        Some(&self.user)
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Receipt>, Refusal> {
        let history = ledger.history(&self.activity, &self.user)?;
        let today = history.activity.settings.today(now, self.zone);
        if let Some(day) = self.day.map(|day| day.resolve(today)).filter(|day| *day != today) {
            return Err(Refusal::WrongDay { day, today });
        }
        if history.signed(today) {
            return Ok(Decision::new([], Receipt::repeat(today, today, history.is_late(today))));
        }
        Ok(with_receipt(sign_today(&history, now, self.zone), today))
    }

    fn finish(&self, receipt: &mut Receipt, effect: Effect, _: &Ledger) {
        receipt.rank = effect.rank;
    }
}

pub struct MakeUp {
    pub activity: Name,
    pub user: UserId,
    pub zone: Option<Zone>,
    pub day: DayRef,
}

impl Command for MakeUp {
    type Reply = Receipt;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Receipt>, Refusal> {
        let history = ledger.history(&self.activity, &self.user)?;
        let settings = &history.activity.settings;
        let today = settings.today(now, self.zone);
        let (day, window) = (self.day.resolve(today), settings.make_up.window_days);
        if history.signed(day) {
            return Ok(Decision::new([], Receipt::repeat(day, today, history.is_late(day))));
        }
        if day > today {
            return Err(Refusal::FutureDay { day, today });
        }
        let refused = match day.through(today - 1).len() {
            _ if window == 0 => Some("this activity allows no make-ups: see `make_up.window_days`".into()),
            0 => Some(format!("{day} is today: sign in instead")),
            days_ago if days_ago > window as usize => Some(format!("{day} is more than {window} days before today")),
            _ if day < settings.first_kept_day(today) || history.activity.is_carried(day) => {
                Some(format!("{day} is older than `keep_days` keeps"))
            }
            _ => None,
        };
        if let Some(why) = refused {
            return Err(Refusal::MakeUpNotAllowed(why));
        }
        if history.make_ups_left(today) == 0 {
            return Err(Refusal::MakeUpQuotaUsed(settings.make_up.per_month));
        }
        let decision = with_receipt(signed(&history, day, today, false, Some(today.month().first)), today);
        Ok(decision.audited(audit(ledger, &history, Action::MakeUp, day, None, now)))
    }

    fn finish(&self, receipt: &mut Receipt, effect: Effect, _: &Ledger) {
        receipt.rank = effect.rank;
    }
}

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
        let history = ledger.history(&self.activity, &self.user)?;
        let today = history.activity.settings.today(now, None);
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
        Ok(Decision::new([event], reply).audited(audit(ledger, &history, action, day, self.reason.clone(), now)))
    }

    fn finish(&self, (today, row): &mut Self::Reply, _: Effect, ledger: &Ledger) {
        if let Ok(history) = ledger.history(&self.activity, &self.user) {
            *row = history.row(row.day, *today);
        }
    }
}
