//! What one row records: its date and time, and what its statuses make of those.

use chrono::NaiveTime;

use super::{
    columns::Columns,
    flags, further_times,
    proof::TimedAbsences,
    when::{ClockCell, When},
};
use crate::{
    files::{
        error::quoted,
        import::{
            collector::Entry,
            date_order::not_a_date,
            memo::Memo,
            status::Meaning,
            status_tally::{Counted, StatusTally},
            user_cell::NO_VALUE,
        },
        stamp,
        table::Row,
    },
    ledger::Refusal,
};

/// What a row came to.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub entry: Option<Entry>,
    /// It says that the user did not come, which a day off does not.
    pub is_absence: bool,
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
    /// What a row means that has no status and no column of times.
    pub bare_rows: Meaning,
    pub timed_absences: TimedAbsences,
    /// Whether a note, or a kind in a register of leave, stands for leave.
    pub is_leave: Memo<bool>,
}

impl RowReader<'_> {
    #[inline]
    pub fn when<'r>(&self, row: &'r Row) -> Result<When<'r>, Refusal> {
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
                refusal!(time_without_date at "time_column" =>
                    "{cell} is a time with no date: `time_column` picks the dates", cell = quoted(cell))
            } else {
                not_a_date(cell)
            });
        };
        stamp.time = stamp.time.filter(|_| !self.columns.reads_only_dates);
        let Some(text) = clock.filter(|_| !stamp.has_clock()) else {
            return Ok(When { stamp, cell, clock: ClockCell::NotRead });
        };
        let bare_time = self.columns.has_bare_times.then(|| stamp::parse_bare_time(text)).flatten();
        let went = || self.columns.further.iter().any(|further| further_times::has_time(*further, row));
        let clock = match bare_time.or_else(|| stamp::parse_punch_time(text)) {
            Some(time) if time.clock == NaiveTime::MIN && self.has_only_zeros(row) => ClockCell::Empty,
            Some(time) => {
                stamp.time = Some(time);
                ClockCell::Time
            }
            None if !(stamp::is_missing(text)
                || NO_VALUE.contains(&text)
                || Meaning::of(text).is_known() && went()) =>
            {
                ClockCell::Text(text)
            }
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
    pub fn outcome(&mut self, row: &Row, when: Option<&When>) -> Result<Outcome, Refusal> {
        let clock = when.map_or(ClockCell::NotRead, |when| when.clock);
        let has_punch =
            matches!(clock, ClockCell::Time | ClockCell::OtherPunch) || when.is_some_and(|when| when.stamp.has_clock());
        if self.columns.left_out.is_some_and(|flag| flag.answer(row) == Some(true)) {
            return Ok(Outcome { entry: None, is_absence: false, has_punch, has_status: true });
        } else if self.columns.is_export
            && let Some(&status) = self.columns.statuses.first()
        {
            return self.export_entry(row, status).map(|entry| Outcome {
                entry,
                is_absence: false,
                has_punch,
                has_status: true,
            });
        } else if let Some(register) = &self.columns.register {
            let entry = Entry::of(register.meaning(row, &mut self.statuses, &mut self.is_leave), false);
            return Ok(Outcome { entry, is_absence: false, has_punch, has_status: true });
        }
        // A file may have a status for the employee (`Active`) and one for the day.
        let (mut decided, mut unclear, mut says_present, mut says_absent) = (None, None, false, false);
        let in_clock_cell = if let ClockCell::Text(text) = clock {
            Some(text).filter(|text| Meaning::of(text).is_known())
        } else {
            None
        };
        for text in self.columns.statuses.iter().map(|column| row.cell(*column)).chain(in_clock_cell) {
            match self.statuses.count(text) {
                counted if counted.meaning == Meaning::Unknown => unclear = Some(counted),
                counted if counted.meaning == Meaning::Blank => unclear = unclear.or(Some(counted)),
                Counted { meaning, .. } => {
                    decided = decided.max(Some(meaning));
                    says_present |= matches!(meaning, Meaning::Signed | Meaning::Late);
                    says_absent |= meaning.is_absence();
                }
            }
        }
        if !self.columns.flags.is_empty() {
            decided = flags::apply(&self.columns.flags, row, decided)?;
        }
        let has_status = decided.is_some() || self.columns.flags.iter().any(|flag| flag.meaning == Meaning::Absent);
        let Some(meaning) = decided else {
            let meaning = if has_punch { Meaning::Signed } else { self.by_default(row, clock, unclear) };
            return Ok(Outcome {
                entry: Entry::of(meaning, false),
                is_absence: meaning.is_absence(),
                has_punch,
                has_status,
            });
        };
        // Reports write `00:00` for those who did not come.
        let is_zero = || when.and_then(|when| when.stamp.time).is_some_and(|time| time.clock == NaiveTime::MIN);
        let is_proved =
            has_punch && self.columns.times_are.outweigh(meaning) && !(clock == ClockCell::Time && is_zero());
        if meaning.is_absence() || meaning == Meaning::Excused {
            self.timed_absences.count(row.line, is_proved);
        }
        // A row that says both is held against itself later, as two rows would be.
        let says_both = says_present && says_absent && !has_punch && meaning != Meaning::Excused;
        let is_absence = says_both || meaning.is_absence() && !is_proved;
        Ok(Outcome { entry: Entry::of(meaning, is_proved || says_both), is_absence, has_punch, has_status })
    }

    /// What a row means that has neither a punch nor a status that is understood.
    #[inline]
    fn by_default(&mut self, row: &Row, clock: ClockCell, unclear: Option<Counted>) -> Meaning {
        let is_unpunched = clock == ClockCell::Empty;
        match unclear.filter(|unclear| !is_unpunched || unclear.meaning != Meaning::Blank) {
            Some(unclear) => {
                self.statuses.doubt(unclear);
                let is_usual = unclear.meaning == Meaning::Blank && !self.statuses.says_who_came;
                if is_usual { Meaning::Signed } else { Meaning::Unknown }
            }
            None if !is_unpunched => self.bare_rows,
            None if self.columns.leave_notes.is_some_and(|notes| self.is_leave.of(row.cell(notes))) => Meaning::Excused,
            None => Meaning::Away,
        }
    }

    fn export_entry(&mut self, row: &Row, status: usize) -> Result<Option<Entry>, Refusal> {
        let text = row.cell(status);
        match self.statuses.count(text).meaning {
            Meaning::Unknown => Err(refusal!(bad_export_status => "the status {cell} is not signed or excused",
                cell = quoted(text))),
            Meaning::Signed => Ok(Some(Entry::Signed {
                late: parse_flag(row.cell(status + 1))?,
                made_up: parse_flag(row.cell(status + 2))?,
            })),
            Meaning::Blank => Ok(Entry::of(Meaning::Signed, false)),
            meaning => Ok(Entry::of(meaning, false)),
        }
    }
}

/// Case is ignored, because a spreadsheet that opens an export saves `true` as `TRUE`.
fn parse_flag(cell: &str) -> Result<bool, Refusal> {
    match cell {
        _ if cell.is_empty() || cell.eq_ignore_ascii_case("false") => Ok(false),
        _ if cell.eq_ignore_ascii_case("true") => Ok(true),
        _ => Err(refusal!(not_true_or_false => "{cell} is not true or false", cell = quoted(cell))),
    }
}
