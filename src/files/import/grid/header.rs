//! A grid's header, which may take several rows, and what the titles above it add.

use std::ops::Range;

use chrono::{Datelike, NaiveDate};

use super::{
    day_row::{Heading, day_number, headings},
    days::dates_of,
    titles::{Period, legend},
};
use crate::files::{
    FileError, ImportOptions,
    error::quoted,
    import::{
        status::Meaning,
        user_column,
        words::{self, Kind},
    },
    table::{Row, Table},
};

pub(super) struct Header {
    /// Each column's name, from whichever row of the header has one.
    pub names: Row,
    pub days: Vec<DayColumn>,
    /// What the titles say that symbols mean.
    pub legend: Vec<(String, Meaning)>,
}

pub(super) struct DayColumn {
    pub column: usize,
    /// `None` for a column such as the 30th of February.
    pub date: Option<NaiveDate>,
    pub name: String,
    /// The columns after it that have no heading of their own, as `Out` has after `In`.
    pub others: Range<usize>,
}

/// True for a row under the days that only names their weekdays or their parts.
fn is_part_of_header(row: &Row, days: &[(usize, Heading)]) -> bool {
    let cells = || days.iter().map(|(column, _)| row.cell(*column)).filter(|cell| !cell.is_empty());
    let is_weekdays = cells().count() * 2 > days.len()
        && cells().all(|cell| Kind::Weekdays.is(cell))
        && cells().any(|cell| Some(cell) != cells().next());
    is_weekdays || cells().next().is_some() && cells().all(|cell| Kind::Arrival.is(cell) || Kind::Status.is(cell))
}

/// A month that was taken from a title must fit the weekdays in the header.
fn check_weekdays(day_rows: &[Row], days: &[DayColumn]) -> Result<(), FileError> {
    for (row, day) in day_rows.iter().flat_map(|row| days.iter().map(move |day| (row, day))) {
        let cell = row.cell(day.column);
        let weekdays = day_number(cell).map_or_else(|| words::weekdays(cell), |(_, weekdays)| weekdays);
        if let Some(date) = day.date.filter(|date| {
            !weekdays.is_empty() && !weekdays.contains(&(date.weekday().num_days_from_monday() as usize))
        }) {
            let why = format!(
                "line {} has {} above {date}, which is a {}. Set `month` to the grid's own",
                row.line,
                quoted(cell),
                date.weekday()
            );
            return Err(FileError::AmbiguousDate(why));
        }
    }
    Ok(())
}

/// Takes the header and the titles off the table. `index` is where the row of days stands.
pub(super) fn take_header(table: &mut Table, index: usize, options: &ImportOptions) -> Result<Header, FileError> {
    let sheet_name = table.sheet_name().map(String::from);
    let head = table.head();
    let (day_row, headings) = (&head[index], headings(&head[index]));
    let is_day = |column: usize| headings.iter().any(|(day, _)| *day == column);
    let names_users = |row: &Row| user_column::is_named_in(row, options);
    let is_under = |row: &&Row| is_part_of_header(row, &headings) || !names_users(day_row) && names_users(row);
    let last = index + head[index + 1..].iter().take(2).take_while(is_under).count();
    let first =
        index - usize::from(index > 0 && !head[index..=last].iter().any(names_users) && names_users(&head[index - 1]));

    let name = |column| {
        if is_day(column) {
            day_row.cell(column)
        } else {
            head[first..=last].iter().map(|row| row.cell(column)).rfind(|cell| !cell.is_empty()).unwrap_or_default()
        }
    };
    let names = Row::new(day_row.line, (0..head[first..=last].iter().map(Row::len).max().unwrap_or(0)).map(name));
    let text_of = |row: &Row| Vec::from_iter(row.cells().filter(|cell| !cell.is_empty())).join(" ");
    let corner = Vec::from_iter((0..headings[0].0).map(|column| day_row.cell(column))).join(" ");
    let mut period = Period::of(head[..index].iter().map(text_of).chain([corner]), options.date_order);
    if period.month().is_none() {
        period = Period::of(head[..index].iter().map(text_of).chain(sheet_name), options.date_order);
    }
    let next_heading = |column: usize| (column + 1..day_row.len()).find(|next| !day_row.cell(*next).is_empty());
    let usual_others = headings.get(1).map_or(0, |(second, _)| second - headings[0].0 - 1);
    let days = headings.iter().zip(dates_of(&headings, &period, options)?).map(|(&(column, _), date)| DayColumn {
        column,
        date,
        name: date.map_or_else(|| day_row.cell(column).into(), |date| date.to_string()),
        others: column + 1..next_heading(column).unwrap_or(usize::MAX).min(column + 1 + usual_others),
    });
    let days: Vec<DayColumn> = days.collect();
    if options.month.is_none() {
        let has_weekdays_above = index > 0 && is_part_of_header(&head[index - 1], &headings);
        check_weekdays(&head[index - usize::from(has_weekdays_above)..=last], &days)?;
    }
    let legend = legend(&head[..first]);
    names.check_encoding(0..names.len())?;
    table.take_rows_as_header(last, index);
    Ok(Header { names, days, legend })
}
