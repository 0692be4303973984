//! A large change of a named bitmap, worked out beforehand.

use std::collections::BTreeSet;

use crate::bits::{Bits, StopFlag, TileNo};

/// Gives how many users the set gained, and how many it lost.
pub(in crate::ledger) fn add_and_remove(bits: &mut Bits, added: &Bits, removed: &Bits) -> (u64, u64) {
    let before = bits.len();
    bits.add_all(added);
    let most = bits.len();
    bits.remove_all(removed);
    (most - before, most - bits.len())
}

pub(in crate::ledger) struct PrecomputedBits {
    before: Bits,
    added: Bits,
    removed: Bits,
    after: Bits,
    gained_and_lost: (u64, u64),
}

impl PrecomputedBits {
    pub fn new(before: &Bits, added: Bits, removed: Bits, stop: &StopFlag) -> PrecomputedBits {
        if before.is_empty() && removed.is_empty() {
            // This shares the list of tiles, which with scattered ids is a fifth of the set.
            let (after, gained_and_lost) = (added.clone(), (added.len(), 0));
            return PrecomputedBits { before: Bits::default(), added, removed, after, gained_and_lost };
        }
        let (mut after, mut gained, mut lost) = (before.clone(), 0, 0);
        // Tile by tile, so that it can be stopped before the copies have filled the memory.
        let tiles: BTreeSet<TileNo> = added.tile_numbers().chain(removed.tile_numbers()).collect();
        for tile in tiles.into_iter().take_while(|_| !stop.is_set()).map(|tile| BTreeSet::from([tile])) {
            let (more, fewer) = add_and_remove(&mut after, &added.only_tiles(&tile), &removed.only_tiles(&tile));
            (gained, lost) = (gained + more, lost + fewer);
        }
        PrecomputedBits { before: before.clone(), added, removed, after, gained_and_lost: (gained, lost) }
    }

    /// The tiles that it may change.
    pub fn tiles(&self) -> impl Iterator<Item = TileNo> {
        self.added.tile_numbers().chain(self.removed.tile_numbers())
    }

    /// As `add_and_remove` on `current`, whose old tiles it keeps so that they are freed with it.
    pub fn install(&mut self, current: &mut Bits) -> (u64, u64) {
        let written: BTreeSet<TileNo> = self.before.changed_tiles(current).collect();
        let (added, removed) = (self.added.only_tiles(&written), self.removed.only_tiles(&written));
        let (gained_then, lost_then) = add_and_remove(&mut self.before.only_tiles(&written), &added, &removed);
        self.after.copy_tiles(current, &written);
        std::mem::swap(current, &mut self.after);
        let (gained_now, lost_now) = add_and_remove(current, &added, &removed);
        let (gained, lost) = self.gained_and_lost;
        (gained - gained_then + gained_now, lost - lost_then + lost_now)
    }
}
