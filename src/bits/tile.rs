//! One tile of a set: up to 2^20 positions, never empty, shared until it is written.

use std::{
    borrow::Cow,
    ops::RangeInclusive,
    sync::{Arc, Weak},
};

use croaring::{Bitmap, Portable};

use super::{
    BLOCK_SHIFT, BLOCKS_PER_TILE, BlockNo, TILE_SHIFT,
    block::{self, Block},
    cold_tile::ColdTile,
    containers::{self, Container},
    kernels::ListWithNext,
    thin::Thin,
};
use crate::cold::Item;

/// About what CRoaring spends on each container, besides its contents.
const CONTAINER_BYTES: u64 = 70;
/// A plain array is smaller than containers up to this length.
const THIN_LEN: usize = 512;
/// The portable Roaring format writes a container as a list up to this length, and as words above it.
const PORTABLE_LIST_LEN: u64 = 4096;
const PORTABLE_COOKIE: u32 = 12346;

/// It has only two variants, since a third would make each tile of scattered ids a sixth larger.
#[derive(Clone, Debug)]
pub enum Tile {
    Thin(Thin),
    Wide(Arc<Wide>),
}

#[derive(Clone, Debug)]
pub enum Wide {
    Roaring(Bitmap),
    Cold(Box<ColdTile>),
}

enum Form<'a> {
    Thin(&'a Thin),
    Roaring(&'a Bitmap),
    Cold(&'a ColdTile),
}

impl Tile {
    #[inline]
    fn form(&self) -> Form<'_> {
        match self {
            Tile::Thin(thin) => Form::Thin(thin),
            Tile::Wide(wide) => match &**wide {
                Wide::Roaring(bitmap) => Form::Roaring(bitmap),
                Wide::Cold(cold) => Form::Cold(cold),
            },
        }
    }

    fn roaring(bitmap: Bitmap) -> Tile {
        Tile::Wide(Arc::new(Wide::Roaring(bitmap)))
    }

    pub(super) fn from_sorted(offsets: &[u32]) -> Option<Tile> {
        match offsets.len() {
            0 => None,
            1..=THIN_LEN => Some(Tile::Thin(Thin::new(offsets))),
            _ => Tile::from_bitmap(Bitmap::of(offsets)),
        }
    }

    pub(super) fn from_bitmap(mut bitmap: Bitmap) -> Option<Tile> {
        if bitmap.cardinality() <= THIN_LEN as u64 {
            return Tile::from_sorted(&bitmap.to_vec());
        }
        bitmap.run_optimize();
        bitmap.shrink_to_fit();
        Some(Tile::roaring(bitmap))
    }

    /// Builds a tile from its blocks, in order. It writes them in the portable format and has CRoaring read that,
    /// because CRoaring has no other way to take a block's words as they are.
    pub fn from_blocks<'a>(blocks: impl IntoIterator<Item = Block<'a>>) -> Option<Tile> {
        let counted = (0u16..).zip(blocks).map(|(key, block)| (key, block.count(), block));
        let (full, others): (Vec<_>, Vec<_>) =
            counted.filter(|(_, count, _)| *count > 0).partition(|(_, count, _)| *count == 1 << BLOCK_SHIFT);
        let content_bytes = |count: u64| 2 * count.min(PORTABLE_LIST_LEN) as u32;
        let mut offset = 8 + 8 * others.len() as u32;
        let size = offset + others.iter().map(|(_, count, _)| content_bytes(*count)).sum::<u32>();
        let mut bytes = Vec::with_capacity(size as usize);
        bytes.extend([PORTABLE_COOKIE, others.len() as u32].map(u32::to_le_bytes).as_flattened());
        for (key, count, _) in &others {
            bytes.extend([*key, (count - 1) as u16].map(u16::to_le_bytes).as_flattened());
        }
        for (_, count, _) in &others {
            bytes.extend(offset.to_le_bytes());
            offset += content_bytes(*count);
        }
        for (_, count, block) in others {
            match block.form() {
                _ if count <= PORTABLE_LIST_LEN => bytes.extend(block.values().flat_map(u16::to_le_bytes)),
                block::Form::Words(words) => bytes.extend(words.iter().flat_map(|word| word.to_le_bytes())),
                block::Form::List(_) => bytes.extend(block.into_words().iter().flat_map(|word| word.to_le_bytes())),
            }
        }
        let mut bitmap = Bitmap::try_deserialize::<Portable>(&bytes).expect("the bytes were just written");
        let full = full.into_iter().map(|(key, ..)| u32::from(key));
        full.for_each(|key| bitmap.add_range(key << BLOCK_SHIFT..(key + 1) << BLOCK_SHIFT));
        Tile::from_bitmap(bitmap)
    }

    pub(super) fn bitmap(&self) -> Cow<'_, Bitmap> {
        match self.form() {
            Form::Thin(_) => Cow::Owned(Bitmap::of(&self.to_vec())),
            Form::Roaring(bitmap) => Cow::Borrowed(bitmap),
            Form::Cold(_) => Cow::Owned(self.warm().bitmap().into_owned()),
        }
    }

    /// True if it is sure, without reading them, that neither has been written since one was cloned from the other.
    pub fn is_same_as(&self, other: &Tile) -> bool {
        let replaces =
            |one: &Tile, other| one.as_cold().is_some_and(|cold| cold.replaces.as_ptr() == Arc::as_ptr(other));
        match (self, other) {
            (Tile::Thin(a), Tile::Thin(b)) => a == b,
            (Tile::Wide(a), Tile::Wide(b)) => Arc::ptr_eq(a, b) || replaces(self, b) || replaces(other, a),
            _ => false,
        }
    }

    pub fn is_equal_to(&self, other: &Tile) -> bool {
        match (self.form(), other.form()) {
            _ if self.is_same_as(other) => true,
            (Form::Roaring(a), Form::Roaring(b)) => a == b,
            (Form::Cold(a), Form::Cold(b)) if Arc::ptr_eq(&a.item, &b.item) => {
                a.flipped.as_ref().map(Tile::to_vec) == b.flipped.as_ref().map(Tile::to_vec)
            }
            _ => self.len() == other.len() && self.filter_by(other, false).is_none(),
        }
    }

    /// What it takes in memory, or would if it were not cold.
    pub fn estimated_bytes(&self) -> u64 {
        /// Its place in the set's list, and the start of its allocation.
        const TILE_BYTES: u64 = 40;
        TILE_BYTES
            + match self.form() {
                Form::Thin(_) => self.bytes_in_memory(),
                Form::Roaring(_) => self.bytes_in_memory() + CONTAINER_BYTES * BLOCKS_PER_TILE as u64,
                Form::Cold(cold) => cold.item.bytes(),
            }
    }

    /// The bytes of its positions that are not in a file.
    pub fn bytes_in_memory(&self) -> u64 {
        match self.form() {
            Form::Thin(_) => 3 * self.len(),
            Form::Roaring(bitmap) => bitmap.get_serialized_size_in_bytes::<Portable>() as u64,
            Form::Cold(cold) => cold.flipped.as_ref().map_or(0, Tile::bytes_in_memory),
        }
    }

    pub(super) fn len(&self) -> u64 {
        match self.form() {
            Form::Thin(thin) => thin.offsets().len() as u64,
            Form::Roaring(bitmap) => bitmap.cardinality(),
            Form::Cold(cold) => cold.len,
        }
    }

    #[inline]
    pub(super) fn contains(&self, offset: u32) -> bool {
        match self.form() {
            Form::Thin(thin) => thin.contains(offset),
            Form::Roaring(bitmap) => containers::contains(bitmap, offset),
            Form::Cold(cold) => cold.contains(offset),
        }
    }

    pub(super) fn last(&self) -> Option<u32> {
        match self.form() {
            Form::Thin(thin) => thin.offsets().next_back(),
            _ => self.bitmap().maximum(),
        }
    }

    pub(super) fn count_in(&self, range: RangeInclusive<u32>) -> u64 {
        match self.form() {
            Form::Thin(thin) => thin.offsets().filter(|offset| range.contains(offset)).count() as u64,
            Form::Cold(cold) if range == (0..=(1 << TILE_SHIFT) - 1) => cold.len,
            _ => self.bitmap().range_cardinality(range),
        }
    }

    pub(super) fn to_vec(&self) -> Vec<u32> {
        match self.form() {
            Form::Thin(thin) => thin.offsets().collect(),
            _ => self.bitmap().to_vec(),
        }
    }

    pub(super) fn block(&self, block: BlockNo) -> Block<'_> {
        let key = block % BLOCKS_PER_TILE;
        match self.form() {
            Form::Roaring(bitmap) => containers::borrow(bitmap, key as u16).into(),
            Form::Thin(thin) => Block::list(thin.block(key as u8)),
            Form::Cold(cold) => cold.block(key),
        }
    }

    /// The block, if it is stored as a list. Unlike `block`, it leaves prefetching the next one to the caller.
    pub(super) fn list_with_next(&self, block: BlockNo) -> Option<ListWithNext<'_>> {
        let Form::Roaring(bitmap) = self.form() else { return None };
        match containers::borrow_with_next_list(bitmap, (block % BLOCKS_PER_TILE) as u16) {
            (Container::List(values), next) => Some(ListWithNext { values, next }),
            _ => None,
        }
    }

    /// Adds an offset that is not there, or removes one that is not the only one.
    pub(super) fn flip(&mut self, offset: u32, adds: bool) {
        if self.as_cold().is_some() {
            *self = self.flipping(&Tile::Thin(Thin::new(&[offset])), adds);
        } else if let Tile::Wide(wide) = self
            && let Wide::Roaring(bitmap) = Arc::make_mut(wide)
        {
            if adds { bitmap.add(offset) } else { bitmap.remove(offset) }
        } else {
            let mut offsets = self.to_vec();
            match offsets.binary_search(&offset) {
                Ok(index) => _ = offsets.remove(index),
                Err(index) => offsets.insert(index, offset),
            }
            *self = match offsets.len() {
                ..=THIN_LEN => Tile::Thin(Thin::new(&offsets)),
                _ => Tile::roaring(Bitmap::of(&offsets)),
            };
        }
    }

    pub(super) fn or(&self, other: &Tile) -> Option<Tile> {
        match (self.form(), other.form()) {
            (Form::Thin(a), Form::Thin(b)) => {
                let mut both = Vec::from_iter(a.offsets().chain(b.offsets()));
                both.sort();
                both.dedup();
                Tile::from_sorted(&both)
            }
            (Form::Cold(_), _) => {
                Some(other.filter_by(self, false).map_or(self.clone(), |new| self.flipping(&new, true)))
            }
            _ => Tile::from_bitmap(self.bitmap().or(&other.bitmap())),
        }
    }

    /// As `filter_by` with false, but a cold tile that loses little stays cold.
    pub fn without(&self, other: &Tile) -> Option<Tile> {
        if self.as_cold().is_none() {
            return self.filter_by(other, false);
        }
        let Some(shared) = other.filter_by(self, true) else { return Some(self.clone()) };
        (shared.len() < self.len()).then(|| self.flipping(&shared, false))
    }

    /// Keeps the offsets that are in `other` if `keep_shared` is true, and otherwise those that are not.
    pub(super) fn filter_by(&self, other: &Tile, keep_shared: bool) -> Option<Tile> {
        match (self.form(), other.form()) {
            (Form::Cold(_), Form::Thin(_) | Form::Roaring(_)) if keep_shared => other.filter_by(self, true),
            // Only the blocks that matter are read.
            (Form::Cold(_), _) | (_, Form::Cold(_)) => {
                Tile::from_blocks((0..BLOCKS_PER_TILE).map(|key| match self.block(key) {
                    own if own.is_known_empty() => own,
                    own if keep_shared => own.and(other.block(key)),
                    own => own.minus(&other.block(key)),
                }))
            }
            (Form::Thin(thin), _) => {
                let kept = thin.offsets().filter(|&offset| other.contains(offset) == keep_shared);
                Tile::from_sorted(&kept.collect::<Vec<_>>())
            }
            (Form::Roaring(bitmap), _) if keep_shared => Tile::from_bitmap(bitmap.and(&other.bitmap())),
            (Form::Roaring(bitmap), _) => Tile::from_bitmap(bitmap.andnot(&other.bitmap())),
        }
    }
}

/// Between memory and a file.
impl Tile {
    /// `item` has the `contents` of the tile that it `replaces`, if there is one.
    pub fn cold(item: Arc<Item>, replaces: Option<&Tile>) -> Tile {
        let replaces = if let Some(Tile::Wide(wide)) = replaces { Arc::downgrade(wide) } else { Weak::new() };
        Tile::Wide(Arc::new(Wide::Cold(Box::new(ColdTile::new(item, replaces)))))
    }

    pub(super) fn as_cold(&self) -> Option<&ColdTile> {
        if let Form::Cold(cold) = self.form() { Some(cold) } else { None }
    }

    pub fn is_cold(&self) -> bool {
        self.as_cold().is_some()
    }

    /// The same tile, in memory.
    pub(super) fn warm(&self) -> Tile {
        let read = |cold: &ColdTile| Tile::from_blocks((0..BLOCKS_PER_TILE).map(|key| cold.block(key)));
        self.as_cold().and_then(read).unwrap_or_else(|| self.clone())
    }

    /// A cold tile with these offsets added, or else removed. After many it is as small in memory, and faster.
    fn flipping(&self, offsets: &Tile, adds: bool) -> Tile {
        let len = if adds { self.len() + offsets.len() } else { self.len() - offsets.len() };
        let cold = self.as_cold().expect("only a cold tile is flipped").flipping(offsets, len);
        let most = (THIN_LEN as u64).max(cold.item.bytes() / 4);
        let are_many = cold.flipped.as_ref().is_some_and(|flipped| flipped.len() > most);
        let tile = Tile::Wide(Arc::new(Wide::Cold(Box::new(cold))));
        if are_many { tile.warm() } else { tile }
    }
}

/// The two forms in which a tile is stored.
impl Tile {
    /// The ascending offsets of a thin tile. `None` for any other.
    pub fn thin_offsets(&self) -> Option<Vec<u32>> {
        let is_thin = matches!(self, Tile::Thin(_)) || self.is_cold() && self.len() <= THIN_LEN as u64;
        is_thin.then(|| self.to_vec())
    }

    /// In the portable Roaring format.
    pub fn to_portable(&self) -> Vec<u8> {
        self.warm().bitmap().serialize::<Portable>()
    }

    /// `None` unless there are offsets, and they ascend and lie within a tile.
    pub fn from_offsets(offsets: &[u32]) -> Option<Tile> {
        let is_valid = offsets.is_sorted_by(|a, b| a < b) && offsets.last()? >> TILE_SHIFT == 0;
        is_valid.then(|| Tile::Thin(Thin::new(offsets)))
    }

    /// `None` unless the bytes are a bitmap that is not empty, and lies within a tile.
    pub fn from_portable(bytes: &[u8]) -> Option<Tile> {
        let bitmap = Bitmap::try_deserialize::<Portable>(bytes)?;
        (bitmap.maximum()? >> TILE_SHIFT == 0).then(|| Tile::roaring(bitmap))
    }
}
