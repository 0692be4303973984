//! The one evaluator of sets. A plan is an expression bound to a snapshot's bitmaps, and is evaluated block by block.

use std::{collections::BTreeSet, ops::RangeInclusive};

use super::inputs::{Input, Inputs};
use crate::{
    bits::{
        Bits, Block, BlockNo, Counts, Scan, StopFlag, Tile, TileNo, block_of, block_start, block_within, blocks_in,
        tile_of,
    },
    ledger::{
        Cost, Day, Name,
        freezes::zone_groups::ZoneGroup,
        streaks::days_backwards::{DaysBackwards, TotalOfEveryone},
        workplace::days_off::DaysOff,
    },
};

#[derive(Debug)]
pub(in crate::ledger) enum Node {
    Input(Input),
    Range(RangeInclusive<u64>),
    And(Vec<Node>),
    Or(Vec<Node>),
    Xor(Vec<Node>),
    Minus(Vec<Node>),
    /// The users who are in at least this many of the sets.
    AtLeast(u32, DailySets),
    /// The users whose streak is at least this long.
    Streak(u32, TotalOfEveryone),
    /// The users of the first set, who are in one of the groups and have missed one of that group's days.
    Missing(Box<Node>, Vec<(ZoneGroup, DaysBackwards)>),
}

/// A set for each of some days.
#[derive(Debug)]
pub(in crate::ledger) enum DailySets {
    Stored(Vec<Input>),
    /// The users whose mark counts. With `DaysOff`, it counts only on their working days.
    Counting(Vec<MarkedDay>, Option<DaysOff>),
    /// The roster's members who missed each required day of the walk.
    Missed {
        roster: Input,
        walk: DaysBackwards,
    },
}

/// A day's mark, which counts for the users who are in all of `marked` and in none of `unless`.
#[derive(Debug)]
pub(in crate::ledger) struct MarkedDay {
    pub day: Day,
    pub marked: Vec<Input>,
    pub unless: Vec<Input>,
}

impl Inputs {
    fn at_least<'a>(least: u32, len: usize, blocks: impl Iterator<Item = Block<'a>>) -> Block<'a> {
        match least as usize {
            least if least > len => Block::EMPTY,
            1 => Block::union(blocks),
            least if least == len => Block::intersection(blocks),
            _ => Counts::of(blocks).at_least(least),
        }
    }

    fn evaluate<'a>(&'a self, node: &'a Node, block: BlockNo) -> Block<'a> {
        let each = |nodes: &'a [Node]| nodes.iter().map(move |node| self.evaluate(node, block));
        match node {
            Node::Input(input) => self.block(*input, block),
            Node::Range(range) => block_within(block, *range.start()..range.end().saturating_add(1)),
            Node::And(nodes) => Block::intersection(each(nodes)),
            Node::Or(nodes) => Block::union(each(nodes)),
            Node::Xor(nodes) => each(nodes).fold(Block::EMPTY, Block::xor),
            Node::Minus(nodes) => match self.evaluate(&nodes[0], block) {
                first if first.is_known_empty() => first,
                first => first.minus(&Block::union(each(&nodes[1..]))),
            },
            Node::AtLeast(1, DailySets::Stored(inputs)) => self.union(inputs, block),
            Node::AtLeast(least, DailySets::Stored(inputs)) if *least as usize == inputs.len() => {
                self.intersection(inputs, block)
            }
            Node::AtLeast(least, DailySets::Stored(inputs)) => {
                Inputs::at_least(*least, inputs.len(), inputs.iter().map(|input| self.block(*input, block)))
            }
            Node::AtLeast(least, DailySets::Missed { roster, walk }) => {
                let roster = self.block(*roster, block);
                if roster.is_known_empty() {
                    return roster;
                }
                let missed = walk
                    .blocks(self, block)
                    .filter_map(|day| Some(roster.view().minus(&day.exempt?).minus(&day.signed).into_owned()));
                Inputs::at_least(*least, walk.required_days(), missed)
            }
            Node::Streak(least, streaks) => streaks.at_least(self, block, *least),
            Node::Missing(users, groups) => {
                let users = self.evaluate(users, block);
                let missing = |(group, days): &(ZoneGroup, DaysBackwards)| {
                    days.missed_any(self, block, users.view().and(group.block(self, block))).into_owned()
                };
                Block::union(groups.iter().filter(|_| !users.is_known_empty()).map(missing))
            }
            Node::AtLeast(least, DailySets::Counting(days, days_off)) => {
                let days_off = days_off.as_ref().map(|days_off| days_off.in_block(self, block));
                let day = |MarkedDay { day, marked, unless }: &'a MarkedDay| {
                    let users = Block::intersection(marked.iter().map(|input| self.block(*input, block)));
                    days_off
                        .iter()
                        .fold(users.minus(&self.union(unless, block)), |users, off| users.minus(&off.on(*day)))
                };
                Inputs::at_least(*least, days.len(), days.iter().map(day))
            }
        }
    }
}

impl Node {
    fn range_tiles(&self, tiles: &mut Vec<RangeInclusive<TileNo>>) {
        match self {
            Node::Range(range) => tiles.push(tile_of(*range.start())..=tile_of(*range.end())),
            Node::And(nodes) | Node::Or(nodes) | Node::Xor(nodes) | Node::Minus(nodes) => {
                nodes.iter().for_each(|node| node.range_tiles(tiles));
            }
            Node::Input(_) | Node::AtLeast(..) | Node::Streak(..) | Node::Missing(..) => {}
        }
    }
}

#[derive(Debug)]
pub struct Plan {
    pub(in crate::ledger) root: Node,
    pub(in crate::ledger) inputs: Inputs,
    /// The inputs that are named bitmaps.
    pub(in crate::ledger) bitmaps: Vec<(Name, Input)>,
}

impl Plan {
    fn scan(&self, stop: &StopFlag) -> Scan {
        let mut ranges = Vec::new();
        self.root.range_tiles(&mut ranges);
        Scan::new(self.inputs.0.iter().flat_map(Bits::tile_numbers).chain(ranges.into_iter().flatten()), stop)
    }

    fn block(&self, block: BlockNo) -> Block<'_> {
        self.inputs.evaluate(&self.root, block)
    }

    /// Counts the users block by block, without building their set.
    pub fn count(&self, stop: &StopFlag) -> u64 {
        match self.root {
            Node::Input(input) => self.inputs.0[input as usize].len(),
            _ => self.scan(stop).count(|block| self.block(block).count()),
        }
    }

    pub fn collect(&self, stop: &StopFlag) -> Bits {
        self.scan(stop).collect(|block| self.block(block))
    }

    /// The first `limit` members from `start` on. Only the blocks that they lie in, and empty ones between, are evaluated.
    pub fn page(&self, start: u64, limit: usize, stop: &StopFlag) -> Vec<u64> {
        let mut users = Vec::new();
        for number in self.scan(stop).blocks().skip_while(|&number| number < block_of(start)) {
            if users.len() == limit {
                break;
            }
            let block = self.block(number);
            let members = block.values().map(|offset| block_start(number) + u64::from(offset));
            users.extend(members.skip_while(|&user| user < start).take(limit - users.len()));
        }
        users
    }

    /// The tiles of the result that differ if the named bitmap `name` holds `bits`, and all other inputs are as they were.
    /// `None` if that would cost more than `budget`.
    pub(in crate::ledger) fn tiles_if_changed(
        &self,
        name: &Name,
        bits: &Bits,
        budget: Cost,
    ) -> Option<Vec<(TileNo, Option<Tile>)>> {
        let uses: Vec<Input> = self.bitmaps.iter().filter(|(used, _)| used == name).map(|(_, input)| *input).collect();
        let Some(&first_use) = uses.first() else { return Some(Vec::new()) };
        let changed: BTreeSet<TileNo> = self.inputs.0[first_use as usize].changed_tiles(bits).collect();
        if changed.is_empty() {
            return Some(Vec::new());
        }
        if Cost::of_tiles(changed.len() * self.inputs.0.len()) > budget {
            return None;
        }
        let mut inputs = Inputs(self.inputs.0.clone());
        uses.iter().for_each(|input| inputs.0[*input as usize] = bits.clone());
        let redo = |tile| (tile, Tile::from_blocks(blocks_in(tile).map(|block| inputs.evaluate(&self.root, block))));
        Some(changed.into_iter().map(redo).collect())
    }
}
