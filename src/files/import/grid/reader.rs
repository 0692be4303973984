//! Goes through the rows of a grid, and collects what each records.

use super::{
    cells::{CellReader, RowEntries},
    header::take_header,
    legend::Legend,
    other_rows::{GridRow, OtherRows},
    parts::Part,
    people::People,
    stray_cells::StrayCells,
    totals::{GridTotals, has_durations},
};
use crate::{
    files::{
        FileError, ImportOptions, Warning,
        error::quoted,
        import::{
            Importing, bad_rows::Undecoded, calendar::Calendar, collector::Collector, contents::Sample,
            findings::column_uses, guards::uneven_rows, sign_ins::Reading, status_tally::StatusTally,
        },
        stamp,
        table::{Row, Table},
    },
    ledger::Dictionary,
};

pub fn read(
    table: &mut Table,
    header_index: usize,
    importing: Importing,
    calendar: Calendar,
) -> Result<Reading, FileError> {
    let options = importing.options;
    options.refuse_any(&["time_column", "time_of_day_column", "status_column"], "a grid")?;
    refuse_if!(options.time_out_column.as_deref().is_some_and(|given| !["all", "none"].contains(&given)),
        grid_with_time_out_column at "time_out_column" => "for a grid, `time_out_column` is `all` or `none`");
    let (header, mut warnings) = take_header(table, header_index, options)?;
    let max_cells = table.max_cells().max(header.names.len());
    let (names, days, sample) = (&header.names, &header.days, Sample(table.head()));
    let mut people = People::find(&header, sample, importing)?;
    let is_read = |part: Part| matches!(part, Part::Main | Part::Departure);
    let day_columns =
        days.iter().flat_map(|day| &day.parts).filter(|(_, part)| is_read(*part)).map(|(column, _)| *column);
    let day_columns = Vec::from_iter(day_columns);
    if day_columns.iter().any(|column| sample.has_any(*column, |cell| stamp::find_time(cell).is_some())) {
        options.refuse_even_none("time_of_day_column", "a grid of times")?;
    }
    let used = Vec::from_iter(people.column.into_iter().chain(day_columns.iter().copied()));
    let used_as =
        |column| if Some(column) == people.column { Some("user") } else { used.contains(&column).then_some("day") };
    let columns = column_uses(names, sample.width(names), used_as);
    warnings.extend(uneven_rows(names, sample).filter(|_| header.is_text && people.column.is_some()));
    let taken = Vec::from_iter(people.column.into_iter().chain(people.labels));
    let (mut strays, mut totals) = (StrayCells::new(&header, sample.width(names), &taken), GridTotals::new(&header));

    let legend = header.legend.iter().cloned().chain(legend_below(OtherRows::new(&header, people.column), sample));
    let (mut statuses, mut other_rows) =
        (StatusTally::new(options, legend.collect(), true), OtherRows::new(&header, people.column));
    let of_people = sample.0.iter().filter(|row| matches!(other_rows.judge(row), GridRow::Person));
    statuses.look_at(of_people.flat_map(|row| day_columns.iter().map(|column| row.cell(*column))), false);
    let mut reader = CellReader::new(days, calendar, statuses);
    reader.reads_durations = has_durations(&header, sample);
    reader.times.has_rows_of_times_out = people.labels.is_some();

    let (mut ids, mut collector, mut undecoded) = (Dictionary::default(), Collector::default(), Undecoded::default());
    let (mut other_rows, mut other_grid_line) = (OtherRows::new(&header, people.column), None);
    let (mut row, mut rows, mut entries, mut late_legend) = (Row::default(), 0, RowEntries::default(), None);
    while table.read(&mut row)? {
        if people.take_line(&row) {
            continue;
        }
        let part = match other_rows.judge(&row) {
            GridRow::Person => people.part_of(&row),
            GridRow::TotalOrNote => {
                totals.check_row_of_totals(&row, &header, &reader.day_tallies);
                continue;
            }
            GridRow::Legend(legend) => {
                late_legend =
                    late_legend.or_else(|| doubt_of_late_legend(&legend, row.line, &reader.statuses, options));
                continue;
            }
            GridRow::OtherGrid => {
                other_grid_line.get_or_insert(row.line);
                continue;
            }
        };
        if part == Part::Aside {
            continue;
        }
        rows += 1;
        if calendar.places_each_punch {
            reader.times.start_row(people.read_user(&row).ok(), row.line, days.len());
        }
        let read = undecoded
            .check(&row, used.iter().copied())
            .and_then(|()| row.check_shape(max_cells))
            .and_then(|()| reader.read_row(&row, part, &mut entries));
        if let Err(cause) = read {
            collector.bad.add(row.line, &cause);
            continue;
        }
        strays.check(&row, &header);
        totals.check_person(&row, &entries.tally);
        let records_any = !entries.dated.is_empty() || !reader.times.punches.is_empty();
        if let Some(line) = other_grid_line.filter(|_| records_any) {
            return Err(other_grid(line));
        }
        collector.skipped += u64::from(!records_any);
        match (records_any || !entries.absences.is_empty()).then(|| people.user_of(&row)) {
            Some(Ok(user)) if other_grid_line.is_none() => {
                reader.times.punches.iter().for_each(|punch| collector.add_placed(&mut ids, &user, *punch));
                entries.dated.iter().for_each(|dated| collector.add(&mut ids, &user, *dated));
                entries.absences.iter().for_each(|day| collector.add_absence(&mut ids, &user, *day));
            }
            Some(Err(cause)) if records_any => collector.bad.add(row.line, &cause),
            _ => {}
        }
    }
    if !header.is_own {
        warnings.extend(reader.doubt_of_empty_cells().into_iter().chain(strays.warning));
        warnings.extend(totals.doubt(&header).filter(|_| people.labels.is_none()));
    }
    warnings.extend(
        [late_legend, reader.times.of_day.doubt(), reader.unread_part, reader.unkept_times].into_iter().flatten(),
    );
    let user_column = people.column_name.clone();
    warnings.extend(people.doubts());

    Ok(Reading {
        layout: "grid",
        columns,
        user_column,
        time_column: String::new(),
        rows,
        ids,
        collector,
        statuses: reader.statuses,
        undecoded,
        is_own: header.is_own,
        warnings,
    })
}

/// The legend under a grid that is short enough to have been read ahead.
fn legend_below(mut other_rows: OtherRows, sample: Sample) -> Legend {
    let legends = sample.0.iter().map(|row| match other_rows.judge(row) {
        GridRow::Legend(legend) => legend,
        _ => Legend::new(),
    });
    legends.flatten().collect()
}

/// The legend under a long grid comes after its symbols were read, and may give one another meaning.
fn doubt_of_late_legend(
    legend: &Legend,
    line: u64,
    statuses: &StatusTally,
    options: &ImportOptions,
) -> Option<Warning> {
    let is_set_by_caller = |symbol: &str| options.statuses.is_some() && statuses.given_meaning(symbol).is_some();
    let (symbol, meaning) = legend.iter().find(|(symbol, meaning)| {
        let was_misread = statuses.counted_as(symbol).is_some_and(|counted| counted.read_as() != meaning.read_as());
        was_misread && !is_set_by_caller(symbol)
    })?;
    let setting = quoted(&format!("{symbol}:{}", meaning.read_as().as_str()));
    Some(warning!(UnknownStatuses::legend_differs at "statuses" =>
        "the legend on line {line} differs from how a symbol was read. Set `statuses` to {setting} to follow it", line,
        setting; symbol))
}

fn other_grid(line: u64) -> FileError {
    refusal!(second_grid => "line {line} starts a grid for other days. Import each grid as a file of its own", line)
        .into()
}
