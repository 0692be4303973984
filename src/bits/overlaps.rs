//! Counts how many positions one block shares with each of many others.

use super::{
    block::{Block, Form, SHORT_LIST},
    kernels::{self, BLOCKS_PER_TABLE, HolderTable},
};

/// Blocks that further ones are compared with.
///
/// Comparing two long lists takes a pass over a block's words. So such a list is also entered in a table, where one
/// lookup of a position answers for `BLOCKS_PER_TABLE` blocks at once.
#[derive(Default)]
pub struct Overlaps<'a> {
    blocks: Vec<Block<'a>>,
    /// For each block, whether it is in its table.
    is_in_table: Vec<bool>,
    /// One for each `BLOCKS_PER_TABLE` blocks, if any of them is a long list.
    tables: Vec<Option<Box<HolderTable>>>,
}

/// A block of words that holds few positions becomes a list. A list stays one.
fn listed_if_short(block: Block) -> Block {
    if matches!(block.form(), Form::Words(_)) { block.optimized() } else { block }
}

impl<'a> Overlaps<'a> {
    pub fn push(&mut self, block: Block<'a>) {
        let (index, block) = (self.blocks.len(), listed_if_short(block));
        self.tables.resize_with(index / BLOCKS_PER_TABLE + 1, || None);
        match block.form() {
            Form::List(values) if values.len() > SHORT_LIST => {
                let table = self.tables[index / BLOCKS_PER_TABLE].get_or_insert_with(kernels::empty_holder_table);
                values.iter().for_each(|value| table[usize::from(*value)] |= 1 << (index % BLOCKS_PER_TABLE));
                self.is_in_table.push(true);
            }
            _ => self.is_in_table.push(false),
        }
        self.blocks.push(block);
    }

    /// Adds to each total the size of the intersection of `other` with the block that was pushed at its index.
    pub fn count_and_each(&mut self, other: &Block, totals: &mut [u64]) {
        let other = listed_if_short(other.view());
        let Form::List(values) = other.form() else {
            // Words meet words fastest, so the long lists are turned into those, once.
            for block in self.blocks.iter_mut().filter(|block| matches!(block.form(), Form::List(_))) {
                *block = std::mem::replace(block, Block::EMPTY).optimized();
            }
            return other.count_and_each(&self.blocks, totals);
        };
        for (table, totals) in self.tables.iter().zip(totals.chunks_mut(BLOCKS_PER_TABLE)) {
            if let Some(table) = table {
                totals.iter_mut().zip(kernels::count_holders(values, table)).for_each(|(total, count)| *total += count);
            }
        }
        let mut optimized = None;
        for ((block, is_in_table), total) in self.blocks.iter().zip(&self.is_in_table).zip(totals) {
            if !is_in_table && !block.is_known_empty() {
                *total += optimized.get_or_insert_with(|| other.view().optimized()).count_and(block);
            }
        }
    }
}
