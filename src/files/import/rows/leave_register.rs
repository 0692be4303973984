//! A register of leave, with a first and a last day in each row, or with one day.

use chrono::{NaiveDate, TimeDelta};

use super::{
    leave_length::{LengthColumn, SHORTEST_WHOLE_DAY},
    times::{find_time, has_a_time, is_date_cell, time_choice},
};
use crate::{
    files::{
        DateOrder, FileError, ImportOptions,
        error::quoted,
        import::{
            contents::Sample,
            date_order::{date_in_order, day_in_range, not_a_date},
            header::Choice,
            memo::Memo,
            status::{Meaning, says_only_leave, yes_or_no},
            status_tally::StatusTally,
            words::{self, Kind},
        },
        stamp,
        table::Row,
    },
    ledger::{DayRange, Refusal},
    limits,
};

/// The status of a row for a part of a day, which the caller has to give a meaning.
const PART_OF_A_DAY: &str = "Half day";

pub(super) struct LeaveRegister {
    pub first: usize,
    /// It is `first` where each row is for one day.
    pub last: usize,
    /// `last` holds the day on which people are back.
    ends_before_last: bool,
    /// The columns that tell whether it was granted.
    pub statuses: Vec<usize>,
    /// The column of kinds. Since its name says leave, it may hold any word.
    pub kinds: Option<usize>,
    lengths: Vec<LengthColumn>,
    /// Columns such as `Half day`.
    halves: Vec<usize>,
}

fn speaks_of_leave(name: &str) -> bool {
    words::has_any(&[Kind::Excused, Kind::Absent], name)
}

/// What a word says in a register of leave. Whatever is neither leave nor its refusal is asked about.
pub(super) fn meaning_of(text: &str) -> Meaning {
    match Meaning::of(text) {
        _ if Kind::Approved.is(text) => Meaning::Excused,
        Meaning::Excused => Meaning::Excused,
        Meaning::Blank => Meaning::Unknown,
        _ if yes_or_no(text) == Some(true) => Meaning::Excused,
        _ if yes_or_no(text) == Some(false) || Kind::Denial.is_in(text) => Meaning::Away,
        _ => Meaning::Unknown,
    }
}

/// True for a kind of leave such as `Annual`, and not for `Remote` or `Half day`.
pub(super) fn is_a_kind(text: &str) -> bool {
    let meaning = Meaning::of(text);
    meaning == Meaning::Excused
        || meaning == Meaning::Unknown && !words::has_any(&[Kind::Half, Kind::Undecided, Kind::Denial], text)
}

impl LeaveRegister {
    /// The columns of first and of last days, if the table is such a register.
    pub fn ends(header: &Row, sample: Sample, options: &ImportOptions) -> Option<(usize, usize)> {
        let (width, name) = (sample.width(header), |column: usize| header.cell(column));
        let end = |kind: Kind| {
            let is_it = |name: &str| kind.is_in(name) && !words::has_any(&[Kind::OtherDate, Kind::PunchWord], name);
            (0..width).find(|column| is_it(name(*column)) && sample.has_mostly(*column, is_date_cell))
        };
        let range =
            end(Kind::Start).zip(end(Kind::End).or_else(|| end(Kind::Return))).filter(|(first, last)| first != last);
        let Some((first, last)) = range else {
            let names_kinds = |column: usize| speaks_of_leave(name(column)) && Kind::Type.is_in(name(column));
            let has_kinds = |column| names_kinds(column) && sample.0.iter().all(|row| is_a_kind(row.cell(column)));
            let says_who_came = |cell: &str| has_a_time(cell) || Kind::CameOrNot.is(cell) || cell == "P";
            let is_of_leave =
                (0..width).any(has_kinds) && !(0..width).any(|column| sample.has_any(column, says_who_came));
            return find_time(header, sample, options).filter(|_| is_of_leave).map(|date| (date, date));
        };
        // A time sheet may have a column for leave too, but that is empty or says no on the days of work.
        let says_leave_throughout = |column: usize| {
            let is_named = speaks_of_leave(name(column));
            let has_leave = sample.has_any(column, says_only_leave);
            let is_leave = |cell: &str| match stamp::parse_amount(cell) {
                Some(amount) => is_named && amount > 0.0,
                None if is_named => !stamp::is_missing(cell) && yes_or_no(cell).is_none() && !is_date_cell(cell),
                None => has_leave && is_a_kind(cell),
            };
            !Kind::PunchWord.is_in(name(column))
                && sample.0.iter().all(|row| !is_date_cell(row.cell(first)) || is_leave(row.cell(column)))
        };
        let reads_punches = options.time_of_day_column.as_deref().is_some_and(|given| given != "none");
        let is_chosen = time_choice(options).column_in(header, width).is_none_or(|chosen| chosen == first);
        let is_of_leave = speaks_of_leave(name(first)) || (0..width).any(says_leave_throughout);
        (is_of_leave && is_chosen && !reads_punches).then_some((first, last))
    }

    pub fn find(header: &Row, sample: Sample, options: &ImportOptions) -> Result<Option<LeaveRegister>, FileError> {
        let Some((first, last)) = LeaveRegister::ends(header, sample, options) else { return Ok(None) };
        let (width, name) = (sample.width(header), |column: &usize| header.cell(*column));
        let others = Vec::from_iter((0..width).filter(|column| !sample.has_mostly(*column, is_date_cell)));
        let others = others.iter().filter(|column| !Kind::Note.is_in(name(column)));
        let holds_words = |column: &usize| sample.has_mostly(*column, |cell| cell.contains(char::is_alphabetic));
        let is_verdict =
            |cell: &str| words::is_any(&[Kind::Approved, Kind::Denial, Kind::Undecided], cell) && !Kind::No.is(cell);
        let is_status = |column: &&usize| {
            let answers =
                Kind::Approved.is_in(name(column)) && sample.cells(**column).all(|cell| yes_or_no(cell).is_some());
            Kind::Status.is_in(name(column))
                || answers && !sample.is_blank(**column)
                || sample.has_any(**column, is_verdict)
        };
        let kinds =
            others.clone().find(|column| speaks_of_leave(name(column)) && holds_words(column) && !is_status(column));
        let has_kinds = |column: &&usize| kinds.is_none() && sample.has_any(**column, says_only_leave);
        let statuses = match Choice::new("status", &options.status_column).optional(header, width, || None)? {
            None if options.status_column.is_none() => {
                others.clone().filter(|column| is_status(column) || has_kinds(column)).copied().collect()
            }
            chosen => Vec::from_iter(chosen),
        };
        Ok(Some(LeaveRegister {
            first,
            last,
            ends_before_last: Kind::Return.is_in(name(&last)),
            statuses,
            kinds: kinds.copied(),
            lengths: others.clone().filter_map(|column| LengthColumn::named(*column, name(column))).collect(),
            halves: others.filter(|column| Kind::Half.is_in(name(column))).copied().collect(),
        }))
    }

    fn has_part_of_a_day(&self, row: &Row) -> bool {
        let [first, last] = [self.first, self.last].map(|column| stamp::parse_date_cell(row.cell(column)));
        let one_day = first.zip(last).filter(|(first, last)| first.date == last.date);
        let ends_that_day = one_day.is_some() && self.first != self.last;
        let is_broken = |length: &LengthColumn| length.days(row, ends_that_day).is_some_and(|days| days.fract() != 0.0);
        let hours = one_day.filter(|(_, last)| last.has_clock());
        let hours = hours.and_then(|(first, last)| Some(last.time?.clock - first.time?.clock));
        self.lengths.iter().any(is_broken)
            || stamp::half_of_day(row.cell(self.first)) == Some(12)
            || stamp::half_of_day(row.cell(self.last)) == Some(0)
            || self.halves.iter().any(|column| yes_or_no(row.cell(*column)) != Some(false))
            || hours.is_some_and(|hours| hours < SHORTEST_WHOLE_DAY)
    }

    /// A row is leave, unless one of its words says something else. `kinds` remembers `is_a_kind`.
    pub fn meaning(&self, row: &Row, statuses: &mut StatusTally, kinds: &mut Memo<bool>) -> Meaning {
        let kind = self.kinds.map(|column| row.cell(column)).filter(|kind| !kinds.of(kind) || statuses.is_given(kind));
        let [first, last] = [self.first, self.last].map(|column| stamp::parse_date_cell(row.cell(column)));
        let is_one_day = first.zip(last).is_none_or(|(first, last)| first.date == last.date);
        let part = (is_one_day && self.has_part_of_a_day(row)).then_some(PART_OF_A_DAY);
        let words = self.statuses.iter().map(|column| row.cell(*column)).chain(kind).chain(part);
        let counted = Vec::from_iter(words.map(|word| statuses.count(word)));
        let others = counted.iter().filter(|word| word.meaning != Meaning::Excused);
        if others
            .clone()
            .any(|word| word.meaning.is_known() && !matches!(word.meaning, Meaning::Signed | Meaning::Late))
        {
            return Meaning::Away;
        }
        others.clone().filter(|word| !word.meaning.is_known()).for_each(|word| statuses.doubt(*word));
        others.map(|word| word.meaning).min().unwrap_or(Meaning::Excused)
    }

    /// A row with no last day is for its first alone. The error is the cause of a bad row.
    pub fn days(&self, row: &Row, first: NaiveDate, order: DateOrder) -> Result<DayRange, Refusal> {
        let (first_cell, cell) = (row.cell(self.first), row.cell(self.last));
        let last = match stamp::is_missing(cell) {
            true => first,
            false => date_in_order(stamp::parse_date_cell(cell).ok_or_else(|| not_a_date(cell))?.date, order, cell)?,
        };
        let last = if self.ends_before_last && last > first { last - TimeDelta::days(1) } else { last };
        let is_longer = |length: &LengthColumn| length.days(row, false).is_some_and(|days| days > 1.0);
        refuse_if!((self.first == self.last || stamp::is_missing(cell)) && self.lengths.iter().any(is_longer), leave_without_last_day =>
            "leave from {first} is for several days, but has no last day", first = quoted(first_cell));
        refuse_if!(last > first && self.has_part_of_a_day(row), leave_with_part_of_a_day =>
            "leave from {first} to {last} includes a part of a day: give that a row of its own", first = quoted(first_cell),
            last = quoted(cell));
        refuse_if!(!(0..limits::LEAVE_DAYS as i64).contains(&(last - first).num_days()), bad_leave_range =>
            "leave from {first} to {last} has to end after it starts, and last at most {limit} days",
            first = quoted(first_cell), last = quoted(cell), limit = limits::LEAVE_DAYS);
        Ok(day_in_range(first, first_cell)?.through(day_in_range(last, cell)?))
    }
}
