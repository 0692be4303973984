//! What one row records: its date and time, and what its statuses make of those.

use chrono::NaiveTime;

use super::{
    columns::Columns,
    flags, further_times,
    times::{has_a_time, not_a_time},
};
use crate::files::{
    error::quoted,
    import::{
        collector::Entry, date_order::not_a_date, status::Meaning, status_tally::StatusTally, user_cell::NO_VALUE,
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
    /// True if the time comes from another cell than the date.
    pub fn has_time_beside_date(&self) -> bool {
        self.clock == ClockCell::Time
    }

    /// True if the date's own cell is all that can give the time.
    pub fn is_one_cell(&self) -> bool {
        self.clock == ClockCell::NotRead
    }

    /// A day that is signed needs a time that can be read, if it has one.
    #[inline]
    pub fn checked(self, entry: Entry) -> Result<Self, String> {
        match self.clock {
            ClockCell::Text(text) if entry != Entry::Excused && !Meaning::of(text).is_known() => Err(not_a_time(text)),
            _ => Ok(self),
        }
    }
}

/// What a row came to.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub entry: Option<Entry>,
    pub has_punch: bool,
    /// A status column said what to record.
    pub has_status: bool,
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
        let may_be_timestamp = clock.filter(|_| !self.columns.has_bare_times);
        if let Some((punch, punch_cell)) = may_be_timestamp.and_then(|clock| Some((stamp::parse_stamp(clock)?, clock)))
        {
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
        let Some(text) = clock.filter(|_| !stamp.has_clock()) else {
            return Ok(When { stamp, cell, clock: ClockCell::NotRead });
        };
        let bare_time = self.columns.has_bare_times.then(|| stamp::parse_bare_time(text)).flatten();
        let went = || {
            self.columns.departure.is_some_and(|departure| has_a_time(row.cell(departure)))
                || self.columns.further.iter().any(|further| further_times::has_time(*further, row))
        };
        let clock = match bare_time.or_else(|| stamp::parse_punch_time(text)) {
            Some(time) if time.clock == NaiveTime::MIN && self.has_only_zeros(row) => ClockCell::Empty,
            Some(time) => {
                stamp.time = Some(time);
                ClockCell::Time
            }
            None if !stamp::is_missing(text) && !NO_VALUE.contains(&text) => ClockCell::Text(text),
            None if went() => ClockCell::OtherPunch,
            None => ClockCell::Empty,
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
        if !self.columns.flags.is_empty() {
            decided = flags::apply(&self.columns.flags, row, decided)?;
        }
        let is_unpunched = clock == ClockCell::Empty;
        if let (Some(unclear), None, false) = (unclear, decided, has_punch) {
            let is_empty_throughout = is_unpunched && unclear.meaning == Meaning::Blank;
            if !is_empty_throughout {
                self.statuses.doubt(unclear, is_unpunched);
            }
        }
        let meaning = decided.unwrap_or(if is_unpunched { Meaning::Away } else { Meaning::Signed });
        // The timestamp of a row that says leave only tells when that was entered.
        let proves_presence = if meaning == Meaning::Excused { clock == ClockCell::Time } else { has_punch };
        let has_status = decided.is_some() || self.columns.flags.iter().any(|flag| flag.meaning == Meaning::Absent);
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
