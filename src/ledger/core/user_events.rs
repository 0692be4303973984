//! How the events of single users change an activity, and how freezes are spent for many at once.

use std::sync::Arc;

use super::editor::Editor;
use crate::{
    bits::Bits,
    ledger::{
        Correction, Day, Event, LastingSet, Mark, RecordKey, SetKey, Signing, UserNumber,
        freezes::zones::ZoneEntry,
        rewards::{due::GrantTerms, order::Order},
    },
};

impl Editor<'_> {
    /// `user` is the number of the event's subject.
    pub fn apply_to_user(&mut self, event: &Event, user: u64) {
        self.hear_of(user);
        match event {
            Event::Signed { day, late, how, rewards, terms, paid_joins, signed_at, .. } => {
                self.mark(*day, Mark::Signed, user, true);
                self.mark(*day, Mark::Excused, user, false);
                self.mark(*day, Mark::Late, user, *late);
                if let Signing::MakeUp { .. } | Signing::BoughtMakeUp = how {
                    self.mark(*day, Mark::MadeUp, user, true);
                }
                if let Signing::MakeUp { month } = *how {
                    self.count_make_up(month, user);
                }
                for reward in rewards {
                    self.mark(*day, Mark::Reward(reward.clone()), user, true);
                    self.set(SetKey::Lasting(LastingSet::Earned(reward.clone())), user, true);
                }
                for (reward, GrantTerms { payload, count, lies_on, edition, reuse }) in rewards.iter().zip(terms) {
                    if *payload > 0 {
                        self.mark(*day, Mark::Payload(reward.clone(), *payload), user, true);
                    }
                    if *reuse > 0 {
                        self.mark(*day, Mark::Reuse(reward.clone(), *reuse), user, true);
                    }
                    count.iter().for_each(|(count, value)| self.set_paid_at(count, user, *value));
                    if *edition > 0 {
                        self.mark(lies_on.unwrap_or(*day), Mark::Edition(reward.clone(), *edition), user, true);
                    }
                    if let Some(last) = lies_on {
                        self.mark(*day, Mark::CountedAhead(reward.clone(), false), user, true);
                        self.mark(*last, Mark::CountedAhead(reward.clone(), true), user, true);
                    }
                }
                if *signed_at > 0 {
                    self.set_number(UserNumber::SignedAt, user, (*signed_at).into());
                }
                paid_joins.iter().for_each(|day| self.set(SetKey::Lasting(LastingSet::Joined(*day)), user, false));
            }
            Event::DayDerived { day, facts, marks, .. } => {
                facts.iter().for_each(|facts| self.set_facts(*day, user, facts));
                marks.iter().for_each(|(mark, value)| self.mark(*day, mark.clone(), user, *value));
            }
            Event::Corrected { day, to, .. } => self.correct(*day, user, *to),
            Event::MarksSet { day, marks, .. } => {
                marks.iter().for_each(|(mark, value)| self.mark(*day, mark.clone(), user, *value));
            }
            Event::TimesSet { day, times, single_punch, left_early, .. } => {
                self.set_old_times(*day, user, Some(*times));
                self.mark(*day, Mark::SinglePunch, user, *single_punch);
                self.mark(*day, Mark::LeftEarly, user, *left_early);
            }
            Event::ZoneRemembered { zone, closed, frozen, counted, .. } => {
                self.count_move(user, counted);
                let place = self.place_for(*zone);
                self.put_off_skipped_losses(user, self.activity.number_of(UserNumber::Zone, user), place);
                self.set_number(UserNumber::Zone, user, place);
                closed.iter().for_each(|day| self.mark(*day, Mark::Closed, user, true));
                frozen.iter().for_each(|day| self.mark(*day, Mark::Frozen, user, true));
                frozen.iter().for_each(|day| self.note_freezes(*day, &Bits::from_iter([user]), false));
                let held = self.activity.number_of(UserNumber::Freezes, user);
                self.set_number(UserNumber::Freezes, user, held.saturating_sub(frozen.len() as u16));
            }
            Event::FreezesSet { held, .. } => self.set_number(UserNumber::Freezes, user, (*held).into()),
            Event::OrderPlaced { order, .. } => {
                self.activity.orders.insert(user, *order);
                self.changes.note(RecordKey::orders(&self.activity.name, user));
            }
            _ => debug_assert!(event.subject().is_none(), "every event with a subject is applied here"),
        }
    }

    /// Only signing leaves the day's leave as it is. Clearing a day, or unsigning it, also takes its times.
    fn correct(&mut self, day: Day, user: u64, to: Correction) {
        if to == Correction::Cleared || to == Correction::Withdrawn && self.activity.signed(day).contains(user) {
            self.set_old_times(day, user, None);
            self.leave_uploads(day, &Bits::from_iter([user]));
            [Mark::SinglePunch, Mark::LeftEarly].into_iter().for_each(|mark| self.mark(day, mark, user, false));
        }
        if !matches!(to, Correction::Signed { .. }) {
            self.leave_marks(day).into_iter().for_each(|mark| self.mark(day, mark, user, false));
        }
        to.marks().chain([(Mark::Unjudged, false)]).for_each(|(mark, value)| self.mark(day, mark, user, value));
    }

    fn count_make_up(&mut self, month: Day, user: u64) {
        let made = self.activity.make_ups_made(month, user) + 1;
        for bit in 0..=made.ilog2() as u8 {
            self.set(SetKey::Lasting(LastingSet::MakeUps { month, bit }), user, made >> bit & 1 == 1);
        }
    }

    fn set_number(&mut self, number: UserNumber, user: u64, value: u16) {
        let differing = self.activity.number_of(number, user) ^ value;
        for bit in (0..u16::BITS as u8).filter(|bit| differing >> bit & 1 == 1) {
            self.set(SetKey::Lasting(LastingSet::Number { number, bit }), user, value >> bit & 1 == 1);
        }
    }

    pub(in crate::ledger) fn edit_zones(&mut self) -> &mut Vec<ZoneEntry> {
        self.changes.note(RecordKey::Zones(self.activity.name.clone()));
        Arc::make_mut(&mut self.activity.zones.0)
    }

    /// Adds the zone if it is new. The feed and the clock have then got as far there as in the activity's own.
    pub(super) fn place_for(&mut self, entry: ZoneEntry) -> u16 {
        self.activity.zones.place_of(entry.zone).unwrap_or_else(|| {
            let zones = self.edit_zones();
            let told_through = zones[0].told_through.map(|told| entry.closed_through.min(told + 1));
            zones.push(ZoneEntry { told_through, reopened: zones[0].reopened, ..entry });
            zones.len() as u16 - 1
        })
    }

    pub fn close_day(&mut self, day: Day, zones: &[u16], frozen: &Bits) {
        let entries = (0..).zip(self.edit_zones()).filter(|(place, _)| zones.contains(place));
        entries.for_each(|(_, entry)| entry.closed_through = day);
        self.forget_unheard_if_caught_up();
        self.spend_freezes(day, frozen);
    }

    pub fn close_shift(&mut self, day: Day, until_seconds: i64, frozen: &Bits) {
        let waiting = SetKey::Lasting(LastingSet::StillAtWork { until_seconds, day });
        self.set_all(&waiting, &self.activity.set(&waiting).clone(), false);
        self.spend_freezes(day, frozen);
    }

    pub(in crate::ledger) fn spend_freezes(&mut self, day: Day, frozen: &Bits) {
        // They were found on a snapshot. Since then one may have been erased, or signed by a replica whose clock is behind.
        let marks = [Mark::Signed, Mark::Excused, Mark::Frozen, Mark::Closed];
        let open = marks.iter().fold(frozen.clone(), |open, mark| open.minus(self.activity.marked(day, mark)));
        let mut borrowing = self.activity.holders_among(&open);
        self.set_all(&SetKey::Day(day, Mark::Frozen), &borrowing, true);
        self.set_all(
            &SetKey::Day(day, Mark::Reopened),
            &self.activity.marked(day, &Mark::Reopened).and(&borrowing),
            false,
        );
        self.note_freezes(day, &borrowing, false);
        // Subtracts 1 from all their numbers at once: each bit flips, until one has gone from 1 to 0.
        for bit in 0..u8::BITS as u8 {
            let plane = SetKey::Lasting(LastingSet::Number { number: UserNumber::Freezes, bit });
            let done = borrowing.and(self.activity.set(&plane));
            borrowing = borrowing.minus(&done);
            self.set_all(&plane, &done, false);
            self.set_all(&plane, &borrowing, true);
        }
    }

    pub fn forget_orders(&mut self, expired_at_millis: i64, most: u32) {
        let expired = self.activity.orders.expired(expired_at_millis).take(most as usize);
        self.remove_orders(expired.map(|(user, order)| (user, *order)).collect());
    }

    pub fn forget_orders_of(&mut self, user: u64) {
        self.remove_orders(self.activity.orders.of_user(user).map(|order| (user, *order)).collect());
    }

    fn remove_orders(&mut self, orders: Vec<(u64, Order)>) {
        for (user, order) in orders {
            self.activity.orders.remove(user, &order);
            self.changes.note(RecordKey::orders(&self.activity.name, user));
        }
    }
}
