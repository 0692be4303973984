//! The times of one row, or of one day of a grid, and the dates that those without their own fall on.

use chrono::{NaiveDate, NaiveTime, TimeDelta};

use crate::{
    files::{ImportOptions, Warning, error::quoted, stamp::Time},
    ledger::{
        Day, History, Timestamp, Zone,
        punches::placing::{PlacedPunch, PunchTime},
    },
};

/// A time that lies less than this before the row's first is the same punch, written with fewer digits.
const SAME_PUNCH: TimeDelta = TimeDelta::minutes(1);
/// Reports write `00:00` for a time out that is missing. It is a punch only this near to the end of the row's shift.
const MIDNIGHT_REACH: TimeDelta = TimeDelta::hours(1);
/// A time out this long before its shift ends is likelier to be of the next date.
const LONG_SHIFT: TimeDelta = TimeDelta::hours(22);
const ONE_DAY: TimeDelta = TimeDelta::days(1);

#[derive(Clone, Copy)]
pub(super) struct RowTime {
    pub time: Time,
    /// Set if the file gives the time a date of its own.
    pub date: Option<NaiveDate>,
    /// It stands in a column of times out.
    pub is_out: bool,
}

impl RowTime {
    /// The instant, if the time is on `date` or has a date of its own.
    pub fn on(self, date: NaiveDate, zone: Zone) -> Timestamp {
        let written = self.date.unwrap_or(date).and_time(self.time.clock);
        match self.time.offset_seconds {
            Some(offset) => (written - TimeDelta::seconds(offset.into())).and_utc(),
            None => zone.first_reaching(written),
        }
    }

    fn place_on(self, date: NaiveDate, history: &History) -> PlacedPunch {
        let placed = history.place_punch(self.on(date, history.activity.settings.zone_on(date)), None);
        let written = self.time.offset_seconds.is_none().then(|| self.date.unwrap_or(date).and_time(self.time.clock));
        PlacedPunch { time: placed.time.map(|time| PunchTime { written, ..time }), ..placed }
    }

    fn is_bare_midnight(self) -> bool {
        self.date.is_none() && self.time.clock == NaiveTime::MIN
    }
}

/// What the date that a row's times are written under stands for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum DateIs {
    /// The date on the calendar, as in a log of punches.
    #[default]
    OfThePunch,
    /// The day of the shift, if the times fit that shift, as in a report with times in and out.
    OfTheShift,
    /// The day that the row counts for, by the caller's choice. Punches of other days are left out.
    Binding,
}

/// It serves one row after the other, so that a row needs no allocation.
#[derive(Default)]
pub(super) struct RowTimes {
    /// In the order in which they are written.
    pub times: Vec<RowTime>,
    pub date_is: DateIs,
    pub line: u64,
    drops_times_out: bool,
    /// The caller has said which times are punches.
    is_confirmed: bool,
    placed: Vec<PlacedPunch>,
    /// The first line on which a time that was taken for the next morning counts for another day than its row.
    doubtful_line: Option<u64>,
}

impl RowTimes {
    pub fn new(options: &ImportOptions) -> RowTimes {
        let (drops_times_out, is_confirmed) = (options.drops_times_out(), options.time_out_column.is_some());
        RowTimes { drops_times_out, is_confirmed, ..RowTimes::default() }
    }

    /// What the times come to, which is at least one punch, and whether the first is a time out. Without `keep_times`,
    /// only a time in is a punch.
    pub fn place(&mut self, history: &History, day: Day) -> (&[PlacedPunch], bool) {
        self.placed.clear();
        if self.times.first().is_some_and(|first| first.is_out) {
            self.times.retain(|time| !time.is_bare_midnight());
        }
        let keeps_times = history.activity.settings.keep_times && !self.drops_times_out;
        if self.times.first().is_some_and(|first| keeps_times || !first.is_out) {
            let date = self.date_of_first(history, day);
            let leaves_its_day = self.place_from(history, date);
            self.doubtful_line = self.doubtful_line.or((leaves_its_day && keeps_times).then_some(self.line));
        }
        self.placed.truncate(if keeps_times { usize::MAX } else { 1 });
        self.placed.retain(|punch| self.date_is != DateIs::Binding || punch.day == day);
        if self.placed.is_empty() {
            self.placed.push(PlacedPunch::untimed(day));
        }
        (&self.placed, self.times.first().is_some_and(|first| first.is_out))
    }

    /// Somebody may come after midnight for a night shift, or before it for a shift that starts then.
    fn date_of_first(&mut self, history: &History, day: Day) -> NaiveDate {
        let (first, written, zone) = (self.times[0], day.date(), history.activity.settings.zone_on(day.date()));
        if self.date_is == DateIs::OfThePunch || first.date.is_some() || !history.activity.has_own_days() {
            return written;
        }
        let is_of_the_shift = |punch: &PlacedPunch| punch.is_of_a_shift && punch.day == day;
        if is_of_the_shift(&first.place_on(written, history)) {
            return written;
        }
        let fits = |date: &NaiveDate| {
            let comes_in_time = |end| first.is_out || first.on(*date, zone) < end;
            end_of_work(history, day).is_some_and(comes_in_time) && {
                self.place_from(history, *date);
                self.placed.iter().all(is_of_the_shift)
            }
        };
        [written + ONE_DAY, written - ONE_DAY].into_iter().find(fits).unwrap_or(written)
    }

    /// Places the first time on `date`, and each of the others within the 24 hours after it. Gives true if one that
    /// was moved to the next date then counts for another day.
    fn place_from(&mut self, history: &History, date: NaiveDate) -> bool {
        let (date, mut leaves_its_day) = (self.times[0].date.unwrap_or(date), false);
        let zone = history.activity.settings.zone_on(date);
        let start = self.times[0].on(date, zone);
        let first = self.times[0].place_on(date, history);
        let shift_end =
            (first.is_of_a_shift && self.times.len() > 1).then(|| end_of_work(history, first.day)).flatten();
        self.placed.clear();
        self.placed.push(first);
        for time in &self.times[1..] {
            let same_date = time.on(date, zone);
            // After a shift of a whole day, the time out reads like the time in.
            let ends_a_long_shift = time.is_out && shift_end.is_some_and(|end| end - same_date > LONG_SHIFT);
            let is_next_date = time.date.is_none() && (start - same_date >= SAME_PUNCH || ends_a_long_shift);
            let instant = if is_next_date { time.on(date + ONE_DAY, zone) } else { same_date };
            if time.is_bare_midnight() && shift_end.is_none_or(|end| (end - instant).abs() > MIDNIGHT_REACH) {
                continue;
            }
            let mut punch = time.place_on(if is_next_date { date + ONE_DAY } else { date }, history);
            if !punch.is_of_a_shift && punch.day == first.day + 1 && history.ends_the_day_before(start, instant) {
                punch.day = first.day;
            }
            leaves_its_day |= is_next_date && punch.day != first.day && !punch.is_of_a_shift;
            self.placed.push(punch);
        }
        leaves_its_day
    }

    /// `5:30` after `9:00` may also be the afternoon of a 12-hour clock, or a length of time.
    pub fn doubt(&self) -> Option<Warning> {
        self.doubtful_line.filter(|_| !self.is_confirmed).map(|line| {
            warning!(DoubtfulDays::next_morning at "time_out_column" =>
                "line {line} has a time that is earlier than its first. It was read as the next morning, and signs \
                 that day, since no shift covers it. If it is the afternoon, write PM after it. Else give the member \
                 their shift, or set `time_out_column` to `all` to confirm it, \
                 or to `none` to read only the times in", line)
        })
    }
}

/// When the user's hours of the day end.
fn end_of_work(history: &History, day: Day) -> Option<Timestamp> {
    Some(history.hours_on(day).ends?.instant(day))
}

/// The doubt of a file that has times in and out, for an activity that keeps none.
pub(super) fn times_not_kept(line: u64, cell: &str) -> Warning {
    warning!(TimesNotKept::times_in_and_out at "time_out_column" =>
        "the file has times in and out, such as {cell} on line {line}, but the activity keeps none. Turn on its \
         `keep_times`, or set `time_out_column` to `none` to import only the days", line, cell = quoted(cell))
}
