//! Reports on a number for each user, held in bit-sliced counters: frequency and leaderboards.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    ops::ControlFlow,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use serde::Serialize;
use utoipa::ToSchema;

use super::ReportInput;
use crate::{
    bits::{Bits, BlockNo, Counts, Scan, block_start},
    ledger::{DayRange, Streaks, UserId},
};

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct UsersByDays {
    pub days: u32,
    /// How many users signed in on exactly that many days.
    pub users: u64,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Leader {
    pub user: UserId,
    pub value: u32,
}

fn count_days(days: &[&Bits], block: BlockNo) -> Counts {
    Counts::of(days.iter().map(|users| users.block(block)))
}

pub fn frequency(input: ReportInput, range: DayRange) -> Vec<UsersByDays> {
    let days = input.days(range);
    let totals = input.scan(range).totals(days.len() + 1, |totals, block| {
        let Some(within) = input.within(block) else { return };
        count_days(&days, block).visit_descending(1, within, |count, users| {
            totals[count as usize] += users.count();
            ControlFlow::Continue(())
        });
    });
    (0..).zip(totals).filter(|(_, users)| *users > 0).map(|(days, users)| UsersByDays { days, users }).collect()
}

pub fn leaders_by_days(input: ReportInput, range: DayRange, limit: usize) -> Vec<Leader> {
    let days = input.days(range);
    leaders(input, input.scan(range), limit, |block, _| count_days(&days, block))
}

pub fn leaders_by_streak(input: ReportInput, limit: usize) -> Vec<Leader> {
    let streaks = Streaks::of(input.activity, input.today);
    leaders(input, streaks.scan(input.stop), limit, |block, least| streaks.counts(block, least))
}

/// The best so far, with the weakest on top: the lowest value, and of those the last in list order.
type Best = BinaryHeap<(Reverse<u32>, u64)>;

/// False if the entry is not among the best.
fn offer(best: &mut Best, limit: usize, entry: (Reverse<u32>, u64)) -> bool {
    if best.len() < limit {
        best.push(entry);
        return true;
    }
    best.peek_mut().filter(|weakest| entry < **weakest).map(|mut weakest| *weakest = entry).is_some()
}

/// `counts` is told the least value that still matters, and may get lower ones wrong.
fn leaders(
    input: ReportInput,
    scan: Scan,
    limit: usize,
    counts: impl Fn(BlockNo, u32) -> Counts + Sync,
) -> Vec<Leader> {
    // Once any thread has a full list, nobody below its weakest can lead.
    let floor = AtomicU32::new(1);
    let visit = |best: &mut Best, block| {
        let Some(within) = input.within(block) else { return };
        let least = floor.load(Relaxed);
        counts(block, least).visit_descending(least, within, |value, users| {
            let mut entries = users.values().map(|offset| (Reverse(value), block_start(block) + u64::from(offset)));
            if entries.all(|entry| offer(best, limit, entry)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        if let Some((Reverse(weakest), _)) = best.peek().filter(|_| best.len() == limit) {
            floor.fetch_max(*weakest, Relaxed);
        }
    };
    let merge = |mut best: Best, more: Best| {
        more.into_iter().for_each(|entry| _ = offer(&mut best, limit, entry));
        best
    };
    let best = scan.fold(Best::new, visit, merge).into_sorted_vec();
    best.into_iter().map(|(Reverse(value), user)| Leader { user: input.text_ids.id(user), value }).collect()
}
