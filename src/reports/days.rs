//! How many came on each day, and in the days up to it.

use serde::Serialize;
use utoipa::ToSchema;

use super::{ReportInput, SignedDay};
use crate::{
    bits::Block,
    ledger::{Day, DayRange},
};

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct DayCount {
    pub day: Day,
    pub count: u64,
    /// The distinct users in the `window` days that end on this one. Null without `window`.
    pub rolling: Option<u64>,
}

pub fn day_counts(input: ReportInput, range: DayRange, window: Option<usize>) -> Vec<DayCount> {
    let days: Vec<SignedDay> = range.days().map(|day| input.day(day)).collect();
    let counts = match input.segment {
        None => days.iter().map(|users| users.len()).collect(),
        Some(_) => input.scan(range).totals(days.len(), |totals, block| {
            let Some(counted) = input.segment_users(block).map(|users| users.optimized()) else { return };
            totals.iter_mut().zip(&days).for_each(|(total, users)| *total += counted.count_and(&users.block(block)));
        }),
    };
    let mut rolling = window.into_iter().flat_map(|window| rolling_counts(input, range, window));
    range.days().zip(counts).map(|(day, count)| DayCount { day, count, rolling: rolling.next() }).collect()
}

/// The days are cut into stretches as long as the window. Any window is then the end of one stretch and the start of
/// the next, and both of those grow a day at a time. So each day is read twice, however long the window is.
fn rolling_counts(input: ReportInput, range: DayRange, window: usize) -> Vec<u64> {
    let all = (range.first - window as i32).through(range.last);
    let days: Vec<SignedDay> = all.days().map(|day| input.day(day)).collect();
    input.scan(all).totals(range.len(), |totals, block| {
        let Some(counted) = input.segment_users(block) else { return };
        let (stretches, later_stretches) = (days.chunks(window), days.chunks(window).skip(1));
        for ((earlier, later), totals) in stretches.zip(later_stretches).zip(totals.chunks_mut(window)) {
            // The last of these is the union of all the earlier stretch but its first day.
            let mut ends = vec![Block::EMPTY];
            for day in earlier[1..].iter().rev() {
                ends.push(ends[ends.len() - 1].view().or(day.block(block)).into_owned());
            }
            let mut start = Block::EMPTY;
            for ((day, end), total) in later.iter().zip(ends.iter().rev()).zip(totals) {
                start = start.or(day.block(block));
                *total += start.view().or(end.view()).and(counted.view()).count();
            }
        }
    })
}
