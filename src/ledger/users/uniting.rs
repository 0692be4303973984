//! What a merge makes of two users in one activity. It works on copies that each hold one of them alone.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{holdings::Holdings, merged::MergedActivity, uniting_days::unite_days};
use crate::{
    bits::Bits,
    ledger::{
        Activity, Day, DayRange, Event, Garbage, History, LastingSet, Mark, Refusal, SetKey, UserId, UserNumber,
        core::{changes::Changes, editor::Editor},
        rewards::{
            reward::{Measure, Reward},
            used::PaidCount,
        },
        streaks::{lifetime, total::Total},
        workplace::lock,
    },
};

/// The number of the one user whom a copy holds.
pub(super) const USER: u64 = 0;

/// What the audit trail keeps of a user.
#[derive(Serialize)]
pub(super) struct UserFigures {
    total_days: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    freezes: Option<u8>,
}

pub(super) struct Figures {
    pub account: UserFigures,
    pub guest: UserFigures,
    pub united: UserFigures,
}

fn figures_of(history: &History) -> UserFigures {
    let freezes = (history.activity.settings.max_freezes > 0).then(|| history.freezes());
    UserFigures { total_days: history.total_days(), freezes }
}

struct Uniting<'a> {
    /// These two stay as they were before the merge.
    account: &'a History<'a>,
    guest: &'a History<'a>,
    /// The account, as it becomes.
    editor: Editor<'a>,
}

/// Each pair has the account first, and then the guest.
pub(super) fn unite(
    activity: &Activity,
    ids: [&UserId; 2],
    [own, brought]: &[Holdings; 2],
) -> Result<(MergedActivity, Figures), Refusal> {
    let copies = [own, brought].map(|holdings| holdings.alone_in(activity, USER));
    let [account, guest] = [0, 1].map(|index| History::new(&copies[index], ids[index], Some(USER)));
    let (mut copy, mut changes, mut garbage) = (copies[0].clone(), Changes::default(), Garbage::default());
    let editor = Editor { activity: &mut copy, changes: &mut changes, garbage: &mut garbage };
    let (mut uniting, days) = (Uniting { account: &account, guest: &guest, editor }, brought.days());

    let member = brought.member.clone().filter(|_| own.member.is_none());
    member.iter().for_each(|member| uniting.editor.set_member(USER, Some(member.clone())));
    unite_days(&mut uniting.editor, &account, &guest, &days);
    uniting.unite_other_sets(brought);
    uniting.unite_carried();
    uniting.check_lock(brought)?;
    uniting.use_up_thresholds(brought, &days);
    uniting.unite_freezes();

    let after = Holdings::of(&copy, Some(USER));
    let sets = own.sets.symmetric_difference(&after.sets).map(|key| (key.clone(), after.sets.contains(key)));
    let changed = after.facts.iter().filter(|(day, facts)| own.facts.get(day) != Some(facts));
    let emptied = own.facts.keys().filter(|day| !after.facts.contains_key(day)).map(|day| (*day, Default::default()));
    let own_orders = BTreeSet::from_iter(own.orders.iter().map(|order| (order.kind, order.id)));
    let results = MergedActivity {
        activity: activity.name.clone(),
        sets: sets.collect(),
        facts: changed.map(|(day, facts)| (*day, facts.clone())).chain(emptied).collect(),
        member,
        orders: brought.orders.iter().filter(|order| !own_orders.contains(&(order.kind, order.id))).copied().collect(),
        days: days.into_iter().collect(),
    };
    let united = figures_of(&History::new(&copy, ids[0], Some(USER)));
    Ok((results, Figures { account: figures_of(&account), guest: figures_of(&guest), united }))
}

impl Uniting<'_> {
    fn united(&self) -> History<'_> {
        History::new(self.editor.activity, self.account.id, Some(USER))
    }

    /// Sets a bit-sliced number, whose sets `plane` names.
    fn set_value(&mut self, plane: impl Fn(u8) -> SetKey, value: u32) {
        (0..u32::BITS as u8).for_each(|bit| self.editor.set(plane(bit), USER, value >> bit & 1 == 1));
    }

    fn set_number(&mut self, number: UserNumber, value: u32) {
        self.set_value(|bit| SetKey::Lasting(LastingSet::Number { number, bit }), value);
    }

    /// The guest's locked days would leave their sheet, and a membership that moves could put the account on one.
    fn check_lock(&self, brought: &Holdings) -> Result<(), Refusal> {
        let (activity, united) = (self.guest.activity, self.united());
        let Some(through) = activity.settings.locked_through else { return Ok(()) };
        let has_locked_day = brought.sets.iter().any(|key| {
            matches!(key, SetKey::Day(day, mark) if *day <= through && (mark.is_derived() || *mark == Mark::Frozen))
        });
        let locked_start = |one: &History, member| one.activity.start_of(member, Some(USER)).min(through + 1);
        let changes_a_member = lock::check_member(activity, Some(USER), self.guest.member, None).is_err()
            || lock::check_member(united.activity, Some(USER), self.account.member, united.member).is_err()
            || self.account.member.is_some_and(|own| locked_start(self.account, own) != locked_start(&united, own));
        refuse_if!(has_locked_day || changes_a_member, PeriodLocked::merge_locked at "from" =>
            "the merge would change the days of `{activity}` through {through}, which are locked: move \
             `locked_through` back", activity = activity.name, through);
        Ok(())
    }

    fn unite_other_sets(&mut self, brought: &Holdings) {
        let (account, guest) = (self.account, self.guest);
        let takes_zone = account.activity.number_of(UserNumber::Zone, USER) == 0;
        let last_day = |history: &History| history.signed_days(DayRange::ALL).last();
        for (number, is_taken) in
            [(UserNumber::Zone, takes_zone), (UserNumber::SignedAt, last_day(guest) > last_day(account))]
        {
            if is_taken {
                self.set_number(number, guest.activity.number_of(number, USER).into());
            }
        }
        for key in &brought.sets {
            match key {
                SetKey::Lasting(LastingSet::MakeUps { month, .. }) => {
                    let made =
                        account.activity.make_ups_made(*month, USER) + guest.activity.make_ups_made(*month, USER);
                    self.set_value(|bit| SetKey::Lasting(LastingSet::MakeUps { month: *month, bit }), made);
                }
                SetKey::Lasting(LastingSet::StillAtWork { .. }) if account.member.is_some() => {}
                SetKey::Day(_, Mark::Closed) if !takes_zone => {}
                // Each of these has a rule of its own.
                SetKey::Lasting(LastingSet::Number { .. } | LastingSet::PaidAt { .. } | LastingSet::Joined(_))
                | SetKey::Day(_, Mark::Frozen | Mark::Thawed | Mark::Upload(_) | Mark::Confirmed)
                | SetKey::Day(_, Mark::Payload(..) | Mark::Reuse(..))
                | SetKey::Carried { .. } => {}
                SetKey::Day(_, mark) if mark.is_derived() => {}
                _ => self.editor.set(key.clone(), USER, true),
            }
        }
    }

    fn unite_carried(&mut self) {
        let Some((own, brought)) = self.account.activity.carried.as_ref().zip(self.guest.activity.carried.as_ref())
        else {
            return;
        };
        let totals = own.planes.keys().chain(brought.planes.keys()).map(|(total, _)| total);
        for total in BTreeSet::from_iter(totals.chain([&Total::FirstKnownDay])) {
            let value = lifetime::united([own, brought], USER, total);
            self.set_value(|bit| SetKey::Carried { total: total.clone(), bit }, value);
        }
    }

    /// Nothing is paid later for what either was paid for, or for what the united days have passed.
    fn use_up_thresholds(&mut self, brought: &Holdings, days: &BTreeSet<Day>) {
        let settings = &self.guest.activity.settings;
        for key in &brought.sets {
            let SetKey::Lasting(LastingSet::PaidAt { count, .. }) = key else { continue };
            // A total from another first day would take the place of the one that the reward goes by.
            let is_current = |count: &PaidCount| {
                settings.reward_with_key(&count.reward).is_some_and(|reward| reward.days().first == count.first)
            };
            if count.streak.is_none() && (count.is_monthly || is_current(count)) {
                self.raise_paid_at(count, self.guest.activity.paid_at(count, USER));
            }
        }
        let last_dropped = self.guest.activity.carried.as_ref().map(|carried| carried.through);
        let months = BTreeSet::from_iter(days.iter().copied().chain(last_dropped).map(|day| day.month().last));
        for reward in settings.known_rewards() {
            let (total, ends) = match reward.when {
                Measure::MonthDays => (Total::MonthDays, months.clone()),
                Measure::TotalDays => (Total::AllDays, [Day::LAST].into()),
                Measure::Streak => {
                    self.take_later_streak_counts(reward);
                    continue;
                }
            };
            for end in
                ends.into_iter().map(|end| end.min(reward.days().last)).filter(|end| reward.days().contains(*end))
            {
                let (Some(count), united) = (reward.count_on(end), self.united()) else { continue };
                let reached = united.total_through(&reward.own(total.clone()), end);
                if reward.thresholds_up_to(reached) >= united.used_of_count(reward, &count).max(1) {
                    self.raise_paid_at(&count, reached);
                }
            }
        }
        // The next sign-in would pay for the whole of a run that such a day has joined, with the guest's days in it.
        for day in Vec::from_iter(self.account.joining_days()).into_iter().filter(|_| !days.is_empty()) {
            self.editor.set(SetKey::Lasting(LastingSet::Joined(day)), USER, false);
        }
    }

    /// They are those of the latest grant, whoever had it. Of two that are equally late, the longer run's.
    fn take_later_streak_counts(&mut self, reward: &Reward) {
        let [own, brought] = [self.account, self.guest].map(|one| {
            let bits = one.activity.paid_counts_of(reward.key(), USER).filter(|(count, _)| count.streak.is_some());
            let bits = Vec::from_iter(bits);
            let count = bits.last().map(|(count, _)| one.activity.paid_at(count, USER));
            ((one.lying_days(reward, DayRange::ALL).next_back(), count), bits)
        });
        if brought.0 > own.0 {
            for (bits, value) in [(own.1, false), (brought.1, true)] {
                for (count, bit) in bits {
                    self.editor.set(SetKey::Lasting(LastingSet::PaidAt { count: count.clone(), bit }), USER, value);
                }
            }
        }
    }

    fn raise_paid_at(&mut self, count: &PaidCount, value: u32) {
        if value > self.editor.activity.paid_at(count, USER) {
            self.editor.set_paid_at(count, USER, value);
        }
    }

    /// A day costs one freeze if it is still missed, and the others that were spent on it come back.
    fn unite_freezes(&mut self) {
        let (both, user) = ([self.account, self.guest], Bits::from_iter([USER]));
        let days_with =
            |mark: Mark| both.map(|one| one.activity.marked_in(DayRange::ALL, mark.clone()).map(|(day, _)| day));
        let mut held: usize = both.iter().map(|one| usize::from(one.freezes())).sum();
        for day in BTreeSet::from_iter(days_with(Mark::Frozen).into_iter().chain(days_with(Mark::Thawed)).flatten()) {
            let paid = both.iter().filter(|one| one.has(day, Mark::Frozen)).count();
            self.editor.mark(day, Mark::Frozen, USER, paid > 0);
            let settled = self.editor.activity.settling_freezes(day, &user);
            let stays =
                paid > 0 && !matches!(settled, Some(Event::FreezesSettled { returned, .. }) if !returned.is_empty());
            self.editor.mark(day, Mark::Frozen, USER, stays);
            self.editor.mark(day, Mark::Thawed, USER, !stays);
            for _ in usize::from(stays)..paid {
                held += 1;
                self.editor.note_freezes(day, &user, true);
            }
        }
        self.set_number(UserNumber::Freezes, held.min(u8::MAX.into()) as u32);
        self.editor.set(SetKey::Lasting(LastingSet::Unheard), USER, false);

        let place = |history: &History| history.activity.number_of(UserNumber::Zone, USER);
        let united_place = place(&self.united());
        both.into_iter().for_each(|one| self.editor.put_off_skipped_losses(USER, place(one), united_place));

        // As in a move east: a day that was still open for one of them may be closed in the zone that wins.
        let closed_through = |history: &History| history.activity.zone_of(Some(USER)).closed_through;
        let first_open = closed_through(self.account).min(closed_through(self.guest)) + 1;
        let skipped = first_open.through(closed_through(&self.united()));
        for day in skipped.days().filter(|_| self.guest.activity.settings.max_freezes > 0) {
            if self.united().freezes() > 0 && self.united().would_freeze(day) {
                self.editor.spend_freezes(day, &user);
            }
        }
    }
}
