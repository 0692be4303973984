//! How many came on each day.

use serde::Serialize;
use utoipa::ToSchema;

use super::ReportInput;
use crate::{
    bits::Bits,
    ledger::{Day, DayRange},
};

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct DayCount {
    pub day: Day,
    pub count: u64,
}

pub fn day_counts(input: ReportInput, range: DayRange) -> Vec<DayCount> {
    let days: Vec<&Bits> = range.days().map(|day| input.activity.signed(day)).collect();
    let counts = match input.segment {
        None => days.iter().map(|users| users.len()).collect(),
        Some(_) => input.scan(range).totals(days.len(), |totals, block| {
            let Some(counted) = input.segment_users(block).map(|users| users.optimized()) else { return };
            totals.iter_mut().zip(&days).for_each(|(total, users)| *total += counted.count_and(&users.block(block)));
        }),
    };
    range.days().zip(counts).map(|(day, count)| DayCount { day, count }).collect()
}
