//! The columns that are read, and what each is read as.

use super::{
    flags::Flag,
    further_times,
    leave_register::LeaveRegister,
    proof::TimesAre,
    times::{self, is_timestamp, time_choice},
};
use crate::files::{
    FileError, ImportOptions, export,
    import::{
        contents::Sample,
        header::{self, Choice},
        status_tally::StatusTally,
        user_column,
        words::fold,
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
    /// Those times are written as `0840` is.
    pub has_bare_times: bool,
    /// The one of `date` and `clock` that the reply calls the time column.
    pub time: usize,
    /// The columns of a row's further punches. One shows that somebody who has no punch in had come.
    pub further: Vec<FurtherColumn>,
    /// An export's `first_at` and `last_at`, where the activity keeps times.
    pub export_times: [Option<usize>; 2],
    pub keeps_times: bool,
    /// Some of the first rows have a date with its time in one cell.
    pub has_timestamps: bool,
    /// The caller chose the column of dates, so a timestamp beside it does not move a row to another date.
    pub is_date_chosen: bool,
    /// The times in the column of dates are those of leave or of a meeting, and no punches.
    pub reads_only_dates: bool,
    pub times_are: TimesAre,
    /// The name of the column of times says that they are in UTC.
    pub is_utc: bool,
    pub statuses: Vec<usize>,
    pub flags: Vec<Flag>,
    /// A yes there leaves the row out, whatever else it says.
    pub left_out: Option<Flag>,
    /// A column of notes, which says of a row with no punch that it was leave.
    pub leave_notes: Option<usize>,
    pub register: Option<LeaveRegister>,
    /// The header starts with the one that export writes.
    pub is_export: bool,
}

impl Columns {
    pub fn under_header(
        header: &Row,
        sample: Sample,
        words: &StatusTally,
        options: &ImportOptions,
        keeps_times: bool,
    ) -> Result<Columns, FileError> {
        let user = user_column::find(header, sample, options).filter(|_| options.user.is_none());
        if user.is_none() && options.user.is_none() {
            return Err(header::missing(header, &[user_column::choice(options)]));
        }
        if let Some(register) = LeaveRegister::find(header, sample, options)? {
            let (date, register) = (register.first, Some(register));
            return Ok(Columns { user, date, time: date, reads_only_dates: true, register, ..Columns::default() });
        }
        let time = times::find_time(header, sample, options)
            .ok_or_else(|| header::missing(header, &[time_choice(options)]))?;
        let (date, clock) =
            times::find_dates_beside(time, header, sample).map_or((time, None), |date| (date, Some(time)));
        // People add columns of their own to an export, and change the case of its names.
        let is_export = export::days::HEADER.iter().enumerate().all(|(at, name)| fold(header.cell(at)) == fold(name));
        Columns { user, date, clock, time, is_export, ..Columns::default() }.with_optional(
            header,
            sample,
            words,
            options,
            keeps_times,
        )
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
        keeps_times: bool,
    ) -> Result<Columns, FileError> {
        self.keeps_times = keeps_times;
        self.is_date_chosen = options.time_column.is_some() && self.time == self.date;
        self.reads_only_dates = options.time_column.is_none() && times::is_planned(self.date, header, sample);
        let found = || self.clock.or_else(|| self.find_clock(header, sample));
        let choice = Choice::new("time_of_day", &options.time_of_day_column);
        self.clock = choice.optional(header, sample.width(header), found)?;
        self.has_bare_times = self.clock.is_some_and(|clock| times::has_bare_times(clock, sample));
        self.has_timestamps = sample.has_any(self.clock.unwrap_or(self.date), is_timestamp);
        self.further = further_times::find(&self, header, sample, options)?;
        if keeps_times && !options.drops_times_out() {
            self.export_times = self.find_export_times(header, options);
        }
        let name = fold(header.cell(self.clock.unwrap_or(self.date)));
        self.is_utc = name.ends_with("utc") || name.ends_with("gmt");
        self.times_are = TimesAre::of(&self, header, options);
        self.with_statuses(header, sample, words, options)
    }

    pub fn find_export_times(&self, header: &Row, options: &ImportOptions) -> [Option<usize>; 2] {
        let is_wanted = self.is_export && options.time_of_day_column.is_none();
        export::days::TIME_HEADER
            .map(|name| header.cells().position(|cell| fold(cell) == fold(name)).filter(|_| is_wanted))
    }

    fn find_clock(&self, header: &Row, sample: Sample) -> Option<usize> {
        if self.is_export || !self.reads_only_dates && sample.has_mostly(self.date, is_timestamp) {
            return None;
        }
        let dates = Some(self.date).filter(|_| !self.is_date_chosen);
        times::find_clock(&self.unused(header, sample), dates, header, sample)
    }

    pub fn used_as(&self, column: usize) -> Option<&'static str> {
        let export_marks =
            self.statuses.first().filter(|_| self.is_export).and_then(|status| column.checked_sub(status + 1));
        match () {
            () if Some(column) == self.user => Some("user"),
            () if column == self.date => Some("date"),
            () if Some(column) == self.clock => Some("time_of_day"),
            () if self.further.iter().any(|further| further.column == column) => Some("time_of_day"),
            () if self.further.iter().any(|further| further.dates == Some(column)) => Some("date"),
            () if Some(column) == self.export_times[0] => Some("first_at"),
            () if Some(column) == self.export_times[1] => Some("last_at"),
            () if self.register.as_ref().is_some_and(|register| register.last == column) => Some("last_day"),
            () if self.status_columns().any(|status| status == column) => Some("status"),
            () => ["late", "made_up"].get(export_marks?).copied(),
        }
    }

    /// True if every row would be a sign-in, since no status and no punch says anything.
    pub fn are_bare(&self, sample: Sample) -> bool {
        let has_times = self.clock.is_some() || !self.reads_only_dates && sample.has_any(self.date, is_timestamp);
        !has_times && self.register.is_none() && self.status_columns().next().is_none()
    }

    fn status_columns(&self) -> impl Iterator<Item = usize> {
        let of_leave = self.register.iter().flat_map(|register| register.statuses.iter().chain(&register.kinds));
        let flags = self.flags.iter().chain(&self.left_out).map(|flag| &flag.column);
        self.statuses.iter().chain(flags).chain(of_leave).chain(&self.leave_notes).copied()
    }

    pub fn unused(&self, header: &Row, sample: Sample) -> Vec<usize> {
        (0..sample.width(header)).filter(|column| self.used_as(*column).is_none()).collect()
    }

    /// The columns whose text is read, with the user column first.
    pub fn used(&self) -> Vec<usize> {
        let others = self.status_columns().chain(self.register.as_ref().map(|register| register.last));
        let further = self.further.iter().map(|further| further.column).filter(|_| self.keeps_times);
        let times = further.chain(self.export_times.into_iter().flatten());
        [self.user, Some(self.date), self.clock].into_iter().flatten().chain(others).chain(times).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct FurtherColumn {
    pub column: usize,
    /// Its times are written as `1730` is.
    pub has_bare_times: bool,
    /// False for a column such as `In 2`.
    pub is_out: bool,
    /// A column such as `Out date`, which has the dates of these times.
    pub dates: Option<usize>,
}
