//! One user's days in one activity, and their summary.

use std::sync::{Arc, OnceLock};

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    bits::Bits,
    ledger::{
        Activity, Day, DayRange, Ledger, Mark, Member, Name, Refusal, Timestamp, UserId, UserNumber, Zone,
        bitmaps::named_bitmaps::NamedBitmaps,
        core::day::Weekday,
        punches::facts::DayFacts,
        streaks::{lifetime::Lifetime, total::Total},
        users::former_ids::FormerIds,
    },
    limits,
};

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Summary {
    pub user: UserId,
    pub today: Day,
    pub signed_today: bool,
    pub streak: u32,
    pub longest_streak: u32,
    pub total_days: u32,
    pub month_days: u32,
    pub year_days: u32,
    pub first_day: Option<Day>,
    pub last_day: Option<Day>,
    pub make_ups_left: u32,
    /// The zone that is remembered for the user.
    pub time_zone: Option<Zone>,
    /// When the next unsigned required day ends, freezes aside. Null with no streak, or no such day within a year.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub streak_expires_at: Option<Timestamp>,
    /// How many the user holds. Null without `max_freezes`.
    pub freezes: Option<u8>,
    /// Null without `days_per_week`.
    pub week_streak: Option<u32>,
    /// The activity's, for a calendar.
    pub week_starts: Weekday,
    /// True if the user is on the roster, on whatever dates.
    pub is_member: bool,
}

pub struct History<'a> {
    pub activity: &'a Activity,
    pub id: &'a UserId,
    /// `None` for an id that was never written.
    pub(in crate::ledger) number: Option<u64>,
    pub member: Option<&'a Member>,
    /// The member's first required day, once it has been needed.
    pub(in crate::ledger) start: OnceLock<Day>,
    /// False if the activity's calendar is sure to decide all the user's days.
    pub(in crate::ledger) has_own_days: bool,
    /// Needed to grant or preview a reward. Without it, segments and earlier merges are passed over.
    pub(in crate::ledger) shared: Option<Shared<'a>>,
}

/// What rewards depend on outside their activity.
#[derive(Clone, Copy)]
pub(in crate::ledger) struct Shared<'a> {
    /// For their segments.
    pub bitmaps: &'a NamedBitmaps,
    /// For the ids of their grants.
    pub former_ids: &'a FormerIds,
}

impl<'a> History<'a> {
    pub fn new(activity: &'a Activity, id: &'a UserId, number: Option<u64>) -> History<'a> {
        let member = number.and_then(|number| activity.roster.get(number));
        let has_own_days = member
            .is_some_and(|member| !member.schedules.list().is_empty() || !member.holiday_lists().is_empty())
            || number.is_some_and(|number| activity.ever_swapped.contains(number));
        History { activity, id, number, member, start: OnceLock::new(), has_own_days, shared: None }
    }

    /// The zone that the request gives, or else the user's own. `None` is the activity's.
    pub fn zone(&self, given: Option<Zone>) -> Option<Zone> {
        given.or_else(|| self.activity.zone_of(self.number).zone)
    }

    /// While a shift runs past the end of its day, that day is still the user's today.
    pub fn today(&self, now: Timestamp, given: Option<Zone>) -> Day {
        let today = self.activity.settings.today(now, self.zone(given));
        self.day_of_running_shift(now).map_or(today, |day| day.min(today))
    }

    /// Refuses somebody who may not sign the day themselves.
    pub(in crate::ledger) fn check_may_sign(&self, day: Day) -> Result<(), Refusal> {
        self.activity.settings.check_unlocked(day)?;
        if self.activity.settings.rules_on(day).members_only { self.check_member_on(day) } else { Ok(()) }
    }

    pub fn check_member_on(&self, day: Day) -> Result<(), Refusal> {
        refuse_if!(!self.is_member_on(day), NotAMember::not_a_member at "user" =>
            "`{user}` is not a member of `{activity}` on {day}", user = self.id, activity = self.activity.name, day);
        Ok(())
    }

    /// Refuses if a day has ended in the user's zone, and its freezes are yet to be spent.
    pub fn check_closed(&self, now: Timestamp) -> Result<(), Refusal> {
        if self.activity.settings.max_freezes == 0 {
            return Ok(());
        }
        self.activity.check_closed_in(&[self.activity.zone_of(self.number)], now)
    }

    pub fn freezes(&self) -> u8 {
        self.number.map_or(0, |user| self.activity.number_of(UserNumber::Freezes, user) as u8)
    }

    pub fn is_in(&self, users: &Bits) -> bool {
        self.number.is_some_and(|number| users.contains(number))
    }

    pub fn has(&self, day: Day, mark: Mark) -> bool {
        self.is_in(self.activity.marked(day, &mark))
    }

    pub(in crate::ledger) fn stored_facts(&self, day: Day) -> Option<DayFacts> {
        self.activity.facts(day)?.get(self.number?)
    }

    pub fn signed(&self, day: Day) -> bool {
        self.is_in(self.activity.signed(day))
    }

    pub fn is_late(&self, day: Day) -> bool {
        self.on(day).is_late()
    }

    /// Missing a required day is an absence, and breaks a streak.
    pub(in crate::ledger) fn is_required(&self, day: Day) -> bool {
        self.is_scheduled(day) && !self.has(day, Mark::Excused) && !self.has(day, Mark::Frozen)
    }

    pub(in crate::ledger) fn signed_days(&self, range: DayRange) -> impl Iterator<Item = Day> {
        self.activity.marked_in(range, Mark::Signed).filter(|(_, users)| self.is_in(users)).map(|(day, _)| day)
    }

    pub fn count(&self, range: DayRange) -> u32 {
        self.signed_days(range).count() as u32
    }

    /// The current streak. Today does not break it while it is unsigned, since the user may still come.
    pub fn streak(&self, today: Day) -> u32 {
        let is_counted = self.signed(today) && !self.activity.is_carried(today);
        self.total_through(&Total::STREAK, today - 1) + u32::from(is_counted)
    }

    pub fn make_ups_left(&self, today: Day) -> u32 {
        let made = self.number.map_or(0, |number| self.activity.make_ups_made(today.month().first, number));
        self.activity.settings.make_up.per_month.saturating_sub(made)
    }

    fn streak_expires_at(&self, today: Day, zone: Option<Zone>) -> Option<Timestamp> {
        let mut coming = today.through((today + (limits::AT_RISK_HOURS / 24) as i32).min(Day::LAST)).days();
        coming.find(|day| self.is_required(*day) && !self.signed(*day)).map(|day| self.end_of(day, zone))
    }

    pub fn summary(&self, now: Timestamp, given_zone: Option<Zone>) -> Summary {
        let (settings, today) = (&self.activity.settings, self.today(now, given_zone));
        let (streak, Lifetime { total_days, first_day, last_day }) = (self.streak(today), self.lifetime());
        let year_days = match today.year() {
            year if self.activity.is_carried(year.first) => self.count(year),
            year => self.total_through(&Total::of_year(today), year.last),
        };
        Summary {
            user: self.id.clone(),
            today,
            signed_today: self.signed(today),
            streak,
            longest_streak: self.longest_streak().max(streak),
            total_days,
            month_days: self.count(today.month()),
            year_days,
            first_day,
            last_day,
            make_ups_left: self.make_ups_left(today),
            time_zone: self.zone(None),
            streak_expires_at: (streak > 0).then(|| self.streak_expires_at(today, self.zone(given_zone))).flatten(),
            freezes: (settings.max_freezes > 0).then(|| self.freezes()),
            week_streak: settings.week_rule().map(|rule| self.week_streak(rule, Day::FIRST, today)),
            week_starts: settings.week_starts,
            is_member: self.member.is_some(),
        }
    }
}

/// What a `History` is made of, as of one moment, so that it can be read off the lock.
pub struct HistorySnapshot {
    activity: Arc<Activity>,
    bitmaps: NamedBitmaps,
    former_ids: FormerIds,
    number: Option<u64>,
}

impl HistorySnapshot {
    pub fn of<'a>(&'a self, user: &'a UserId) -> History<'a> {
        let shared = Some(Shared { bitmaps: &self.bitmaps, former_ids: &self.former_ids });
        History { shared, ..History::new(&self.activity, user, self.number) }
    }
}

impl Ledger {
    pub fn snapshot_of(&self, history: &History) -> Result<HistorySnapshot, Refusal> {
        let activity = self.activities.get(&history.activity.name)?.clone();
        let (bitmaps, former_ids) = (self.bitmaps.clone(), self.former_ids.clone());
        Ok(HistorySnapshot { activity, bitmaps, former_ids, number: history.number })
    }

    pub fn history<'a>(&'a self, activity: &Name, user: &'a UserId) -> Result<History<'a>, Refusal> {
        Ok(History {
            shared: Some(Shared { bitmaps: &self.bitmaps, former_ids: &self.former_ids }),
            ..History::new(self.activities.get(activity)?, user, self.dictionary.number(user))
        })
    }

    /// As `history`, for whatever depends on the user's freezes having been spent for the days that have ended.
    pub fn closed_history<'a>(
        &'a self,
        activity: &Name,
        user: &'a UserId,
        now: Timestamp,
    ) -> Result<History<'a>, Refusal> {
        self.history(activity, user).and_then(|history| history.check_closed(now).map(|()| history))
    }
}
