//! The columns with a row's further times, such as when people went, and all the times of a row.

use chrono::{NaiveDate, NaiveTime};

use super::{
    columns::{Columns, FurtherColumn},
    times::{has_a_time, has_bare_times, have_same_dates, is_planned, is_punch_time, is_timestamp, not_a_time},
    when::When,
};
use crate::{
    files::{
        DateOrder, FileError, ImportOptions,
        import::{
            contents::Sample,
            date_order::date_in_order,
            header::{self, Choice},
            row_times::{DateIs, RowTime, RowTimes},
            words::{self, Kind, fold},
        },
        stamp::{self, Stamp},
        table::Row,
    },
    ledger::Refusal,
};

/// The columns that the caller chose, or else those that are named like punches and hold times. Without `keep_times`,
/// a time out only shows that somebody had come, and which shift its row is of.
pub(super) fn find(
    columns: &Columns,
    header: &Row,
    sample: Sample,
    options: &ImportOptions,
) -> Result<Vec<FurtherColumn>, FileError> {
    let is_bare = |column: usize| {
        has_bare_times(column, sample)
            || columns.has_bare_times && sample.has_mostly(column, |cell| stamp::parse_bare_time(cell).is_some())
    };
    let without_number = |column: usize| header.cell(column).replace(|c: char| c.is_ascii_digit(), "");
    let name_of_first = fold(&without_number(columns.clock.unwrap_or(columns.date)));
    let reads_duties = columns.clock.is_some_and(|clock| Kind::OnDuty.is_in(header.cell(clock)));
    let has_gaps = |column: usize| sample.cells(column).count() < sample.0.len();
    let holds_punches = |&column: &usize| {
        let (name, plain_name) = (header.cell(column), without_number(column));
        let is_numbered = plain_name != name && (Kind::Arrival.is(&plain_name) || fold(&plain_name) == name_of_first);
        let is_duty = reads_duties && words::has_any(&[Kind::OnDuty, Kind::OffDuty], name);
        let is_named = (Kind::Departure.is_in(name) || is_numbered || Kind::Arrival.is(name))
            && !words::has_any(&[Kind::PlanOrDuration, Kind::OtherDate, Kind::Note], name)
            && !is_planned(column, header, sample);
        let says_punch = is_duty
            || is_numbered
            || Kind::Departure.is_in(name) && words::has_any(&[Kind::Punched, Kind::PunchWord], name);
        let has_times = sample.has_any(column, has_a_time)
            || sample.has_any(column, |cell| stamp::parse_next_day_time(cell).is_some())
            || is_bare(column)
            || columns.clock.is_some() && says_punch && sample.has_mostly(column, is_punch_time);
        // The planned end of work seldom varies, and stands also where nobody came.
        let outlasts_arrivals = columns.clock.is_some_and(has_gaps) && !has_gaps(column);
        if is_end_of_a_break(name) {
            return columns.clock.is_some() && has_times && !outlasts_arrivals;
        }
        let may_be_planned = if says_punch {
            sample.is_fixed(column) && outlasts_arrivals
        } else {
            sample.is_fixed(column) || outlasts_arrivals
        };
        (is_named || is_duty) && (has_times && !may_be_planned || says_punch && sample.is_blank(column))
    };
    let found = match options.time_out_column.as_deref() {
        Some("none") if columns.keeps_times => Vec::new(),
        Some(given) if !["none", "all"].contains(&given) => chosen(given, header, sample.width(header))?,
        _ if columns.is_export || options.time_of_day_column.as_deref() == Some("none") => Vec::new(),
        _ => columns.unused(header, sample).into_iter().filter(holds_punches).collect(),
    };
    let dates_out = columns.unused(header, sample).into_iter().find(|&column| {
        Kind::Departure.is_in(header.cell(column))
            && !found.contains(&column)
            && sample.has_mostly(column, stamp::is_written_date)
            && have_same_dates(columns.date, column, sample)
    });
    let last = found.iter().copied().rfind(|column| !is_end_of_a_break(header.cell(*column)));
    let further = |column: usize| {
        let is_in = Kind::Arrival.is(&without_number(column)) || Kind::OnDuty.is_in(header.cell(column));
        let dates = dates_out.filter(|_| !is_in && Some(column) == last && !sample.has_any(column, is_timestamp));
        FurtherColumn { column, has_bare_times: is_bare(column), is_out: !is_in, dates }
    };
    Ok(found.into_iter().map(further).collect())
}

/// True for `Lunch out` and `Break end`, and not for `Break` or `Planned break start`.
fn is_end_of_a_break(name: &str) -> bool {
    let rest = fold(name).replace("lunch", "").replace("break", "");
    rest != fold(name) && words::is_any(&[Kind::Punched, Kind::Start, Kind::End], rest.trim_end_matches("time"))
}

/// One column, or several with commas between them.
fn chosen(given: &str, header: &Row, width: usize) -> Result<Vec<usize>, FileError> {
    let column = |given| {
        let choice = Choice { role: "time_out", given: Some(given) };
        choice.column_in(header, width).ok_or_else(|| header::missing(header, &[choice]))
    };
    column(given).map(|one| vec![one]).or_else(|_| given.split(',').map(str::trim).map(column).collect())
}

/// True if the cell has a time of a punch.
pub(super) fn has_time(further: FurtherColumn, row: &Row) -> bool {
    let cell = row.cell(further.column);
    has_a_time(cell)
        || stamp::parse_next_day_time(cell).is_some()
        || stamp::has_digits_above_zero(cell) && (further.has_bare_times || is_punch_time(cell))
}

/// The date that the row gives for a further time, if that is after its own.
fn later_date(further: FurtherColumn, row: &Row, when: &When, order: DateOrder) -> Result<Option<NaiveDate>, Refusal> {
    let cell = further.dates.map_or("", |column| row.cell(column));
    let Some(stamp) = stamp::parse_date_cell(cell) else { return Ok(None) };
    let (date, own) = (date_in_order(stamp.date, order, cell)?, date_in_order(when.stamp.date, order, when.cell)?);
    Ok((date > own).then_some(date))
}

/// Puts the times of a signed row into `times`. The error is the cause of a bad row.
pub(super) fn read(
    columns: &Columns,
    row: &Row,
    when: &When,
    order: DateOrder,
    times: &mut RowTimes,
) -> Result<(), Refusal> {
    let of_stamp = |stamp: Stamp, cell: &str, is_out| -> Result<Option<RowTime>, Refusal> {
        let date = Some(date_in_order(stamp.date, order, cell)?);
        Ok(stamp.time.map(|time| RowTime { time, date, is_out }))
    };
    times.times.clear();
    times.line = row.line;
    times.date_is = DateIs::OfThePunch;
    let clock = columns.clock.map_or("", |column| row.cell(column));
    if when.has_time_beside_date() {
        // The first time is known already, and may be written in a way that only its column allows.
        let others = stamp::punch_times(clock).skip(1).collect::<Option<Vec<_>>>();
        let others = others.or((!columns.keeps_times).then(Vec::new)).ok_or_else(|| not_a_time(clock))?;
        let all = when.stamp.time.into_iter().chain(others);
        times.times.extend(all.map(|time| RowTime { time, date: None, is_out: false }));
    } else if when.stamp.has_clock() || columns.has_timestamps && when.is_one_cell() && when.stamp.time.is_some() {
        // Among timestamps, midnight is a punch. Among dates, it is how a database writes one.
        times.times.extend(of_stamp(when.stamp, when.cell, false)?);
    } else if let Some(stamp) = stamp::parse_stamp(clock).filter(|_| columns.is_date_chosen && is_timestamp(clock)) {
        times.times.extend(of_stamp(stamp, clock, false)?);
        times.date_is = DateIs::Binding;
    }
    if times.date_is != DateIs::Binding && (times.times.len() > 1 || !columns.further.is_empty()) {
        times.date_is = DateIs::OfTheShift;
    }
    for further in &columns.further {
        let cell = row.cell(further.column);
        let bare = further.has_bare_times.then(|| stamp::parse_bare_time(cell)).flatten();
        if let Some(stamp) = stamp::parse_date_cell(cell).filter(|_| bare.is_none()) {
            times.times.extend(of_stamp(stamp, cell, further.is_out)?);
            continue;
        }
        if let Some(time) = stamp::parse_next_day_time(cell) {
            let date = date_in_order(when.stamp.date, order, when.cell)?.succ_opt();
            times.times.push(RowTime { time, date, is_out: further.is_out });
            continue;
        }
        let (before, date) = (times.times.len(), later_date(*further, row, when, order)?);
        for time in bare.map(Some).into_iter().chain(stamp::punch_times(cell).filter(|_| bare.is_none())) {
            match time {
                Some(time) if !further.is_out && time.clock == NaiveTime::MIN => {}
                Some(time) => times.times.push(RowTime { time, date, is_out: further.is_out }),
                None if columns.keeps_times => return Err(not_a_time(cell)),
                None => {}
            }
        }
        // A word such as `Missing` says that there is no punch, but a number may be one.
        if columns.keeps_times && times.times.len() == before && stamp::has_digits_above_zero(cell) {
            return Err(not_a_time(cell));
        }
    }
    if columns.is_utc {
        times.times.iter_mut().for_each(|time| _ = time.time.offset_seconds.get_or_insert(0));
    }
    Ok(())
}
