//! One user's days in one activity: statuses, streaks, totals and grants.

use compact_str::CompactString;
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::bits::Bits;
use crate::ledger::{Activity, Day, DayRange, LastingSet, Mark, Measure, SetKey, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Status {
    Signed,
    Excused,
    Off,
    Absent,
    Pending,
}

impl From<Status> for &'static str {
    fn from(status: Status) -> &'static str {
        match status {
            Status::Signed => "signed",
            Status::Excused => "excused",
            Status::Off => "off",
            Status::Absent => "absent",
            Status::Pending => "pending",
        }
    }
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct DayRow {
    pub day: Day,
    pub status: Status,
    pub late: bool,
    pub made_up: bool,
    /// The names of the rewards granted for this day.
    #[schema(value_type = Vec<String>)]
    pub rewards: Vec<CompactString>,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Grant {
    /// Unique and stable: pay out by it.
    #[schema(example = "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a")]
    pub id: String,
    #[schema(value_type = String, example = "week")]
    pub name: CompactString,
    /// True if this call granted it.
    pub is_new: bool,
}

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
}

pub struct History<'a> {
    pub activity: &'a Activity,
    pub id: &'a UserId,
    /// `None` for an id that was never written.
    pub(in crate::ledger) number: Option<u64>,
    roster_dates: DayRange,
}

impl<'a> History<'a> {
    pub fn new(activity: &'a Activity, id: &'a UserId, number: Option<u64>) -> History<'a> {
        let member = number.and_then(|number| activity.roster.get(number));
        History { activity, id, number, roster_dates: member.map_or(DayRange::ALL, |member| member.dates()) }
    }

    fn is_in(&self, users: &Bits) -> bool {
        self.number.is_some_and(|number| users.contains(number))
    }

    pub fn has(&self, day: Day, mark: Mark) -> bool {
        self.is_in(self.activity.marked(day, &mark))
    }

    pub fn signed(&self, day: Day) -> bool {
        self.is_in(self.activity.signed(day))
    }

    /// A workday within the user's roster dates.
    pub fn is_scheduled(&self, day: Day) -> bool {
        self.roster_dates.contains(day) && self.activity.settings.is_workday(day)
    }

    /// Missing a required day is an absence, and breaks a streak.
    fn is_required(&self, day: Day) -> bool {
        self.is_scheduled(day) && !self.has(day, Mark::Excused)
    }

    pub fn status(&self, day: Day, today: Day) -> Status {
        match () {
            () if self.signed(day) => Status::Signed,
            () if self.has(day, Mark::Excused) => Status::Excused,
            () if !self.is_required(day) => Status::Off,
            () if day < today => Status::Absent,
            () => Status::Pending,
        }
    }

    pub fn row(&self, day: Day, today: Day) -> DayRow {
        let (late, made_up) = (self.has(day, Mark::Late), self.has(day, Mark::MadeUp));
        DayRow { day, status: self.status(day, today), late, made_up, rewards: self.rewards(day) }
    }

    fn signed_days(&self, range: DayRange) -> impl Iterator<Item = Day> {
        self.activity.marked_in(range, Mark::Signed).filter(|(_, users)| self.is_in(users)).map(|(day, _)| day)
    }

    pub fn count(&self, range: DayRange) -> u32 {
        self.signed_days(range).count() as u32
    }

    /// The signed days among `days`, up to the first required day that was missed.
    fn run(&self, days: impl Iterator<Item = Day>) -> u32 {
        let days = days.map(|day| (day, self.signed(day)));
        days.take_while(|&(day, signed)| signed || !self.is_required(day)).filter(|(_, signed)| *signed).count() as u32
    }

    fn run_before(&self, day: Day) -> u32 {
        self.run(self.activity.first_day().unwrap_or(day).through(day - 1).days().rev())
    }

    fn run_after(&self, day: Day) -> u32 {
        let last = self.activity.marked_in(day.through(Day::LAST), Mark::Signed).next_back();
        self.run((day + 1).through(last.map_or(day, |(last, _)| last)).days())
    }

    /// The current streak. Today does not break it while it is unsigned, since the user may still come.
    pub fn streak(&self, today: Day) -> u32 {
        self.run_before(today) + u32::from(self.signed(today))
    }

    pub fn make_ups_left(&self, today: Day) -> u32 {
        let made = self.number.map_or(0, |number| self.activity.make_ups_made(today.month().first, number));
        self.activity.settings.make_up.per_month.saturating_sub(made)
    }

    pub fn summary(&self, today: Day) -> Summary {
        let signed: Vec<Day> = self.signed_days(DayRange::ALL).collect();
        let unbroken = |a: &Day, b: &Day| !(*a + 1).through(*b - 1).days().any(|day| self.is_required(day));
        let within = |range: DayRange| signed.iter().filter(|day| range.contains(**day)).count() as u32;
        Summary {
            user: self.id.clone(),
            today,
            signed_today: self.signed(today),
            streak: self.streak(today),
            longest_streak: signed.chunk_by(unbroken).map(<[Day]>::len).max().unwrap_or(0) as u32,
            total_days: signed.len() as u32,
            month_days: within(today.month()),
            year_days: within(today.year()),
            first_day: signed.first().copied(),
            last_day: signed.last().copied(),
            make_ups_left: self.make_ups_left(today),
        }
    }

    /// The rewards granted for a day, in the order of the settings.
    fn rewards(&self, day: Day) -> Vec<CompactString> {
        let granted = self.activity.rewards_on(day).filter(|(_, users)| self.is_in(users));
        let mut names: Vec<_> = granted.map(|(name, _)| name.clone()).collect();
        names.sort_by_key(|name| self.activity.settings.rewards.iter().position(|reward| reward.name == *name));
        names
    }

    /// A grant's id is a digest of what was granted to whom, so it is the same on every replica and after a restore.
    pub fn grants(&self, day: Day, new: &[CompactString]) -> Vec<Grant> {
        let grant = |name: CompactString| {
            let digest = Sha256::digest(format!("{}\n{}\n{day}\n{name}", self.activity.name, self.id));
            let id = digest[..16].iter().fold(0u128, |id, &byte| id << 8 | u128::from(byte));
            Grant { id: format!("{id:032x}"), is_new: new.contains(&name), name }
        };
        self.rewards(day).into_iter().map(grant).collect()
    }

    /// The rewards that signing `day`, which is not signed yet, would grant.
    pub(in crate::ledger) fn rewards_due(&self, day: Day) -> Vec<CompactString> {
        let mut measured = [None; 3];
        let mut due = Vec::new();
        for reward in &self.activity.settings.rewards {
            let (before, after) = *measured[reward.when as usize].get_or_insert_with(|| self.measure(reward.when, day));
            let earned = || self.is_in(self.activity.set(&SetKey::Lasting(LastingSet::Earned(reward.name.clone()))));
            let spent = || self.has(day, Mark::Reward(reward.name.clone())) || (reward.once && earned());
            if reward.is_crossed(before, after) && !spent() {
                due.push(reward.name.clone());
            }
        }
        due
    }

    /// A measure before and after `day` is signed.
    fn measure(&self, measure: Measure, day: Day) -> (u32, u32) {
        let one_more = |before: u32| (before, before + 1);
        match measure {
            Measure::TotalDays => one_more(self.count(DayRange::ALL)),
            Measure::MonthDays => one_more(self.count(day.month())),
            Measure::Streak => {
                let (earlier, later) = (self.run_before(day), self.run_after(day));
                // Missing a day off does not break a streak, so the days before and after it were already one run.
                let before = if self.is_required(day) { earlier.max(later) } else { earlier + later };
                (before, earlier + later + 1)
            }
        }
    }
}
