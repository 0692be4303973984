//! The union or the intersection of stored sets in one block, where those are days on which few of the users sign.

use super::{BLOCKS_PER_TILE, Bits, Block, BlockNo, block::SHORT_LIST, containers, kernels};

/// With fewer sets, or shorter lists, `kernels::scatter_many` does not earn back the packing of its bytes.
const LEAST_SETS: usize = 12;
const LEAST_VALUES: usize = 400;
/// An intersection may be empty long before its last set, so only this many are read ahead.
const MOST_LISTS_AHEAD: usize = 8;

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

    /// The same as the `intersection` of the sets' blocks, and quicker where the first ones are long lists.
    pub fn intersection_of_sets(sets: impl Iterator<Item = &'a Bits> + Clone, block: BlockNo) -> Block<'a> {
        let tiles = sets.clone().take(MOST_LISTS_AHEAD).map_while(|set| set.tile(block / BLOCKS_PER_TILE));
        let long_lists =
            tiles.map_while(|tile| tile.list_with_next(block).filter(|list| list.values.len() > SHORT_LIST));
        let (mut lists, mut next, mut count) = ([&[][..]; MOST_LISTS_AHEAD], [&[][..]; MOST_LISTS_AHEAD], 0);
        for list in long_lists {
            (lists[count], next[count]) = (list.values, list.next);
            count += 1;
        }
        let [a, b, later @ ..] = &lists[..count] else { return Block::intersection(sets.map(|set| set.block(block))) };
        let shared = later.iter().fold(containers::intersect_lists(a, b, &next[..count]), |shared, list| {
            if shared.len() <= SHORT_LIST {
                kernels::filter_by_list(shared, list, true)
            } else {
                containers::intersect_lists(&shared, list, &[])
            }
        });
        Block::intersection([Block::list(shared)].into_iter().chain(sets.skip(count).map(|set| set.block(block))))
    }
}
