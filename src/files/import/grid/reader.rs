//! Goes through the rows of a grid, and collects what each records.

use super::{
    cells::CellReader,
    header::{DayColumn, Header, take_header},
};
use crate::{
    files::{
        FileError, ImportOptions,
        import::{
            Importing,
            bad_rows::Undecoded,
            collector::{Calendar, Collector},
            contents::Sample,
            findings::{column_name, column_uses},
            header,
            sign_ins::Reading,
            status_tally::StatusTally,
            user_column::{self, Users},
            words::Kind,
        },
        table::{Row, Table},
    },
    ledger::Dictionary,
    reports::SheetRow,
};

/// Where no name is known, the one column before the days that could name people.
fn find_users(names: &Row, days: &[DayColumn], sample: Sample, options: &ImportOptions) -> Option<usize> {
    let before_days = (0..days[0].column).filter(|column| user_column::could_name_people(*column, names, sample));
    let candidates: Vec<usize> = before_days.collect();
    let only = match candidates[..] {
        [only] => Some(only),
        [numbers, only] if sample.counts_up(numbers) => Some(only),
        _ => None,
    };
    user_column::find(names, sample, options).or(only.filter(|_| options.user_column.is_none()))
}

pub fn read(
    table: &mut Table,
    header_index: usize,
    importing: Importing,
    calendar: Calendar,
) -> Result<Reading, FileError> {
    let options = importing.options;
    let Header { names, days, legend } = take_header(table, header_index, options)?;
    let sample = Sample(table.head());
    user_column::check_one_user(&names, sample, options)?;
    let is_own_csv = (names.cell(0), names.cell(1)) == ("user", "name")
        && SheetRow::TOTALS.iter().all(|total| names.cells().any(|name| name == *total));
    let users = Users::new(find_users(&names, &days, sample, options), sample, is_own_csv, importing);
    let users = users.ok_or_else(|| header::missing(&names, &[user_column::choice(options)]))?;
    let used_as = |column| {
        if Some(column) == users.column() {
            Some("user")
        } else {
            days.iter().any(|day| day.column == column).then_some("day")
        }
    };
    let columns = column_uses(&names, sample.width(&names), used_as);
    let unused: Vec<usize> = (0..days[0].column).filter(|column| used_as(*column).is_none()).collect();
    let doubtful_user = user_column::doubt(&users, &unused, &names, sample, options);

    let max_cells = table.max_cells().max(names.len());
    let used: Vec<usize> = users.column().into_iter().chain(days.iter().map(|day| day.column)).collect();
    let mut reader =
        CellReader { days: &days, calendar, statuses: StatusTally::new(options, legend, true), warning: None };
    let (mut ids, mut collector, mut undecoded) = (Dictionary::default(), Collector::default(), Undecoded::default());
    let (mut row, mut rows, mut entries) = (Row::default(), 0, Vec::new());
    while table.read(&mut row)? {
        if is_total_or_note(&row, &days, users.column()) {
            continue;
        }
        rows += 1;
        entries.clear();
        let user = undecoded
            .check(&row, used.iter().copied())
            .and_then(|()| row.check_shape(max_cells))
            .and_then(|()| reader.read_row(&row, &mut entries))
            .and_then(|()| (!entries.is_empty()).then(|| users.read(&row)).transpose());
        match user {
            Ok(Some(user)) => entries.iter().for_each(|dated| collector.add(&mut ids, &user, *dated)),
            Ok(None) => collector.skipped += 1,
            Err(cause) => collector.bad.add(row.line, &cause),
        }
    }

    Ok(Reading {
        layout: "grid",
        columns,
        user_column: users.column().map(|column| column_name(&names, column)).unwrap_or_default(),
        time_column: String::new(),
        rows,
        ids,
        collector,
        statuses: reader.statuses,
        undecoded,
        warnings: reader.warning.into_iter().chain(doubtful_user).collect(),
    })
}

/// True for a row that counts each day's people, and for one that has neither a user nor anything under the days.
fn is_total_or_note(row: &Row, days: &[DayColumn], user: Option<usize>) -> bool {
    let mut labels = (0..days[0].column).map(|column| row.cell(column));
    let is_count = |day: &DayColumn| {
        row.cell(day.column).trim_end_matches('%').parse::<f64>().is_ok() || row.cell(day.column).is_empty()
    };
    let has_no_user = user.is_some_and(|user| row.cell(user).is_empty());
    let is_label = |label: &str| Kind::Total.is_in(label) || Kind::CameOrNot.is(label) || Kind::Absent.is(label);
    days.iter().all(is_count)
        && (labels.any(is_label) || has_no_user && days.iter().all(|day| row.cell(day.column).is_empty()))
}
