//! Reads a file of sign-ins into bitmaps, in one pass.

use std::io::Read;

use chrono::TimeDelta;

use super::{
    bad_rows::BadRows,
    columns::{self, Columns},
    date_order::{ByDateOrder, date_in_order, day_in_range, not_a_date},
    status::RowStatus,
    user_cell::IdStyle,
};
use crate::{
    files::{
        DateOrder, FileError, ImportOptions, MakeRoom,
        error::quoted,
        formula,
        stamp::{Stamp, is_blank, parse_stamp, parse_time},
        table::{Row, with_table},
    },
    ledger::{Day, Dictionary, Punch, PunchCollector, Punches, Settings},
};

/// A user's own zone can be 26 hours ahead of the activity's, so an export may hold days that are not yet today.
const EXPORT_DAYS_AHEAD: i32 = 2;

/// What a file of sign-ins held.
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

/// The punches and the bad rows that were read so far.
#[derive(Clone, Default)]
struct PunchRows {
    book: PunchCollector,
    bad: BadRows,
}

pub fn read_sign_ins(
    input: impl Read,
    options: &ImportOptions,
    settings: &Settings,
    today: Day,
    make_room: MakeRoom,
) -> Result<SignIns, FileError> {
    with_table(input, options, make_room, &|row| columns::classify_row(row, options), |mut table| {
        let columns = Columns::find(&mut table, options)?;
        let id_style = IdStyle::new(options.exact_ids, columns.is_export);
        let reader = PunchReader { columns: &columns, settings, today };
        // An unquoted delimiter moves the cells after it. If it moves the date, the row fails anyway, so the number of
        // cells needs checking only when a column after the date is read.
        let reads_past_time = columns.used().any(|column| column > columns.time);
        let max_cells = if reads_past_time { table.max_cells() } else { usize::MAX };

        let (mut ids, mut by_order) = (Dictionary::default(), ByDateOrder::<PunchRows>::new(options.date_order));
        let (mut row, mut absent) = (Row::default(), 0);
        while table.read(&mut row)? {
            // Export escapes an id that really holds U+FFFD, so in such an id it is no sign of a wrong encoding.
            let skips_user_cell =
                columns.is_export && formula::has_escaped_replacement_character(row.cell(columns.user));
            row.check_encoding(columns.used().skip(usize::from(skips_user_cell)))?;
            let status = row.check_shape(max_cells).and_then(|()| RowStatus::of(&row, &columns));
            let stamp = reader.stamp(&row, status == Ok(RowStatus::Excused));
            if let Ok((stamp, cell)) = stamp {
                by_order.observe_date(stamp.date, row.line, cell)?;
            }
            match (status, id_style.read(row.cell(columns.user)), stamp) {
                (Ok(RowStatus::Absent), ..) => absent += 1,
                (Ok(RowStatus::Away), _, stamp) if !stamp.as_ref().is_ok_and(|(stamp, _)| stamp.has_clock()) => {
                    absent += 1
                }
                (Ok(status), Ok(user), Ok((stamp, cell))) => {
                    for (order, rows) in by_order.candidates() {
                        match reader.punch(stamp, order, status, cell) {
                            Ok((day, punch)) => {
                                status.punches(punch).for_each(|punch| rows.book.add(&mut ids, &user, day, punch));
                            }
                            Err(cause) => rows.bad.add(row.line, &cause),
                        }
                    }
                }
                (Err(cause), ..) | (_, Err(cause), _) | (.., Err(cause)) => {
                    by_order.candidates().for_each(|(_, rows)| rows.bad.add(row.line, &cause));
                }
            }
        }

        let PunchRows { book, bad } = by_order.finish()?;
        Ok(SignIns {
            skipped: absent + bad.count_or_refuse(options.skip_bad_rows)?,
            punches: book.finish(&ids),
            rows: table.rows_read(),
            user_column: columns.name(columns.user),
            time_column: columns.name(columns.time),
        })
    })
}

/// Turns a row's cells into a day and a punch. Each error is the cause of a bad row.
struct PunchReader<'a> {
    columns: &'a Columns,
    settings: &'a Settings,
    today: Day,
}

impl PunchReader<'_> {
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
    fn punch(&self, stamp: Stamp, order: DateOrder, status: RowStatus, cell: &str) -> Result<(Day, Punch), String> {
        let date = date_in_order(stamp.date, order, cell)?;
        let (date, punch) = stamp.time.map_or((date, Punch::Untimed), |time| {
            let written = date.and_time(time.clock);
            self.settings.punch_on_wall_clock(time.offset_seconds.map_or(written, |offset| {
                self.settings.time_zone.wall_clock((written - TimeDelta::seconds(offset.into())).and_utc())
            }))
        });
        let last_day = match status {
            _ if !self.columns.is_export => self.today,
            RowStatus::Excused => Day::LAST,
            _ => self.today + EXPORT_DAYS_AHEAD,
        };
        match day_in_range(date, cell)? {
            day if day > last_day => Err(format!("{} is after today, {}", quoted(cell), self.today)),
            day => Ok((day, punch)),
        }
    }
}
