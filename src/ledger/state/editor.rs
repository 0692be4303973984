//! The one way to write to an activity. It keeps the caches right, and notes what the next checkpoint must store.

use super::changes::Changes;
use crate::{
    bits::{Bits, TileNo, tile_of},
    ledger::{Activity, Day, DayRange, LastingSet, Mark, Member, MergeCounts, Punches, RecordKey, SetKey, Totals},
};

/// An upload of up to this many new user-days updates the rollups user by user. After a larger one they are rebuilt.
pub(in crate::ledger) const FEW_USER_DAYS: u64 = 2_048;

pub(super) struct Editor<'a> {
    pub activity: &'a mut Activity,
    pub changes: &'a mut Changes,
}

impl Editor<'_> {
    fn note(&mut self, key: &SetKey, tile: TileNo) {
        self.changes.note(RecordKey::ActivityTile(self.activity.name.clone(), key.clone(), tile));
    }

    pub fn mark(&mut self, day: Day, mark: Mark, user: u64, value: bool) {
        self.set(SetKey::Day(day, mark), user, value);
    }

    pub fn set(&mut self, key: SetKey, user: u64, value: bool) {
        if self.activity.set(&key).contains(user) == value {
            return;
        }
        self.activity.edit_set(&key, |bits| _ = bits.set(user, value));
        self.note(&key, tile_of(user));
        if let SetKey::Day(day, _) = key {
            self.activity.totals_cache.outdate(day, |outdated| _ = outdated.set(user, true));
        }
        if let SetKey::Day(day, Mark::Signed) = key
            && let Some(mut rollups) = self.activity.rollups.take()
        {
            rollups.update_user(self.activity, user, day);
            self.activity.rollups = Some(rollups);
        }
    }

    fn set_all(&mut self, key: &SetKey, users: &Bits, value: bool) {
        if users.is_empty() {
            return;
        }
        self.activity.edit_set(key, |bits| if value { bits.add_all(users) } else { bits.remove_all(users) });
        users.tile_numbers().for_each(|tile| self.note(key, tile));
        if let SetKey::Day(day, _) = key {
            self.activity.totals_cache.outdate(*day, |outdated| outdated.add_all(users));
        }
        if let SetKey::Day(day, Mark::Signed) = key {
            self.activity.rollups.take_if(|rollups| rollups.depends_on(*day));
        }
    }

    pub fn count_make_up(&mut self, month: Day, user: u64) {
        let made = self.activity.make_ups_made(month, user) + 1;
        for bit in 0..=made.ilog2() as u8 {
            self.set(SetKey::Lasting(LastingSet::MakeUps { month, bit }), user, made >> bit & 1 == 1);
        }
    }

    pub fn merge(&mut self, punches: &Punches, numbers: &[u64]) -> MergeCounts {
        if punches.first_day().is_some_and(|first| self.activity.is_carried(first) && !self.activity.is_dropped(first))
        {
            // The upload may bring back days that are carried, and no day may count twice.
            self.replace_carried(None);
        }
        let mut counts = MergeCounts::default();
        for (day, rows) in punches.renumbered(numbers) {
            let change = rows.compare_with(self.activity, day, &mut counts);
            for (mark, users) in change.remove {
                self.set_all(&SetKey::Day(day, mark), &users, false);
            }
            for (mark, users) in change.add {
                if counts.added <= FEW_USER_DAYS {
                    users.iter().for_each(|user| self.mark(day, mark.clone(), user, true));
                } else {
                    self.set_all(&SetKey::Day(day, mark), &users, true);
                }
            }
        }
        counts
    }

    pub fn replace_carried(&mut self, carried: Option<Totals>) {
        self.note_carried();
        self.activity.carried = carried;
        self.note_carried();
        self.activity.totals_cache = Default::default();
    }

    fn note_carried(&mut self) {
        let name = &self.activity.name;
        self.changes.note(RecordKey::Carried(name.clone()));
        for (key, users) in self.activity.carried_sets() {
            users
                .tile_numbers()
                .for_each(|tile| self.changes.note(RecordKey::ActivityTile(name.clone(), key.clone(), tile)));
        }
    }

    pub fn drop_days(&mut self, before: Day) {
        self.activity.totals_cache = Default::default();
        let old = self.activity.sets().filter(|(key, _)| match key {
            SetKey::Day(day, _) => *day < before,
            SetKey::Lasting(LastingSet::MakeUps { month, .. }) => month.month().last + 1 < before,
            SetKey::Lasting(LastingSet::Earned(_)) | SetKey::Carried { .. } => false,
        });
        for (key, users) in old.map(|(key, users)| (key, users.clone())).collect::<Vec<_>>() {
            self.set_all(&key, &users, false);
        }
    }

    pub fn set_member(&mut self, user: u64, member: Option<Member>) {
        let dates = |member: Option<&Member>| member.map_or(DayRange::ALL, Member::dates);
        if dates(self.activity.roster.get(user)) != dates(member.as_ref()) {
            self.activity.totals_cache.outdate(Day::FIRST, |outdated| _ = outdated.set(user, true));
        }
        if self.activity.roster.set(user, member) {
            self.changes.note(RecordKey::members(&self.activity.name, user));
        }
    }

    pub fn erase(&mut self, user: u64) {
        let held = self.activity.sets().filter(|(_, users)| users.contains(user));
        for key in held.map(|(key, _)| key).collect::<Vec<_>>() {
            self.set(key, user, false);
        }
        self.set_member(user, None);
        // The cache may hold totals of the user that came from carried days alone.
        self.activity.totals_cache.outdate(Day::FIRST, |outdated| _ = outdated.set(user, true));
    }
}
