//! Finds the header of a file of sign-ins, if it has one, and the columns to read.

use super::header::{self, RequiredColumn, columns_named};
use crate::files::{
    FileError, ImportOptions, export, stamp,
    table::{Row, RowKind, Table},
};

#[derive(Default)]
pub(super) struct Columns {
    pub user: usize,
    pub time: usize,
    /// The date for a row whose `time` is a time of day alone.
    pub date: Option<usize>,
    /// The time of day for a row whose `time` is a date alone.
    pub clock: Option<usize>,
    /// The columns that may say that the user was absent or excused.
    pub statuses: Vec<usize>,
    /// The column named `attendance`, in which `0` means absent.
    pub attendance: Option<usize>,
    /// The header starts with the one that export writes.
    pub is_export: bool,
    header: Row,
}

fn required_columns(options: &ImportOptions) -> [RequiredColumn<'_>; 2] {
    [RequiredColumn::user(options.user_column.as_deref()), RequiredColumn::time(options.time_column.as_deref())]
}

/// Whether a row looks like the header of a file of sign-ins, like its data, or like neither.
pub(super) fn classify_row(row: &Row, options: &ImportOptions) -> RowKind {
    let required = required_columns(options);
    if header::is_header(row, &required) {
        RowKind::Header
    } else if columns_without_header(std::slice::from_ref(row), required).is_some() {
        RowKind::Data
    } else {
        RowKind::Other
    }
}

impl Columns {
    /// Leaves `table` at its first row of data.
    pub fn find(table: &mut Table, options: &ImportOptions) -> Result<Columns, FileError> {
        let required = required_columns(options);
        let Some(index) = header_index(table.head(), required) else {
            return Columns::without_header(table.head(), required);
        };
        let header = table.take_header(index)?;
        let [Some(user), Some(time)] = required.map(|column| column.column_in(&header)) else {
            return Err(header::unknown_columns(&[header], &required));
        };
        let rows = table.head();
        let is_other = |column: &usize| ![user, time].contains(column);
        let date = columns_named(&header, header::DATE).find(is_other).or_else(|| {
            let mut dated =
                (0..header.len()).filter(is_other).filter(|&at| count_cells(rows, at, stamp::is_written_date) > 0);
            dated.next().filter(|_| dated.next().is_none() && count_cells(rows, time, stamp::is_clock) > 0)
        });
        let clock = columns_named(&header, header::TIME)
            .chain(columns_named(&header, header::CLOCK))
            .filter(is_other)
            .find(|&column| count_cells(rows, column, stamp::is_clock) > 0)
            // The first rows may all be absences, which have no time.
            .or_else(|| {
                let mut named = columns_named(&header, header::CLOCK).filter(is_other);
                named.find(|&column| count_cells(rows, column, stamp::is_blank) == rows.len())
            });
        // People add columns of their own to an export, and change the case of its names.
        let is_export =
            export::days::HEADER.iter().enumerate().all(|(at, name)| header::same_name(header.cell(at), name));
        let named = columns_named(&header, if is_export { &["status"] } else { header::STATUS });
        let statuses = named.filter(is_other).collect();
        let attendance = columns_named(&header, &["attendance"]).next();
        Ok(Columns { user, time, date, clock, statuses, attendance, is_export, header })
    }

    fn without_header(rows: &[Row], required: [RequiredColumn; 2]) -> Result<Columns, FileError> {
        let (user, time) =
            columns_without_header(rows, required).ok_or_else(|| header::unknown_columns(rows, &required))?;
        let clock = Some(time + 1).filter(|&next| next != user && count_cells(rows, next, stamp::is_clock) > 0);
        Ok(Columns { user, time, clock, ..Columns::default() })
    }

    /// Every column that is read, with the user column first.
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

/// How many of the rows have a cell in that column for which `holds` is true.
fn count_cells(rows: &[Row], column: usize, holds: fn(&str) -> bool) -> usize {
    rows.iter().filter(|row| holds(row.cell(column))).count()
}

fn header_index(head: &[Row], required: [RequiredColumn; 2]) -> Option<usize> {
    head.iter().position(|row| header::is_header(row, &required)).or_else(|| {
        // With columns chosen by number, the names may all be unknown: the header is the row above the first date.
        required.iter().find_map(|column| column.chosen_index())?;
        let above = head.iter().position(|row| row.cells().any(stamp::is_date) && row.width() > 1)?.checked_sub(1)?;
        let name = head[above].cell(required[1].column_in(&head[above])?);
        name.contains(char::is_alphabetic).then_some(above)
    })
}

/// The user and time columns of a file with no header. `None` unless the first row is already data.
fn columns_without_header(rows: &[Row], [user, time]: [RequiredColumn; 2]) -> Option<(usize, usize)> {
    let first = rows.first().filter(|_| !user.is_chosen_by_name() && !time.is_chosen_by_name())?;
    let user = Some(user.chosen_index().unwrap_or(0)).filter(|user| *user < first.len())?;
    let may_be_time = |column: &usize| *column != user && time.chosen_index().is_none_or(|chosen| chosen == *column);
    let dated = (0..first.len()).filter(may_be_time).filter(|&column| stamp::is_date(first.cell(column)));
    let rank = |&column: &usize| match stamp::is_written_date(first.cell(column)) {
        true => usize::MAX,
        false => count_cells(rows, column, stamp::is_date),
    };
    Some((user, dated.rev().max_by_key(rank)?))
}
