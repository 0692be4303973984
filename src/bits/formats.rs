//! Sets of 32-bit positions as other programs hold them: Redis strings and the portable Roaring format.

use std::io::{self, Write};

use croaring::{Bitmap, Portable};

use super::{Bits, Block, TILE_SHIFT, Tile, TileNo, block_of, blocks_in, kernels, tile_start};

const BLOCK_BYTES: usize = 8 * kernels::WORDS;
const TILE_BYTES: usize = 1 << (TILE_SHIFT - 3);

/// Builds a set from a Redis string that arrives in pieces. Position 0 is the highest bit of byte 0.
#[derive(Default)]
pub struct RedisDecoder {
    bits: Bits,
    next_tile: TileNo,
    pending_bytes: Vec<u8>,
}

impl RedisDecoder {
    pub fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(TILE_BYTES - self.pending_bytes.len()));
            self.pending_bytes.extend_from_slice(now);
            bytes = later;
            if self.pending_bytes.len() == TILE_BYTES {
                self.end_tile();
            }
        }
    }

    fn end_tile(&mut self) {
        self.pending_bytes.resize(self.pending_bytes.len().next_multiple_of(8), 0);
        let blocks = self.pending_bytes.chunks(BLOCK_BYTES).map(|bytes| {
            let mut words = kernels::zeros();
            for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
                *word = u64::from_be_bytes(*bytes).reverse_bits();
            }
            Block::Owned(words)
        });
        self.bits.set_tile(self.next_tile, Tile::from_blocks(blocks));
        self.next_tile += 1;
        self.pending_bytes.clear();
    }

    pub fn finish(mut self) -> Bits {
        self.end_tile();
        self.bits
    }
}

impl Bits {
    /// Writes the Redis string, which ends at the byte that holds the last position.
    pub fn write_redis(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(last_tile) = self.tile_numbers().last() else { return Ok(()) };
        let last_block = blocks_in(last_tile).rfind(|&block| self.block(block).count() > 0).unwrap_or_default();
        for block in block_of(0)..=last_block {
            let words = self.block(block).into_words();
            let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.reverse_bits().to_be_bytes()).collect();
            if block == last_block {
                bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |index| index + 1));
            }
            out.write_all(&bytes)?;
        }
        Ok(())
    }

    /// `None` unless the bytes are exactly one valid bitmap.
    pub fn from_roaring(bytes: &[u8]) -> Option<Bits> {
        let whole = Bitmap::try_deserialize::<Portable>(bytes)?;
        // The parser stops at the bitmap's end. If it can do without the last byte, something else follows the bitmap.
        if Bitmap::try_deserialize::<Portable>(&bytes[..bytes.len() - 1]).is_some() {
            return None;
        }
        let tile = |number: TileNo| {
            let blocks = blocks_in(number).map(|block| super::containers::borrow(&whole, block as u16));
            Some((number, Tile::from_blocks(blocks)?))
        };
        let tiles = 0..=whole.maximum().unwrap_or_default() >> TILE_SHIFT;
        Some(tiles.filter_map(tile).collect::<Vec<_>>().into())
    }

    /// The set must hold no position above 2^32 - 1.
    pub fn to_roaring(&self) -> Vec<u8> {
        let mut whole = Bitmap::new();
        for (number, tile) in self.tiles() {
            whole.or_inplace(&tile.bitmap().add_offset(tile_start(*number) as i64));
        }
        whole.run_optimize();
        whole.serialize::<Portable>()
    }
}

impl Write for RedisDecoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
