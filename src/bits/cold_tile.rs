//! A tile whose blocks lie in a file. Each is read when it is asked for.

use std::sync::{Arc, OnceLock, Weak};

use super::{
    BLOCKS_PER_TILE, Block, BlockNo, Tile,
    block::Form,
    kernels::{self, Words},
    tile::Wide,
};
use crate::cold::{Contents, Fingerprint, Item};

/// A block is kept as a list of its values while that is shorter than its words.
const WORD_BYTES: usize = size_of::<Words>();

#[derive(Clone, Debug)]
pub struct ColdTile {
    pub(super) item: Arc<Item>,
    /// The offsets that differ from the file's.
    pub(super) flipped: Option<Tile>,
    pub(super) len: u64,
    /// The tile in memory that this one has taken the place of.
    pub(super) replaces: Weak<Wide>,
    fingerprint: OnceLock<Fingerprint>,
}

impl ColdTile {
    pub(super) fn new(item: Arc<Item>, replaces: Weak<Wide>) -> ColdTile {
        ColdTile { flipped: None, len: item.count().into(), replaces, fingerprint: item.fingerprint().into(), item }
    }

    /// With these offsets the other way round, which makes it `len` long.
    pub(super) fn flipping(&self, offsets: &Tile, len: u64) -> ColdTile {
        let flipped = match &self.flipped {
            Some(before) => Tile::from_bitmap(before.bitmap().xor(&offsets.bitmap())),
            None => Some(offsets.warm()),
        };
        ColdTile { item: self.item.clone(), flipped, len, replaces: Weak::new(), fingerprint: OnceLock::new() }
    }

    pub(super) fn block(&self, key: BlockNo) -> Block<'static> {
        let stored = match self.item.part_bytes(key as usize) {
            0 => Block::EMPTY,
            WORD_BYTES => {
                let mut words = kernels::zeros();
                self.item.read(key as usize, bytemuck::cast_slice_mut(&mut words[..]));
                Block::Owned(words)
            }
            bytes => {
                let mut values = vec![0; bytes / 2];
                self.item.read(key as usize, bytemuck::cast_slice_mut(&mut values));
                Block::list(values)
            }
        };
        match self.flipped.as_ref().map(|flipped| flipped.block(key)).filter(|flipped| !flipped.is_known_empty()) {
            Some(flipped) => stored.xor(flipped).into_owned(),
            None => stored,
        }
    }

    pub(super) fn contains(&self, offset: u32) -> bool {
        match self.block(offset >> 16).form() {
            Form::List(values) => values.binary_search(&(offset as u16)).is_ok(),
            Form::Words(words) => kernels::has(words, offset as u16),
        }
    }
}

impl Tile {
    /// Equal tiles give equal bytes, in whichever form they are held.
    pub fn contents(&self) -> Contents {
        let part = |block: Block| match block.count() as usize {
            count if 2 * count < WORD_BYTES => block.values().flat_map(u16::to_ne_bytes).collect(),
            _ => bytemuck::cast_slice(&block.into_words()[..]).to_vec(),
        };
        Contents { count: self.len() as u32, parts: (0..BLOCKS_PER_TILE).map(|key| part(self.block(key))).collect() }
    }

    /// That of its `contents`.
    pub fn fingerprint(&self) -> Fingerprint {
        let compute = || self.contents().fingerprint();
        self.as_cold().map_or_else(compute, |cold| *cold.fingerprint.get_or_init(compute))
    }
}
