//! Which of a user's days each punch belongs to, and whether it is void or held.

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use super::{
    change_numbers::ChangeNo,
    facts::{Punch, Verdict, WallClock, WayIn, When},
    times::{DaySecond, REPEAT_SECONDS},
};
use crate::ledger::{
    ClockTime, Day, DayRange, History, Timestamp, Zone,
    workplace::{duties::Duty, hours::ShiftSpan},
};

/// No change to one day moves a punch to or from a day that is further away than this.
pub const REACH_DAYS: i32 = 3;

/// A punch before this hour may end the work of the day before,
const NIGHT_ENDS: NaiveTime = NaiveTime::from_hms_opt(4, 0, 0).expect("it is a time");
/// if that began at most this long ago,
const LONGEST_DAY: TimeDelta = TimeDelta::hours(18);
/// and the hours of its own day do not start before this.
const EARLY_START: NaiveTime = NaiveTime::from_hms_opt(6, 0, 0).expect("it is a time");

/// Where a punch would be if it were the user's only one.
#[derive(Clone, Copy, Debug)]
pub struct PlacedPunch {
    pub day: Day,
    /// The day on which it was made. A punch of a shift may count for the one before or after.
    pub made_on: Day,
    pub verdict: Verdict,
    /// With `keep_times`.
    pub time: Option<PunchTime>,
    pub is_of_a_shift: bool,
}

/// The time of an uploaded punch, and what its file says of it.
#[derive(Clone, Copy, Debug)]
pub struct PunchTime {
    pub instant: Timestamp,
    /// Set if it was given as a time on the activity's wall clock.
    pub written: Option<NaiveDateTime>,
    pub stays: bool,
    pub says_late: Option<bool>,
}

impl PlacedPunch {
    /// A sign-in whose time is not known.
    pub fn untimed(day: Day) -> PlacedPunch {
        PlacedPunch { day, made_on: day, verdict: Verdict::Untimed, time: None, is_of_a_shift: false }
    }
}

/// The nearest shift within reach of a punch, and the later one on a tie.
fn nearest_shift(instant: Timestamp, mut span_on: impl FnMut(Day) -> Option<ShiftSpan>) -> Option<ShiftSpan> {
    // A shift can start late in its day, last a whole day, and reach some hours further, in any zone.
    let near = Day::clamped(instant.date_naive());
    let spans = (near - 3).through(near + 1).overlap(DayRange::ALL).days().rev().filter_map(&mut span_on);
    let near = spans.filter_map(|span| Some((span.distance_to(instant)?, span)));
    near.min_by_key(|(distance, _)| *distance).map(|(_, span)| span)
}

impl History<'_> {
    /// `zone` decides the day and the wall clock of a punch that belongs to no shift.
    pub fn place_punch(&self, instant: Timestamp, zone: Option<Zone>) -> PlacedPunch {
        let settings = &self.activity.settings;
        let (made_on, verdict) = settings.punch_at(instant, zone);
        let time = PunchTime { instant, written: None, stays: false, says_late: None };
        let placed =
            PlacedPunch { verdict, time: settings.keep_times.then_some(time), ..PlacedPunch::untimed(made_on) };
        if !self.has_own_days {
            return placed;
        }
        match nearest_shift(instant, |day| self.span_of(day, self.duty(day))) {
            Some(span) => {
                let verdict = Verdict::of_lateness(span.hours().is_late(DaySecond::of(span.day, instant)));
                PlacedPunch { day: span.day, verdict, is_of_a_shift: true, ..placed }
            }
            None if self.duty(made_on) == Duty::Calendar => placed,
            None => PlacedPunch { verdict: Verdict::Untimed, ..placed },
        }
    }

    /// The day of a punch that is the user's only one, under these duties, and whether a shift claims it.
    pub(super) fn day_alone<'d>(&self, instant: Timestamp, duty: impl Fn(Day) -> Duty<'d>) -> (Day, bool) {
        let span = nearest_shift(instant, |day| self.span_of(day, duty(day)));
        span.map_or_else(|| (self.activity.settings.today(instant, None), false), |span| (span.day, true))
    }

    /// The clock that a punch is judged by, if it is made at that instant in `zone`.
    pub fn wall_clock_of(&self, instant: Timestamp, zone: Option<Zone>) -> WallClock {
        let own = zone.filter(|zone| *zone != self.activity.settings.zone_at(instant));
        own.map_or(WallClock::Activity, |zone| WallClock::Own(zone.offset_minutes(instant) as i16))
    }

    /// For a punch of `day` that no shift claims: the instants within which the first punch of the date before has to
    /// lie, for this one to belong to that day.
    fn evening_before(&self, at: Timestamp, day: Day, duty: Duty, clock: WallClock) -> Option<[Timestamp; 2]> {
        // The rules of the day before say how far it reaches, so that new ones from this day on leave it alone.
        let before = self.activity.settings.rules_on(day - 1);
        if !before.has_hours() || before.day_starts_at != ClockTime::default() {
            return None;
        }
        let instant = |day: Day, time| before.instant_of(day.date().and_time(time), clock);
        if day == Day::FIRST || at >= instant(day, NIGHT_ENDS) {
            return None;
        }
        let starts = self.hours(day, duty, clock).starts.map(|starts| starts.instant(day));
        let early = self.activity.settings.rules_on(day).instant_of(day.date().and_time(EARLY_START), clock);
        let starts_early = starts.is_some_and(|starts| starts < early);
        (!starts_early).then(|| [instant(day - 1, NIGHT_ENDS), instant(day, NaiveTime::MIN)])
    }

    /// True if a punch at `later` belongs to the day before, where that date's first punch was at `first`.
    pub fn ends_the_day_before(&self, first: Timestamp, later: Timestamp) -> bool {
        let day = self.activity.settings.today(later, None);
        let evening = self.evening_before(later, day, self.duty(day), WallClock::Activity);
        evening.is_some_and(|[from, to]| (from..to).contains(&first) && later - first <= LONGEST_DAY)
    }

    /// Whether a punch that is on this day is held. A locked day keeps exactly the punches that it had.
    pub(super) fn holds(&self, punch: &Punch, day: Day) -> bool {
        let settings = &self.activity.settings;
        let is_unknown = punch.origin.way_in == WayIn::Uploaded && self.member.is_none();
        settings.is_locked(day) || is_unknown && settings.rules_on(day).members_only
    }
}

/// A timed punch among all those of some days.
pub(super) struct Entry {
    pub instant: Timestamp,
    pub day: Day,
    pub punch: Punch,
    /// Neither its day nor its flags can change.
    pub is_final: bool,
}

/// What placing needs to know of the user's days, as they are about to be.
pub(super) struct Placing<'a> {
    pub history: &'a History<'a>,
    pub duty: &'a dyn Fn(Day) -> Duty<'a>,
    /// The first and the last punch that a correction has given a day.
    pub corrected: Vec<(Day, [Option<DaySecond>; 2])>,
    /// The punches that decisions have voided, in seconds since 1970, from the earliest on.
    pub voided: Vec<(i64, ChangeNo)>,
}

impl Placing<'_> {
    /// Gives each entry its day and its flags, and calls `changed` for each day that this alters. The entries ascend.
    /// What a punch comes to depends on earlier ones alone, so one pass does it.
    pub fn place_all(&self, entries: &mut [Entry], mut changed: impl FnMut(Day)) {
        let (mut spans, mut last_counted) = (Vec::new(), Vec::<(Day, Timestamp, bool)>::new());
        let mut start = 0;
        while let Some(Entry { instant, .. }) = entries.get(start) {
            let instant = *instant;
            let (earlier, rest) = entries.split_at_mut(start);
            let count = rest.iter().take_while(|entry| entry.instant == instant).count();
            let copies = &mut rest[..count];
            start += count;
            let is_voided = self.is_voided(copies);
            let kept = copies.iter().filter(|entry| !entry.punch.is_corrected());
            let kept = kept.filter(|entry| entry.is_final || entry.punch.origin.stays).map(|entry| entry.day).min();
            let placed = kept.or_else(|| {
                let clock = copies.iter().find(|entry| !entry.punch.is_corrected())?.punch.origin.clock;
                Some(self.day_of(instant, clock, earlier, is_voided, &mut spans))
            });
            for entry in copies {
                let day = placed.filter(|_| !entry.is_final && !entry.punch.is_corrected()).unwrap_or(entry.day);
                last_counted.retain(|(_, at, _)| (instant - *at).num_seconds() < REPEAT_SECONDS.into());
                let repeated = last_counted.iter().rfind(|(of, ..)| *of == day).map(|(.., is_void)| *is_void);
                if !entry.is_final {
                    let at = DaySecond::of(day, instant);
                    let is_void = !entry.punch.is_corrected()
                        && (is_voided || repeated == Some(true) || self.is_outside_correction(day, at));
                    let is_held = self.history.holds(&entry.punch, day);
                    if (day, is_void, is_held) != (entry.day, entry.punch.is_void, entry.punch.is_held) {
                        [entry.day, day].into_iter().for_each(&mut changed);
                    }
                    (entry.day, entry.punch.when) = (day, When::At(at));
                    (entry.punch.is_void, entry.punch.is_held) = (is_void, is_held);
                }
                if repeated.is_none_or(|is_void| is_void && !entry.punch.is_void) {
                    last_counted.push((day, instant, entry.punch.is_void));
                }
            }
        }
    }

    /// A decision voids only what was there before it. That is nothing, once the upload that brought it is undone.
    fn is_voided(&self, copies: &[Entry]) -> bool {
        let second = copies[0].instant.timestamp();
        let voids = self.voided[self.voided.partition_point(|(at, _)| *at < second)..].iter();
        let mut voids = voids.take_while(|(at, _)| *at == second);
        let came = copies.iter().filter(|entry| !entry.punch.is_corrected()).map(|entry| entry.punch.origin.change);
        came.min().is_some_and(|came| voids.any(|(_, change)| came <= *change))
    }

    fn is_outside_correction(&self, day: Day, at: DaySecond) -> bool {
        self.corrected.iter().any(|(of, [first, last])| {
            *of == day && (first.is_some_and(|first| at < first) || last.is_some_and(|last| at > last))
        })
    }

    /// `spans` remembers the shifts that were last looked at.
    fn day_of(
        &self,
        instant: Timestamp,
        clock: WallClock,
        earlier: &[Entry],
        is_voided: bool,
        spans: &mut Vec<(Day, Option<ShiftSpan>)>,
    ) -> Day {
        let settings = &self.history.activity.settings;
        let span_on = |day| {
            spans.iter().rfind(|(of, _)| *of == day).map(|(_, span)| *span).unwrap_or_else(|| {
                spans.retain(|(of, _)| *of > day - 8);
                spans.push((day, self.history.span_of(day, (self.duty)(day))));
                spans[spans.len() - 1].1
            })
        };
        if let Some(span) = (!settings.shifts.is_empty()).then(|| nearest_shift(instant, span_on)).flatten() {
            return span.day;
        }
        let day = settings.day_on_clock(instant, clock);
        let Some([from, to]) = self.history.evening_before(instant, day, (self.duty)(day), clock) else { return day };
        // A void punch stays with the others that were voided with it, and so does its repeat.
        let repeats = |entry: &Entry| (instant - entry.instant).num_seconds() < REPEAT_SECONDS.into();
        let is_void = is_voided || earlier.last().is_some_and(|entry| entry.punch.is_void && repeats(entry));
        let evening = earlier[earlier.partition_point(|entry| entry.instant < from)..].iter();
        let first = evening.take_while(|entry| entry.instant < to).find(|entry| is_void || !entry.punch.is_void);
        if first.is_some_and(|first| instant - first.instant <= LONGEST_DAY) { day - 1 } else { day }
    }
}
