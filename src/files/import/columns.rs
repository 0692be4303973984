//! Finds the header of a file of sign-ins, if it has one, and the columns to read.

use super::header::{self, Wanted, columns_named};
use crate::files::{
    FileError, ImportOptions, export, stamp,
    table::{Opening, Row, Table},
};

#[derive(Default)]
pub(super) struct Columns {
    pub user: usize,
    pub time: usize,
    /// The date for a row whose `time` is a time of day alone.
    pub date: Option<usize>,
    /// The time of day for a row whose `time` is a date alone.
    pub clock: Option<usize>,
    pub statuses: Vec<usize>,
    /// The one of them that is named `attendance`.
    pub attendance: Option<usize>,
    /// The header starts with the one that export writes.
    pub is_export: bool,
    header: Row,
}

fn wanted(options: &ImportOptions) -> [Wanted<'_>; 2] {
    [Wanted::user(options.user_column.as_deref()), Wanted::time(options.time_column.as_deref())]
}

pub(super) fn opening(row: &Row, options: &ImportOptions) -> Opening {
    let wanted = wanted(options);
    if header::is_header(row, &wanted) {
        Opening::Header
    } else if unnamed_columns(std::slice::from_ref(row), wanted).is_some() {
        Opening::Data
    } else {
        Opening::Other
    }
}

impl Columns {
    /// Leaves `table` at its first row of data.
    pub fn find(table: &mut Table, options: &ImportOptions) -> Result<Columns, FileError> {
        let wanted = wanted(options);
        let Some(index) = header_index(table.head(), wanted) else { return Columns::unnamed(table.head(), wanted) };
        let header = table.take_header(index)?;
        let [Some(user), Some(time)] = wanted.map(|column| column.column_in(&header)) else {
            return Err(header::unknown_columns(&[header], &wanted));
        };
        let rows = table.head();
        let is_other = |column: &usize| ![user, time].contains(column);
        let date = columns_named(&header, header::DATE).find(is_other).or_else(|| {
            let mut dated =
                (0..header.len()).filter(is_other).filter(|&at| count(rows, at, stamp::is_written_date) > 0);
            dated.next().filter(|_| dated.next().is_none() && count(rows, time, stamp::is_clock) > 0)
        });
        let clock = columns_named(&header, header::TIME)
            .chain(columns_named(&header, header::CLOCK))
            .filter(is_other)
            .find(|&column| count(rows, column, stamp::is_clock) > 0)
            // The first rows may all be absences, which have no time.
            .or_else(|| {
                let mut named = columns_named(&header, header::CLOCK).filter(is_other);
                named.find(|&column| count(rows, column, stamp::is_blank) == rows.len())
            });
        // People add columns of their own to an export, and change the case of its names.
        let is_export =
            export::days::HEADER.iter().enumerate().all(|(at, name)| header::same_name(header.cell(at), name));
        let named = columns_named(&header, if is_export { &["status"] } else { header::STATUS });
        let statuses = named.filter(is_other).collect();
        let attendance = columns_named(&header, &["attendance"]).next();
        Ok(Columns { user, time, date, clock, statuses, attendance, is_export, header })
    }

    fn unnamed(rows: &[Row], wanted: [Wanted; 2]) -> Result<Columns, FileError> {
        let (user, time) = unnamed_columns(rows, wanted).ok_or_else(|| header::unknown_columns(rows, &wanted))?;
        let clock = Some(time + 1).filter(|&next| next != user && count(rows, next, stamp::is_clock) > 0);
        Ok(Columns { user, time, clock, ..Columns::default() })
    }

    /// The user column comes first.
    pub fn used(&self) -> impl Iterator<Item = usize> {
        [Some(self.user), Some(self.time), self.date, self.clock]
            .into_iter()
            .flatten()
            .chain(self.statuses.iter().copied())
    }

    /// The column's header text, or else its number from 1.
    pub fn name(&self, column: usize) -> String {
        match self.header.cell(column) {
            "" => (column + 1).to_string(),
            name => name.into(),
        }
    }
}

fn count(rows: &[Row], column: usize, holds: fn(&str) -> bool) -> usize {
    rows.iter().filter(|row| holds(row.cell(column))).count()
}

fn header_index(head: &[Row], wanted: [Wanted; 2]) -> Option<usize> {
    head.iter().position(|row| header::is_header(row, &wanted)).or_else(|| {
        // With columns chosen by number, the names may all be unknown: the header is the row above the first date.
        wanted.iter().find_map(|column| column.number())?;
        let above = head.iter().position(|row| row.cells().any(stamp::is_date) && row.width() > 1)?.checked_sub(1)?;
        let name = head[above].cell(wanted[1].column_in(&head[above])?);
        name.contains(char::is_alphabetic).then_some(above)
    })
}

/// The user and time columns, if the first row is already data.
fn unnamed_columns(rows: &[Row], [user, time]: [Wanted; 2]) -> Option<(usize, usize)> {
    let first = rows.first().filter(|_| !user.needs_header() && !time.needs_header())?;
    let user = Some(user.number().unwrap_or(0)).filter(|user| *user < first.len())?;
    let may_be_time = |column: &usize| *column != user && time.number().is_none_or(|chosen| chosen == *column);
    let dated = (0..first.len()).filter(may_be_time).filter(|&column| stamp::is_date(first.cell(column)));
    let rank = |&column: &usize| match stamp::is_written_date(first.cell(column)) {
        true => usize::MAX,
        false => count(rows, column, stamp::is_date),
    };
    Some((user, dated.rev().max_by_key(rank)?))
}
