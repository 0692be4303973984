//! An erasure as the journal holds it, and how it is applied.

use std::collections::BTreeSet;

use super::{
    erased_badges::BadgeLines,
    holders::{holds_any, with_facts, with_orders},
};
use crate::{
    bits::{Bits, StopFlag},
    ledger::{
        BitmapKey, Cost, Day, DayRange, Ledger, Mark, RecordKey, SetKey, TextIds,
        access::stored_key::KeyId,
        core::editor::Editor,
        punches::{facts::DayFacts, pages::page_of},
    },
};

/// Up to this many users leave a set one by one, which copies no tile.
const FEW_USERS: u64 = 64;
/// The rollups are kept right for users in up to this many tiles, and otherwise rebuilt.
const FEW_TILES: usize = 4;

/// It names users by number, so that the event itself keeps no id.
#[derive(Clone, Debug, Default)]
pub struct Erasure {
    pub users: Bits,
    /// Their stored keys, ascending.
    pub keys: Vec<KeyId>,
    /// Their lines under badges that stay in use, in the order of the badges.
    pub badges: Vec<BadgeLines>,
}

impl Erasure {
    /// Without the search for the users, whose cost depends on the ledger.
    pub fn cost(&self) -> Cost {
        Cost::SMALL + Cost::of_ids(self.users.len() as usize + self.keys.len() + self.badges.len())
    }
}

/// What becomes of the stored tiles of the days that users leave.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OldTiles {
    AreRewritten,
    /// They stay as they are, and the next checkpoint stores a mask of the users.
    AreMasked,
}

/// `held` are all in the set.
fn remove(set: &mut Bits, held: &Bits) {
    if held.len() <= FEW_USERS { held.iter().for_each(|user| _ = set.set(user, false)) } else { set.remove_all(held) }
}

/// These leave the caches to `erase_from_caches`, which comes first.
impl Editor<'_> {
    pub(super) fn erase_from_caches(&mut self, users: &Bits) {
        match self.activity.rollups.take() {
            Some(mut rollups) if users.tile_numbers().len() <= FEW_TILES => {
                rollups.remove_users(self.activity, users);
                self.activity.rollups = Some(rollups);
            }
            rollups => self.garbage.add(rollups),
        }
        let swapped = users.and(&self.activity.ever_swapped);
        remove(&mut self.activity.ever_swapped, &swapped);
        self.activity.totals_cache.outdate(Day::FIRST, |outdated| outdated.add_all(users));
    }

    pub(super) fn erase_from_set(&mut self, key: &SetKey, held: &Bits, old_tiles: OldTiles) {
        if held.is_empty() {
            return;
        }
        // A day that one upload brought has the same tiles twice, which should go on taking memory once.
        let twin = match key {
            SetKey::Day(day, Mark::Upload(_)) if held.len() > FEW_USERS => Some(self.activity.signed(*day).clone()),
            _ => None,
        };
        self.activity.edit_set(key, |set| {
            remove(set, held);
            twin.iter().for_each(|twin| *set = set.sharing_with(twin));
        });
        let (left, is_masked) =
            (self.activity.set(key), old_tiles == OldTiles::AreMasked && matches!(key, SetKey::Day(..)));
        let rewritten = held.tile_numbers().filter(|tile| !is_masked || left.tile(*tile).is_none());
        self.changes.note_set(&self.activity.name, key.clone(), rewritten);
    }

    pub(super) fn erase_facts(&mut self, day: Day, held: &Bits) {
        let pages = Vec::from_iter(BTreeSet::from_iter(held.iter().map(page_of)));
        self.edit_facts(day, pages, |facts| held.iter().for_each(|user| facts.set(user, &DayFacts::default())));
    }

    pub(super) fn erase_members_and_orders(&mut self, users: &Bits) {
        users.and(&self.activity.roster.everyone).iter().for_each(|user| self.set_member(user, None));
        with_orders(self.activity, users).iter().for_each(|user| self.forget_orders_of(user));
    }

    /// Takes the users out of everything that the activity holds.
    pub(super) fn erase(&mut self, users: &Bits, old_tiles: OldTiles, stop: &StopFlag) {
        self.erase_from_caches(users);
        let holding = self.activity.sets().filter(|(_, set)| !users.and(set).is_empty());
        for key in Vec::from_iter(holding.map(|(key, _)| key)).iter().take_while(|_| !stop.is_set()) {
            self.erase_from_set(key, &users.and(self.activity.set(key)), old_tiles);
        }
        let days = self.activity.recorded_days(DayRange::ALL).filter(|(_, marks)| !marks.facts.is_empty());
        for day in Vec::from_iter(days.map(|(day, _)| day)).into_iter().take_while(|_| !stop.is_set()) {
            let held = self.activity.facts(day).map(|facts| with_facts(facts, users));
            self.erase_facts(day, &held.unwrap_or_default());
        }
        self.erase_members_and_orders(users);
    }
}

impl Ledger {
    pub(in crate::ledger) fn erase(&mut self, erasure: &Erasure) {
        self.erase_data(erasure, &StopFlag::default());
        self.erase_ids(&erasure.users, None);
    }

    /// All but the ids.
    pub(super) fn erase_data(&mut self, erasure: &Erasure, stop: &StopFlag) {
        let users = &erasure.users;
        let activities = self.activities.iter().filter(|activity| holds_any(activity, users));
        for name in Vec::from_iter(activities.map(|activity| activity.name.clone())) {
            self.editor(&name).into_iter().for_each(|mut editor| editor.erase(users, OldTiles::AreMasked, stop));
        }
        self.changes.note_masked(users);
        for (key, held) in Vec::from_iter(self.bitmaps.holding(users)).iter().take_while(|_| !stop.is_set()) {
            self.erase_from_bitmap(key, held);
        }
        erasure.keys.iter().for_each(|id| self.erase_key(*id));
        self.erase_lines(erasure, self.access.pages_losing_lines(erasure, &Default::default()));
        users.iter().for_each(|user| self.former_ids.forget(user, &mut self.changes));
    }

    pub(super) fn erase_from_bitmap(&mut self, key: &BitmapKey, held: &Bits) {
        if !held.is_empty() {
            self.bitmaps.edit(key, &mut self.changes, |bitmap| {
                remove(&mut bitmap.bits, held);
                held.tile_numbers().collect()
            });
        }
    }

    pub(super) fn erase_key(&mut self, id: KeyId) {
        self.access_mut().set_key(id, None);
        self.changes.note(RecordKey::StoredKey(id));
    }

    /// `known` is as for `TextIds::without`.
    pub(super) fn erase_ids(&mut self, users: &Bits, known: Option<[&TextIds; 2]>) {
        self.garbage.add(self.dictionary.text_ids().clone());
        for chunk in self.dictionary.erase(users, known) {
            self.changes.note(RecordKey::TextIds(chunk));
        }
        self.changes.last_erasure = self.changes.batch;
    }
}
