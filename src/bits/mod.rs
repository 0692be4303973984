//! Tiled bitmaps and their kernels. Nothing here knows of dates or users.
//!
//! A set (`Bits`) is a sorted list of tiles (`Tile`), each of 2^20 positions. To evaluate an expression, a `Scan` goes
//! through the tiles one `Block` of 2^16 positions at a time, and the loops in `kernels.rs` combine the blocks.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod cold_tile;
mod containers;
mod counts;
mod formats;
#[cfg(test)]
mod kernel_tests;
mod kernels;
mod many_sets;
mod overlaps;
mod scan;
mod set;
#[cfg(test)]
mod tests;
mod thin;
mod tile;
mod words;

pub use block::Block;
pub use counts::{Counter, Counts};
pub use formats::RedisDecoder;
pub use overlaps::Overlaps;
pub use scan::{Scan, StopFlag};
pub use set::{Bits, Revision};
pub use tile::Tile;

/// A tile holds 2^20 positions: the unit of copying, storing and parallel work.
const TILE_SHIFT: u32 = 20;
/// A block holds 2^16 positions, 8 KB as plain words: the unit of evaluation, which fits the L1 cache.
const BLOCK_SHIFT: u32 = 16;
const BLOCKS_PER_TILE: u32 = 1 << (TILE_SHIFT - BLOCK_SHIFT);

pub type TileNo = u32;
pub type BlockNo = u32;

pub fn tile_of(position: u64) -> TileNo {
    (position >> TILE_SHIFT) as TileNo
}

pub fn block_of(position: u64) -> BlockNo {
    (position >> BLOCK_SHIFT) as BlockNo
}

pub fn block_start(block: BlockNo) -> u64 {
    u64::from(block) << BLOCK_SHIFT
}

/// The positions of a block that lie in the range.
pub fn block_within(block: BlockNo, range: std::ops::Range<u64>) -> Block<'static> {
    let (start, end) = (block_start(block).max(range.start), block_start(block + 1).min(range.end));
    Block::from_runs((start < end).then(|| (start as u16, (end - 1) as u16)))
}

pub fn blocks_in(tile: TileNo) -> std::ops::Range<BlockNo> {
    tile * BLOCKS_PER_TILE..(tile + 1) * BLOCKS_PER_TILE
}

pub fn tile_start(tile: TileNo) -> u64 {
    u64::from(tile) << TILE_SHIFT
}

fn offset_in_tile(position: u64) -> u32 {
    (position & ((1 << TILE_SHIFT) - 1)) as u32
}
