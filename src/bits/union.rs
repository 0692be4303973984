//! The union of many stored sets in one block, as of a month of days on which few of the users sign.

use super::{BLOCKS_PER_TILE, Bits, Block, BlockNo, kernels};

/// With fewer sets, or shorter lists, `kernels::scatter_many` does not earn back the packing of its bytes.
const LEAST_SETS: usize = 12;
const LEAST_VALUES: usize = 400;

impl<'a> Block<'a> {
    /// The same as the `union` of the sets' blocks, and quicker where many of those are long lists.
    pub fn union_of_sets(sets: impl ExactSizeIterator<Item = &'a Bits>, block: BlockNo) -> Block<'a> {
        let (are_many, mut lists) = (sets.len() >= LEAST_SETS, Vec::new());
        let others = Block::union(sets.filter_map(|set| set.tile(block / BLOCKS_PER_TILE)).filter_map(|tile| {
            let list = are_many.then(|| tile.list_with_next(block)).flatten();
            let Some(list) = list.filter(|list| list.values.len() >= LEAST_VALUES) else {
                return Some(tile.block(block));
            };
            lists.push(list);
            None
        }));
        if lists.is_empty() || others.is_full() {
            return others;
        }
        let mut words = others.into_words();
        kernels::scatter_many(&mut words, &mut lists);
        Block::Owned(words)
    }
}
