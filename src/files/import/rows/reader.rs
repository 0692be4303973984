//! Goes through the rows of the table, and collects what each records.

use super::{
    columns::Columns,
    header_row::{joined_with_second_row, not_found, rows_under},
    one_row::{RowReader, When},
    passed_over::PassedOver,
    sections::{Part, Sections},
};
use crate::{
    files::{
        FileError, formula,
        import::{
            Importing,
            bad_rows::Undecoded,
            collector::{Calendar, Collector},
            contents::Sample,
            date_order::{ByDateOrder, date_in_order},
            findings::{column_name, column_uses},
            header::columns_named,
            sign_ins::Reading,
            status_tally::StatusTally,
            user_column::{self, Users},
            words::Kind,
        },
        stamp,
        table::{Row, Table},
    },
    ledger::Dictionary,
};

/// `header_index` is where the header stands in the table's first rows, if it has one.
pub fn read(
    table: &mut Table,
    header_index: Option<usize>,
    importing: Importing,
    calendar: Calendar,
) -> Result<Reading, FileError> {
    let options = importing.options;
    let mut header = header_index.map(|index| table.take_header(index)).transpose()?.unwrap_or_default();
    if let Some(joined) = table.head().first().and_then(|next| joined_with_second_row(&header, next)) {
        table.take_second_header_row();
        header = joined;
    }
    let reads_digits = columns_named(&header, Kind::Attendance).next().is_some();
    let statuses = StatusTally::new(options, Vec::new(), reads_digits);
    let sample = if header.is_empty() { Sample(table.head()) } else { rows_under(&header, table.head(), options) };
    let columns = match header_index {
        Some(_) => Columns::under_header(&header, sample, &statuses, options)?,
        None => Columns::without_header(sample, options)
            .ok_or_else(|| not_found(sample.0, options))?
            .with_optional(&header, sample, &statuses, options)?,
    };
    user_column::check_one_user(&header, sample, options)?;
    let users =
        Users::new(columns.user, sample, columns.is_export, importing).ok_or_else(|| not_found(sample.0, options))?;
    let doubtful_user = user_column::doubt(&users, &columns.unused(&header, sample), &header, sample, options);
    let column_uses = column_uses(&header, sample.width(&header), |column| columns.used_as(column));
    let mut passed_over = PassedOver::new(&columns, &header, sample, options);
    let other_clocks = columns
        .unused(&header, sample)
        .into_iter()
        .filter(|column| sample.has_mostly(*column, stamp::is_clock))
        .chain(columns.departure)
        .collect();

    // An unquoted delimiter moves the cells after it. If it moves the date, the row fails anyway, so the number of
    // cells needs checking only when a column after the date is read.
    let used = columns.used();
    let max_cells = if used.iter().any(|column| *column > columns.time) { table.max_cells() } else { usize::MAX };
    let calendar = Calendar { is_export: columns.is_export, ..calendar };
    let mut reader = RowReader { columns: &columns, other_clocks, statuses };
    let (mut ids, mut by_order) = (Dictionary::default(), ByDateOrder::<Collector>::new(options.date_order));
    let (mut row, mut rows, mut sections, mut undecoded) =
        (Row::default(), 0, Sections::default(), Undecoded::default());
    sections.last_line = header.line;
    while table.read(&mut row)? {
        let when = reader.when(&row);
        match if when.is_ok() { Part::Data } else { sections.judge(&row, options) } {
            Part::TitleOrTotal => continue,
            Part::OtherTable => break,
            Part::Data => (rows, sections.last_line) = (rows + 1, row.line),
        }
        // Export escapes an id that really holds U+FFFD, so in such an id it is no sign of a wrong encoding.
        let skips_user_cell = columns.is_export && formula::has_escaped_replacement_character(row.cell(0));
        let outcome = undecoded
            .check(&row, used.iter().copied().skip(usize::from(skips_user_cell)))
            .and_then(|()| row.check_shape(max_cells))
            .and_then(|()| reader.outcome(&row, when.as_ref().ok()));
        if let Ok(when) = &when {
            by_order.observe_date(when.stamp.date, row.line, when.cell)?;
            outcome.iter().for_each(|outcome| passed_over.check(&row, *outcome));
        }
        let recorded = outcome.and_then(|outcome| {
            outcome.entry.map(|entry| Ok((entry, users.read(&row)?, when?.checked(entry)?))).transpose()
        });
        for (order, collector) in by_order.candidates() {
            let placed = recorded.as_ref().map_err(String::clone).and_then(|recorded| {
                let Some((entry, user, When { stamp, cell, .. })) = recorded else { return Ok(None) };
                let dated = calendar.place(*entry, date_in_order(stamp.date, order, cell)?, stamp.time, cell)?;
                Ok(dated.map(|dated| (user, dated)))
            });
            match placed {
                Ok(Some((user, dated))) => collector.add(&mut ids, user, dated),
                Ok(None) => collector.skipped += 1,
                Err(cause) => collector.bad.add(row.line, &cause),
            }
        }
    }
    table.skip_rest()?;

    Ok(Reading {
        layout: "rows",
        columns: column_uses,
        user_column: columns.user.map(|column| column_name(&header, column)).unwrap_or_default(),
        time_column: column_name(&header, columns.time),
        rows,
        ids,
        collector: by_order.finish()?,
        statuses: reader.statuses,
        undecoded,
        warnings: passed_over.warnings.into_iter().chain(doubtful_user).chain(sections.warning).collect(),
    })
}
