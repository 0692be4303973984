//! Named bitmaps, and when they expire.

use std::{collections::BTreeSet, ops::Bound, sync::Arc};

use chrono::DateTime;
use imbl::ordmap::DiffItem;
use itertools::Itertools;

use super::{bitmap_key::BitmapKey, small::SmallBitmaps, small_page::Entry};
use crate::{
    bits::{Bits, TileNo},
    ledger::{
        Name, Record, RecordKey, Timestamp,
        core::{changes::Changes, size::bytes_of_set},
    },
};

/// A bitmap with up to this many users is small.
const SMALL_LEN: u64 = 128;

#[derive(Clone, Debug, Default)]
pub struct NamedBitmap {
    pub bits: Bits,
    pub expires_at: Option<Timestamp>,
    /// A Redis string can end in zero bytes. This is 0 unless the Redis port has made it longer than its bits need.
    pub(in crate::ledger) least_length_bytes: u64,
}

/// Two versions of a bitmap are equal if neither has been written since one was cloned from the other.
impl PartialEq for NamedBitmap {
    fn eq(&self, other: &NamedBitmap) -> bool {
        (self.expires_at, self.least_length_bytes) == (other.expires_at, other.least_length_bytes)
            && self.bits.changed_tiles(&other.bits).next().is_none()
    }
}

impl NamedBitmap {
    /// The length of its Redis string.
    pub fn length_bytes(&self) -> u64 {
        self.bits.redis_length().max(self.least_length_bytes)
    }

    pub fn expires_at_millis(&self) -> Option<i64> {
        self.expires_at.map(|end| end.timestamp_millis())
    }

    pub(in crate::ledger) fn is_live(&self, now: Timestamp) -> bool {
        self.expires_at.is_none_or(|end| now < end)
    }
}

#[derive(Clone, Debug, Default)]
pub struct NamedBitmaps {
    small: SmallBitmaps,
    large: imbl::OrdMap<BitmapKey, NamedBitmap>,
    /// Of the large ones.
    expiries: imbl::OrdSet<(Timestamp, BitmapKey)>,
    /// Those that rewards name. It follows from the activities' settings, and is not stored.
    pub(in crate::ledger) segments: Arc<BTreeSet<BitmapKey>>,
}

impl NamedBitmaps {
    pub(in crate::ledger) fn estimated_bytes(&self) -> u64 {
        let small = self.small.pages.values().map(|page| (size_of_val(&**page) + page.bytes().len()) as u64);
        let large = self.large.iter().map(|(key, bitmap)| key.as_ref().len() as u64 + bytes_of_set(&bitmap.bits));
        small.chain(large).sum()
    }

    /// The bitmap, even if it has expired.
    pub(in crate::ledger) fn stored(&self, key: impl AsRef<[u8]>) -> Option<NamedBitmap> {
        self.large.get(key.as_ref()).cloned().or_else(|| self.small.get(key.as_ref()).map(Entry::bitmap))
    }

    /// An expired bitmap reads as missing from the instant that it expires, whenever it is swept away.
    pub fn get(&self, key: impl AsRef<[u8]>, now: Timestamp) -> Option<NamedBitmap> {
        self.stored(key).filter(|bitmap| bitmap.is_live(now))
    }

    /// True for a bitmap that has expired, and has not been deleted yet.
    pub fn is_expired(&self, key: impl AsRef<[u8]>, now: Timestamp) -> bool {
        self.counts().1 > 0 && self.stored(key).is_some_and(|bitmap| !bitmap.is_live(now))
    }

    /// The members of a bitmap, which are none if it is missing.
    pub fn bits(&self, key: impl AsRef<[u8]>, now: Timestamp) -> Bits {
        self.get(key, now).unwrap_or_default().bits
    }

    /// From `first` on, in their order.
    pub(in crate::ledger) fn live_keys<'a>(
        &'a self,
        first: &'a [u8],
        now: Timestamp,
    ) -> impl Iterator<Item = &'a [u8]> {
        let large = self.large.range::<_, [u8]>((Bound::Included(first), Bound::Unbounded));
        let is_live = move |entry: &Entry| entry.expires_at_millis().is_none_or(|end| now.timestamp_millis() < end);
        let small = self.small.starting_at(first).filter(is_live).map(|entry| entry.key);
        large.filter(move |(_, bitmap)| bitmap.is_live(now)).map(|(key, _)| key.as_ref()).merge(small)
    }

    /// Only the bitmaps whose keys are names.
    pub fn listed<'a>(
        &'a self,
        prefix: &'a str,
        after: Option<&'a str>,
        now: Timestamp,
    ) -> impl Iterator<Item = (Name, NamedBitmap)> {
        let keys = self.live_keys(after.unwrap_or_default().max(prefix).as_bytes(), now);
        keys.skip_while(move |key| after.map(str::as_bytes) == Some(key))
            .take_while(move |key| key.starts_with(prefix.as_bytes()))
            .filter_map(|key| Some((BitmapKey::from(key).to_name()?, self.stored(key)?)))
    }

    pub fn expired(&self, now: Timestamp) -> impl Iterator<Item = &[u8]> {
        let large = self.expiries.iter().take_while(move |(end, _)| *end <= now).map(|(_, key)| key.as_ref());
        large.chain(self.small.expired(now.timestamp_millis()))
    }

    /// How many bitmaps there are, and how many of them have an expiry. Both count those that are yet to be swept away.
    pub fn counts(&self) -> (usize, usize) {
        (self.large.len() + self.small.len, self.expiries.len() + self.small.expiring)
    }

    /// The bitmaps that have any of the users, each with those, in the order of their keys.
    pub(in crate::ledger) fn holding<'a>(&'a self, users: &'a Bits) -> impl Iterator<Item = (BitmapKey, Bits)> {
        let large = self.large.iter().map(|(key, bitmap)| (key.as_ref(), users.and(&bitmap.bits)));
        let held = |entry: Entry| Bits::from_iter(entry.users().into_iter().filter(|user| users.contains(*user)));
        let small = self.small.starting_at(b"").map(move |entry| (entry.key, held(entry)));
        let all = large.merge_by(small, |one, other| one.0 < other.0);
        all.filter(|(_, held)| !held.is_empty()).map(|(key, held)| (key.into(), held))
    }

    /// True if nothing has been written since one was cloned from the other.
    pub(in crate::ledger) fn is_same_as(&self, other: &NamedBitmaps) -> bool {
        self.large.ptr_eq(&other.large) && self.small.pages.ptr_eq(&other.small.pages)
    }

    /// The keys of the bitmaps that were made, changed or deleted since `then` was cloned from this.
    pub(in crate::ledger) fn written_since(&self, then: &NamedBitmaps) -> BTreeSet<BitmapKey> {
        let large = differing_keys(&then.large, &self.large).cloned();
        large.chain(self.small.written_since(&then.small).map(BitmapKey::from)).collect()
    }
}

fn differing_keys<'a, V: PartialEq>(
    one: &'a imbl::OrdMap<BitmapKey, V>,
    other: &'a imbl::OrdMap<BitmapKey, V>,
) -> impl Iterator<Item = &'a BitmapKey> {
    one.diff(other).map(|difference| match difference {
        DiffItem::Add(key, _) | DiffItem::Update { new: (key, _), .. } | DiffItem::Remove(key, _) => key,
    })
}

/// Writing.
impl NamedBitmaps {
    /// Changes a bitmap, which is made if it is missing. `change` gives the tiles that it may have written.
    pub(in crate::ledger) fn edit(
        &mut self,
        key: &BitmapKey,
        changes: &mut Changes,
        change: impl FnOnce(&mut NamedBitmap) -> Vec<TileNo>,
    ) {
        if self.large.contains_key(key) {
            let (tiles, len) = self.edit_large(key, |bitmap| (change(bitmap), bitmap.bits.len()));
            changes.note_bitmap(key, tiles);
            if len <= SMALL_LEN {
                self.pack(key, changes);
            }
            return;
        }
        let mut bitmap = self.small.get(key.as_ref()).map(Entry::bitmap).unwrap_or_default();
        change(&mut bitmap);
        let is_small = bitmap.bits.len() <= SMALL_LEN;
        self.small.set(key, is_small.then_some(&bitmap), changes);
        if !is_small {
            changes.note_bitmap(key, bitmap.bits.tile_numbers());
            self.edit_large(key, |large| *large = bitmap);
        }
    }

    fn edit_large<T>(&mut self, key: &BitmapKey, change: impl FnOnce(&mut NamedBitmap) -> T) -> T {
        let bitmap = self.large.entry(key.clone()).or_default();
        let (old_end, outcome) = (bitmap.expires_at, change(bitmap));
        if old_end != bitmap.expires_at {
            old_end.into_iter().for_each(|end| _ = self.expiries.remove(&(end, key.clone())));
            self.expiries.extend(bitmap.expires_at.map(|end| (end, key.clone())));
        }
        outcome
    }

    /// Moves a bitmap from the large ones to the small.
    fn pack(&mut self, key: &BitmapKey, changes: &mut Changes) {
        let bitmap = self.remove(key, changes);
        self.small.set(key, Some(&bitmap), changes);
    }

    /// Gives what is left to be freed.
    pub(in crate::ledger) fn remove(&mut self, key: &BitmapKey, changes: &mut Changes) -> NamedBitmap {
        let Some(bitmap) = self.large.remove(key) else {
            self.small.set(key, None, changes);
            return NamedBitmap::default();
        };
        bitmap.expires_at.into_iter().for_each(|end| _ = self.expiries.remove(&(end, key.clone())));
        changes.note_bitmap(key, bitmap.bits.tile_numbers());
        changes.count_deleted(key, bitmap.bits.tile_numbers().len());
        bitmap
    }
}

/// As records.
impl NamedBitmaps {
    pub(in crate::ledger) fn record_keys(&self) -> impl Iterator<Item = RecordKey> {
        let large = self.large.iter().flat_map(|(name, bitmap)| {
            let tiles = bitmap.bits.tile_numbers().map(|tile| RecordKey::BitmapTile(name.clone(), tile));
            [RecordKey::Bitmap(name.clone())].into_iter().chain(tiles)
        });
        large.chain(self.small.pages.keys().cloned().map(RecordKey::SmallBitmaps))
    }

    /// Notes the records that have been written since `then` was cloned from this.
    pub(in crate::ledger) fn note_written_since(&self, then: &NamedBitmaps, changes: &mut Changes) {
        for key in differing_keys(&then.large, &self.large) {
            let [old, new] = [then, self].map(|all| all.large.get(key).map_or(Bits::EMPTY, |bitmap| &bitmap.bits));
            changes.note_bitmap(key, old.changed_tiles(new));
        }
        let pages = differing_keys(&then.small.pages, &self.small.pages);
        pages.for_each(|first| changes.note(RecordKey::SmallBitmaps(first.clone())));
    }

    pub(in crate::ledger) fn record(&self, key: &RecordKey) -> Option<Record> {
        Some(match key {
            RecordKey::Bitmap(name) => {
                let bitmap = self.large.get(name)?;
                Record::Bitmap {
                    expires_at_millis: bitmap.expires_at_millis(),
                    least_length_bytes: bitmap.least_length_bytes,
                }
            }
            RecordKey::BitmapTile(name, tile) => Record::Tile(self.large.get(name)?.bits.tile(*tile)?.clone()),
            RecordKey::SmallBitmaps(first) => Record::SmallBitmaps(self.small.pages.get(first)?.clone()),
            _ => return None,
        })
    }

    pub(in crate::ledger) fn load(&mut self, key: &RecordKey, record: Record) -> Option<()> {
        match (key, record) {
            (RecordKey::Bitmap(name), Record::Bitmap { expires_at_millis, least_length_bytes }) => {
                let end = expires_at_millis.and_then(DateTime::from_timestamp_millis);
                self.edit_large(name, |bitmap| {
                    (bitmap.expires_at, bitmap.least_length_bytes) = (end, least_length_bytes)
                });
            }
            (RecordKey::BitmapTile(name, number), Record::Tile(tile)) => {
                self.edit_large(name, |bitmap| bitmap.bits.set_tile(*number, Some(tile)));
            }
            (RecordKey::SmallBitmaps(first), Record::SmallBitmaps(page)) => self.small.set_page(first.clone(), page),
            _ => return None,
        }
        Some(())
    }

    /// Older releases stored every bitmap as a large one.
    pub(in crate::ledger) fn pack_small_ones(&mut self, changes: &mut Changes) {
        let small = self.large.iter().filter(|(_, bitmap)| bitmap.bits.len() <= SMALL_LEN);
        Vec::from_iter(small.map(|(key, _)| key.clone())).iter().for_each(|key| self.pack(key, changes));
    }
}
