//! Turns what a row says of a date and its times into the user-days that it counts for.

use chrono::{NaiveDate, TimeDelta};

use super::{
    Importing,
    collector::{Dated, Entry},
    date_order::day_in_range,
    row_times::RowTimes,
};
use crate::{
    files::{error::quoted, stamp::Time},
    ledger::{
        Activity, Day, DayRange, History, Refusal, Timestamp, UserId,
        punches::{
            facts::Verdict,
            placing::{PlacedPunch, PunchTime},
            times::DaySecond,
        },
    },
};

/// A user's own zone can be 26 hours ahead of the activity's, so an export may hold days that are not yet today.
const EXPORT_DAYS_AHEAD: i32 = 2;
/// No zone or shift moves a punch further than this from the date that it is written under.
const MOST_DAYS_MOVED: i32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Calendar<'a> {
    pub activity: &'a Activity,
    pub today: Day,
    pub is_export: bool,
    /// The activity has times, shifts or own days, so the wall clock alone does not tell what a punch comes to.
    pub places_each_punch: bool,
    pub importing: Importing<'a>,
}

impl<'a> Calendar<'a> {
    pub fn new(activity: &'a Activity, today: Day, importing: Importing<'a>) -> Calendar<'a> {
        Calendar { activity, today, is_export: false, places_each_punch: activity.places_each_punch(), importing }
    }

    pub fn keeps_times(&self) -> bool {
        self.activity.settings.keep_times
    }

    /// Enough of a user's history to place their punches. Only a schedule or a swap makes it matter who they are.
    pub fn history<'u>(&'u self, user: &'u UserId, day: Day) -> History<'u> {
        let number = || self.activity.roster.badge_owner(user, day).or_else(|| (self.importing.number_of)(user));
        let number = self.activity.has_own_days().then(number).flatten();
        History::new(self.activity, user, number)
    }

    /// Places an entry by the activity's wall clock alone. `None` for a day before `since`. Here and below, the error
    /// is the cause of a bad row, and quotes `cell`.
    #[inline]
    pub fn place(
        &self,
        entry: Entry,
        date: NaiveDate,
        time: Option<Time>,
        cell: &str,
    ) -> Result<Option<Dated>, Refusal> {
        let settings = &self.activity.settings;
        let (date, timed) = time.map_or((date, Verdict::Untimed), |time| {
            let written = date.and_time(time.clock);
            settings.punch_on_wall_clock(time.offset_seconds.map_or(written, |offset| {
                settings.zone_on(date).wall_clock((written - TimeDelta::seconds(offset.into())).and_utc())
            }))
        });
        if self.importing.options.since.is_some_and(|since| date < since.date()) {
            return Ok(None);
        }
        let day = day_in_range(date, cell)?;
        let Entry::Signed { late, made_up } = entry else {
            return Ok(Some(Dated { day, punch: Verdict::Excused, made_up: false }));
        };
        self.check_not_future(day, cell)?;
        Ok(Some(Dated { day, punch: if late { Verdict::Late } else { timed }, made_up }))
    }

    /// An empty cell says nothing of a day off, or of one that is yet to come.
    pub fn was_a_workday(&self, date: Option<NaiveDate>) -> bool {
        date.and_then(Day::checked).is_some_and(|day| day <= self.today && self.activity.settings.is_workday(day))
    }

    /// The day of an absence, unless it is one that is skipped, or none at all.
    pub fn day_of_absence(&self, date: NaiveDate) -> Option<Day> {
        Day::checked(date).filter(|day| self.importing.options.since.is_none_or(|since| since <= *day))
    }

    /// The days that leave falls on. A range spares the days on which the user does not work.
    pub fn days_of_leave(&self, user: &UserId, days: DayRange) -> Vec<Day> {
        let number = self.activity.roster.badge_owner(user, days.first).or_else(|| (self.importing.number_of)(user));
        let history = History::new(self.activity, user, number);
        days.days().filter(|day| days.len() == 1 || history.is_on_duty(*day)).collect()
    }

    #[inline]
    fn check_not_future(&self, day: Day, cell: &str) -> Result<(), Refusal> {
        refuse_if!(day > self.today + if self.is_export { EXPORT_DAYS_AHEAD } else { 0 }, row_in_future =>
            "{cell} is after today, {today}", cell = quoted(cell), today = self.today);
        Ok(())
    }

    /// Adds to `punches` what the times of a signed row come to, each as if it had been made live. `late` is true if
    /// the row's status says so.
    pub fn place_times(
        &self,
        user: &UserId,
        late: bool,
        date: NaiveDate,
        times: &mut RowTimes,
        cell: &str,
        punches: &mut Vec<PlacedPunch>,
    ) -> Result<(), Refusal> {
        let since = self.importing.options.since.unwrap_or(Day::FIRST);
        if self.importing.options.since.is_some() && date < since.date() - TimeDelta::days(MOST_DAYS_MOVED.into()) {
            return Ok(());
        }
        let day = day_in_range(date, cell)?;
        let (placed, only_went) = times.place(&self.history(user, day), day);
        let first_day = placed[0].day;
        for (index, &punch) in placed.iter().enumerate().filter(|(_, punch)| punch.day >= since) {
            self.check_not_future(punch.made_on, cell)
                .map_err(|why| if index == 0 { why } else { why.reworded(|why| format!("a later time of {why}")) })?;
            // When somebody went does not tell whether they had come late.
            let says_late = ((late || only_went) && index == 0).then_some(late);
            let time = punch.time.map(|time| PunchTime { says_late, ..time });
            punches.push(match punch.day == first_day {
                true if late => PlacedPunch { verdict: Verdict::Late, time, ..punch },
                true if only_went => PlacedPunch { verdict: Verdict::Untimed, time, ..punch },
                _ => punch,
            });
        }
        Ok(())
    }

    /// An export's row with its times. They stay on its day, and its own late mark decides.
    pub fn with_given_times(
        &self,
        user: &UserId,
        Dated { day, punch, .. }: Dated,
        first: Timestamp,
        last: Option<Timestamp>,
    ) -> Result<Vec<PlacedPunch>, Refusal> {
        let history = self.history(user, day);
        history.check_time_is_near("first_at", day, first)?;
        last.iter().try_for_each(|last| history.check_time_is_near("last_at", day, *last))?;
        refuse_if!(last.is_some_and(|last| last < first), last_before_first at "last_at" => "`last_at` is before `first_at`";
            first_at = first, last_at = last);
        // Only what the rules would not make of the times anyway is held against them.
        let (hours, arrival, is_late) = (history.hours_on(day), DaySecond::of(day, first), punch == Verdict::Late);
        let only_left = last.is_none() && hours.ends.is_some_and(|ends| arrival >= ends);
        let says_late = Some(is_late).filter(|_| is_late != (hours.is_late(arrival) == Some(true) && !only_left));
        let given = |instant, says_late| {
            let is_moved =
                history.place_punch(instant, None).day != day && !history.ends_the_day_before(first, instant);
            let time = PunchTime { instant, written: None, stays: is_moved, says_late };
            // An excused day of release 0.2.0 can have times, which do not count.
            PlacedPunch {
                verdict: punch,
                time: Some(time).filter(|_| punch != Verdict::Excused),
                ..PlacedPunch::untimed(day)
            }
        };
        Ok([given(first, says_late)].into_iter().chain(last.map(|last| given(last, None))).collect())
    }
}
