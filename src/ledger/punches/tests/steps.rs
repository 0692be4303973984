//! What can happen at the office. A step is rolled without a look at the ledger, so that a history can be told again.

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use crate::ledger::tests::{dice::Dice, prelude::*};

/// Neighbours in a page, both sides of a page's edge, and text.
const MEMBERS: [&str; 4] = ["1", "1023", "1024", "ana"];
/// Nobody's at first. Each may become a member's badge, and the last a member.
const STRANGERS: [&str; 2] = ["card-b", "9001"];
pub const SHIFTS: [(&str, &str, &str); 4] =
    [("early", "05:30", "14:00"), ("dawn", "00:00", "08:00"), ("night", "22:00", "06:00"), ("long", "08:00", "08:00")];
/// Where days turn, shifts meet and punches become late. Those at night come first.
const TIMES: [&str; 14] = [
    "00:20", "02:30", "03:59", "23:59", "04:00", "05:30", "06:05", "08:59", "09:00", "10:30", "14:00", "16:59",
    "17:30", "22:00",
];
const ZONES: [&str; 3] = ["Europe/Berlin", "Europe/London", "Europe/Helsinki"];

pub fn members() -> impl Iterator<Item = UserId> {
    MEMBERS.iter().map(|id| id.parse().unwrap())
}

pub fn strangers() -> impl Iterator<Item = UserId> {
    STRANGERS.iter().map(|id| id.parse().unwrap())
}

pub fn everybody() -> impl Iterator<Item = UserId> {
    members().chain(strangers())
}

pub fn label(text: &str) -> Label {
    text.parse().unwrap()
}

pub fn shifts() -> Vec<Shift> {
    let shift = |(name, starts, ends): (&str, &str, &str)| Shift {
        name: label(name),
        starts: starts.parse().unwrap(),
        ends: ends.parse().unwrap(),
        grace_minutes: 5,
    };
    SHIFTS.map(shift).into()
}

/// Nine days, in the middle of which daylight saving begins or ends.
pub fn days_of(seed: u64) -> DayRange {
    let first: Day = ["2025-03-26", "2025-10-22"][seed as usize % 2].parse().unwrap();
    first.through(first + 8)
}

#[derive(Clone, Copy, Debug)]
pub enum UploadRow {
    At(Timestamp),
    Written(NaiveDateTime),
    Day(Day, Verdict),
}

#[derive(Clone, Debug)]
pub enum Step {
    WaitUntil(Timestamp),
    SignIn(UserId, Option<Zone>),
    Upload(Vec<(UserId, UploadRow)>),
    Correct(UserId, Day, RequestedCorrection),
    Leave(UserId, DayRange, Option<(Label, Option<HalfDay>)>),
    Swap(UserId, Day, Swap),
    /// A `SETBIT` through a Redis view.
    SetBit(UserId, Day, bool),
    /// A `DEL` of a day's key.
    DeleteKey(Day),
    Configure(Box<SettingsPatch>, Option<Day>),
    Save {
        user: UserId,
        patch: Box<MemberPatch>,
        effective: Option<Day>,
        is_import: bool,
    },
    Erase(UserId),
    /// Of the step at that place in the history.
    Undo(usize),
    Checkpoint,
    Restart,
}

impl Step {
    pub fn lock(through: Option<Day>) -> Step {
        Step::Configure(SettingsPatch { locked_through: Some(through), ..SettingsPatch::default() }.into(), None)
    }

    pub fn can_be_undone(&self) -> bool {
        use Step::{Correct, Leave, Save, Swap, Upload};
        matches!(self, Upload(_) | Correct(..) | Leave(..) | Swap(..) | Save { is_import: true, .. })
    }
}

pub struct Author {
    pub dice: Dice,
    pub days: DayRange,
    pub now: Timestamp,
    /// Otherwise the activity keeps bits alone, and has neither shifts nor badges.
    pub keeps_times: bool,
    uploads: Vec<Step>,
}

impl Author {
    pub fn new(seed: u64, keeps_times: bool) -> Author {
        let (dice, days) = (Dice(fastrand::Rng::with_seed(seed)), days_of(seed));
        let now = (days.first + 5).date().and_time(NaiveTime::MIN).and_utc();
        Author { dice, days, now, keeps_times, uploads: Vec::new() }
    }

    /// The steps that set the office up.
    pub fn opening(&mut self) -> Vec<Step> {
        let view = |pattern: &str| GivenView::new(pattern.parse().unwrap(), Some(0), None, false);
        let patch = SettingsPatch {
            time_zone: ZONES[0].parse().ok(),
            late_after: Some("09:00".parse().ok()),
            early_before: Some("17:00".parse().ok()),
            workdays: Some(Weekday::ALL.into_iter().take(6).collect()),
            shifts: self.keeps_times.then(shifts),
            leave_kinds: Some(vec![label("sick"), label("annual")]),
            keep_times: Some(self.keeps_times),
            remember_zones: Some(false),
            redis_views: Some(vec![view("d:{yyyyMMdd}"), view("m:{user}:{yyyyMM}")]),
            ..SettingsPatch::default()
        };
        let mut steps = vec![Step::WaitUntil(self.now), Step::Configure(patch.into(), None)];
        for user in members() {
            let schedules = (self.keeps_times && self.dice.0.bool()).then(|| self.schedules(self.days.first - 9));
            let patch = MemberPatch { joined: Some(Some(self.days.first - 30)), schedules, ..MemberPatch::default() };
            steps.push(Step::Save { user, patch: patch.into(), effective: None, is_import: false });
        }
        // From here on the activity has a past.
        steps.push(Step::Upload(vec![(UserId::Numeric(5), UploadRow::Day(self.days.first - 20, Verdict::Untimed))]));
        steps
    }

    pub fn history(&mut self, length: usize) -> Vec<Step> {
        let mut steps = self.opening();
        let opening = steps.len();
        while steps.len() < opening + length {
            let undoable = Vec::from_iter((opening..steps.len()).filter(|place| steps[*place].can_be_undone()));
            let undoes = self.dice.one_in(12) && !undoable.is_empty();
            steps.push(if undoes { Step::Undo(self.dice.pick(undoable)) } else { self.step() });
        }
        steps
    }

    pub fn step(&mut self) -> Step {
        let (user, day) = (self.user(), self.day());
        match self.dice.0.u32(..100) {
            0..8 => {
                let minutes = self.dice.pick([1, 20, 230, 390, 540]);
                self.now = (self.now + TimeDelta::minutes(minutes)).min(self.end());
                Step::WaitUntil(self.now)
            }
            8..18 => Step::SignIn(user, self.own_zone()),
            18..39 => self.upload(),
            39..42 if !self.uploads.is_empty() => self.dice.pick(&self.uploads).clone(),
            42..53 => Step::Correct(user, day, self.correction(day)),
            53..60 => self.leave(),
            60..68 if self.keeps_times => self.swap(),
            68..72 => Step::SetBit(user, day, self.dice.0.bool()),
            72 => Step::DeleteKey(day),
            73..81 => Step::Configure(self.settings().into(), self.dice.maybe(|_| day)),
            81..85 => Step::lock((!self.dice.one_in(3)).then(|| self.days.first + self.dice.0.i32(0..4))),
            85..95 => self.save(),
            95 => Step::Erase(user),
            96..98 => Step::Checkpoint,
            98..100 => Step::Restart,
            _ => self.upload(),
        }
    }

    /// After every punch.
    pub fn end(&self) -> Timestamp {
        (self.days.last + 1).date().and_time(NaiveTime::MIN).and_utc() + TimeDelta::hours(12)
    }

    pub fn user(&mut self) -> UserId {
        if self.dice.one_in(4) { self.dice.pick(strangers()) } else { self.dice.pick(members()) }
    }

    /// Mostly one that has begun.
    pub fn day(&mut self) -> Day {
        let last = if self.dice.one_in(8) { self.days.last } else { Day::clamped(self.now.date_naive()) };
        self.dice.pick(self.days.first.through(last).days())
    }

    pub fn own_zone(&mut self) -> Option<Zone> {
        self.dice.one_in(3).then(|| self.dice.pick(["Asia/Kathmandu", "America/New_York"]).parse().unwrap())
    }

    fn wall_clock(&mut self, day: Day, times: &[&str]) -> NaiveDateTime {
        let time: NaiveTime = self.dice.pick(times).parse().unwrap();
        day.date().and_time(time) + TimeDelta::seconds(self.dice.pick([0, 0, 0, 40, 70]))
    }

    pub fn instant(&mut self, day: Day) -> Timestamp {
        ZONES[0].parse::<Zone>().unwrap().first_reaching(self.wall_clock(day, &TIMES))
    }

    /// A few users' rows on neighbouring days.
    pub fn upload(&mut self) -> Step {
        let (users, first, kind) = ([self.user(), self.user()], self.day(), self.dice.0.u32(..6));
        let row = |_| {
            let day = (first + self.dice.0.i32(0..3)).min(self.days.last);
            let row = match kind {
                0 => UploadRow::Day(day, self.dice.punch()),
                1 => UploadRow::Written(self.wall_clock(day, &TIMES)),
                _ => UploadRow::At(self.instant(day)),
            };
            (self.dice.pick(users.clone()), row)
        };
        let upload = Step::Upload((0..if kind == 0 { 3 } else { 9 }).map(row).collect());
        self.uploads.push(upload.clone());
        upload
    }

    /// Punches of the ids that can be badges, near the turn of the day.
    pub fn upload_of_badges(&mut self) -> Step {
        let row = |_| {
            let day = self.day();
            let row = match self.dice.one_in(4) {
                true => UploadRow::Written(self.wall_clock(day, &TIMES[..6])),
                false => {
                    UploadRow::At(ZONES[0].parse::<Zone>().unwrap().first_reaching(self.wall_clock(day, &TIMES[..4])))
                }
            };
            (self.dice.pick(strangers()), row)
        };
        Step::Upload((0..9).map(row).collect())
    }

    pub fn passing_badges(&mut self) -> Step {
        let badges = Some(strangers().filter(|_| self.dice.0.bool()).collect());
        let patch = MemberPatch { badges, joined: Some(Some(self.days.first - 30)), ..MemberPatch::default() }.into();
        Step::Save { user: self.dice.pick(members()), patch, effective: Some(self.day()), is_import: false }
    }

    /// Another zone, or another start of the day.
    pub fn moving_days(&mut self) -> Step {
        let mut patch = SettingsPatch::default();
        match self.dice.0.bool() {
            true => patch.time_zone = self.dice.pick(ZONES).parse().ok(),
            false => patch.day_starts_at = self.dice.pick(["00:00", "03:00", "05:00"]).parse().ok(),
        }
        Step::Configure(patch.into(), Some(self.day()))
    }

    pub fn correction(&mut self, day: Day) -> RequestedCorrection {
        let [first_at, last_at] = [(); 2].map(|()| {
            let given = (!self.dice.one_in(5)).then(|| self.instant(day));
            (self.keeps_times && self.dice.0.bool()).then_some(given)
        });
        let late = self.dice.one_in(4).then(|| self.dice.0.bool());
        match self.dice.0.u32(..7) {
            0 | 1 => RequestedCorrection::Cleared,
            2 => RequestedCorrection::Excused(self.dice.maybe(|_| label("sick"))),
            _ => RequestedCorrection::Signed { is_said: self.dice.one_in(4), late, first_at, last_at },
        }
    }

    pub fn leave(&mut self) -> Step {
        let (first, part) = (self.day(), self.dice.pick([None, None, Some(HalfDay::Am), Some(HalfDay::Pm)]));
        let leave = (!self.dice.one_in(4)).then(|| (label(self.dice.pick(["sick", "annual"])), part));
        Step::Leave(self.dice.pick(members()), first.through(first + self.dice.0.i32(0..3)), leave)
    }

    pub fn swap(&mut self) -> Step {
        let shift = Swap::ToShift(label(self.dice.pick(SHIFTS).0));
        let swap = self.dice.pick([shift, Swap::ToShift(label("night")), Swap::ToDayOff, Swap::Back]);
        Step::Swap(self.dice.pick(members()), self.day(), swap)
    }

    pub fn settings(&mut self) -> SettingsPatch {
        let (day, mut patch, dice) = (self.day(), SettingsPatch::default(), &mut self.dice);
        match dice.0.u32(..8) {
            0 => patch.time_zone = dice.pick(ZONES).parse().ok(),
            1 => patch.day_starts_at = dice.pick(["00:00", "03:00"]).parse().ok(),
            2 => patch.early_before = Some(dice.pick(["14:00", "17:30"]).parse().ok()),
            3 => patch.workdays = Some(Weekday::ALL.into_iter().take(dice.pick([3, 5, 7])).collect()),
            4 => patch.holidays = Some([day].into()),
            5 => patch.members_only = Some(!dice.one_in(3)),
            6 if self.keeps_times => {
                let mut shifts = shifts();
                shifts[2].starts = dice.pick(["20:00", "23:30"]).parse().unwrap();
                patch.shifts = Some(shifts);
            }
            _ => patch.late_after = Some(dice.pick(["05:00", "08:00", "10:30"]).parse().ok()),
        }
        patch
    }

    pub fn schedules(&mut self, from: Day) -> Schedules {
        let dice = &mut self.dice;
        let cycle = (0..dice.0.u32(1..4)).map(|_| (!dice.one_in(4)).then(|| label(dice.pick(SHIFTS).0))).collect();
        let schedule = Schedule { from, cycle: (!dice.one_in(4)).then_some(cycle), works_holidays: dice.0.bool() };
        Schedules::new(vec![schedule]).unwrap()
    }

    pub fn save(&mut self) -> Step {
        let (mut user, day, mut patch) = (self.dice.pick(members()), self.day(), MemberPatch::default());
        // One who was erased comes back with their dates.
        patch.joined = Some(Some(self.days.first - 30));
        match self.dice.0.u32(if self.keeps_times { 0..8 } else { 6..8 }) {
            0..3 => patch.schedules = Some(self.schedules(day)),
            3..6 => patch.badges = Some(strangers().filter(|_| self.dice.0.bool()).collect()),
            6 => patch.left = Some(self.dice.maybe(|_| day)),
            _ => (user, patch.joined) = (strangers().last().unwrap(), Some(Some(day))),
        }
        let effective = (!self.dice.one_in(3)).then(|| self.day());
        Step::Save { user, patch: patch.into(), effective, is_import: self.dice.0.bool() }
    }
}
