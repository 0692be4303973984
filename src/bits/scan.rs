//! Runs a function over every block of some tiles, on all cores, until told to stop.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use rayon::prelude::*;

use super::{Bits, Block, BlockNo, Counts, Tile, TileNo, blocks_in};

/// Rayon finishes one caller's work before it starts another's. So a scan hands over its tiles in waves of this many
/// for each thread, and other scans get a turn in between.
const TILES_PER_THREAD_AND_WAVE: usize = 64;

/// Set when nobody waits for a scan any more. What a stopped scan returns is incomplete and must be dropped.
#[derive(Clone, Default)]
pub struct StopFlag(Arc<AtomicBool>);

impl StopFlag {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The tiles to go through, in ascending order, and the flag that ends the work early.
pub struct Scan {
    tiles: Vec<TileNo>,
    stop: StopFlag,
}

impl Scan {
    pub fn new(tiles: impl IntoIterator<Item = TileNo>, stop: &StopFlag) -> Scan {
        let mut seen = Vec::new();
        for tile in tiles {
            seen.resize(seen.len().max(tile as usize + 1), false);
            seen[tile as usize] = true;
        }
        Scan { tiles: (0..).zip(seen).filter_map(|(tile, seen)| seen.then_some(tile)).collect(), stop: stop.clone() }
    }

    /// A scan of every tile that one of `sets` uses.
    pub fn over<'a>(sets: impl IntoIterator<Item = &'a Bits>, stop: &StopFlag) -> Scan {
        Scan::new(sets.into_iter().flat_map(Bits::tile_numbers), stop)
    }

    /// The blocks in ascending order, for work that ends early.
    pub fn blocks(&self) -> impl Iterator<Item = BlockNo> + '_ {
        self.tiles.iter().copied().flat_map(blocks_in).take_while(|_| !self.stop.is_set())
    }

    /// Folds all blocks in parallel. `visit` sees the blocks of each accumulator in ascending order, and the first
    /// argument of `merge` is the accumulator of the lower blocks.
    pub fn fold<T: Send>(
        &self,
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, BlockNo) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let visit_tile = |total: &mut T, tile| {
            blocks_in(tile).take_while(|_| !self.stop.is_set()).for_each(|block| visit(total, block));
        };
        self.fold_tiles(start, visit_tile, merge)
    }

    fn fold_tiles<T: Send>(
        &self,
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, TileNo) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let step = |mut total: T, tile: &TileNo| {
            visit(&mut total, *tile);
            total
        };
        let waves = self.tiles.chunks(TILES_PER_THREAD_AND_WAVE * rayon::current_num_threads());
        // Tasks of at most four tiles spread the work evenly, even when one core is also serving requests.
        let wave = |tiles: &[TileNo]| tiles.par_iter().with_max_len(4).fold(&start, step).reduce(&start, &merge);
        waves.take_while(|_| !self.stop.is_set()).map(wave).fold(start(), &merge)
    }

    pub fn count(&self, count: impl Fn(BlockNo) -> u64 + Sync) -> u64 {
        self.fold(|| 0, |total, block| *total += count(block), |a, b| a + b)
    }

    /// Adds up `len` totals side by side.
    pub fn totals(&self, len: usize, add: impl Fn(&mut [u64], BlockNo) + Sync) -> Vec<u64> {
        let merge = |a: Vec<u64>, b: Vec<u64>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
        self.fold(|| vec![0; len], |totals, block| add(totals, block), merge)
    }

    pub fn collect<'a>(&self, block: impl Fn(BlockNo) -> Block<'a> + Sync) -> Bits {
        let visit = |tiles: &mut Vec<_>, number| {
            tiles.extend(Tile::from_blocks(blocks_in(number).map(&block)).map(|tile| (number, tile)));
        };
        self.fold_tiles(Vec::new, visit, |a, b| [a, b].concat()).into()
    }

    /// Every position's count, as a set for each bit of the counts, from the lowest up.
    pub fn collect_counts(&self, counts: impl Fn(BlockNo) -> Counts + Sync) -> Vec<Bits> {
        let visit = |tiles: &mut Vec<(usize, TileNo, Tile)>, number| {
            let blocks: Vec<Counts> = blocks_in(number).map(&counts).collect();
            for bit in 0..blocks.iter().map(|counts| counts.planes().len()).max().unwrap_or(0) {
                let plane = blocks.iter().map(|counts| counts.planes().get(bit).map_or(Block::EMPTY, Block::view));
                tiles.extend(Tile::from_blocks(plane).map(|tile| (bit, number, tile)));
            }
        };
        let mut planes: Vec<Bits> = Vec::new();
        for (bit, number, tile) in self.fold_tiles(Vec::new, visit, |a, b| [a, b].concat()) {
            planes.resize_with(planes.len().max(bit + 1), Bits::default);
            planes[bit].set_tile(number, Some(tile));
        }
        planes
    }
}
