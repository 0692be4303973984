//! The stored sets that a question reads, taken from a snapshot so that it can be answered without the ledger.

use crate::bits::{Bits, Block, BlockNo};

/// An index into `Inputs`.
pub(in crate::ledger) type Input = u32;

#[derive(Debug, Default)]
pub(in crate::ledger) struct Inputs(pub Vec<Bits>);

impl Inputs {
    pub fn add(&mut self, bits: &Bits) -> Input {
        self.0.push(bits.clone());
        self.0.len() as Input - 1
    }

    /// Leaves out the empty sets.
    pub fn add_all<'a>(&mut self, sets: impl IntoIterator<Item = &'a Bits>) -> Vec<Input> {
        sets.into_iter().filter(|bits| !bits.is_empty()).map(|bits| self.add(bits)).collect()
    }

    /// The sets of a bit-sliced number, with an empty one for each bit that is missing below the highest.
    pub fn add_planes<'a>(&mut self, planes: impl Iterator<Item = (u8, &'a Bits)>) -> Vec<Input> {
        let mut added = Vec::new();
        for (bit, users) in planes {
            added.resize_with(bit.into(), || self.add(Bits::EMPTY));
            added.push(self.add(users));
        }
        added
    }

    pub fn block(&self, input: Input, block: BlockNo) -> Block<'_> {
        self.0[input as usize].block(block)
    }

    pub fn union(&self, inputs: &[Input], block: BlockNo) -> Block<'_> {
        Block::union_of_sets(inputs.iter().map(|input| &self.0[*input as usize]), block)
    }

    pub fn intersection(&self, inputs: &[Input], block: BlockNo) -> Block<'_> {
        Block::intersection_of_sets(inputs.iter().map(|input| &self.0[*input as usize]), block)
    }
}
