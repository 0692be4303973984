//! The live state, and how each event changes it.

use std::sync::Arc;

use chrono::DateTime;

use crate::bits::{Bits, TileNo, tile_of};
use crate::ledger::{
    Activity, Correction, Day, Dictionary, Event, FIRST_TEXT_NUMBER, History, LedgerSnapshot, Mark, MergeCounts, Name,
    Punches, RecordKey, Refusal, Rollups, Stats, TextIds, UserId,
    state::activity::{Slot, Tally},
    state::changes::Changes,
    state::named_bitmaps::NamedBitmaps,
    state::snapshot::Activities,
};

/// A bulk write of up to this many new user-days mends the rollups user by user. A larger one has them rebuilt.
pub(in crate::ledger) const MENDED_USER_DAYS: u64 = 2_048;

#[derive(Default)]
pub struct Ledger {
    pub activities: Activities,
    pub bitmaps: NamedBitmaps,
    pub dictionary: Dictionary,
    pub(in crate::ledger) changes: Changes,
}

/// What is only known once an event is applied.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    pub rank: Option<u64>,
    pub merged: MergeCounts,
}

impl Ledger {
    pub fn snapshot(&self) -> LedgerSnapshot {
        let text_ids = self.dictionary.text_ids().clone();
        LedgerSnapshot { activities: self.activities.clone(), bitmaps: self.bitmaps.clone(), text_ids }
    }

    pub fn history<'a>(&'a self, activity: &Name, user: &'a UserId) -> Result<History<'a>, Refusal> {
        Ok(History::new(self.activities.get(activity)?, user, self.dictionary.number(user)))
    }

    /// Installs rollups that were built from a snapshot, and gives their figures.
    pub fn install(&mut self, mut rollups: Rollups, built_from: &Activity) -> Option<Stats> {
        let activity = Arc::make_mut(self.activities.0.get_mut(&built_from.name)?);
        rollups.catch_up(built_from, activity);
        let stats = rollups.stats(activity);
        activity.rollups = Some(rollups);
        Some(stats)
    }

    /// Applies events of batch number `batch`.
    pub fn apply<'a>(&mut self, batch: u64, events: impl IntoIterator<Item = &'a Event>) -> Effect {
        self.changes.batch = batch;
        let mut effect = Effect::default();
        events.into_iter().for_each(|event| _ = self.apply_one(event, &mut effect));
        effect
    }

    /// `None` if the event names an activity that is missing, which no decided event does.
    fn apply_one(&mut self, event: &Event, effect: &mut Effect) -> Option<()> {
        match event {
            Event::Configured { activity, settings } => {
                self.activity_or_new(activity).settings = settings.clone();
                self.changes.note(RecordKey::Activity(activity.clone()));
            }
            Event::ActivityDeleted { activity } => {
                self.activities.0.remove(activity)?.record_keys().for_each(|key| self.changes.note(key));
            }
            Event::Signed { activity, user, day, late, make_up_month, rewards } => {
                let user = self.intern(user);
                let mut editor = self.editor(activity)?;
                editor.mark(*day, Mark::Signed, user, true);
                editor.mark(*day, Mark::Excused, user, false);
                editor.mark(*day, Mark::Late, user, *late);
                if let Some(month) = *make_up_month {
                    editor.mark(*day, Mark::MadeUp, user, true);
                    editor.count_make_up(month, user);
                }
                for reward in rewards {
                    editor.mark(*day, Mark::Reward(reward.clone()), user, true);
                    editor.set(Slot::Tally(Tally::Earned(reward.clone())), user, true);
                }
                effect.rank = Some(editor.activity.signed(*day).len());
            }
            Event::LateCleared { activity, user, day } => {
                let user = self.intern(user);
                self.editor(activity)?.mark(*day, Mark::Late, user, false);
            }
            Event::Corrected { activity, user, day, to } => {
                let user = self.intern(user);
                let mut editor = self.editor(activity)?;
                to.marks().for_each(|(mark, value)| editor.mark(*day, mark, user, value));
            }
            Event::Merged { activity, punches } => {
                let numbers: Vec<u64> = punches.text_ids.ids().map(|id| self.intern(&id)).collect();
                effect.merged = self.editor(activity)?.merge(punches, &numbers);
            }
            Event::DaysDropped { activity, before } => self.editor(activity)?.drop_days(*before),
            Event::MembersChanged { activity, members } => {
                for (user, member) in members {
                    let user = self.intern(user);
                    self.editor(activity)?.set_member(user, member.clone());
                }
            }
            Event::BitsChanged { bitmap, added, removed } => {
                let mut changes: Vec<_> = added.iter().map(|user| (self.intern(user), true)).collect();
                changes.extend(removed.iter().filter_map(|user| Some((self.dictionary.number(user)?, false))));
                let bits = self.bitmaps.bits_mut(bitmap);
                changes.iter().for_each(|&(user, value)| _ = bits.set(user, value));
                self.changes.note_bitmap(bitmap, changes.iter().map(|(user, _)| tile_of(*user)));
            }
            Event::BitsAdded { bitmap, bits } => {
                self.bitmaps.bits_mut(bitmap).add_all(bits);
                self.changes.note_bitmap(bitmap, bits.tile_numbers());
            }
            Event::BitsReplaced { bitmap, bits, tiles } => {
                let current = self.bitmaps.bits_mut(bitmap);
                let old = current.clone();
                bits.iter().for_each(|bits| current.clone_from(bits));
                tiles.iter().for_each(|(number, tile)| current.set_tile(*number, tile.clone()));
                self.changes.note_bitmap(bitmap, old.changed_tiles(current));
            }
            Event::ExpirySet { bitmap, expires_at } => {
                self.bitmaps.set_expiry(bitmap, expires_at.and_then(DateTime::from_timestamp_millis));
                self.changes.note_bitmap(bitmap, []);
            }
            Event::BitmapDeleted { bitmap } => {
                self.changes.note_bitmap(bitmap, self.bitmaps.remove(bitmap).tile_numbers());
            }
            Event::Erased { user } => self.erase(*user),
        }
        Some(())
    }

    fn intern(&mut self, id: &UserId) -> u64 {
        let next = self.dictionary.text_ids().next_number();
        let number = self.dictionary.intern(id);
        if number == next {
            self.changes.note(RecordKey::TextIds(TextIds::chunk_of(number)));
        }
        number
    }

    pub(in crate::ledger) fn activity_or_new(&mut self, name: &Name) -> &mut Activity {
        let new = || {
            Arc::new(Activity::new(
                name.clone(),
                Arc::new(crate::ledger::Settings::new(crate::ledger::Zone::default())),
            ))
        };
        Arc::make_mut(self.activities.0.entry(name.clone()).or_insert_with(new))
    }

    fn editor(&mut self, name: &Name) -> Option<Editor<'_>> {
        Some(Editor { activity: Arc::make_mut(self.activities.0.get_mut(name)?), changes: &mut self.changes })
    }

    fn erase(&mut self, user: u64) {
        for name in self.activities.0.keys().cloned().collect::<Vec<_>>() {
            self.editor(&name).into_iter().for_each(|mut editor| editor.erase(user));
        }
        let holders = self.bitmaps.all.iter().filter(|(_, named)| named.bits.contains(user));
        for name in holders.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.bitmaps.bits_mut(&name).set(user, false);
            self.changes.note_bitmap(&name, [tile_of(user)]);
        }
        if user >= FIRST_TEXT_NUMBER {
            self.dictionary.erase(user);
            self.changes.note(RecordKey::TextIds(TextIds::chunk_of(user)));
        }
        self.changes.last_erasure = self.changes.batch;
    }
}

impl Correction {
    /// The marks that the correction sets or clears.
    pub(in crate::ledger) fn marks(self) -> impl Iterator<Item = (Mark, bool)> {
        let signed = matches!(self, Correction::Signed { .. });
        let marks = [
            (Mark::Signed, signed),
            (Mark::Late, self == Correction::Signed { late: true }),
            (Mark::Excused, self == Correction::Excused),
            (Mark::Corrected, self != Correction::Withdrawn),
        ];
        marks.into_iter().chain((!signed).then_some((Mark::MadeUp, false)))
    }
}

/// The one way to write to an activity: it keeps the rollups exact, and notes what the next checkpoint needs.
struct Editor<'a> {
    activity: &'a mut Activity,
    changes: &'a mut Changes,
}

impl Editor<'_> {
    fn note(&mut self, slot: &Slot, tile: TileNo) {
        self.changes.note(RecordKey::ActivityTile(self.activity.name.clone(), slot.clone(), tile));
    }

    fn mark(&mut self, day: Day, mark: Mark, user: u64, value: bool) {
        self.set(Slot::Day(day, mark), user, value);
    }

    fn set(&mut self, slot: Slot, user: u64, value: bool) {
        if self.activity.slot(&slot).contains(user) == value {
            return;
        }
        self.activity.edit(&slot, |bits| _ = bits.set(user, value));
        self.note(&slot, tile_of(user));
        if let Slot::Day(day, Mark::Signed) = slot
            && let Some(mut rollups) = self.activity.rollups.take()
        {
            rollups.mend(self.activity, user, day);
            self.activity.rollups = Some(rollups);
        }
    }

    fn set_all(&mut self, slot: &Slot, users: &Bits, value: bool) {
        if users.is_empty() {
            return;
        }
        self.activity.edit(slot, |bits| if value { bits.add_all(users) } else { bits.remove_all(users) });
        users.tile_numbers().for_each(|tile| self.note(slot, tile));
        if let Slot::Day(day, Mark::Signed) = slot {
            self.activity.rollups.take_if(|rollups| rollups.depends_on(*day));
        }
    }

    fn count_make_up(&mut self, month: Day, user: u64) {
        let made = self.activity.make_ups_made(month, user) + 1;
        for bit in 0..=made.ilog2() as u8 {
            self.set(Slot::Tally(Tally::MakeUps { month, bit }), user, made >> bit & 1 == 1);
        }
    }

    fn merge(&mut self, punches: &Punches, numbers: &[u64]) -> MergeCounts {
        let mut counts = MergeCounts::default();
        for (day, rows) in punches.renumbered(numbers) {
            let change = rows.meet(self.activity, day, &mut counts);
            for (mark, users) in change.remove {
                self.set_all(&Slot::Day(day, mark), &users, false);
            }
            for (mark, users) in change.add {
                if counts.added <= MENDED_USER_DAYS {
                    users.iter().for_each(|user| self.mark(day, mark.clone(), user, true));
                } else {
                    self.set_all(&Slot::Day(day, mark), &users, true);
                }
            }
        }
        counts
    }

    fn drop_days(&mut self, before: Day) {
        let old = self.activity.slots().filter(|(slot, _)| match slot {
            Slot::Day(day, _) => *day < before,
            Slot::Tally(Tally::MakeUps { month, .. }) => month.month().last + 1 < before,
            Slot::Tally(Tally::Earned(_)) => false,
        });
        for (slot, users) in old.map(|(slot, users)| (slot, users.clone())).collect::<Vec<_>>() {
            self.set_all(&slot, &users, false);
        }
    }

    fn set_member(&mut self, user: u64, member: Option<crate::ledger::Member>) {
        if self.activity.roster.set(user, member) {
            self.changes.note(RecordKey::members(&self.activity.name, user));
        }
    }

    fn erase(&mut self, user: u64) {
        let held = self.activity.slots().filter(|(_, users)| users.contains(user));
        for slot in held.map(|(slot, _)| slot).collect::<Vec<_>>() {
            self.set(slot, user, false);
        }
        self.set_member(user, None);
    }
}
