//! One activity as the manual describes it, slowly and obviously: a map of user-days, and loops over it.
//!
//! It borrows the ledger's plain data types, and none of its rules.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, NaiveTime, TimeDelta};
use chrono_tz::Tz;
use compact_str::CompactString;

use super::{model_rewards::KnownReward, prelude::*};

/// What is recorded of one user's day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub signed: bool,
    pub excused: bool,
    pub late: bool,
    pub made_up: bool,
    pub corrected: bool,
    pub withdrawn: bool,
    pub rewards: BTreeSet<CompactString>,
}

#[derive(Debug, Default)]
pub struct User {
    pub days: BTreeMap<Day, Marks>,
    /// The days that `keep_days` has dropped, each with whether it was a workday of the user's at that time.
    pub dropped: BTreeMap<Day, (Marks, bool)>,
    /// The dropped days that were signed again and dropped again, what they added to the count, and their longest streak.
    pub dropped_again: (BTreeSet<Day>, usize, u32),
    pub member: Option<Member>,
    /// The user's today at each make-up.
    pub made_up_at: Vec<Day>,
    pub ever_granted: BTreeSet<CompactString>,
    /// The count of days at the last grant of each reward, in all or in the month that starts on that day.
    pub paid_at: BTreeMap<(CompactString, Option<Day>), usize>,
    /// The missed days that have become holidays or leave, with no sign-in since.
    pub forgiven: BTreeSet<Day>,
    /// Each grant, with the day that it lies on, and the edition of the reward.
    pub grants: Vec<(CompactString, Day, u32)>,
    /// The length of the run at the latest grant of each edition of a streak reward.
    pub paid_at_length: BTreeMap<(CompactString, u32), usize>,
    /// The signed days that were cleared while the user had had a streak reward.
    pub was_signed: BTreeSet<Day>,
    /// The last dropped day, from when an upload made the dropped days unknown.
    pub forgotten_through: Option<Day>,
}

#[derive(Debug)]
pub struct Model {
    pub settings: Settings,
    pub users: BTreeMap<UserId, User>,
    pub last_dropped: Option<Day>,
    pub(super) known_rewards: BTreeMap<CompactString, KnownReward>,
}

pub fn same_month(a: Day, b: Day) -> bool {
    (a.date().year(), a.date().month()) == (b.date().year(), b.date().month())
}

impl Model {
    pub fn new(settings: Settings) -> Model {
        Model { settings, users: BTreeMap::new(), last_dropped: None, known_rewards: BTreeMap::new() }
    }

    /// The day that a punch at `now` counts for, and whether it is late.
    pub fn punch(&self, now: Timestamp, zone: Option<Zone>) -> (Day, Verdict) {
        let zone: Tz = zone.unwrap_or(self.settings.time_zone).to_string().parse().unwrap();
        let wall_clock = now.with_timezone(&zone).naive_local();
        let time = ClockTime::from(wall_clock.time());
        // Times before the start of the day come at its end.
        let place = |time: ClockTime| (time < self.settings.day_starts_at, time);
        let day = Day::checked(wall_clock.date()).unwrap() - i32::from(place(time).0);
        let punch = match self.settings.late_after {
            None => Verdict::Untimed,
            Some(limit) if place(time) > place(limit) && self.is_workday(day) => Verdict::Late,
            Some(_) => Verdict::OnTime,
        };
        (day, punch)
    }

    pub fn today(&self, now: Timestamp, zone: Option<Zone>) -> Day {
        self.punch(now, zone).0
    }

    /// As they are shown.
    pub fn marks(&self, user: &UserId, day: Day) -> Marks {
        let marks = self.users.get(user).and_then(|user| user.days.get(&day)).cloned().unwrap_or_default();
        Marks { late: marks.late && self.is_workday(day), ..marks }
    }

    pub fn is_carried(&self, day: Day) -> bool {
        self.last_dropped.is_some_and(|last| day <= last)
    }

    /// Every day up to `last`, the dropped ones too, with its marks and whether it is a workday of the user's.
    pub fn whole_history(&self, id: &UserId, last: Day) -> Vec<(Day, Marks, bool)> {
        let Some(user) = self.users.get(id) else { return Vec::new() };
        let dropped = user.dropped.iter().map(|(day, (marks, scheduled))| (*day, marks.clone(), *scheduled));
        let first = self.last_dropped.map(|last| last + 1).or(user.days.keys().next().copied()).unwrap_or(last);
        dropped
            .chain(first.through(last).days().map(|day| (day, self.marks(id, day), self.is_scheduled(id, day))))
            .collect()
    }

    pub fn member(&self, user: &UserId) -> Option<&Member> {
        self.users.get(user)?.member.as_ref()
    }

    pub fn signed(&self, user: &UserId, day: Day) -> bool {
        self.marks(user, day).signed
    }

    /// Ascending.
    pub fn signed_days(&self, user: &UserId) -> Vec<Day> {
        let days = self.users.get(user).into_iter().flat_map(|user| &user.days);
        days.filter(|(_, marks)| marks.signed).map(|(day, _)| *day).collect()
    }

    /// The signed days that `keep_days` has dropped.
    fn dropped_days(&self, user: &UserId) -> Vec<Day> {
        self.carried_days(user).0.into_iter().collect()
    }

    /// Those days, and how many they count for.
    pub fn carried_days(&self, user: &UserId) -> (BTreeSet<Day>, usize) {
        let Some(User { dropped, dropped_again: (again, added, _), .. }) = self.users.get(user) else {
            return Default::default();
        };
        let once = BTreeSet::from_iter(dropped.iter().filter(|(_, (marks, _))| marks.signed).map(|(day, _)| *day));
        (&once | again, once.len() + added)
    }

    /// The dropped days that are signed again, the fewest that they can add to those carried, and their longest streak.
    pub fn signed_again(&self, user: &UserId) -> (Vec<Day>, usize, u32) {
        let again = Vec::from_iter(self.signed_days(user).into_iter().filter(|day| self.is_carried(*day)));
        let Some(days) = again.first().zip(again.last()).map(|(first, last)| first.through(*last)) else {
            return Default::default();
        };
        let (carried, count) = self.carried_days(user);
        let shared = days.days().filter(|day| carried.first() <= Some(day) && Some(day) <= carried.last()).count();
        let streaks = days.days().scan(0, |streak, day| {
            *streak =
                if self.signed(user, day) { *streak + 1 } else { *streak * u32::from(!self.is_required(user, day)) };
            Some(*streak)
        });
        let (added, longest) = (again.len() - again.len().min(count).min(shared), streaks.max().unwrap_or(0));
        (again, added, longest)
    }

    pub fn first_day(&self, user: &UserId) -> Option<Day> {
        self.dropped_days(user).into_iter().chain(self.signed_days(user)).min()
    }

    pub fn signed_users(&self, day: Day) -> impl Iterator<Item = &UserId> {
        self.users.keys().filter(move |user| self.signed(user, day))
    }

    pub fn is_workday(&self, day: Day) -> bool {
        use Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed};
        let weekday = [Mon, Tue, Wed, Thu, Fri, Sat, Sun][day.date().weekday().num_days_from_monday() as usize];
        let Settings { workdays, holidays, extra_workdays, .. } = &self.settings;
        extra_workdays.contains(&day) || (workdays.contains(&weekday) && !holidays.contains(&day))
    }

    pub fn is_scheduled(&self, user: &UserId, day: Day) -> bool {
        self.is_workday(day) && (self.member(user).is_none() || self.is_expected(user, day))
    }

    /// A stint with no `joined` begins once the member has been added, or has a recorded day.
    pub fn is_expected(&self, id: &UserId, day: Day) -> bool {
        let (Some(member), Some(user)) = (self.member(id), self.users.get(id)) else { return false };
        let has_begun = || {
            member.added.is_none_or(|added| added.on <= day)
                || user.days.range(..=day).any(|(_, marks)| marks.signed || marks.excused)
                || self.carried_days(id).1 > 0
        };
        let earlier = member.earlier_stints.iter().map(|stint| (stint.joined, Some(stint.left)));
        earlier.chain([(member.joined, member.left)]).any(|(joined, left)| {
            left.is_none_or(|left| day <= left) && joined.map_or_else(has_begun, |joined| joined <= day)
        })
    }

    pub fn is_required(&self, user: &UserId, day: Day) -> bool {
        self.is_scheduled(user, day) && !self.marks(user, day).excused
    }

    pub fn status(&self, user: &UserId, day: Day, today: Day) -> Status {
        match self.marks(user, day) {
            Marks { signed: true, .. } => Status::Signed,
            Marks { excused: true, .. } => Status::Excused,
            _ if self.is_carried(day) || self.is_too_old(day, today) => Status::Dropped,
            _ if !self.is_required(user, day) => Status::Off,
            _ if day < today => Status::Absent,
            _ => Status::Pending,
        }
    }

    /// Its rewards are in the order of their names.
    pub fn row(&self, user: &UserId, day: Day, today: Day) -> DayRow {
        let Marks { late, made_up, excused, rewards, .. } = self.marks(user, day);
        DayRow {
            day,
            status: self.status(user, day, today),
            late,
            made_up,
            rewards: Vec::from_iter(rewards),
            first_at: None,
            last_at: None,
            late_minutes: 0,
            left_early: false,
            shift: None,
            leave: excused.then(Default::default),
            second_leave: None,
            punches: None,
            minutes_paired: None,
        }
    }

    /// The signed days up to `last`, cut wherever a required day was missed. The final run may be empty.
    pub fn runs(&self, user: &UserId, last: Day) -> Vec<Vec<Day>> {
        let mut runs = vec![Vec::new()];
        for (day, marks, scheduled) in self.whole_history(user, last) {
            if marks.signed {
                runs.last_mut().unwrap().push(day);
            } else if scheduled && !marks.excused {
                runs.push(Vec::new());
            }
        }
        runs
    }

    pub fn all_runs(&self, user: &UserId) -> Vec<Vec<Day>> {
        self.runs(user, self.signed_days(user).last().copied().unwrap_or(Day::FIRST))
    }

    /// The current streak.
    pub fn streak(&self, user: &UserId, today: Day) -> u32 {
        let last = if self.signed(user, today) { today } else { today - 1 };
        self.runs(user, last).last().unwrap().len() as u32
    }

    pub fn make_ups_left(&self, user: &UserId, today: Day) -> u32 {
        let made = self.users.get(user).into_iter().flat_map(|user| &user.made_up_at);
        self.settings.make_up.per_month.saturating_sub(made.filter(|at| same_month(**at, today)).count() as u32)
    }

    /// The first minute on the wall clock that belongs to a later day.
    fn end_of(&self, day: Day, zone: Option<Zone>) -> Timestamp {
        let zone: Tz = zone.unwrap_or(self.settings.time_zone).to_string().parse().unwrap();
        let start: NaiveTime = self.settings.day_starts_at.to_string().parse().unwrap();
        let mut minutes = (0..).map(|minute| (day + 1).date().and_time(start) + TimeDelta::minutes(minute));
        minutes.find_map(|wall_clock| wall_clock.and_local_timezone(zone).earliest()).unwrap().to_utc()
    }

    pub fn streak_expires_at(&self, user: &UserId, now: Timestamp, zone: Option<Zone>) -> Option<Timestamp> {
        let today = Some(self.today(now, zone)).filter(|today| self.streak(user, *today) > 0)?;
        let next = today.through(today + 366).days().find(|day| self.status(user, *day, today) == Status::Pending);
        next.map(|day| self.end_of(day, zone))
    }

    /// The model has no remembered zones, freezes or weekly streaks.
    pub fn summary(&self, user: &UserId, now: Timestamp, zone: Option<Zone>) -> Summary {
        let (today, days) = (self.today(now, zone), self.signed_days(user));
        let dropped = self.dropped_days(user);
        let (again, added, longest_again) = self.signed_again(user);
        let longest_again = self.users.get(user).map_or(0, |user| user.dropped_again.2).max(longest_again);
        Summary {
            user: user.clone(),
            today,
            signed_today: days.contains(&today),
            streak: self.streak(user, today),
            longest_streak: self
                .all_runs(user)
                .iter()
                .map(|run| run.len() as u32)
                .fold(self.streak(user, today).max(longest_again), u32::max),
            total_days: (self.carried_days(user).1 + added + days.len() - again.len()) as u32,
            month_days: days.iter().filter(|day| same_month(**day, today)).count() as u32,
            year_days: days.iter().filter(|day| day.date().year() == today.date().year()).count() as u32,
            first_day: self.first_day(user),
            last_day: dropped.iter().chain(&days).max().copied(),
            make_ups_left: self.make_ups_left(user, today),
            time_zone: None,
            streak_expires_at: self.streak_expires_at(user, now, zone),
            freezes: None,
            week_streak: None,
            week_starts: self.settings.week_starts,
            is_member: self.member(user).is_some(),
        }
    }

    pub fn stats(&self, today: Day) -> Stats {
        let histories: Vec<_> = self.users.keys().map(|user| self.signed_days(user)).collect();
        let users_with = |at_least: u32, of_last: u32| {
            let before = today - of_last as i32;
            let up_to = |days: &[Day], last: Day| days.partition_point(|day| *day <= last) as u32;
            histories.iter().filter(|days| up_to(days, today) - up_to(days, before) >= at_least).count() as u64
        };
        let month = today.date().day();
        Stats {
            day: today,
            today: users_with(1, 1),
            all_7_days: users_with(7, 7),
            any_7_days: users_with(1, 7),
            any_30_days: users_with(1, 30),
            all_month: users_with(month, month),
            any_month: users_with(1, month),
        }
    }
}
