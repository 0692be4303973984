//! Remembers which records have changed, and in which batch, so that a checkpoint stores only those.
//!
//! The ledger is locked while changes are noted, handed over and forgotten, so none of that takes a step for each record.
//! Only listing them does, which happens after the lock is released.

use std::{collections::BTreeMap, sync::Arc};

use hashbrown::HashMap;

use crate::{
    bits::{Bits, TileNo},
    ledger::{
        Activity, BitmapKey, Day, DayRange, Name, RecordKey, SetKey,
        bitmaps::named_bitmaps::NamedBitmaps,
        punches::pages::{FactsPages, PageNo},
        rewards::orders::Orders,
    },
};

#[derive(Default)]
pub(in crate::ledger) struct Changes {
    /// The batch that is being applied.
    pub batch: u64,
    pub last_erasure: u64,
    /// Some small events take long to replay, or hold on to memory until the next checkpoint. They count as this many
    /// more bytes of journal, which brings that checkpoint nearer.
    pub hidden_journal_bytes: u64,
    /// Where changes are noted now.
    open: Notes,
    /// Earlier notes, which a checkpoint may be reading, each with the last batch that they can be of.
    pub(super) closed: Vec<(u64, Arc<Notes>)>,
}

/// Tiles are listed under the key of their set's tile 0, since a key for each would take more memory than a thin tile does.
/// So are pages of facts.
#[derive(Default)]
pub(super) struct Notes {
    /// Records that changed one at a time. The tiles ascend, and each has the last batch that changed it.
    single: HashMap<RecordKey, Vec<(TileNo, u64)>>,
    /// Erased users, whose leaving a day's tile is not noted.
    masked: Vec<(u64, Bits)>,
    /// About the memory that these notes hold of bitmaps that were deleted.
    pub(super) deleted_bytes: u64,
    /// Many tiles of one set that changed in one batch.
    tiles: Vec<(u64, RecordKey, Vec<TileNo>)>,
    /// Many members of one roster that changed in one batch.
    members: Vec<(u64, Name, Bits)>,
    /// The orders of an activity that was deleted.
    orders: Vec<(u64, Name, Orders)>,
    /// The facts of days that were dropped, unsigned or deleted. With scattered ids they have a page for each user.
    facts: Vec<(u64, RecordKey, FactsPages)>,
    /// Named bitmaps that were all deleted in one batch.
    flushed: Vec<(u64, NamedBitmaps)>,
}

impl Changes {
    pub fn note(&mut self, mut key: RecordKey) {
        let tile = key.tile_mut().map_or(0, std::mem::take);
        let tiles = self.open.single.entry(key).or_default();
        match tiles.binary_search_by_key(&tile, |(tile, _)| *tile) {
            Ok(index) => tiles[index].1 = self.batch,
            Err(index) => tiles.insert(index, (tile, self.batch)),
        }
    }

    /// `first_tile` is the key of the set's tile 0.
    fn note_tiles(&mut self, mut first_tile: RecordKey, tiles: impl IntoIterator<Item = TileNo>) {
        match Vec::from_iter(tiles) {
            tiles if tiles.len() > 1 => self.open.tiles.push((self.batch, first_tile, tiles)),
            tiles => {
                if let Some((own, tile)) = first_tile.tile_mut().zip(tiles.first()) {
                    *own = *tile;
                    self.note(first_tile);
                }
            }
        }
    }

    pub fn note_set(&mut self, activity: &Name, set: SetKey, tiles: impl IntoIterator<Item = TileNo>) {
        self.note_tiles(RecordKey::ActivityTile(activity.clone(), set, 0), tiles);
    }

    /// Notes every tile of each set.
    pub fn note_sets<'a>(&mut self, activity: &Name, sets: impl Iterator<Item = (SetKey, &'a Bits)>) {
        sets.for_each(|(set, users)| self.note_set(activity, set, users.tile_numbers()));
    }

    pub fn note_facts(&mut self, activity: &Name, day: Day, pages: impl IntoIterator<Item = PageNo>) {
        self.note_tiles(RecordKey::Facts(activity.clone(), day, 0), pages);
    }

    pub fn note_removed_facts(&mut self, activity: &Name, day: Day, facts: FactsPages) {
        /// About what a full page takes.
        const PAGE_BYTES: u64 = 8 << 10;
        if !facts.is_empty() {
            // Their memory is only freed with this note.
            self.hidden_journal_bytes += PAGE_BYTES * facts.page_numbers().len() as u64;
            self.open.facts.push((self.batch, RecordKey::Facts(activity.clone(), day, 0), facts));
        }
    }

    /// Notes every set and every page of facts of an activity, or a part of one, that is removed.
    pub fn note_all_days(&mut self, activity: &Activity) {
        self.note_sets(&activity.name, activity.sets());
        for (day, marks) in activity.recorded_days(DayRange::ALL) {
            self.note_removed_facts(&activity.name, day, marks.facts.clone());
        }
    }

    pub fn note_masked(&mut self, users: &Bits) {
        self.open.masked.push((self.batch, users.clone()));
    }

    pub fn note_bitmap(&mut self, name: &BitmapKey, tiles: impl IntoIterator<Item = TileNo>) {
        self.note(RecordKey::Bitmap(name.clone()));
        self.note_tiles(RecordKey::BitmapTile(name.clone(), 0), tiles);
    }

    /// Counts the memory that the notes of a bitmap, or of a page of small ones, hold after it is gone.
    pub fn count_deleted(&mut self, name: &BitmapKey, tiles: usize) {
        /// Besides the key and the tiles' numbers.
        const NOTE_BYTES: usize = 256;
        self.open.deleted_bytes += (NOTE_BYTES + name.as_ref().len() + size_of::<TileNo>() * tiles) as u64;
    }

    pub(super) fn deleted_bytes(&self) -> u64 {
        let all = self.closed.iter().map(|(_, notes)| &**notes).chain([&self.open]);
        all.fold(0, |bytes, notes| notes.deleted_bytes.saturating_add(bytes))
    }

    pub fn note_members(&mut self, activity: &Name, members: Bits) {
        self.open.members.push((self.batch, activity.clone(), members));
    }

    pub fn note_all_orders(&mut self, activity: &Name, orders: Orders) {
        self.open.orders.push((self.batch, activity.clone(), orders));
    }

    pub fn note_flushed(&mut self, bitmaps: NamedBitmaps) {
        self.open.flushed.push((self.batch, bitmaps));
        // Their memory is only freed with this note, so a checkpoint is due at once.
        self.open.deleted_bytes += 1 << 40;
    }

    /// For a copy of the ledger, whose changes a batch will put in place with `take_notes_of`.
    pub fn note_for_a_later_batch(&mut self) {
        self.batch = u64::MAX;
    }

    pub fn take_notes_of(&mut self, copy: &mut Changes) {
        self.closed.push((self.batch, Arc::new(std::mem::take(&mut copy.open))));
    }

    pub(super) fn close_notes(&mut self) {
        self.closed.push((self.batch, Arc::new(std::mem::take(&mut self.open))));
    }
}

/// The records that batches after some batch wrote or deleted.
pub struct ChangedRecords {
    pub(super) after: u64,
    pub(super) notes: Vec<Arc<Notes>>,
}

impl ChangedRecords {
    /// The users who have left days' tiles that `keys` does not list.
    pub fn masked_users(&self) -> Bits {
        let (masked, mut all) = (self.notes.iter().flat_map(|notes| &notes.masked), Bits::default());
        masked.filter(|(batch, _)| *batch > self.after).for_each(|(_, users)| all.add_all(users));
        all
    }

    /// Each once.
    pub fn keys(&self) -> impl Iterator<Item = RecordKey> + use<> {
        let mut sets: BTreeMap<RecordKey, Vec<TileNo>> = BTreeMap::new();
        for notes in &self.notes {
            for (key, tiles) in &notes.single {
                let later = tiles.iter().filter(|(_, batch)| *batch > self.after).map(|(tile, _)| *tile);
                sets.entry(key.clone()).or_default().extend(later);
            }
            for (_, key, tiles) in notes.tiles.iter().filter(|(batch, ..)| *batch > self.after) {
                sets.entry(key.clone()).or_default().extend(tiles);
            }
            for (_, key, facts) in notes.facts.iter().filter(|(batch, ..)| *batch > self.after) {
                sets.entry(key.clone()).or_default().extend(facts.page_numbers());
            }
            for (_, activity, members) in notes.members.iter().filter(|(batch, ..)| *batch > self.after) {
                sets.extend(members.iter().map(|member| (RecordKey::members(activity, member), vec![0])));
            }
            for (_, activity, orders) in notes.orders.iter().filter(|(batch, ..)| *batch > self.after) {
                sets.extend(orders.starting_at(0).map(|(user, _)| (RecordKey::orders(activity, user), vec![0])));
            }
            let flushed = notes.flushed.iter().filter(|(batch, _)| *batch > self.after);
            for mut key in flushed.flat_map(|(_, bitmaps)| bitmaps.record_keys()) {
                let tile = key.tile_mut().map_or(0, std::mem::take);
                sets.entry(key).or_default().push(tile);
            }
        }
        sets.into_iter().flat_map(|(mut key, mut tiles)| {
            tiles.sort_unstable();
            tiles.dedup();
            tiles.into_iter().map(move |tile| {
                key.tile_mut().into_iter().for_each(|own| *own = tile);
                key.clone()
            })
        })
    }
}
