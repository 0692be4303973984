//! Order does not matter: neither that of the facts and rules, nor the way in, nor how often a punch comes.

use std::collections::{BTreeMap, VecDeque};

use chrono::TimeDelta;

use super::{
    office::Office,
    seeds,
    shown::assert_same,
    steps::{Author, Step, UploadRow, members},
};
use crate::ledger::tests::{dice::Dice, prelude::*};

/// Steps in lanes. Of two decisions about one thing the later holds, so those share a lane, and keep their order.
type Lanes = BTreeMap<String, Vec<Vec<Step>>>;

fn lanes(author: &mut Author) -> Lanes {
    let mut lanes = Lanes::new();
    for place in 0..45 {
        let (day, user) = (author.day(), author.dice.pick(members()));
        let step = match author.dice.0.u32(..12) {
            0..4 => author.upload(),
            4 => Step::SignIn(user, author.own_zone()),
            5 => author.leave(),
            6 | 7 => author.swap(),
            8 | 9 => Step::Configure(author.settings().into(), Some(day)),
            10 => author.save(),
            _ => {
                let [first_at, last_at] = [(); 2].map(|()| Some(Some(author.instant(day))));
                Step::Correct(user, day, RequestedCorrection::Signed { is_said: false, late: None, first_at, last_at })
            }
        };
        let lane = match &step {
            // Withdrawing leave is a decision about a file's `excused` too, but only about one that is there.
            Step::Upload(rows) if rows.iter().any(|(_, row)| matches!(row, UploadRow::Day(_, Verdict::Excused))) => {
                continue;
            }
            // A sign-in outside the member's dates may be refused.
            Step::Save { patch, .. } if patch.left.is_some() => continue,
            Step::Leave(user, ..) => format!("leave of {user}"),
            Step::Swap(user, day, _) => format!("swap of {user} on {day}"),
            Step::Correct(user, day, _) => format!("correction of {user} on {day}"),
            Step::Configure(patch, _) if patch.late_after.is_some() || patch.shifts.is_some() => "starts".into(),
            Step::Configure(patch, _) if patch.workdays.is_some() || patch.holidays.is_some() => "calendar".into(),
            Step::Configure(..) => "other settings".into(),
            Step::Save { patch, user, .. } if patch.schedules.is_some() => format!("schedule of {user}"),
            Step::Save { .. } => "badges and dates".into(),
            _ => place.to_string(),
        };
        // No file has a punch of that second, which would be on another clock.
        let now =
            if matches!(step, Step::SignIn(..)) { author.instant(day) + TimeDelta::seconds(7) } else { author.end() };
        lanes.entry(lane).or_default().push(vec![Step::WaitUntil(now), step]);
    }
    lanes
}

/// The same punches by other ways in: live, in pieces, or twice.
fn resent(steps: &[Step], dice: &mut Dice) -> Vec<Vec<Step>> {
    let [wait, Step::Upload(rows)] = steps else { return vec![steps.to_vec()] };
    let mut pieces = Vec::new();
    for rows in rows.chunks(dice.pick([1, 4, 9])) {
        let upload = vec![wait.clone(), Step::Upload(rows.to_vec())];
        pieces.extend(dice.one_in(4).then(|| upload.clone()));
        pieces.push(match rows {
            [(user, UploadRow::At(at))] if members().any(|member| member == *user) => {
                vec![Step::WaitUntil(*at), Step::SignIn(user.clone(), None)]
            }
            _ => upload,
        });
    }
    pieces
}

fn in_any_order(lanes: &Lanes, dice: &mut Dice) -> Vec<Step> {
    let mut queues = Vec::<VecDeque<Vec<Step>>>::new();
    for lane in lanes.values() {
        match &lane[..] {
            [alone] => queues.extend(resent(alone, dice).into_iter().map(|piece| VecDeque::from([piece]))),
            _ => queues.push(lane.iter().cloned().collect()),
        }
    }
    let mut steps = Vec::new();
    while !queues.is_empty() {
        let lane = dice.0.usize(..queues.len());
        steps.extend(queues[lane].pop_front().unwrap());
        queues.retain(|queue| !queue.is_empty());
    }
    steps
}

#[test]
fn the_same_facts_and_rules_give_the_same_days_in_any_order_and_by_any_way_in() {
    let mut late_days = 0;
    for seed in seeds(24) {
        let mut author = Author::new(seed, true);
        author.now = author.end();
        let (opening, lanes) = (author.opening(), lanes(&mut author));
        let [one, other] = [(); 2].map(|()| {
            let steps = [opening.clone(), in_any_order(&lanes, &mut author.dice)].concat();
            Office::after(&steps).shown(author.days.widened(2))
        });
        assert_same(&one, &other, &format!("seed {seed}"));
        late_days += one.iter().map(|shown| shown.sheet.late).sum::<u32>();
    }
    assert!(late_days > 50, "only {late_days} days were late");
}

#[test]
fn a_badges_punches_have_the_same_owners_in_any_order_with_the_rules_that_give_them_their_days() {
    for seed in seeds(24) {
        let mut author = Author::new(seed, true);
        author.now = author.end();
        let (opening, mut lanes) = (author.opening(), Lanes::new());
        for place in 0..5 {
            let steps = [
                ("badges".into(), author.passing_badges()),
                ("days".into(), author.moving_days()),
                (format!("{place}a"), author.upload_of_badges()),
                (format!("{place}b"), author.upload_of_badges()),
            ];
            for (lane, step) in steps {
                lanes.entry(lane).or_default().push(vec![Step::WaitUntil(author.end()), step]);
            }
        }
        let [one, other] = [(); 2].map(|()| {
            let steps = [opening.clone(), in_any_order(&lanes, &mut author.dice)].concat();
            Office::after(&steps).shown(author.days.widened(2))
        });
        assert_same(&one, &other, &format!("seed {seed}"));
    }
}

/// The days after these steps, where each zone holds from that many days after the first.
fn with_zones_around(upload: &Step, before: &[(&str, i32)], after: &[(&str, i32)]) -> Vec<super::shown::Shown> {
    let mut author = Author::new(0, true);
    author.now = author.end();
    let (opening, first) = (author.opening(), author.days.first);
    let zones = |zones: &[(&str, i32)]| {
        Vec::from_iter(zones.iter().map(|(zone, from)| {
            let patch = SettingsPatch { time_zone: zone.parse().ok(), ..SettingsPatch::default() };
            Step::Configure(patch.into(), Some(first + *from))
        }))
    };
    Office::after(&[opening, zones(before), vec![upload.clone()], zones(after)].concat()).shown(author.days.widened(2))
}

#[test]
fn a_written_time_is_kept_in_an_hour_that_the_clock_skips_or_that_two_dates_share() {
    let row = |(user, time): (&str, &str)| (user.parse().unwrap(), UploadRow::Written(time.parse().unwrap()));
    let upload = Step::Upload([("1", "2025-03-28T00:20:00"), ("ana", "2025-03-30T02:30:00")].map(row).into());
    for zones in [[("Europe/Helsinki", 2), ("Europe/London", 2)], [("Europe/Berlin", 2), ("Asia/Shanghai", 3)]] {
        let late = with_zones_around(&upload, &zones[..1], &zones[1..]);
        assert_same(&with_zones_around(&upload, &zones, &[]), &late, &format!("{zones:?}"));
    }
}
