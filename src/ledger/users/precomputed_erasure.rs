//! An erasure, worked out beforehand on a copy of the ledger.
//!
//! To install it, whatever has been written since is copied over and has the users taken out. The copy's parts then
//! take the place of the ledger's.

use std::{collections::BTreeSet, mem::swap, sync::Arc};

use super::{
    erased::{Erasure, OldTiles},
    holders::{Written, with_facts},
};
use crate::{
    bits::{Bits, StopFlag},
    ledger::{Activity, Ledger, LedgerSnapshot, TextIds, bitmaps::named_bitmaps::NamedBitmap, core::editor::Editor},
};

pub(in crate::ledger) struct PrecomputedErasure {
    before: LedgerSnapshot,
    /// Once it is installed, this has the ledger's old parts, so that they are freed with it.
    after: Ledger,
    ids_after: TextIds,
}

impl PrecomputedErasure {
    pub fn new(before: &LedgerSnapshot, erasure: &Erasure, stop: &StopFlag) -> PrecomputedErasure {
        let LedgerSnapshot { activities, bitmaps, access, former_ids, .. } = before.clone();
        let mut after = Ledger { activities, bitmaps, access, former_ids, ..Ledger::default() };
        after.changes.note_for_a_later_batch();
        after.erase_data(erasure, stop);
        PrecomputedErasure { before: before.clone(), after, ids_after: before.text_ids.without(&erasure.users, None) }
    }

    /// As `Ledger::erase`.
    pub fn install(&mut self, ledger: &mut Ledger, erasure: &Erasure) {
        self.install_activities(ledger, &erasure.users);
        self.install_bitmaps(ledger, &erasure.users);
        self.install_access(ledger, erasure);
        self.after.former_ids.catch_up(
            &self.before.former_ids,
            &ledger.former_ids,
            &erasure.users,
            &mut ledger.changes,
        );
        swap(&mut ledger.former_ids, &mut self.after.former_ids);
        ledger.changes.take_notes_of(&mut self.after.changes);
        ledger.erase_ids(&erasure.users, Some([&self.before.text_ids, &self.ids_after]));
    }

    fn install_activities(&mut self, ledger: &mut Ledger, users: &Bits) {
        for name in Vec::from_iter(ledger.activities.0.keys().cloned()) {
            let Some(then) = self.before.activities.0.get(&name) else {
                ledger
                    .editor(&name)
                    .into_iter()
                    .for_each(|mut editor| editor.erase(users, OldTiles::AreMasked, &StopFlag::default()));
                continue;
            };
            let now = &ledger.activities.0[&name];
            let (written, has_held) = (Written::since(then, now), !Arc::ptr_eq(then, &self.after.activities.0[&name]));
            if (has_held || written.has_any(then, now, users))
                && let Some((mut editor, mut copy)) = ledger.editor(&name).zip(self.after.editor(&name))
            {
                copy.catch_up(then, editor.activity, &written, users);
                editor.erase_from_caches(users);
                editor.activity.swap_users(copy.activity);
            }
        }
    }

    fn install_bitmaps(&mut self, ledger: &mut Ledger, users: &Bits) {
        let Ledger { bitmaps, changes, .. } = &mut self.after;
        // A checkpoint may have stored those with the users, and in other records than the copy has them in.
        ledger.bitmaps.note_written_since(&self.before.bitmaps, changes);
        for key in ledger.bitmaps.written_since(&self.before.bitmaps) {
            let Some(now) = ledger.bitmaps.stored(&key) else {
                bitmaps.remove(&key, changes);
                continue;
            };
            let then = self.before.bitmaps.stored(&key).unwrap_or_default().bits;
            let tiles = BTreeSet::from_iter(then.changed_tiles(&now.bits));
            bitmaps.edit(&key, changes, |bitmap| {
                *bitmap = NamedBitmap { bits: std::mem::take(&mut bitmap.bits), ..now.clone() };
                bitmap.bits.copy_tiles(&now.bits, &tiles);
                bitmap.bits.remove_all(&users.and(&now.bits.only_tiles(&tiles)));
                tiles.iter().copied().collect()
            });
        }
        bitmaps.segments = ledger.bitmaps.segments.clone();
        swap(&mut ledger.bitmaps, bitmaps);
    }

    fn install_access(&mut self, ledger: &mut Ledger, erasure: &Erasure) {
        let (then, now) = (&self.before.access, &ledger.access);
        self.after.access_mut().catch_up(then, now);
        let written_keys = now.keys_changed_since(then).filter(|id| erasure.keys.binary_search(id).is_ok());
        written_keys.for_each(|id| self.after.erase_key(id));
        self.after.erase_lines(erasure, now.pages_losing_lines(erasure, then));
        swap(&mut ledger.access, &mut self.after.access);
    }
}

impl Editor<'_> {
    /// This activity is `then` without the users, and becomes `now` without them.
    fn catch_up(&mut self, then: &Activity, now: &Activity, written: &Written, users: &Bits) {
        for (key, tiles) in &written.tiles {
            self.activity.edit_set(key, |set| set.copy_tiles(now.set(key), tiles));
            self.erase_from_set(key, &users.and(&now.set(key).only_tiles(tiles)), OldTiles::AreMasked);
        }
        for &day in &written.days {
            let [before, after] = [then, now].map(|activity| activity.facts(day).cloned().unwrap_or_default());
            for number in after.changed_pages(&before) {
                let page = after.page(number).unwrap_or_default();
                self.activity.edit_facts(day, |facts| facts.set_page(number, page));
            }
            self.erase_facts(day, &with_facts(&Written::facts(then, now, day), users));
        }
        for user in written.users.iter() {
            self.activity.roster.set(user, now.roster.get(user).cloned());
            let orders = &mut self.activity.orders;
            then.orders.of_user(user).for_each(|order| orders.remove(user, order));
            now.orders.of_user(user).for_each(|order| orders.insert(user, *order));
        }
        self.erase_members_and_orders(&users.and(&written.users));
    }
}
