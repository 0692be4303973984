//! Every report against loops over the model's users, with and without a segment.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::{Datelike, Weekday};

use super::{cohorts::Cohort, *};
use crate::ledger::{
    Month, Name, UserId,
    signing::user_day::Status,
    tests::{
        model::same_month,
        worlds::{World, each_world, segment},
    },
};

const PERIODS: [Period; 3] = [Period::Day, Period::Week, Period::Month];

struct Question<'a> {
    world: &'a World,
    input: ReportInput<'a>,
    range: DayRange,
    /// The model's users, each with the numbers that count.
    people: Vec<(&'a UserId, Vec<u64>)>,
    case: String,
}

fn each_question(check: impl Fn(&Question)) {
    each_world(|world, case, questions| {
        let (state, stop) = (world.stored.ledger.snapshot(), StopFlag::default());
        for segmented in [false, true].into_iter().cycle().take(questions) {
            let (range, activity) = (world.range(), state.activities.get(&Name::SIGN).unwrap());
            let segment = segmented.then(|| state.segment(&segment(), world.now).unwrap());
            let segment = segment.as_ref();
            let input = ReportInput {
                away: None,
                activity,
                now: world.now,
                today: world.today,
                without_make_ups: false,
                segment,
                text_ids: &state.text_ids,
                stop: &stop,
            };
            let case = format!("{case}, {range:?}, segmented: {segmented}");
            check(&Question { world, input, range, people: world.people(segmented), case });
        }
    });
}

impl Question<'_> {
    fn count(&self, fits: impl Fn(&UserId) -> bool) -> u64 {
        self.people.iter().filter(|(user, _)| fits(user)).map(|(_, numbers)| numbers.len() as u64).sum()
    }

    fn days_signed(&self, user: &UserId, range: DayRange) -> u32 {
        range.days().filter(|day| self.world.model.signed(user, *day)).count() as u32
    }

    fn is_active(&self, user: &UserId, period: DayRange) -> bool {
        period.days().any(|day| self.world.model.signed(user, day))
    }

    fn is_new(&self, user: &UserId, period: DayRange) -> bool {
        self.is_active(user, period) && self.world.model.first_day(user).is_some_and(|day| period.contains(day))
    }

    fn assert_leaders(&self, report: impl Fn(usize) -> Vec<Leader>, value: impl Fn(&UserId) -> u32) {
        let mut ranked = Vec::new();
        for (user, numbers) in &self.people {
            let value = value(user);
            ranked.extend(numbers.iter().filter(|_| value > 0).map(|number| (Reverse(value), *number)));
        }
        ranked.sort();
        for limit in [0, 1, 3, 25, 2_000] {
            let leader = |&(Reverse(value), number)| Leader { user: self.input.text_ids.id(number), value };
            assert_eq!(report(limit), Vec::from_iter(ranked.iter().take(limit).map(leader)), "{}", self.case);
        }
    }
}

/// The periods that touch the range, found by stepping through the calendar.
fn periods(range: DayRange, period: Period) -> Vec<DayRange> {
    let starts_one = |day: &Day| match period {
        Period::Day => true,
        Period::Week => day.date().weekday() == Weekday::Mon,
        Period::Month => day.date().day() == 1,
    };
    let starts: Vec<_> = (range.first - 31).through(range.last + 31).days().filter(starts_one).collect();
    let all = starts.windows(2).map(|pair| pair[0].through(pair[1] - 1));
    all.filter(|period| period.last >= range.first && period.first <= range.last).collect()
}

#[test]
fn each_day_counts_its_signed_users() {
    each_question(|question| {
        for window in [None, Some(1), Some(7)] {
            let active_in = |days| question.count(|user| question.is_active(user, days));
            let row = |day: Day| DayCount {
                day,
                count: active_in(day.through(day)),
                rolling: window.map(|days| active_in((day + 1 - days as i32).through(day))),
            };
            let expected = Vec::from_iter(question.range.days().map(row));
            assert_eq!(day_counts(question.input, question.range, window), expected, "{}, {window:?}", question.case);
        }
    });
}

#[test]
fn the_trend_splits_the_active_by_their_past() {
    each_question(|question| {
        for period in PERIODS {
            let row = |this: DayRange| {
                let before = periods((this.first - 1).through(this.first - 1), period)[0];
                let count = |now, then| {
                    question.count(|user| {
                        (question.is_active(user, this), question.is_active(user, before)) == (now, then)
                            && !question.is_new(user, this)
                    })
                };
                TrendRow {
                    start: this.first,
                    complete: this.last < question.world.today,
                    active: question.count(|user| question.is_active(user, this)),
                    first_time: question.count(|user| question.is_new(user, this)),
                    returning: count(true, true),
                    resurrected: count(true, false),
                    dormant: count(false, true),
                }
            };
            let expected = Vec::from_iter(periods(question.range, period).into_iter().map(row));
            assert_eq!(trend(question.input, question.range, period), expected, "{}, {period:?}", question.case);
        }
    });
}

#[test]
fn retention_follows_both_kinds_of_cohort_up_to_until() {
    each_question(|question| {
        let Question { input, range, case, .. } = question;
        let until = range.last.max(input.today - 1);
        for (period, kind) in PERIODS.into_iter().flat_map(|by| [(by, CohortKind::First), (by, CohortKind::Active)]) {
            let cohort = |this: DayRange| {
                let belongs = |user: &UserId| match kind {
                    CohortKind::First => question.is_new(user, this),
                    CohortKind::Active => question.is_active(user, this),
                };
                let members = Vec::from_iter(question.people.iter().filter(|(user, _)| belongs(user)));
                let back = |later| {
                    let active = members.iter().filter(|(user, _)| question.is_active(user, later));
                    active.map(|(_, numbers)| numbers.len() as u64).sum()
                };
                let retained = periods(this.first.through(until), period).into_iter().map(back).collect();
                Cohort { start: this.first, size: question.count(belongs), retained }
            };
            let expected = periods(*range, period).into_iter().map(cohort).collect();
            let cohorts = retention(*input, *range, until, period, kind, None).map(|table| table.cohorts);
            assert_eq!(cohorts, Ok(expected), "{case}, {period:?}, {kind:?}");
        }
    });
}

#[test]
fn frequency_counts_users_by_their_number_of_days() {
    each_question(|question| {
        let mut users_by_days = BTreeMap::new();
        for (user, numbers) in &question.people {
            *users_by_days.entry(question.days_signed(user, question.range)).or_default() += numbers.len() as u64;
        }
        let rows = users_by_days.into_iter().map(|(days, users)| UsersByDays { days, users });
        let expected = Vec::from_iter(rows.filter(|row| row.days > 0 && row.users > 0));
        assert_eq!(frequency(question.input, question.range), expected, "{}", question.case);
    });
}

#[test]
fn leaders_come_highest_first_with_ties_in_list_order_and_no_zeros() {
    each_question(|question| {
        let Question { world, input, range, .. } = *question;
        question.assert_leaders(|limit| leaders_by_days(input, range, limit), |user| question.days_signed(user, range));
        question.assert_leaders(|limit| leaders_by_streak(input, limit), |user| world.model.streak(user, world.today));
    });
}

/// `None` if the user has no row.
fn naive_row(world: &World, user: &UserId, month: Month) -> Option<SheetRow> {
    let (model, days) = (&world.model, month.days().days());
    let member = model.member(user);
    let on_roster = |day| model.is_expected(user, day);
    let due = |day| on_roster(day) && model.is_workday(day) && model.status(user, day, world.today) != Status::Dropped;
    let status = |day| match model.status(user, day, world.today) {
        status if member.is_some() || status == Status::Signed => status,
        _ => Status::Off,
    };
    let count = |fits: &dyn Fn(Day) -> bool| days.clone().filter(|day| fits(*day)).count() as u32;
    let came = model.signed_days(user).iter().any(|day| same_month(*day, month.days().first));
    let leave_days = count(&|day| status(day) == Status::Excused && due(day));
    let (attended, absent) =
        (count(&|day| model.signed(user, day) && due(day)), count(&|day| status(day) == Status::Absent));
    (came || days.clone().any(on_roster)).then(|| SheetRow {
        user: user.clone(),
        name: member.and_then(|member| member.name.clone()),
        statuses: days.clone().map(status).collect(),
        late_days: days.clone().filter(|day| model.marks(user, *day).late).collect(),
        required: count(&due),
        signed: count(&|day| model.signed(user, day)),
        signed_off_days: count(&|day| model.signed(user, day) && !due(day)),
        late: count(&|day| model.marks(user, day).late),
        excused: leave_days.into(),
        absent: absent.into(),
        pending: count(&|day| status(day) == Status::Pending).into(),
        half_days: Vec::new(),
        single_punch: 0,
        minutes_paired: 0,
        rate: (attended + absent > 0).then(|| f64::from(attended) / f64::from(attended + absent)),
        group: None,
        left_early: 0,
        late_minutes: 0,
        minutes_present: 0,
        leave: Vec::from_iter(
            (leave_days > 0).then(|| super::sheet::LeaveTaken { kind: None, days: leave_days.into() }),
        ),
    })
}

#[test]
fn the_sheet_has_a_balanced_row_for_each_member_and_visitor() {
    each_question(|question| {
        let Question { world, input, range, people, case } = question;
        let (state, month) = (world.stored.ledger.snapshot(), Month::of(range.first));
        let choice = super::sheet::SheetChoice {
            month: Some(month),
            segment: input.segment.map(|_| segment()),
            ..Default::default()
        };
        let sheet = Sheet::new(&state, Name::SIGN, choice, world.now).unwrap();
        let mut listed = Vec::new();
        for (user, numbers) in people {
            let Some(row) = naive_row(world, user, month) else { continue };
            let missed = f64::from(row.required + row.signed_off_days - row.signed);
            assert_eq!(missed, row.excused + row.absent + row.pending);
            if let Some(last) = numbers.last() {
                assert_eq!(sheet.row(*last).0, SheetRow { user: state.text_ids.id(*last), ..row }, "{case}");
            }
            listed.extend(numbers.iter().copied());
        }
        listed.sort_unstable();
        assert!(sheet.users.collect(input.stop).iter().eq(listed.iter().copied()), "{case}");
        let first_users = listed.iter().take(100).map(|number| state.text_ids.id(*number));
        assert!(sheet.rows().take(100).map(|(row, _)| row.user).eq(first_users), "{case}");
    });
}
