//! Chooses the columns to read: by their names where those are known, and else by what they hold.

use crate::files::{
    FileError, ImportOptions, export,
    import::{
        contents::Sample,
        header::{self, Choice, columns_named, columns_named_any},
        status::{Meaning, yes_or_no},
        status_tally::StatusTally,
        user_column,
        words::{Kind, fold},
    },
    stamp,
    table::Row,
};

#[derive(Default)]
pub(super) struct Columns {
    pub user: Option<usize>,
    /// Dates, or timestamps.
    pub date: usize,
    /// The times of punches. A timestamp here stands for its row whole, with its own date.
    pub clock: Option<usize>,
    /// The one of those two that the reply calls the time column.
    pub time: usize,
    /// The times at which people went. One shows that somebody who has no punch in had come.
    pub departure: Option<usize>,
    /// The caller chose the column of dates, so a timestamp beside it does not move a row to another date.
    pub is_date_chosen: bool,
    pub statuses: Vec<usize>,
    /// Columns such as `Absent` or `Late` that hold yes or no, each with what a yes means.
    pub flags: Vec<(usize, Meaning)>,
    /// The header starts with the one that export writes.
    pub is_export: bool,
}

pub(super) fn time_choice(options: &ImportOptions) -> Choice<'_> {
    Choice::new("time", &options.time_column)
}

fn is_date_cell(cell: &str) -> bool {
    stamp::is_date(cell) || stamp::parse_serial(cell).is_some()
}

fn is_punch_time(cell: &str) -> bool {
    stamp::parse_punch_time(cell).is_some()
}

/// True for `09:37` and `09.37`, but not for `7.50`, which is likelier a number of hours.
pub(super) fn looks_like_clock(cell: &str) -> bool {
    is_punch_time(cell) && (!cell.contains('.') || cell.contains(':') || cell.starts_with('0') && cell.len() == 5)
}

fn is_timestamp(cell: &str) -> bool {
    stamp::is_written_date(cell) && stamp::parse_stamp(cell).is_some_and(stamp::Stamp::has_clock)
}

/// True if in every row the dates of two columns are the same, or a day apart, as the end of a night shift is.
pub(super) fn have_same_dates(one: usize, other: usize, sample: Sample) -> bool {
    sample.0.iter().all(|row| {
        let [one, other] = [one, other].map(|column| stamp::parse_date_cell(row.cell(column)));
        one.zip(other).is_none_or(|(one, other)| one.date.is_within_days(other.date, 1))
    })
}

/// The name says that the column does not tell when somebody came.
pub(super) fn is_no_arrival(name: &str) -> bool {
    !Kind::Arrival.is(name)
        && [Kind::Departure, Kind::PlanOrDuration, Kind::OtherDate].iter().any(|kind| kind.is_in(name))
}

impl Columns {
    /// The column that was chosen, or has the best name among those that hold dates or times, or is the one of dates.
    pub fn find_time(header: &Row, sample: Sample, options: &ImportOptions) -> Option<usize> {
        if options.time_column.is_some() {
            return time_choice(options).column_in(header, sample.width(header));
        }
        let named = || columns_named_any(header, [Kind::Timestamp, Kind::Date, Kind::Arrival]);
        let by_contents = || Columns::one_column_of_dates(header, sample, None);
        let with_dates = named().find(|column| sample.has_any(*column, is_date_cell));
        // A column of punch times that goes by the name of a timestamp is the time column, although the dates are elsewhere.
        let punch_times =
            columns_named(header, Kind::Timestamp).next().filter(|column| sample.has_any(*column, is_punch_time));
        punch_times.or(with_dates).or_else(by_contents).or_else(|| named().next())
    }

    fn one_column_of_dates(header: &Row, sample: Sample, except: Option<usize>) -> Option<usize> {
        let dated = (0..sample.width(header))
            .filter(|column| Some(*column) != except && sample.has_mostly(*column, stamp::is_written_date));
        let dated: Vec<usize> = dated.filter(|column| !Kind::OtherDate.is_in(header.cell(*column))).collect();
        let first =
            dated.iter().copied().find(|column| !is_no_arrival(header.cell(*column))).or(dated.first().copied())?;
        dated.iter().all(|other| have_same_dates(first, *other, sample)).then_some(first)
    }

    /// The time column, the column of dates, and the column of punch times if that is the time column.
    pub fn find_dates(header: &Row, sample: Sample, options: &ImportOptions) -> Option<(usize, usize, Option<usize>)> {
        let time = Columns::find_time(header, sample, options)?;
        let named =
            columns_named(header, Kind::Date).find(|column| *column != time && sample.has_any(*column, is_date_cell));
        let date = if sample.has_any(time, is_date_cell) {
            // Beside timestamps, the dates serve the rows of those who did not come.
            named.filter(|date| sample.has_any(time, is_timestamp) && have_same_dates(time, *date, sample))
        } else {
            named.or_else(|| Columns::one_column_of_dates(header, sample, Some(time)))
        };
        Some(date.map_or((time, time, None), |date| (time, date, Some(time))))
    }

    pub fn under_header(
        header: &Row,
        sample: Sample,
        words: &StatusTally,
        options: &ImportOptions,
    ) -> Result<Columns, FileError> {
        let user = user_column::find(header, sample, options).filter(|_| options.user.is_none());
        if user.is_none() && options.user.is_none() {
            return Err(header::missing(header, &[user_column::choice(options)]));
        }
        let (time, date, clock) = Columns::find_dates(header, sample, options)
            .ok_or_else(|| header::missing(header, &[time_choice(options)]))?;
        // People add columns of their own to an export, and change the case of its names.
        let is_export = export::days::HEADER.iter().enumerate().all(|(at, name)| fold(header.cell(at)) == fold(name));
        Columns { user, date, clock, time, is_export, ..Columns::default() }
            .with_optional(header, sample, words, options)
    }

    /// `None` unless the first row is already data.
    pub fn without_header(sample: Sample, options: &ImportOptions) -> Option<Columns> {
        let (user, time) = (user_column::choice(options), time_choice(options));
        let first = sample.0.first().filter(|_| !user.is_by_name() && !time.is_by_name())?;
        let user = options.user.is_none().then(|| user.index().unwrap_or(0));
        let may_be_time = |column: &usize| Some(*column) != user && time.index().is_none_or(|chosen| chosen == *column);
        let dated = header::columns_of(first).filter(may_be_time).filter(|&column| stamp::is_date(first.cell(column)));
        let rank = |&column: &usize| match stamp::is_written_date(first.cell(column)) {
            true => usize::MAX,
            false => sample.cells(column).filter(|cell| stamp::is_date(cell)).count(),
        };
        let date = dated.rev().max_by_key(rank).filter(|_| user.is_none_or(|user| user < first.len()))?;
        // If the first column holds dates too, it names nobody.
        let names_users =
            user.is_none_or(|user| options.user_column.is_some() || !stamp::is_written_date(first.cell(user)));
        names_users.then(|| Columns { user, date, time: date, ..Columns::default() })
    }

    /// Adds the columns of punch times and of statuses.
    pub fn with_optional(
        mut self,
        header: &Row,
        sample: Sample,
        words: &StatusTally,
        options: &ImportOptions,
    ) -> Result<Columns, FileError> {
        let width = sample.width(header);
        self.is_date_chosen = options.time_column.is_some() && self.time == self.date;
        let found = || self.clock.or_else(|| self.find_clock(header, sample));
        self.clock = Choice::new("time_of_day", &options.time_of_day_column).optional(header, width, found)?;
        self.departure = self.find_departure(header, sample);
        if let Some(chosen) = Choice::new("status", &options.status_column).optional(header, width, || None)? {
            match flag_meaning(chosen, header, sample) {
                Some(meaning) => self.flags.push((chosen, meaning)),
                None => self.statuses.push(chosen),
            }
        } else if options.status_column.is_none() {
            self.find_statuses(header, sample, words);
        }
        Ok(self)
    }

    fn find_clock(&self, header: &Row, sample: Sample) -> Option<usize> {
        let is_dated_punch = |column: usize| {
            !self.is_date_chosen
                && sample.has_mostly(column, is_timestamp)
                && have_same_dates(self.date, column, sample)
        };
        let free = self.unused(header, sample);
        let named =
            || columns_named_any(header, [Kind::Timestamp, Kind::Arrival]).filter(|column| free.contains(column));
        let by_contents = || {
            let mut candidates = free.iter().copied().filter(|column| !is_no_arrival(header.cell(*column)));
            candidates.find(|column| sample.has_mostly(*column, looks_like_clock) || is_dated_punch(*column))
        };
        if self.is_export || sample.has_mostly(self.date, is_timestamp) {
            return None;
        }
        let with_times = named().find(|column| sample.has_any(*column, is_punch_time) || is_dated_punch(*column));
        // The first rows may all be absences, which have no time.
        with_times.or_else(by_contents).or_else(|| named().find(|column| sample.is_blank(*column)))
    }

    /// A column with the same time in every row is the planned end of work, and proves nothing.
    fn find_departure(&self, header: &Row, sample: Sample) -> Option<usize> {
        (self.clock? + 1..sample.width(header)).find(|&column| {
            let name = header.cell(column);
            let has_times = sample.has_mostly(column, |cell| is_punch_time(cell) || is_timestamp(cell));
            has_times && Kind::Departure.is_in(name) && !Kind::PlanOrDuration.is_in(name) && !sample.is_fixed(column)
        })
    }

    fn find_statuses(&mut self, header: &Row, sample: Sample, words: &StatusTally) {
        let free = self.unused(header, sample);
        let named = columns_named_any(header, [Kind::Status, Kind::Attendance]).filter(|column| free.contains(column));
        self.statuses = named.take(if self.is_export { 1 } else { usize::MAX }).collect();
        if self.is_export {
            return;
        }
        let flags = free.iter().filter(|column| !self.statuses.contains(column));
        self.flags = flags.filter_map(|column| Some((*column, flag_meaning(*column, header, sample)?))).collect();
        let is_known = |cell: &str| Meaning::of(cell).is_known() || words.given_meaning(cell).is_some();
        if self.statuses.iter().any(|column| sample.has_any(*column, is_known)) {
            return;
        }
        // `A`, `yes` and `late` also stand in columns of grades, answers and shifts, so they alone make no status column.
        let proves_it = |cell: &str| {
            cell == "P"
                || matches!(Meaning::of_words(cell), Meaning::Signed | Meaning::Absent | Meaning::Excused)
                || words.given_meaning(cell).is_some()
        };
        let mut candidates =
            self.unused(header, sample).into_iter().filter(|column| !Kind::PlanOrDuration.is_in(header.cell(*column)));
        self.statuses.extend(
            candidates.find(|column| sample.has_mostly(*column, is_known) && sample.has_any(*column, proves_it)),
        );
    }

    pub fn used_as(&self, column: usize) -> Option<&'static str> {
        let export_marks =
            self.statuses.first().filter(|_| self.is_export).and_then(|status| column.checked_sub(status + 1));
        match () {
            () if Some(column) == self.user => Some("user"),
            () if column == self.date => Some("date"),
            () if Some(column) == self.clock || Some(column) == self.departure => Some("time_of_day"),
            () if self.statuses.contains(&column) || self.flags.iter().any(|(flag, _)| *flag == column) => {
                Some("status")
            }
            () => ["late", "made_up"].get(export_marks?).copied(),
        }
    }

    pub fn unused(&self, header: &Row, sample: Sample) -> Vec<usize> {
        (0..sample.width(header)).filter(|column| self.used_as(*column).is_none()).collect()
    }

    /// The columns whose text is read, with the user column first.
    pub fn used(&self) -> Vec<usize> {
        let others = self.statuses.iter().copied().chain(self.flags.iter().map(|(column, _)| *column));
        [self.user, Some(self.date), self.clock].into_iter().flatten().chain(others).collect()
    }
}

/// What a yes means, in a column that is named after a status and holds only yes and no.
fn flag_meaning(column: usize, header: &Row, sample: Sample) -> Option<Meaning> {
    let name = header.cell(column);
    let name = name.strip_prefix("is").or(name.strip_prefix("Is")).unwrap_or(name);
    let meaning = Meaning::of_words(name);
    // `Early`, `Remote` and `Half day` say how somebody came, so a no there is no absence.
    let is_whole_word = if meaning == Meaning::Signed {
        Kind::CameOrNot.is(name)
    } else {
        [Kind::Late, Kind::Excused, Kind::Absent].iter().any(|kind| kind.is(name))
    };
    let holds_flags = !sample.is_blank(column) && sample.cells(column).all(|cell| yes_or_no(cell).is_some());
    (is_whole_word && holds_flags).then_some(meaning)
}
