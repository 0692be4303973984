//! Seeded workplaces: shifts, schedules, swaps, leave, zones and punch times, changed by every kind of write.

use chrono::TimeDelta;

use super::{dice::Dice, prelude::*, stored::StoredLedger};
use crate::ledger::workplace::holiday_lists::HolidayList;

/// Neighbours in one page of times, both sides of a page's and a tile's edge, scattered numbers, and text.
const STAFF: [&str; 10] = ["1", "2", "1023", "1024", "1048576", "77000123", "4294967295", "ana", "bo", "007"];
const SHIFTS: [(&str, &str, &str); 4] = [
    ("early", "06:00", "14:00"),
    ("evening", "16:00", "00:00"),
    ("night", "22:00", "06:00"),
    ("long", "09:00", "09:00"),
];

pub fn staff() -> impl Iterator<Item = UserId> {
    STAFF.iter().map(|id| id.parse().unwrap())
}

pub const GROUPS: [&str; 2] = ["Sales", "Works"];
const SITES: [&str; 2] = ["north", "south"];

pub fn label(text: &str) -> Label {
    text.parse().unwrap()
}

impl Dice {
    fn shift(&mut self) -> Label {
        label(self.pick(SHIFTS).0)
    }

    fn schedules(&mut self, today: Day) -> Schedules {
        let (mut from, count) = (today - self.0.i32(0..60), self.0.u32(..4));
        let schedule = |_| {
            let (length, days_off_in_ten) = (self.pick([1, 2, 3, 7, 30]), self.pick([0, 3, 9]));
            let cycle = (0..length).map(|_| (self.0.u32(..10) >= days_off_in_ten).then(|| self.shift())).collect();
            from = from + self.0.i32(1..40);
            Schedule { from: from - 20, cycle: (!self.one_in(4)).then_some(cycle), works_holidays: self.0.bool() }
        };
        Schedules::new((0..count).map(schedule).collect()).unwrap()
    }

    fn holiday_list(&mut self, name: &str) -> HolidayList {
        let first: Day = "2025-02-01".parse().unwrap();
        let days = first.through(first + 150).days().filter(|_| self.one_in(3)).collect::<Vec<_>>();
        let (holidays, extra_workdays) = days.into_iter().partition(|_| self.0.bool());
        HolidayList { name: label(name), holidays, extra_workdays }
    }

    fn week(&mut self) -> std::collections::BTreeSet<Weekday> {
        Weekday::ALL.into_iter().take(self.pick([0, 1, 5, 5, 7])).collect()
    }
}

pub struct Workplace {
    pub stored: StoredLedger,
    pub dice: Dice,
    pub now: Timestamp,
}

impl Workplace {
    /// It starts shortly before daylight saving does.
    pub fn new(seed: u64) -> Workplace {
        let (dice, now) = (Dice(fastrand::Rng::with_seed(seed)), "2025-03-01T12:00:00Z".parse().unwrap());
        let mut place = Workplace { stored: StoredLedger::default(), dice, now };
        let shift = |(name, starts, ends): (&str, &str, &str)| Shift {
            name: label(name),
            starts: starts.parse().unwrap(),
            ends: ends.parse().unwrap(),
            grace_minutes: 5,
        };
        let patch = SettingsPatch {
            time_zone: Some(place.dice.zone()),
            day_starts_at: place.dice.pick(["00:00", "00:00", "04:00"]).parse().ok(),
            late_after: Some("09:00".parse().ok()),
            early_before: Some("17:00".parse().ok()),
            workdays: Some(place.dice.week()),
            shifts: Some(SHIFTS.map(shift).into()),
            holiday_lists: Some(SITES.map(|name| place.dice.holiday_list(name)).into()),
            leave_kinds: Some(vec![label("sick"), label("annual")]),
            keep_times: Some(!place.dice.one_in(4)),
            remember_zones: Some(seed.is_multiple_of(3)),
            max_freezes: Some(place.dice.pick([0, 3])),
            ..SettingsPatch::default()
        };
        place.configure(patch);
        staff().skip(1).for_each(|user| place.change_member(user));
        place
    }

    pub fn after_steps(seed: u64, steps: usize) -> Workplace {
        let mut place = Workplace::new(seed);
        (0..steps).for_each(|_| place.step());
        place
    }

    pub fn activity(&self) -> &Activity {
        self.stored.ledger.activities.get(&Name::SIGN).unwrap()
    }

    pub fn history<'a>(&'a self, user: &'a UserId) -> History<'a> {
        self.stored.ledger.history(&Name::SIGN, user).unwrap()
    }

    pub fn today(&self) -> Day {
        self.activity().settings.today(self.now, None)
    }

    /// Moves the clock, and closes what has ended.
    pub fn wait(&mut self, time: TimeDelta) {
        self.now += time;
        for _ in 0..1_000 {
            if self.activity().check_closed(self.now).is_ok() {
                return;
            }
            self.stored.execute_large(CloseDay(Name::SIGN), self.now).unwrap();
        }
        panic!("closing days does not come to an end");
    }

    /// Like the other random writes, it may be refused.
    pub fn configure(&mut self, patch: SettingsPatch) {
        let effective =
            self.dice.one_in(3).then(|| DayRef::On(self.dice.day_near(Day::clamped(self.now.date_naive()))));
        let command =
            Configure { effective: effective.filter(|_| patch.shifts.is_none()), ..Configure::new(Name::SIGN, patch) };
        _ = self.stored.execute_large(command, self.now);
        self.wait(TimeDelta::zero());
    }

    pub fn change_settings(&mut self) {
        let holidays = self.activity().settings.holidays.clone();
        let (today, dice, mut patch) = (self.today(), &mut self.dice, SettingsPatch::default());
        match dice.0.u32(..8) {
            0 | 1 => patch.holidays = Some(holidays.into_iter().chain([dice.day_near(today + 2)]).collect()),
            2 => patch.extra_workdays = Some([dice.day_near(today)].into()),
            3 => {
                let earlier = EarlierWorkdays { until: dice.day_near(today - 3), workdays: dice.week() };
                (patch.earlier_workdays, patch.workdays) = (Some(vec![earlier]), Some(dice.week()));
            }
            4 => patch.keep_days = Some(dice.maybe(|dice| dice.pick([5, 20]))),
            5 => patch.locked_through = Some(dice.maybe(|dice| today - dice.pick([1, 2, 9]))),
            6 => patch.late_after = Some(dice.pick(["08:00", "13:00"]).parse().ok()),
            _ => patch.keep_times = Some(!dice.one_in(4)),
        }
        self.configure(patch);
    }

    fn change_member(&mut self, user: UserId) {
        let (today, dice) = (self.today(), &mut self.dice);
        let dates = if dice.one_in(3) { dice.member(today) } else { MemberPatch::default() };
        let [group, holiday_list] =
            [GROUPS, SITES].map(|names| dice.maybe(|dice| dice.maybe(|dice| label(dice.pick(names)))));
        let effective = (!dice.one_in(4)).then(|| DayRef::On(today - dice.pick([-2, 0, 3, 12, 90, 90])));
        let patch = MemberPatch { schedules: Some(dice.schedules(today)), group, holiday_list, ..dates };
        let command = SaveMembers {
            activity: Name::SIGN,
            members: vec![(user, patch)],
            of_one: None,
            effective,
            is_import: false,
        };
        _ = self.stored.execute_large(command, self.now);
    }

    pub fn punch(&mut self, user: UserId, zone: Option<Zone>) {
        _ = self.stored.execute(SignIn { zone, ..SignIn::new(Name::SIGN, user) }, self.now);
    }

    pub fn add_freezes(&mut self, user: UserId) {
        let order = self.dice.0.u64(..).to_string().parse().unwrap();
        _ = self.stored.execute(AddFreezes { activity: Name::SIGN, user, order, add: 2 }, self.now);
    }

    /// Punches of the last few days, in no order.
    pub fn past_punches(&mut self, count: usize) -> Vec<(UserId, Timestamp)> {
        let punch = |_| (self.dice.pick(staff()), self.now - TimeDelta::minutes(5 * self.dice.0.i64(0..1_200)));
        (0..count).map(punch).collect()
    }

    pub fn upload_of(&self, punches: &[(UserId, Timestamp)]) -> MergePunches {
        let (mut ids, mut book) = (Dictionary::default(), PunchCollector::default());
        for (user, instant) in punches {
            let history = self.history(user);
            book.add_placed(&mut ids, user, history.place_punch(*instant, history.zone(None)));
        }
        MergePunches { activity: Name::SIGN, punches: book.finish(&ids), source: UploadSource::Import }
    }

    fn change_day(&mut self, user: UserId) {
        let (activity, today, now) = (Name::SIGN, self.today(), self.now);
        let (stored, dice) = (&mut self.stored, &mut self.dice);
        let date = dice.day_near(today);
        let day = DayRef::On(date);
        match dice.0.u32(..3) {
            0 => {
                let swaps = [Swap::ToShift(dice.shift()), Swap::ToShift(label("night")), Swap::ToDayOff, Swap::Back];
                _ = stored.execute(SwapShift { activity, user, day, swap: dice.pick(swaps) }, now);
            }
            1 => {
                let part = dice.pick([None, None, Some(HalfDay::Am), Some(HalfDay::Pm)]);
                let leave = (!dice.one_in(4)).then(|| Leave { kind: Some(label(dice.pick(["sick", "annual"]))), part });
                let to = DayRef::On(date + dice.0.i32(0..3));
                _ = stored
                    .execute(SetLeave { activity, user, from: day, to, leave, is_pause: false, reason: None }, now);
            }
            _ => {
                let near = now - TimeDelta::days((today.number() - date.number()).into());
                let (first_at, last_at) =
                    (dice.maybe(|_| Some(near - TimeDelta::hours(3))), dice.maybe(|_| Some(near)));
                let signed = RequestedCorrection::Signed {
                    is_said: true,
                    late: dice.maybe(|dice| dice.0.bool()),
                    first_at,
                    last_at,
                };
                let wanted = dice.pick([
                    signed.clone(),
                    signed,
                    RequestedCorrection::Excused(None),
                    RequestedCorrection::Cleared,
                ]);
                _ = stored.execute(CorrectDay::new(activity, user, day, wanted), now);
            }
        }
    }

    pub fn step(&mut self) {
        let (user, now, today) = (self.dice.pick(staff()), self.now, self.today());
        match self.dice.0.u32(..100) {
            0..20 => {
                let minutes = 30 * self.dice.0.i64(1..24);
                self.wait(TimeDelta::minutes(minutes));
            }
            20..22 => {
                let days = self.dice.pick([2, 19, 45]);
                self.wait(TimeDelta::days(days));
            }
            22..40 => staff().for_each(|user| {
                if !self.dice.one_in(3) {
                    self.punch(user, None);
                }
            }),
            40..44 => {
                let zone = self.dice.zone();
                self.punch(user, Some(zone));
            }
            44..52 => {
                let punches = self.past_punches(30);
                _ = self.stored.execute_large(self.upload_of(&punches), now);
            }
            52..72 => self.change_day(user),
            72..79 => self.change_member(user),
            79..86 => self.change_settings(),
            86..91 => self.add_freezes(user),
            91 => _ = self.stored.execute(RemoveMember { activity: Name::SIGN, user }, now),
            92 => self.stored.execute_large(EraseUser(user), now).unwrap(),
            93..96 if self.activity().settings.keep_days.is_some() => _ = self.stored.drop_old_days(&Name::SIGN, now),
            _ => {
                if let Some((totals, counted_from)) = self.stored.count_totals(&Name::SIGN, today - 1) {
                    self.stored.ledger.install_totals(totals, &counted_from);
                }
            }
        }
        self.wait(TimeDelta::zero());
    }
}
