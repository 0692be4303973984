//! Reads a file of sign-ins into bitmaps, in one pass.

use std::io::Read;

use chrono::TimeDelta;

use super::{
    columns::{self, Columns},
    date_order::{Readings, day_of, not_a_date, ordered},
    status::Status,
    user_cell::Ids,
};
use crate::{
    files::{
        DateOrder, FileError, ImportOptions,
        error::{BadRows, quoted},
        formula,
        stamp::{Stamp, is_blank, parse_stamp, parse_time},
        table::{MemoryCheck, Row, with_table},
    },
    ledger::{Day, Dictionary, Punch, PunchBook, Punches, Settings},
};

/// A user's own zone can be 26 hours ahead of the activity's, so an export may hold days that are not yet today.
const EXPORT_DAYS_AHEAD: i32 = 2;

#[derive(Debug)]
pub struct SignIns {
    pub punches: Punches,
    /// Rows of data, the skipped ones included.
    pub rows: u64,
    /// Rows that say absent, and bad rows.
    pub skipped: u64,
    pub user_column: String,
    pub time_column: String,
}

#[derive(Clone, Default)]
struct Tally {
    book: PunchBook,
    bad: BadRows,
}

pub fn read_sign_ins(
    input: impl Read,
    options: &ImportOptions,
    settings: &Settings,
    today: Day,
    check_memory: MemoryCheck,
) -> Result<SignIns, FileError> {
    with_table(input, options, check_memory, &|row| columns::opening(row, options), |mut table| {
        let columns = Columns::find(&mut table, options)?;
        let users = Ids::new(options.exact_ids, columns.is_export);
        let rules = Rules { columns: &columns, settings, today };
        // Cells that slip before the date make it unreadable. Only those after it could slip unseen.
        let reads_past_time = columns.used().any(|column| column > columns.time);
        let most_cells = if reads_past_time { table.most_cells() } else { usize::MAX };

        let (mut ids, mut tallies) = (Dictionary::default(), Readings::<Tally>::new(options.date_order));
        let (mut row, mut absent) = (Row::default(), 0);
        while table.read(&mut row)? {
            let is_vouched = columns.is_export && formula::vouches_for_replacement(row.cell(columns.user));
            row.check_encoding(columns.used().skip(usize::from(is_vouched)))?;
            let status = row.check_shape(most_cells).and_then(|()| Status::of(&row, &columns));
            let stamp = rules.stamp(&row, status == Ok(Status::Excused));
            if let Ok((stamp, cell)) = stamp {
                tallies.witness(stamp.date, row.line, cell)?;
            }
            match (status, users.read(row.cell(columns.user)), stamp) {
                (Ok(Status::Absent), ..) => absent += 1,
                (Ok(Status::Away), _, stamp) if !stamp.as_ref().is_ok_and(|(stamp, _)| stamp.has_clock()) => {
                    absent += 1
                }
                (Ok(status), Ok(user), Ok((stamp, cell))) => {
                    for (order, tally) in tallies.each() {
                        match rules.punch(stamp, order, status, cell) {
                            Ok((day, punch)) => {
                                status.punches(punch).for_each(|punch| tally.book.add(&mut ids, &user, day, punch));
                            }
                            Err(cause) => tally.bad.add(row.line, &cause),
                        }
                    }
                }
                (Err(cause), ..) | (_, Err(cause), _) | (.., Err(cause)) => {
                    tallies.each().for_each(|(_, tally)| tally.bad.add(row.line, &cause));
                }
            }
        }

        let Tally { book, bad } = tallies.finish()?;
        Ok(SignIns {
            skipped: absent + bad.skipped(options.skip_bad_rows)?,
            punches: book.finish(&ids),
            rows: table.rows(),
            user_column: columns.name(columns.user),
            time_column: columns.name(columns.time),
        })
    })
}

/// Turns a row's cells into a day. Errors are the causes of bad rows.
struct Rules<'a> {
    columns: &'a Columns,
    settings: &'a Settings,
    today: Day,
}

impl Rules<'_> {
    /// The row's date and time, and the cell that holds the date.
    #[inline]
    fn stamp<'r>(&self, row: &'r Row, is_excused: bool) -> Result<(Stamp, &'r str), String> {
        let cell = row.cell(self.columns.time);
        let Some(mut stamp) = parse_stamp(cell) else { return self.stamp_from_date_column(row, is_excused) };
        if let Some(clock) = self.columns.clock.map(|column| row.cell(column)).filter(|clock| !is_blank(clock))
            && !stamp.has_clock()
            && !is_excused
        {
            stamp.time = Some(parse_time(clock).ok_or_else(|| format!("{} is not a time of day", quoted(clock)))?);
        }
        Ok((stamp, cell))
    }

    /// For a row with a time of day alone, or with no time because the user was excused.
    fn stamp_from_date_column<'r>(&self, row: &'r Row, is_excused: bool) -> Result<(Stamp, &'r str), String> {
        let cell = row.cell(self.columns.time);
        match (self.columns.date.map(|column| row.cell(column)), parse_time(cell)) {
            (Some(date), time) if time.is_some() || is_excused => {
                Ok((Stamp { time, ..parse_stamp(date).ok_or_else(|| not_a_date(date))? }, date))
            }
            (None, Some(_)) => Err(format!("{} is a time with no date: `time_column` picks the dates", quoted(cell))),
            (Some(_), _) if cell.is_empty() => {
                Err(format!("{} is empty", quoted(&self.columns.name(self.columns.time))))
            }
            _ => Err(not_a_date(cell)),
        }
    }

    #[inline]
    fn punch(&self, stamp: Stamp, order: DateOrder, status: Status, cell: &str) -> Result<(Day, Punch), String> {
        let date = ordered(stamp.date, order, cell)?;
        let (date, punch) = stamp.time.map_or((date, Punch::Untimed), |time| {
            let written = date.and_time(time.clock);
            self.settings.punch_on_wall_clock(time.offset_seconds.map_or(written, |offset| {
                self.settings.time_zone.wall_clock((written - TimeDelta::seconds(offset.into())).and_utc())
            }))
        });
        let last_day = match status {
            _ if !self.columns.is_export => self.today,
            Status::Excused => Day::LAST,
            _ => self.today + EXPORT_DAYS_AHEAD,
        };
        match day_of(date, cell)? {
            day if day > last_day => Err(format!("{} is after today, {}", quoted(cell), self.today)),
            day => Ok((day, punch)),
        }
    }
}
