//! A set of positions as a sorted list of tiles. Cloning is O(1), and a write copies only the tile that it touches.

use std::{
    collections::BTreeSet,
    ops::{Range, RangeInclusive},
    sync::{Arc, Weak},
};

use super::{
    BLOCKS_PER_TILE, Block, BlockNo, TILE_SHIFT, Tile, TileNo, block_of, block_start, block_within, blocks_in,
    offset_in_tile, tile_of, tile_start,
};

#[derive(Clone, Debug, Default)]
pub struct Bits {
    tiles: Option<Arc<TileList>>,
    len: u64,
}

/// The numbers and the tiles are in two lists of the same order. One list of pairs would be padded, and a search for a
/// number would read six times the memory.
#[derive(Clone, Debug, Default)]
struct TileList {
    numbers: Vec<TileNo>,
    tiles: Vec<Tile>,
}

/// Recognises a set that has not been written since, without keeping its tiles in memory. A write moves a set's list of
/// tiles to another address for as long as this holds the old one.
#[derive(Clone, Debug)]
pub struct Revision(Option<Weak<TileList>>);

static NO_TILES: TileList = TileList { numbers: Vec::new(), tiles: Vec::new() };

impl Bits {
    pub const EMPTY: &'static Bits = &Bits { tiles: None, len: 0 };

    pub fn from_range(range: Range<u64>) -> Bits {
        let tile = |number| {
            Some((number, Tile::from_blocks(blocks_in(number).map(|block| block_within(block, range.clone())))?))
        };
        (tile_of(range.start)..=tile_of(range.end)).filter_map(tile).collect::<Vec<_>>().into()
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// About how much memory it takes.
    pub fn estimated_bytes(&self) -> u64 {
        self.tile_numbers().filter_map(|number| self.tile(number)).map(Tile::estimated_bytes).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn revision(&self) -> Revision {
        Revision(self.tiles.as_ref().map(Arc::downgrade))
    }

    pub fn is_at(&self, revision: &Revision) -> bool {
        self.tiles.as_ref().map(Arc::as_ptr) == revision.0.as_ref().map(Weak::as_ptr)
    }

    pub fn has_cold_tiles(&self) -> bool {
        self.tiles().any(|(_, tile)| tile.is_cold())
    }

    fn tile_list(&self) -> &TileList {
        self.tiles.as_deref().unwrap_or(&NO_TILES)
    }

    fn tile_list_mut(&mut self) -> &mut TileList {
        Arc::make_mut(self.tiles.get_or_insert_default())
    }

    pub fn tiles(&self) -> impl Iterator<Item = (&TileNo, &Tile)> {
        self.tile_list().numbers.iter().zip(&self.tile_list().tiles)
    }

    pub fn tile_numbers(&self) -> impl ExactSizeIterator<Item = TileNo> + '_ {
        self.tile_list().numbers.iter().copied()
    }

    /// The index of a tile, or else the index at which it would be inserted.
    fn find(&self, number: TileNo) -> Result<usize, usize> {
        let numbers = &self.tile_list().numbers;
        // With dense ids a tile's number is its index, which saves the cache misses of a search.
        if numbers.get(number as usize) == Some(&number) { Ok(number as usize) } else { numbers.binary_search(&number) }
    }

    pub fn tile(&self, number: TileNo) -> Option<&Tile> {
        self.find(number).ok().map(|index| &self.tile_list().tiles[index])
    }

    pub fn set_tile(&mut self, number: TileNo, tile: Option<Tile>) {
        self.len = self.len + tile.as_ref().map_or(0, Tile::len) - self.tile(number).map_or(0, Tile::len);
        match (self.find(number), tile) {
            (Ok(index), Some(tile)) => self.tile_list_mut().tiles[index] = tile,
            (Ok(index), None) => {
                let TileList { numbers, tiles } = self.tile_list_mut();
                numbers.remove(index);
                tiles.remove(index);
            }
            (Err(index), Some(tile)) => {
                let TileList { numbers, tiles } = self.tile_list_mut();
                numbers.insert(index, number);
                tiles.insert(index, tile);
            }
            (Err(_), None) => {}
        }
    }

    pub fn block(&self, block: BlockNo) -> Block<'_> {
        self.tile(block / BLOCKS_PER_TILE).map_or(Block::EMPTY, |tile| tile.block(block))
    }

    pub fn contains(&self, position: u64) -> bool {
        self.tile(tile_of(position)).is_some_and(|tile| tile.contains(offset_in_tile(position)))
    }

    /// Sets or clears one position. Returns true if that changed it.
    pub fn set(&mut self, position: u64, value: bool) -> bool {
        let (number, offset) = (tile_of(position), offset_in_tile(position));
        match self.find(number) {
            Err(_) if !value => return false,
            Err(_) => self.set_tile(number, Tile::from_sorted(&[offset])),
            Ok(index) if self.tile_list().tiles[index].contains(offset) == value => return false,
            Ok(index) if value => {
                self.tile_list_mut().tiles[index].flip(offset, true);
                self.len += 1;
            }
            Ok(index) if self.tile_list().tiles[index].len() == 1 => self.set_tile(number, None),
            Ok(index) => {
                self.tile_list_mut().tiles[index].flip(offset, false);
                self.len -= 1;
            }
        }
        true
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.tiles()
            .flat_map(|(number, tile)| tile.to_vec().into_iter().map(|offset| tile_start(*number) + u64::from(offset)))
    }

    /// The part of the set that lies in these tiles.
    pub fn only_tiles(&self, numbers: &BTreeSet<TileNo>) -> Bits {
        numbers.iter().filter_map(|&number| Some((number, self.tile(number)?.clone()))).collect::<Vec<_>>().into()
    }

    /// Takes these tiles from `other`, or removes those that it lacks.
    pub fn copy_tiles(&mut self, other: &Bits, numbers: &BTreeSet<TileNo>) {
        numbers.iter().for_each(|&number| self.set_tile(number, other.tile(number).cloned()));
    }

    pub fn count_in(&self, range: RangeInclusive<u64>) -> u64 {
        let (first, last) = range.into_inner();
        let inside = self.tiles().filter(|(number, _)| (tile_of(first)..=tile_of(last)).contains(number));
        let count = |(number, tile): (&TileNo, &Tile)| {
            let (start, end) = (tile_start(*number), tile_start(number + 1) - 1);
            tile.count_in(offset_in_tile(first.max(start))..=offset_in_tile(last.min(end)))
        };
        inside.map(count).sum()
    }

    /// The first position in the range whose bit is `value`.
    pub fn position(&self, value: bool, range: RangeInclusive<u64>) -> Option<u64> {
        let len_without_value = if value { 0 } else { 1 << TILE_SHIFT };
        let tiles = tile_of(*range.start())..=tile_of(*range.end());
        let candidates = tiles.filter(|number| self.tile(*number).map_or(0, Tile::len) != len_without_value);
        let blocks = block_of(*range.start())..=block_of(*range.end());
        candidates.flat_map(blocks_in).filter(|number| blocks.contains(number)).find_map(|number| {
            let found = if value { self.block(number) } else { Block::FULL.minus(&self.block(number)) };
            let mut positions = found.values().map(|offset| block_start(number) + u64::from(offset));
            positions.find(|position| range.contains(position))
        })
    }

    /// The last position below `limit`, which is the start of a tile.
    pub fn last_below(&self, limit: u64) -> Option<u64> {
        let index = self.find(tile_of(limit)).unwrap_or_else(|index| index).checked_sub(1)?;
        let TileList { numbers, tiles } = self.tile_list();
        Some(tile_start(numbers[index]) + u64::from(tiles[index].last()?))
    }

    pub fn add_all(&mut self, other: &Bits) {
        if self.is_empty() {
            return self.clone_from(other);
        }
        for (number, tile) in other.tiles() {
            self.set_tile(*number, self.tile(*number).map_or_else(|| Some(tile.clone()), |ours| ours.or(tile)));
        }
    }

    pub fn remove_all(&mut self, other: &Bits) {
        for (number, tile) in other.tiles() {
            if let Some(ours) = self.tile(*number) {
                self.set_tile(*number, ours.without(tile));
            }
        }
    }

    pub fn and(&self, other: &Bits) -> Bits {
        let common = |(number, tile): (&TileNo, &Tile)| Some((*number, tile.filter_by(other.tile(*number)?, true)?));
        self.tiles().filter_map(common).collect::<Vec<_>>().into()
    }

    pub fn minus(&self, other: &Bits) -> Bits {
        let rest = |(number, tile): (&TileNo, &Tile)| {
            let rest = other.tile(*number).map_or_else(|| Some(tile.clone()), |other| tile.filter_by(other, false))?;
            // A tile that loses nothing stays shared.
            Some((*number, if rest.len() == tile.len() { tile.clone() } else { rest }))
        };
        self.tiles().filter_map(rest).collect::<Vec<_>>().into()
    }

    /// The same set, with the tiles of `other` in place of equal ones of its own. An equal set shares its list of tiles too.
    pub fn sharing_with(&self, other: &Bits) -> Bits {
        let shared = |(number, tile): (&TileNo, &Tile)| {
            (*number, other.tile(*number).filter(|twin| twin.is_equal_to(tile)).unwrap_or(tile).clone())
        };
        let shared = Bits::from(Vec::from_iter(self.tiles().map(shared)));
        if shared.changed_tiles(other).next().is_none() { other.clone() } else { shared }
    }

    /// Frees the spare capacity that single writes left, and stores consecutive positions as runs.
    pub fn compact(&mut self) {
        let compact = |(number, tile): (&TileNo, &Tile)| match tile {
            Tile::Thin(_) => Some((*number, tile.clone())),
            Tile::Wide(_) => Some((*number, Tile::from_bitmap(tile.bitmap().into_owned())?)),
        };
        *self = self.tiles().filter_map(compact).collect::<Vec<_>>().into();
    }

    /// The same set, with no tile in a file.
    pub fn warm(&self) -> Bits {
        if !self.has_cold_tiles() {
            return self.clone();
        }
        self.tiles().map(|(number, tile)| (*number, tile.warm())).collect::<Vec<_>>().into()
    }

    /// The positions below `limit` and the rest. `limit` is the start of a tile.
    pub fn split_at(&self, limit: u64) -> (Bits, Bits) {
        let (below, above) =
            Vec::from(self.clone()).into_iter().partition::<Vec<_>, _>(|(number, _)| *number < tile_of(limit));
        (below.into(), above.into())
    }

    /// The tiles that may differ between two versions of a set. It compares the addresses of all but thin ones,
    /// and may name a tile twice.
    pub fn changed_tiles<'a>(&'a self, other: &'a Bits) -> impl Iterator<Item = TileNo> + 'a {
        let untouched = std::ptr::eq(self.tile_list(), other.tile_list());
        let candidates = (!untouched).then(|| self.tile_numbers().chain(other.tile_numbers())).into_iter().flatten();
        candidates.filter(|&number| !self.tile(number).zip(other.tile(number)).is_some_and(|(a, b)| a.is_same_as(b)))
    }
}

impl From<Vec<(TileNo, Tile)>> for Bits {
    fn from(mut tiles: Vec<(TileNo, Tile)>) -> Bits {
        tiles.sort_by_key(|(number, _)| *number);
        tiles.dedup_by_key(|(number, _)| *number);
        let (numbers, tiles): (Vec<_>, Vec<_>) = tiles.into_iter().unzip();
        let len = tiles.iter().map(Tile::len).sum();
        Bits { len, tiles: (len > 0).then(|| Arc::new(TileList { numbers, tiles })) }
    }
}

impl From<Bits> for Vec<(TileNo, Tile)> {
    fn from(bits: Bits) -> Self {
        bits.tiles().map(|(number, tile)| (*number, tile.clone())).collect()
    }
}

impl FromIterator<u64> for Bits {
    fn from_iter<I: IntoIterator<Item = u64>>(positions: I) -> Bits {
        let mut positions: Vec<u64> = positions.into_iter().collect();
        positions.sort_unstable();
        positions.dedup();
        let tiles = positions.chunk_by(|a, b| tile_of(*a) == tile_of(*b)).filter_map(|same_tile| {
            let offsets: Vec<u32> = same_tile.iter().copied().map(offset_in_tile).collect();
            Some((tile_of(same_tile[0]), Tile::from_sorted(&offsets)?))
        });
        tiles.collect::<Vec<_>>().into()
    }
}
