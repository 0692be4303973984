//! What one row records: its date and time, and what its statuses make of those.

use chrono::NaiveTime;

use super::{
    columns::Columns,
    passed_over::{Outcome, has_a_time},
};
use crate::files::{
    error::quoted,
    import::{
        collector::Entry,
        date_order::not_a_date,
        status::{Meaning, yes_or_no},
        status_tally::StatusTally,
        user_cell::NO_VALUE,
    },
    stamp::{self, Stamp},
    table::Row,
};

/// What a row's column of punch times holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ClockCell<'a> {
    /// There is no such column, or the date has its own time.
    NotRead,
    Empty,
    Time,
    /// It gives no time for this day, but the row has another punch, such as the one out.
    OtherPunch,
    /// Some other text, which may be a status such as `Absent`.
    Text(&'a str),
}

/// A row's date and time.
pub(super) struct When<'a> {
    pub stamp: Stamp,
    /// The cell that holds the date.
    pub cell: &'a str,
    clock: ClockCell<'a>,
}

impl When<'_> {
    /// A day that is signed needs a time that can be read, if it has one.
    #[inline]
    pub fn checked(self, entry: Entry) -> Result<Self, String> {
        match self.clock {
            ClockCell::Text(text) if entry != Entry::Excused && !Meaning::of(text).is_known() => {
                Err(format!("{} is not a time of day", quoted(text)))
            }
            _ => Ok(self),
        }
    }
}

/// Each error is the cause of a bad row.
pub(super) struct RowReader<'a> {
    pub columns: &'a Columns,
    /// Columns of times that are not read, such as when people went.
    pub other_clocks: Vec<usize>,
    pub statuses: StatusTally,
}

impl RowReader<'_> {
    #[inline]
    pub fn when<'r>(&self, row: &'r Row) -> Result<When<'r>, String> {
        let (cell, clock) = (row.cell(self.columns.date), self.columns.clock.map(|column| row.cell(column)));
        if let Some((punch, punch_cell)) = clock.and_then(|clock| Some((stamp::parse_stamp(clock)?, clock))) {
            let chosen = self.columns.is_date_chosen.then(|| stamp::parse_date_cell(cell)).flatten();
            return Ok(match chosen.filter(|chosen| !chosen.date.is_within_days(punch.date, 0)) {
                Some(stamp) => When { stamp, cell, clock: ClockCell::OtherPunch },
                None => When { stamp: punch, cell: punch_cell, clock: ClockCell::NotRead },
            });
        }
        let Some(mut stamp) = stamp::parse_date_cell(cell) else {
            let is_time = stamp::is_clock(cell);
            return Err(if is_time {
                format!("{} is a time with no date: `time_column` picks the dates", quoted(cell))
            } else {
                not_a_date(cell)
            });
        };
        let clock = match clock.filter(|_| !stamp.has_clock()).map(|text| (text, stamp::parse_punch_time(text))) {
            None => ClockCell::NotRead,
            Some((_, Some(time))) if time.clock == NaiveTime::MIN && self.has_only_zeros(row) => ClockCell::Empty,
            Some((_, Some(time))) => {
                stamp.time = Some(time);
                ClockCell::Time
            }
            Some((text, None)) if stamp::is_blank(text) || NO_VALUE.contains(&text) => match self.columns.departure {
                Some(departure) if has_a_time(row.cell(departure)) => ClockCell::OtherPunch,
                _ => ClockCell::Empty,
            },
            Some((text, None)) => ClockCell::Text(text),
        };
        Ok(When { stamp, cell, clock })
    }

    /// Reports write `00:00` for in and for out when somebody did not come. Alone, it may be a punch at midnight.
    fn has_only_zeros(&self, row: &Row) -> bool {
        let is_zero =
            |column: &usize| stamp::parse_time(row.cell(*column)).is_none_or(|time| time.clock == NaiveTime::MIN);
        !self.other_clocks.is_empty() && self.other_clocks.iter().rev().take(2).all(is_zero)
    }

    /// What to record for the row, if anything. `when` is missing if the row has no date that can be read.
    #[inline]
    pub fn outcome(&mut self, row: &Row, when: Option<&When>) -> Result<Outcome, String> {
        let clock = when.map_or(ClockCell::NotRead, |when| when.clock);
        let has_punch =
            matches!(clock, ClockCell::Time | ClockCell::OtherPunch) || when.is_some_and(|when| when.stamp.has_clock());
        if self.columns.is_export
            && let Some(&status) = self.columns.statuses.first()
        {
            return self.export_entry(row, status).map(|entry| Outcome { entry, has_punch, has_status: true });
        }
        // A file may have a status for the employee (`Active`) and one for the day. The first that is not `present` decides.
        let (mut decided, mut unclear) = (None, None);
        let in_clock_cell = if let ClockCell::Text(text) = clock {
            Some(text).filter(|text| Meaning::of(text).is_known())
        } else {
            None
        };
        for text in self.columns.statuses.iter().map(|column| row.cell(*column)).chain(in_clock_cell) {
            match self.statuses.count(text) {
                counted if !counted.meaning.is_known() => unclear = unclear.or(Some(counted)),
                counted => decided = decided.filter(|meaning| *meaning != Meaning::Signed).or(Some(counted.meaning)),
            }
        }
        for &(column, meaning) in &self.columns.flags {
            let said = match (yes_or_no(row.cell(column)), meaning) {
                (None, _) => return Err(format!("{} is neither yes nor no", quoted(row.cell(column)))),
                (Some(true), _) => meaning,
                (Some(false), Meaning::Signed) => Meaning::Away,
                (Some(false), _) => continue,
            };
            // Leave gives the reason for an absence, and being late is a way of having come.
            decided = decided.filter(|earlier| said != Meaning::Excused && *earlier != Meaning::Signed).or(Some(said));
        }
        let is_unpunched = clock == ClockCell::Empty;
        if let Some(unclear) = unclear
            .filter(|unclear| decided.is_none() && !has_punch && !(is_unpunched && unclear.meaning == Meaning::Blank))
        {
            self.statuses.doubt(unclear, is_unpunched);
        }
        let meaning = decided.unwrap_or(if is_unpunched { Meaning::Away } else { Meaning::Signed });
        // The timestamp of a row that says leave only tells when that was entered.
        let proves_presence = if meaning == Meaning::Excused { clock == ClockCell::Time } else { has_punch };
        let has_status = decided.is_some() || self.columns.flags.iter().any(|(_, meaning)| *meaning == Meaning::Absent);
        Ok(Outcome { entry: Entry::of(meaning, proves_presence), has_punch, has_status })
    }

    fn export_entry(&mut self, row: &Row, status: usize) -> Result<Option<Entry>, String> {
        let text = row.cell(status);
        match self.statuses.count(text).meaning {
            Meaning::Unknown => Err(format!("the status {} is not signed or excused", quoted(text))),
            Meaning::Signed => Ok(Some(Entry::Signed {
                late: parse_flag(row.cell(status + 1))?,
                made_up: parse_flag(row.cell(status + 2))?,
            })),
            meaning => Ok(Entry::of(meaning, false)),
        }
    }
}

/// Case is ignored, because a spreadsheet that opens an export saves `true` as `TRUE`.
fn parse_flag(cell: &str) -> Result<bool, String> {
    match cell {
        _ if cell.is_empty() || cell.eq_ignore_ascii_case("false") => Ok(false),
        _ if cell.eq_ignore_ascii_case("true") => Ok(true),
        _ => Err(format!("{} is not true or false", quoted(cell))),
    }
}
