//! A set as 64-bit words, for work on many neighbouring positions at once. Position 0 is the lowest bit of word 0.

use super::{Bits, Tile, block::Form, block_of, offset_in_tile, tile_of};

impl Bits {
    pub fn word(&self, index: u64) -> u64 {
        let first = (index * 64) as u16;
        match self.block(block_of(index * 64)).form() {
            Form::Words(words) => words[usize::from(first / 64)],
            Form::List(values) => {
                let from_first = &values[values.partition_point(|value| *value < first)..];
                from_first
                    .iter()
                    .take_while(|value| **value - first < 64)
                    .fold(0, |word, value| word | 1 << (value - first))
            }
        }
    }

    /// From `(index, word)` pairs in ascending order of index.
    pub fn from_words(words: &[(u64, u64)]) -> Bits {
        let tiles = words.chunk_by(|(a, _), (b, _)| tile_of(a * 64) == tile_of(b * 64)).filter_map(|same_tile| {
            let mut offsets = Vec::new();
            for &(index, word) in same_tile {
                offsets.extend((0..64).filter(|bit| word >> bit & 1 == 1).map(|bit| offset_in_tile(index * 64) + bit));
            }
            Some((tile_of(same_tile[0].0 * 64), Tile::from_sorted(&offsets)?))
        });
        tiles.collect::<Vec<_>>().into()
    }
}
