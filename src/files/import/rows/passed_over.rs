//! Judges the columns that are not read, and watches those that could have changed the result.

use super::{
    columns::Columns,
    flags::Flag,
    one_row::Outcome,
    proof::TimesAre,
    times::{dates_fit, has_a_time, is_no_arrival, is_planned, is_timestamp, speaks_of_times},
    watch::{Said, Watch},
};
use crate::{
    files::{
        ImportOptions, Warning,
        error::quoted,
        import::{
            contents::Sample,
            findings::column_name,
            memo::Memo,
            row_times::times_not_kept,
            status::{Meaning, yes_or_no},
            user_column::is_a_name,
            words::{self, Kind},
        },
        stamp,
        table::Row,
    },
    ledger::Refusal,
};

/// A column with more distinct words than this holds no statuses.
const MOST_STATUSES: usize = 6;
/// People come within this long of the planned start of work.
const NEAR_MINUTES: i64 = 120;

pub(super) struct PassedOver {
    header: Row,
    watched: Vec<(usize, Watch)>,
    words: Memo<Said>,
    pub warnings: Vec<Warning>,
}

impl PassedOver {
    pub fn new(columns: &Columns, header: &Row, sample: Sample, options: &ImportOptions) -> PassedOver {
        let mut passed_over = PassedOver {
            header: header.clone(),
            watched: Vec::new(),
            words: Memo::new(Said::by),
            warnings: Vec::new(),
        };
        for column in columns.unused(header, sample).into_iter().filter(|_| !columns.is_export) {
            let unread = Unread { column, name: header.cell(column), columns, header, sample, options };
            match unread.doubt() {
                Some((why, watch)) => passed_over.warn(why, watch),
                None => passed_over.watched.extend(unread.watches().map(|watch| (column, watch))),
            }
        }
        let with_dates = columns.further.iter().filter_map(|further| {
            further.dates.or(sample.has_any(further.column, is_timestamp).then_some(further.column))
        });
        let end_of_leave = Watch::EndOfLeave { start: columns.date };
        passed_over.watched.extend(with_dates.map(|column| (column, end_of_leave)));
        if !columns.keeps_times && !options.drops_times_out() {
            let [_, last_at] = columns.find_export_times(header, options);
            let times_out = columns.further.iter().map(|further| further.column).chain(last_at);
            passed_over.watched.extend(times_out.map(|column| (column, Watch::TimeOut)));
            passed_over.watched.extend(columns.clock.map(|column| (column, Watch::SeveralTimes)));
        }
        passed_over
    }

    /// `why` says what is wrong with a column, and `watch` what settles that.
    fn warn(&mut self, why: Refusal, watch: Watch) {
        let why = watch.parameter().into_iter().fold(why, Refusal::in_field);
        self.warnings.push(why.reworded(|why| format!("{why}. {}", watch.hint())).into());
    }

    /// A column is warned of once, and then no longer watched.
    #[inline]
    pub fn check(&mut self, row: &Row, outcome: Outcome) {
        while let Some(&(column, watch)) = self.watched.iter().find(|(column, watch)| {
            !row.cell(*column).is_empty() && watch.objects(row.cell(*column), row, outcome, &mut self.words)
        }) {
            let is_of_times = |watch: &Watch| matches!(watch, Watch::TimeOut | Watch::SeveralTimes);
            if is_of_times(&watch) {
                self.watched.retain(|(_, watch)| !is_of_times(watch));
                self.warnings.push(times_not_kept(row.line, row.cell(column)));
                continue;
            }
            self.watched.retain(|(watched, _)| *watched != column);
            let (line, cell, column) = (row.line, quoted(row.cell(column)), quoted(&column_name(&self.header, column)));
            let why = match watch {
                Watch::EndOfLeave { .. } => refusal!(UnusedColumns::unused_end_of_leave; column, line, cell),
                _ => refusal!(UnusedColumns::unused_cell; column, line, cell),
            };
            let detail = format!("the column {column} was passed over, but line {line} has {cell} in it");
            self.warn(why.reworded(|_| detail), watch);
        }
    }
}

/// A column that is not read. A parameter that names a column, or says `none`, answers every doubt of its kind.
struct Unread<'a> {
    column: usize,
    name: &'a str,
    columns: &'a Columns,
    header: &'a Row,
    sample: Sample<'a>,
    options: &'a ImportOptions,
}

impl Unread<'_> {
    /// What the first rows already show to be wrong, and what kind of column it may be.
    fn doubt(&self) -> Option<(Refusal, Watch)> {
        let column = quoted(&column_name(self.header, self.column));
        let are_times_open = self.options.time_of_day_column.is_none();
        if Kind::Note.is_in(self.name) {
            None
        } else if self.options.time_column.is_none() && self.has_other_dates() {
            Some((
                refusal!(UnusedColumns::unused_dates =>
                    "the column {column} was passed over, but holds other dates than those that were read", column),
                Watch::Dates,
            ))
        } else if are_times_open && self.may_be_the_real_punches() {
            Some((
                refusal!(UnusedColumns::unused_punches =>
                    "the column {column} was passed over, but may hold the times at which people came, and not the \
                     one that was read", column),
                Watch::Times { looks_punched: true },
            ))
        } else if are_times_open && self.has_unreadable_times() {
            Some((
                refusal!(UnusedColumns::unreadable_times =>
                    "the column {column} was passed over, but is named like one of times, which are read if they are \
                     written as 08:40 is", column),
                Watch::Times { looks_punched: true },
            ))
        } else if self.options.status_column.is_none() && self.may_be_unknown_statuses() {
            Some((
                refusal!(UnusedColumns::unused_statuses =>
                    "the column {column} was passed over, but holds a few words that change from day to day, and \
                     nothing else tells who came", column),
                Watch::StatusWords { is_punched: false },
            ))
        } else {
            None
        }
    }

    fn has_dates(&self) -> bool {
        self.sample.has_mostly(self.column, stamp::is_written_date) && !Kind::OtherDate.is_in(self.name)
    }

    fn has_other_dates(&self) -> bool {
        self.has_dates() && !dates_fit(self.columns.date, self.column, self.header, self.sample)
    }

    /// The times that were read have no known name, and nothing says that these are less likely.
    fn may_be_the_real_punches(&self) -> bool {
        let Unread { column, sample, .. } = *self;
        let Some(clock) = self.columns.clock.filter(|clock| !Kind::Arrival.is(self.header.cell(*clock))) else {
            return false;
        };
        let are_near = |row: &&Row| {
            let times = stamp::parse_punch_time(row.cell(clock)).zip(stamp::parse_punch_time(row.cell(column)));
            times.is_some_and(|(read, other)| (read.clock - other.clock).num_minutes().abs() <= NEAR_MINUTES)
        };
        let has_punches = sample.has_any(column, has_a_time) && !sample.is_fixed(column) && !is_no_arrival(self.name);
        has_punches
            && (!speaks_of_times(self.header.cell(clock)) && !self.header.is_empty()
                || sample.is_fixed(clock)
                || 2 * sample.0.iter().filter(are_near).count() > sample.cells(column).count())
    }

    fn reads_times(&self) -> bool {
        self.columns.clock.is_some() || self.sample.has_any(self.columns.date, is_timestamp)
    }

    fn has_unreadable_times(&self) -> bool {
        let is_unreadable = |cell: &str| {
            cell.len() > 2
                && cell.starts_with(|c: char| c.is_ascii_digit())
                && !has_a_time(cell)
                && !stamp::is_date(cell)
        };
        Kind::Arrival.is(self.name) && self.sample.has_mostly(self.column, is_unreadable) && !self.reads_times()
    }

    /// A department stays with a person, and a lesson with a day. A status changes with both. Where the rows are too
    /// few to show that, the column's name or one of its words has to suggest it.
    fn may_be_unknown_statuses(&self) -> bool {
        let Unread { column, sample, columns, .. } = *self;
        let is_word = |cell: &str| !cell.contains(|c: char| c.is_ascii_digit());
        let is_likely = Kind::Coded.is_in(self.name) || sample.has_any(column, |cell| Kind::AbsenceCode.is(cell));
        let changes_with = |group| sample.varies_within(column, group) || is_likely && !sample.has_repeats(group);
        let has_few_words = sample.has_mostly(column, is_word)
            && (is_likely || sample.has_repeats(column))
            && (2..=if is_likely { 2 * MOST_STATUSES } else { MOST_STATUSES }).contains(&sample.distinct(column));
        let is_all_that_tells = || columns.statuses.is_empty() && columns.flags.is_empty() && !self.reads_times();
        has_few_words
            && self.is_about_the_day()
            && !Kind::Circumstance.is_in(self.name)
            && !is_a_name(self.name)
            && columns.user.map_or(is_likely, changes_with)
            && changes_with(columns.date)
            && is_all_that_tells()
    }

    fn is_about_the_day(&self) -> bool {
        !words::has_any(&[Kind::OtherDate, Kind::PlanOrDuration], self.name)
            && !is_planned(self.column, self.header, self.sample)
    }

    /// Punches vary, and a time out mostly stands beside a time in.
    fn looks_punched(&self) -> bool {
        let Unread { column, sample, .. } = *self;
        let Some(clock) = self.columns.clock else { return !self.reads_times() };
        let has_both = |row: &Row| has_a_time(row.cell(clock)) && has_a_time(row.cell(column));
        sample.0.iter().any(has_both) && 2 * sample.distinct(column) > sample.cells(column).count()
    }

    /// What to watch for in a column of yes and no, or of a few numbers.
    fn answers(&self) -> Option<Watch> {
        let Unread { column, sample, .. } = *self;
        let are_marks = sample.distinct(column) <= MOST_STATUSES
            && self.is_about_the_day()
            && !Kind::IdLike.is_in(self.name)
            && sample.cells(column).all(|cell| stamp::parse_amount(cell).is_some());
        match () {
            () if sample.is_blank(column)
                || Kind::Circumstance.is_in(self.name) && !Kind::CameOrNot.is_in(self.name) =>
            {
                None
            }
            () if sample.cells(column).all(|cell| yes_or_no(cell).is_some()) => Some(Watch::Noes),
            () => are_marks.then_some(Watch::Zeros),
        }
    }

    /// What may still turn up in it. A column that is empty so far may turn out to hold anything.
    fn watches(&self) -> impl Iterator<Item = Watch> {
        let Unread { column, name, sample, options, .. } = *self;
        let (is_blank, is_about_the_day) = (sample.is_blank(column), self.is_about_the_day());
        let is_departure = Kind::Departure.is_in(name);
        if Kind::Note.is_in(name) {
            return Vec::from_iter(options.status_column.is_none().then_some(Watch::Notes)).into_iter();
        }
        let mut watches = Vec::new();
        if self.has_dates() {
            watches.push(Watch::EndOfLeave { start: self.columns.date });
        }
        if options.time_column.is_none() && is_about_the_day && is_blank && !is_departure {
            watches.push(Watch::Dates);
        }
        let may_be_punches = is_about_the_day || Kind::OnDuty.is_in(name) && !self.reads_times();
        if options.time_of_day_column.is_none() && may_be_punches && (is_blank || sample.has_any(column, has_a_time)) {
            watches.push(Watch::Times { looks_punched: is_about_the_day && self.looks_punched() });
        }
        let are_times_open = options.time_out_column.as_deref().is_none_or(|given| given == "all")
            && options.time_of_day_column.as_deref() != Some("none");
        if self.columns.keeps_times && are_times_open && is_about_the_day {
            watches.push(Watch::FurtherTimes);
        }
        if options.status_column.is_none() {
            let flag = Flag::likely(column, self.header, sample).map(Watch::Flag);
            watches.extend(flag.or(self.answers()));
            let is_punched = matches!(self.columns.times_are, TimesAre::LoggedPunches | TimesAre::PunchesOfADay);
            let may_be_statuses = is_about_the_day && (is_blank || self.may_hold_statuses());
            watches.extend(may_be_statuses.then_some(Watch::StatusWords { is_punched }));
        }
        watches.into_iter()
    }

    fn may_hold_statuses(&self) -> bool {
        let Unread { column, sample, .. } = *self;
        // Somebody may be called Early or Frei.
        let names_people = is_a_name(self.name);
        let has_few_texts = 2 * sample.distinct(column) <= sample.0.len().max(2 * MOST_STATUSES);
        let has_words = sample.has_any(column, |cell| cell.contains(char::is_alphabetic));
        // A punch out that is missing does not undo the one in.
        let judges_departure = Kind::Departure.is_in(self.name) && !Kind::Excused.is_in(self.name);
        !names_people
            && !judges_departure
            && has_words
            && (has_few_texts || sample.has_any(column, |cell| Meaning::of_words(cell).is_known()))
    }
}
