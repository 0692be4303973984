//! Remembers which records have changed, and in which batch, so that a checkpoint stores only those.

use hashbrown::HashMap;

use crate::bits::TileNo;
use crate::ledger::{Ledger, Name, RecordKey};

#[derive(Default)]
pub(in crate::ledger) struct Changes {
    /// The batch that is being applied.
    pub batch: u64,
    pub last_erasure: u64,
    /// The changed tiles in ascending order, each with its last batch. All tiles of a set are listed under the key of
    /// its tile 0, since a key for each would take more memory than a thin tile does.
    records: HashMap<RecordKey, Vec<(TileNo, u64)>>,
}

impl RecordKey {
    fn tile_mut(&mut self) -> Option<&mut TileNo> {
        match self {
            RecordKey::ActivityTile(_, _, tile) | RecordKey::BitmapTile(_, tile) => Some(tile),
            _ => None,
        }
    }
}

impl Changes {
    pub fn note(&mut self, mut key: RecordKey) {
        let tile = key.tile_mut().map_or(0, std::mem::take);
        let tiles = self.records.entry(key).or_default();
        match tiles.binary_search_by_key(&tile, |(tile, _)| *tile) {
            Ok(index) => tiles[index].1 = self.batch,
            Err(index) => tiles.insert(index, (tile, self.batch)),
        }
    }

    pub fn note_bitmap(&mut self, name: &Name, tiles: impl IntoIterator<Item = TileNo>) {
        self.note(RecordKey::Bitmap(name.clone()));
        tiles.into_iter().for_each(|tile| self.note(RecordKey::BitmapTile(name.clone(), tile)));
    }
}

impl Ledger {
    /// The records that batches after `batch` wrote or deleted, in order.
    pub fn changed_after(&self, batch: u64) -> impl Iterator<Item = RecordKey> + use<> {
        let later = |tiles: &[(TileNo, u64)]| -> Vec<TileNo> {
            tiles.iter().filter(|(_, last)| *last > batch).map(|(tile, _)| *tile).collect()
        };
        let sets: Vec<_> = self.changes.records.iter().map(|(key, tiles)| (key.clone(), later(tiles))).collect();
        // The sorting waits for the first item, by when the caller has let go of the ledger.
        let sorted = std::iter::once(sets).flat_map(|mut sets| {
            sets.sort_unstable();
            sets
        });
        sorted.flat_map(|(mut key, tiles)| {
            tiles.into_iter().map(move |tile| {
                key.tile_mut().into_iter().for_each(|own| *own = tile);
                key.clone()
            })
        })
    }

    /// Forgets the changes that a published checkpoint holds.
    pub fn forget_changes_through(&mut self, batch: u64) {
        self.changes.records.retain(|_, tiles| {
            tiles.retain(|(_, last)| *last > batch);
            !tiles.is_empty()
        });
        self.changes.records.shrink_to_fit();
    }

    /// The last batch that erased a user, or 0.
    pub fn last_erasure(&self) -> u64 {
        self.changes.last_erasure
    }
}
