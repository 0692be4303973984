//! What a change of the settings does to the days whose rules it changes.

use std::{collections::BTreeSet, sync::Arc};

use chrono::{NaiveDateTime, TimeDelta};

use super::{
    change_numbers::ChangeNo,
    decisions::Decided,
    derivation::{DayResult, Derivation},
    facts::{DayFacts, Punch, WallClock, When},
    handover::Handover,
    placing::REACH_DAYS,
    rederiving::{ANY_ID, Gathered},
    times::DaySecond,
};
use crate::{
    bits::{Bits, StopFlag},
    ledger::{
        Activity, Background, Day, DayRange, Event, History, Ledger, Refusal, Settings, TextIds, UserId,
        signing::day_change::DayChanges,
    },
};

pub struct FollowingRules {
    before: Arc<Activity>,
    after: Activity,
    /// The stretches of days near any facts that the new settings treat differently. There is at least one.
    ranges: Vec<DayRange>,
    handover: Handover,
    text_ids: TextIds,
}

impl Activity {
    /// The activity under new settings. The days that they lock may still change with them.
    pub fn under(&self, settings: &Settings) -> Activity {
        let mut new = self.clone();
        let locked_through = self.settings.locked_through.min(settings.locked_through);
        new.settings = Arc::new(Settings { locked_through, ..settings.clone() });
        new
    }

    /// The stretches of days near any facts that `new` settings treat differently.
    pub fn days_changed_by(&self, new: &Settings) -> Vec<DayRange> {
        let (old, mut ranges, mut next) = (&self.settings, Vec::<DayRange>::new(), Day::FIRST);
        for (day, _) in self.recorded_days(DayRange::ALL).filter(|(_, marks)| !marks.facts.is_empty()) {
            let near = day.through(day).widened(REACH_DAYS).overlap(next.through(Day::LAST));
            for day in near.days().filter(|day| !old.agrees_on(*day, new)) {
                match ranges.last_mut() {
                    Some(last) if day <= last.last + 4 * REACH_DAYS => last.last = day,
                    _ => ranges.push(day.through(day)),
                }
            }
            next = near.last + 1;
        }
        ranges
    }
}

/// The badges that change hands near a day which begins or ends at another instant under `new`, or which it opens.
fn handover(old: &Activity, new: &Settings, background: &Background) -> Handover {
    let is_moved = |day: Day| {
        let [was, is] = [&*old.settings, new].map(|one| (one.rules_on(day), one.is_locked(day)));
        (was.0.time_zone, was.0.day_starts_at, was.1) != (is.0.time_zone, is.0.day_starts_at, is.1)
    };
    let (mut badges, mut days) = (BTreeSet::new(), BTreeSet::new());
    for (id, turn) in old.roster.badges.turns() {
        if turn.through(turn).widened(REACH_DAYS).days().any(is_moved) {
            badges.insert(id);
            days.insert(turn);
        }
    }
    let [first, last] = [days.first(), days.last()].map(|day| day.copied().unwrap_or(Day::FIRST));
    let numbers = background.numbers(badges.iter().copied().cloned());
    Handover::new(badges.into_iter().cloned().zip(numbers), first.through(last).widened(REACH_DAYS))
}

impl FollowingRules {
    /// `None` if the settings change no day that has facts.
    pub fn new(before: &Arc<Activity>, settings: &Settings, background: &Background) -> Option<FollowingRules> {
        let after = before.under(settings);
        let ranges = Some(before.days_changed_by(&after.settings)).filter(|ranges| !ranges.is_empty())?;
        let (handover, text_ids) = (handover(before, &after.settings, background), background.ledger.text_ids.clone());
        Some(FollowingRules { before: before.clone(), after, ranges, handover, text_ids })
    }

    /// The events that go with the change of the settings.
    pub fn events(&self, stop: &StopFlag) -> Vec<Event> {
        let days = self.ranges[0].first.through(self.ranges[self.ranges.len() - 1].last);
        let (mut users, mut events) = (self.before.users_with_facts(days.widened(REACH_DAYS)), Vec::new());
        users.add_all(&self.handover.badges().flat_map(|(id, _)| self.handover.users_of(&self.before, id)).collect());
        let without_number = self.handover.badges().filter(|(_, user)| user.is_none()).map(|(id, _)| id);
        for id in BTreeSet::from_iter(without_number).into_iter().take_while(|_| !stop.is_set()) {
            let results = self.derive_one([&*self.before, &self.after], &self.ranges, None, Some(id));
            events.extend(History::new(&self.before, id, None).events_of(results, |_| true));
        }
        events.extend(self.before.days_changed(self.derive([&*self.before, &self.after], &self.ranges, &users, stop)));
        events
    }

    /// The events for those who have been written to since the snapshot.
    pub fn catch_up(&self, current: &Activity, settings: &Settings, ledger: &Ledger) -> Result<Vec<Event>, Refusal> {
        let new = current.under(settings);
        if self.before.settings != current.settings || self.after.settings != new.settings {
            return Err(Refusal::Outdated);
        }
        let (ranges, text_ids) = (current.days_changed_by(&new.settings), ledger.dictionary.text_ids());
        let all = ranges.iter().chain(&self.ranges);
        let days = all.fold(self.ranges[0], |all, days| all.first.min(days.first).through(all.last.max(days.last)));
        let (written, stop) = (current.written_around(days, &self.before), StopFlag::default());
        let (then, now) = ([&*self.before, &self.after], [current, &new]);

        // A punch that changes hands ties two users to each other, so they cannot be caught up with one by one.
        let has_other_badges = |user| {
            let [had, has] = [&*self.before, current].map(|one| one.roster.get(user).map(|member| &member.badges[..]));
            had.unwrap_or_default() != has.unwrap_or_default()
        };
        let is_tied = |user| {
            [then, now].iter().any(|[old, new]| !self.handover.given_by(user, old, new).is_empty())
                || self.handover.lacks_user(&text_ids.id(user))
        };
        if current.roster.changed_since(&self.before.roster).any(has_other_badges)
            || !self.handover.is_empty()
                && (text_ids.erased_since(&self.text_ids).next().is_some() || written.iter().any(is_tied))
        {
            return Err(Refusal::Outdated);
        }
        let prepared = self.derive(then, &self.ranges, &written, &stop);
        Ok(current.catching_up(prepared, self.derive(now, &ranges, &written, &stop)))
    }

    fn derive(&self, activities: [&Activity; 2], ranges: &[DayRange], users: &Bits, stop: &StopFlag) -> DayChanges {
        let mut gathered = Gathered::default();
        for user in users.iter().take_while(|_| !stop.is_set()) {
            gathered.add(user, self.derive_one(activities, ranges, Some(user), self.handover.own_id(user)));
        }
        gathered.finish()
    }

    /// `activities` are the old and the new, which differ only in `ranges`.
    fn derive_one(
        &self,
        activities: [&Activity; 2],
        ranges: &[DayRange],
        user: Option<u64>,
        own_id: Option<&UserId>,
    ) -> Vec<DayResult> {
        let [old, new] = activities.map(|activity| History::new(activity, &ANY_ID, user));
        let mut derivation = Derivation::new(&new);
        let handed = self.handover.apply(&mut derivation, own_id, old.activity);
        ranges.iter().for_each(|days| derivation.follow_rules(&old, *days));
        handed.into_iter().for_each(|day| derivation.derive(day.through(day)));
        derivation.results()
    }
}

impl Settings {
    /// The time within `day` and the clock of a punch that a file gave on the wall clock. It goes by the zone of its
    /// own date, which may be a neighbour of that day.
    pub fn written_time(&self, day: Day, written: NaiveDateTime) -> (DaySecond, WallClock) {
        let instant = self.zone_on(written.date()).first_reaching(written);
        (DaySecond::of(day, instant), WallClock::Written((written - instant.naive_utc()).num_seconds() as i32))
    }

    /// What [`Settings::written_time`] gives under `new`, for a punch of `day` whose zone that changes.
    pub(super) fn moved_time(&self, new: &Settings, day: Day, punch: &Punch) -> Option<(DaySecond, WallClock)> {
        let (When::At(at), WallClock::Written(ahead)) = (punch.when, punch.origin.clock) else { return None };
        let written = at.instant(day).naive_utc() + TimeDelta::seconds(ahead.into());
        let moves = !new.is_locked(day) && self.zone_on(written.date()) != new.zone_on(written.date());
        moves.then(|| new.written_time(day, written))
    }
}

impl Derivation<'_> {
    /// Derives days whose rules were those of `old`.
    pub fn follow_rules(&mut self, old: &History, days: DayRange) {
        let kept = self.days_in(days.widened(1)).filter(|(_, facts)| facts.was_kept());
        for day in BTreeSet::from_iter(kept.flat_map(|(day, _)| day.through(day).widened(1).overlap(days).days())) {
            if old.hours_on(day) != self.history.hours_on(day) {
                self.reopen(day, old, old.duty(day), ChangeNo::NONE);
            }
        }
        let (old, new) = (&old.activity.settings, &self.history.activity.settings);
        if days.days().any(|day| old.rules_on(day).time_zone != new.rules_on(day).time_zone) {
            for day in Vec::from_iter(self.days_in(days.widened(2)).map(|(day, _)| day)) {
                self.edit(day, |facts| facts.move_written_times(|punch| old.moved_time(new, day, punch)));
            }
        }
        self.derive(days);
    }
}

impl DayFacts {
    /// True if any has moved.
    fn move_written_times(&mut self, moved: impl Fn(&Punch) -> Option<(DaySecond, WallClock)>) -> bool {
        let mut moves = BTreeSet::new();
        for punch in &mut self.punches {
            if let Some((from, (to, clock))) = punch.at().zip(moved(punch)).filter(|(from, (to, _))| from != to) {
                (punch.when, punch.origin.clock) = (When::At(to), clock);
                moves.insert((from, to));
            }
        }
        for decision in &mut self.decisions {
            if let Decided::Cleared(void)
            | Decided::Unsigned(void)
            | Decided::Absent(void)
            | Decided::Excused { punches: void, .. } = &mut decision.what
            {
                let also =
                    Vec::from_iter(moves.iter().filter(|(from, _)| void.times.contains(from)).map(|(_, to)| *to));
                void.times.extend(also);
            }
        }
        !moves.is_empty()
    }
}
