//! An admin's correction of one user's day, and a note on it. A correction lies over the punches, and destroys none.

use std::sync::Arc;

use crate::ledger::{
    Action, Command, Cost, Day, DayRange, DayRef, Decision, History, Label, Ledger, Mark, Name, Refusal, Timestamp,
    UserId,
    core::{
        audit::check_reason,
        precondition::{Precondition, Version},
    },
    punches::{
        change_numbers::Undoable,
        decisions::{Decided, GivenTime, Standing},
        derivation::{DayResult, Derivation},
        facts::{DayFacts, Punch},
        times::DaySecond,
    },
    signing::user_day::DayRow,
};

/// What a correction asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum RequestedCorrection {
    /// A time that is `Some(None)` takes back the one that was given before.
    Signed {
        /// The request says `signed` in so many words.
        is_said: bool,
        late: Option<bool>,
        first_at: Option<Option<Timestamp>>,
        last_at: Option<Option<Timestamp>>,
    },
    /// With its kind of leave.
    Excused(Option<Label>),
    Cleared,
}

pub struct CorrectDay {
    pub activity: Name,
    pub user: UserId,
    pub day: DayRef,
    pub wanted: RequestedCorrection,
    pub reason: Option<String>,
    /// The name of the key.
    pub source: Option<Arc<str>>,
    pub precondition: Precondition,
}

#[cfg(test)]
impl CorrectDay {
    pub fn new(activity: Name, user: UserId, day: DayRef, wanted: RequestedCorrection) -> CorrectDay {
        CorrectDay { activity, user, day, wanted, reason: None, source: None, precondition: Precondition::default() }
    }
}

/// Refuses days that are locked or dropped.
pub(in crate::ledger) fn check_changeable(history: &History, days: DayRange) -> Result<(), Refusal> {
    history.activity.settings.check_unlocked(days.first)?;
    refuse_if!(history.activity.is_dropped(days.first), day_dropped at "day" =>
        "{day} cannot be corrected, since `keep_days` has dropped it", day = days.first);
    Ok(())
}

pub(super) fn check_leave_kind(history: &History, kind: &Label) -> Result<(), Refusal> {
    refuse_if!(!history.activity.settings.leave_kinds.contains(kind), unknown_leave_kind at "kind" =>
        "`kind`: `{kind}` is not one of the activity's `leave_kinds`", kind);
    Ok(())
}

impl History<'_> {
    /// Refuses a time that cannot be one of that day's.
    pub fn check_time_is_near(&self, field: &str, day: Day, instant: Timestamp) -> Result<(), Refusal> {
        // Zones, swaps and night shifts can each put a true punch outside the activity's day, but not by more than a day.
        refuse_if!(!(day - 1).through(day + if field == "first_at" { 1 } else { 2 }).contains(self.activity.settings.today(instant, self.zone(None))),
            punch_too_far at field => "`{field}` is too far from {day}", field, day; value = instant);
        Ok(())
    }
}

/// What it means to clear this day. `None` if there is nothing to clear.
fn clearing(history: &History, day: Day, facts: &DayFacts, today: Day) -> Option<Decided> {
    let (recorded, has_punches) =
        (history.on(day), facts.punches.iter().any(|punch| !punch.is_void && punch.at().is_some()));
    let cleared = || Decided::Cleared(facts.all_punches(!history.activity.settings.keep_times));
    match () {
        () if recorded.has(&Mark::Signed) => Some(cleared()),
        () if !recorded.leave().is_empty() => Some(Decided::LeaveWithdrawn),
        () if has_punches => Some(cleared()),
        // The punches of a future day must count, and a repeated withdrawal must not turn into a correction.
        () if day > today || recorded.has(&Mark::Withdrawn) => None,
        () => Some(cleared()),
    }
}

/// Refuses a first punch after a given last one.
fn check_order(day: Day, facts: &DayFacts) -> Result<(), Refusal> {
    let signing = Standing::of(&facts.decisions).signing;
    let Some(last) = signing.last else { return Ok(()) };
    let first = signing
        .first
        .map(|first| first.at)
        .or_else(|| facts.counting().find(|punch| !punch.is_corrected()).and_then(Punch::at));
    refuse_if!(first.is_some_and(|first| first > last.at), last_before_first at "last_at" => "`last_at` is before `first_at`";
        first_at = first.map(|first| first.instant(day)), last_at = last.at.instant(day));
    Ok(())
}

/// Whether the day would show the same, now and when more punches come.
fn is_same(before: &DayFacts, after: &DayFacts) -> bool {
    let [one, other] = [before, after].map(|facts| Standing::of(&facts.decisions));
    let holds_rows = |standing: &Standing| standing.voided().any(|(punches, _)| punches.untimed);
    let shown = |facts: &DayFacts| Vec::from_iter(facts.punches.iter().map(|punch| (punch.when, punch.is_void)));
    let signing = |one: &Standing| (one.signing.by_correction, one.signing.late, one.is_excused_by_correction());
    shown(before) == shown(after)
        && one.halves == other.halves
        && signing(&one) == signing(&other)
        && holds_rows(&one) == holds_rows(&other)
}

impl CorrectDay {
    fn given_time(
        &self,
        history: &History,
        field: &str,
        day: Day,
        instant: Timestamp,
        now: Timestamp,
    ) -> Result<GivenTime, Refusal> {
        refuse_if!(!history.activity.settings.keep_times, times_not_kept at field =>
            "`first_at` and `last_at` need the activity's `keep_times`");
        history.check_time_is_near(field, day, instant)?;
        refuse_if!(instant > now, time_in_future at field => "`{field}` is in the future", field; value = instant);
        let (clock, source) =
            (history.wall_clock_of(instant, history.zone(None)), self.source.as_deref().unwrap_or("correction"));
        Ok(GivenTime { at: DaySecond::of(day, instant), clock, source: source.into() })
    }

    fn decided(
        &self,
        history: &History,
        day: Day,
        facts: &DayFacts,
        now: Timestamp,
    ) -> Result<(Option<Decided>, Action), Refusal> {
        let today = history.today(now, None);
        Ok(match &self.wanted {
            &RequestedCorrection::Signed { is_said, late, first_at, last_at } => {
                // A punch for a shift can have signed a day that has not begun.
                if day > today.max(history.place_punch(now, history.zone(None)).day) {
                    return Err(Refusal::future_day(day, today));
                }
                let [first, last] = [("first_at", first_at), ("last_at", last_at)].map(|(field, wanted)| {
                    let given = |at| self.given_time(history, field, day, at, now);
                    wanted.map(|at| at.map(given).transpose()).transpose()
                });
                // A time signs the day for as long as it stands, and taking one back signs nothing.
                let gives_time = first_at.flatten().or(last_at.flatten()).is_some();
                let signs = !gives_time && (is_said || late.is_some() || first_at.or(last_at).is_none());
                (Some(Decided::Corrected { signs, late, first: first?, last: last? }), Action::Sign)
            }
            RequestedCorrection::Excused(kind) => {
                kind.iter().try_for_each(|kind| check_leave_kind(history, kind))?;
                let punches = facts.all_punches(!history.activity.settings.keep_times);
                (Some(Decided::Excused { kind: kind.clone(), punches }), Action::Excuse)
            }
            RequestedCorrection::Cleared => (clearing(history, day, facts, today), Action::Clear),
        })
    }
}

impl Command for CorrectDay {
    type Reply = DayRow;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn adds_data(&self) -> bool {
        self.wanted != RequestedCorrection::Cleared
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<DayRow>, Refusal> {
        let history = ledger.closed_history(&self.activity, &self.user, now)?;
        let today = history.today(now, None);
        let day = self.day.resolve(today);
        check_reason(self.reason.as_deref())?;
        check_changeable(&history, day.through(day))?;
        self.precondition.check("the day", || Some(Version::of_day(&history.row(day, today))))?;
        if self.wanted != RequestedCorrection::Cleared {
            super::badges::check_is_no_badge(&history, day.through(day), ledger)?;
        }
        let (mut derivation, change) = (Derivation::new(&history), history.activity.change_numbers.next());
        let before = derivation.facts(day).clone();
        let (Some(decided), action) = self.decided(&history, day, &before, now)? else {
            return Ok(Decision::new([], history.row(day, today)));
        };
        let gives_time = matches!(
            decided,
            Decided::Corrected { first: Some(Some(_)), .. } | Decided::Corrected { last: Some(Some(_)), .. }
        );
        derivation.decide(day, change, decided);
        if gives_time {
            check_order(day, derivation.facts(day))?;
        }
        derivation.derive(day.through(day));
        let (is_same, results) = (is_same(&before, derivation.facts(day)), derivation.results());
        if is_same && results.iter().all(|result| result.marks.is_empty()) {
            return Ok(Decision::new([], history.row(day, today)));
        }
        let events = history.events_of(results, |result| result.day == day || !result.marks.is_empty());
        let row = history.row_after(day, &events, now);
        let decision =
            Decision::new(events, row).audited_on_day(ledger, &history, action, day, self.reason.clone(), now);
        Ok(decision.undoable(&self.activity, Undoable { change, days: day.through(day), needs_admin: false }))
    }
}

/// Adds an entry to the audit trail, and changes nothing else. So it passes through the lock.
pub struct AddNote {
    pub activity: Name,
    pub user: UserId,
    pub day: DayRef,
    pub reason: String,
}

impl Command for AddNote {
    type Reply = DayRow;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<DayRow>, Refusal> {
        let history = ledger.closed_history(&self.activity, &self.user, now)?;
        let today = history.today(now, None);
        let day = self.day.resolve(today);
        check_reason(Some(&self.reason))?;
        refuse_if!(self.reason.trim().is_empty(), empty_reason at "reason" => "`reason` is empty");
        // An entry needs a batch to stand in, and its user a number. An event that changes nothing gives both.
        let events = history.events_of(vec![DayResult { day, facts: None, marks: Vec::new() }], |_| false);
        let decision = Decision::new(events, history.row(day, today));
        Ok(decision.audited_on_day(ledger, &history, Action::Note, day, Some(self.reason.clone()), now))
    }
}
