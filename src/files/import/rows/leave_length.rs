//! The columns that say how long leave is, in days or in hours.

use chrono::TimeDelta;

use crate::files::{import::words::Kind, stamp, table::Row};

/// Leave that is shorter than this is for a part of a day.
pub(super) const SHORTEST_WHOLE_DAY: TimeDelta = TimeDelta::hours(6);
const LONGEST_DAY_HOURS: f64 = 12.0;

#[derive(Clone, Copy)]
enum Unit {
    Days,
    Hours,
}

impl Unit {
    /// By a column's name, or by what follows the number in a cell.
    fn named_in(text: &str) -> Option<Unit> {
        let text = text.trim().to_lowercase();
        if text.contains("days") || text.contains('天') || ["d", "day"].contains(&&*text) {
            return Some(Unit::Days);
        }
        let is_short = text.starts_with(':') || ["h", "hr", "hour"].contains(&&*text);
        (is_short || text.contains("小时") || Kind::HoursWorked.is_in(&text)).then_some(Unit::Hours)
    }
}

pub(super) struct LengthColumn {
    column: usize,
    unit: Option<Unit>,
}

impl LengthColumn {
    pub fn named(column: usize, name: &str) -> Option<LengthColumn> {
        let unit = Unit::named_in(name);
        let is_length = (unit.is_some() || Kind::Duration.is_in(name)) && !Kind::Balance.is_in(name);
        is_length.then_some(LengthColumn { column, unit })
    }

    /// Hours give only a rough figure: a half, one, or two for any more.
    pub fn days(&self, row: &Row, is_one_day: bool) -> Option<f64> {
        let cell = row.cell(self.column);
        let unit = cell.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
        let amount = stamp::parse_amount(&cell[..cell.len() - unit.len()])?;
        let likely = if amount > if is_one_day { 1.0 } else { LONGEST_DAY_HOURS } { Unit::Hours } else { Unit::Days };
        match Unit::named_in(unit).or(self.unit).unwrap_or(likely) {
            Unit::Days => Some(amount),
            Unit::Hours if !stamp::has_digits_above_zero(cell) => None,
            Unit::Hours if amount < SHORTEST_WHOLE_DAY.num_hours() as f64 => Some(0.5),
            Unit::Hours => Some(if amount > LONGEST_DAY_HOURS { 2.0 } else { 1.0 }),
        }
    }
}
