//! Finds the header of the table of people, among titles and other tables.

use super::columns::{Columns, time_choice};
use crate::files::{
    FileError, ImportOptions,
    import::{
        contents::Sample,
        grid,
        header::{self, columns_named, columns_named_any, has_a_date},
        user_column,
        words::Kind,
    },
    stamp,
    table::{Row, RowKind},
};

/// True if the row names the column of dates. A choice by number would fit any row, so the usual names are tried then.
fn names_time(row: &Row, options: &ImportOptions) -> bool {
    match time_choice(options) {
        choice if choice.is_by_name() => choice.column_in(row, 0).is_some(),
        _ => columns_named_any(row, [Kind::Timestamp, Kind::Date, Kind::Arrival]).next().is_some(),
    }
}

/// Whether a row looks like the header of this layout, like its data, or like neither.
pub fn classify(row: &Row, options: &ImportOptions) -> RowKind {
    if has_a_date(row) || row.cells().take(8).any(stamp::is_date) {
        let is_data = Columns::without_header(Sample(std::slice::from_ref(row)), options).is_some();
        return if is_data { RowKind::Data } else { RowKind::Other };
    }
    match (options.user.is_some() || user_column::is_named_in(row, options), names_time(row, options)) {
        (true, true) => RowKind::Header,
        (true, false) | (false, true) => RowKind::SomeNames,
        (false, false) => RowKind::Other,
    }
}

/// The rows under a header, up to the next table.
pub(super) fn rows_under<'a>(header: &Row, rest: &'a [Row], options: &ImportOptions) -> Sample<'a> {
    let starts_another =
        |row: &Row| !row.same_text_as(header) && !has_a_date(row) && user_column::is_named_in(row, options);
    // The first row may be a second row of the header.
    Sample(&rest[..rest.iter().skip(1).position(starts_another).map_or(rest.len(), |index| index + 1)])
}

/// Where in `head` the header stands: the first row that names the users, above a column of dates.
pub fn find_header(head: &[Row], options: &ImportOptions) -> Option<usize> {
    let is_header = |index: &usize| {
        let (row, rest) = (&head[*index], &head[index + 1..]);
        let names_users = user_column::is_named_in(row, options) || options.user.is_some() && row.filled() > 1;
        if has_a_date(row) || !(names_users || options.user.is_some() && names_time(row, options)) {
            return false;
        }
        let sample = rows_under(row, rest, options);
        let is_dated = Columns::find_time(row, sample, options)
            .is_some_and(|column| sample.has_any(column, |cell| stamp::parse_date_cell(cell).is_some()));
        // If no row has a date, each is refused as a bad row, unless the table is a grid with a column of such a name.
        is_dated
            || names_time(row, options)
                && Columns::find_dates(row, sample, options).is_some()
                && !is_above_a_grid(*index, head, options)
    };
    let mut headers = (0..head.len()).filter(is_header);
    let first = headers.next().or_else(|| above_first_date(head, options))?;
    let describes_a_meeting = columns_named(&head[first], Kind::Summary).next().is_some();
    Some(describes_a_meeting.then(|| headers.next()).flatten().unwrap_or(first))
}

fn is_above_a_grid(index: usize, head: &[Row], options: &ImportOptions) -> bool {
    grid::find_header(head, options).is_some_and(|grid| grid.abs_diff(index) <= 1)
}

/// With columns chosen by number, the names may all be unknown. The header is then the row above the first date.
fn above_first_date(head: &[Row], options: &ImportOptions) -> Option<usize> {
    user_column::choice(options).index().or(time_choice(options).index())?;
    let above = head.iter().position(|row| row.cells().any(stamp::is_date) && row.width() > 1)?.checked_sub(1)?;
    let time = Columns::find_time(&head[above], Sample(&head[above + 1..]), options)?;
    head[above].cell(time).contains(char::is_alphabetic).then_some(above)
}

/// A second row of the header names the parts of a group, such as `In` and `Out` under `Time`.
pub(super) fn joined_with_second_row(header: &Row, next: &Row) -> Option<Row> {
    let has_no_data =
        !next.cells().any(|cell| stamp::is_date(cell) || stamp::is_clock(cell) || cell.parse::<f64>().is_ok());
    // The cell that names the users spans both rows, which leaves it empty in the second.
    let starts_empty =
        header.cells().position(|cell| !cell.is_empty()).is_some_and(|first| next.cell(first).is_empty());
    let name = |column| match (header.cell(column), next.cell(column)) {
        (upper, "") => upper.to_string(),
        (upper, lower)
            if upper.is_empty()
                || Kind::Arrival.is(lower) && !Kind::PlanOrDuration.is_in(upper) && !Kind::Departure.is_in(upper) =>
        {
            lower.to_string()
        }
        (upper, lower) => format!("{upper} {lower}"),
    };
    let names = || Vec::from_iter((0..header.len().max(next.len())).map(name));
    (has_no_data
        && starts_empty
        && (0..next.len()).any(|column| header.cell(column).is_empty() && !next.cell(column).is_empty()))
    .then(|| Row::new(header.line, names().iter().map(String::as_str)))
}

/// The refusal of a file in which no header, and no row of data at the top, was found.
pub(super) fn not_found(head: &[Row], options: &ImportOptions) -> FileError {
    let names_users = |row: &Row| user_column::is_named_in(row, options);
    let row = match header::likeliest_header(head, |row| names_users(row) || names_time(row, options)) {
        Ok(row) => row,
        Err(error) => return error,
    };
    let (user, time) = (user_column::choice(options), time_choice(options));
    let has_user = options.user.is_some() || names_users(row) || user.column_in(row, 0).is_some();
    let has_time = if time.given.is_some() { time.column_in(row, 0).is_some() } else { names_time(row, options) };
    match (has_user, has_time, header::missing(row, &[user])) {
        (false, true, FileError::UnknownColumns(why)) => {
            FileError::UnknownColumns(format!("{why}. If it is one person's file, set `user`"))
        }
        (true, false, _) => header::missing(row, &[time]),
        _ => header::missing(row, &[user, time]),
    }
}
