//! BITOP: how it combines its sources, and how a result that was worked out beforehand is brought up to date.

use std::collections::BTreeSet;

use super::{bitmap_key::BitmapKey, named_bitmaps::NamedBitmap};
use crate::{
    bits::{Bits, Block, BlockNo, Scan, StopFlag, Tile, TileNo, block_within, blocks_in, tile_of},
    ledger::{Cost, Day, LedgerSnapshot, Name},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BitOperation {
    And,
    Or,
    Xor,
    Not,
    /// In the first source, and in no other.
    Diff,
    /// In another source, and not in the first.
    Diff1,
    /// In the first source, and in another.
    AndOr,
    /// In exactly one source.
    One,
}

/// Where a source is stored. The event records what each source key was at that moment, so that replay need not look it up.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Missing,
    Bitmap(BitmapKey),
    SignedDay(Name, Day),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Combination {
    pub operation: BitOperation,
    pub sources: Vec<Source>,
}

impl Combination {
    pub(in crate::ledger) fn operands(&self, ledger: &LedgerSnapshot) -> Operands {
        let contents = |source: &Source| match source {
            Source::Missing => None,
            Source::Bitmap(key) => ledger.bitmaps.stored(key),
            Source::SignedDay(activity, day) => Some(NamedBitmap {
                bits: ledger.activities.0.get(activity)?.signed(*day).clone(),
                ..Default::default()
            }),
        };
        Operands::new(self.operation, self.sources.iter().map(|source| contents(source).unwrap_or_default()))
    }
}

/// An operation with the contents of its sources.
pub(in crate::ledger) struct Operands {
    operation: BitOperation,
    sets: Vec<Bits>,
    /// The length of the longest source, which is the result's.
    pub length_bytes: u64,
}

impl Operands {
    pub fn new(operation: BitOperation, sources: impl Iterator<Item = NamedBitmap>) -> Operands {
        let (lengths, sets): (Vec<_>, _) = sources.map(|source| (source.length_bytes(), source.bits)).unzip();
        Operands { operation, sets, length_bytes: lengths.into_iter().max().unwrap_or(0) }
    }

    /// The tiles that the result of a NOT can have beyond those of its source.
    fn tiles_by_length(&self) -> std::ops::Range<TileNo> {
        match (self.operation, self.length_bytes) {
            (BitOperation::Not, 1..) => 0..tile_of(self.length_bytes * 8 - 1) + 1,
            _ => 0..0,
        }
    }

    /// The tiles that the result can have. One may be named twice.
    fn tiles(&self) -> impl Iterator<Item = TileNo> {
        self.sets.iter().flat_map(Bits::tile_numbers).chain(self.tiles_by_length())
    }

    pub fn cost(&self) -> Cost {
        let tile_counts = || self.sets.iter().map(|set| set.tile_numbers().len());
        let result_tiles = tile_counts().max().unwrap_or(0).max(self.tiles_by_length().len());
        Cost::SMALL + Cost::of_reading_tiles(tile_counts().sum()) + Cost::of_tiles(result_tiles)
    }

    fn block(&self, block: BlockNo) -> Block<'_> {
        let mut blocks = self.sets.iter().map(|set| set.block(block));
        let mut first = || blocks.next().unwrap_or(Block::EMPTY);
        match self.operation {
            BitOperation::And => Block::intersection(blocks),
            BitOperation::Or => Block::union(blocks),
            BitOperation::Xor => blocks.fold(Block::EMPTY, Block::xor),
            BitOperation::Not => block_within(block, 0..self.length_bytes * 8).minus(&first()),
            BitOperation::Diff => first().minus(&Block::union(blocks)),
            BitOperation::Diff1 => {
                let first = first();
                Block::union(blocks).minus(&first)
            }
            BitOperation::AndOr => first().and(Block::union(blocks)),
            BitOperation::One => {
                let add = |(any, twice): (Block<'static>, Block<'static>), next: Block| {
                    let twice = twice.or(any.view().and(next.view()).into_owned());
                    (any.or(next.into_owned()), twice)
                };
                let (any, twice) = blocks.fold((Block::EMPTY, Block::EMPTY), add);
                any.minus(&twice)
            }
        }
    }

    fn tile(&self, number: TileNo) -> Option<Tile> {
        Tile::from_blocks(blocks_in(number).map(|block| self.block(block)))
    }

    /// On the calling thread, which is for the writer, since it must not wait for the report threads.
    pub fn combine_here(&self) -> Bits {
        let tiles = BTreeSet::from_iter(self.tiles()).into_iter();
        tiles.filter_map(|number| Some((number, self.tile(number)?))).collect::<Vec<_>>().into()
    }

    pub fn combine_in_parallel(&self, stop: &StopFlag) -> Bits {
        Scan::new(self.tiles(), stop).collect(|block| self.block(block))
    }

    /// Turns the result of `earlier`, which has the same sources, into this one. Only what was written since is redone.
    pub fn update(&self, earlier: &Operands, result: &mut Bits) {
        let written = self.sets.iter().zip(&earlier.sets).flat_map(|(now, then)| then.changed_tiles(now));
        let mut tiles = BTreeSet::from_iter(written);
        if self.length_bytes != earlier.length_bytes {
            let (one, other) = (self.tiles_by_length().end, earlier.tiles_by_length().end);
            tiles.extend(one.min(other).saturating_sub(1)..one.max(other));
        }
        tiles.into_iter().for_each(|number| result.set_tile(number, self.tile(number)));
    }
}
