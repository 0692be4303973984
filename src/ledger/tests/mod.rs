//! The ledger against a slow, obvious model. Tests of the layers above use the same model and simulation.

pub mod dice;
mod digests;
mod erasures;
mod large_writes;
mod limits;
pub mod model;
mod model_rewards;
mod model_writes;
mod night_shift;
pub mod prelude;
mod properties;
mod replaying;
pub mod scripts;
mod sets;
pub mod simulation;
pub mod stored;
mod stored_views;
mod workplace;
mod workplace_answers;
mod workplace_writes;
pub mod worlds;

use std::collections::BTreeSet;

use chrono::TimeDelta;

use self::prelude::*;

const SEEDS: u64 = 4;
const STEPS: usize = 600;

fn with_sorted_rewards(mut row: DayRow) -> DayRow {
    row.rewards.sort();
    row
}

fn assert_same(simulation: &mut Simulation, name: &Name, case: &str) {
    let Simulation { stored: StoredLedger { ledger, .. }, models, now, dice, .. } = simulation;
    let (activity, model) = (ledger.activities.get(name).unwrap(), &models[name]);
    assert_eq!(simulation::as_shown(&activity.settings), model.settings, "{case}");
    // Rollups stay exact for their own day, since the clock may come back to it.
    if let Some(stats) = activity.rollups.as_ref().map(|rollups| rollups.stats(activity)) {
        assert_eq!(stats, model.stats(stats.day), "{case}");
    }
    let zone = dice.maybe(dice::Dice::zone);
    let today = model.today(*now, zone);
    assert_eq!(activity.settings.today(*now, zone), today, "{case}");
    if dice.one_in(10) {
        assert_eq!(Stats::recomputed(activity, today, &StopFlag::default()), model.stats(today), "{case}");
    }
    for user in dice::regulars().chain([dice.pick(dice::crowd())]) {
        let history = ledger.history(name, &user).unwrap();
        assert_eq!(history.summary(*now, zone), model.summary(&user, *now, zone), "{case}");
        let member = history.number.and_then(|number| activity.roster.get(number));
        assert_eq!(member, model.member(&user), "{case}, user {user}");
        for day in (today - 35).through(today + 4).days() {
            let row = with_sorted_rewards(history.row(day, today));
            assert_eq!(row, model.row(&user, day, today), "{case}, user {user}");
        }
    }
}

#[test]
fn the_ledger_agrees_with_the_model_after_every_step() {
    let mut seen = BTreeSet::new();
    for seed in 0..SEEDS {
        let mut simulation = Simulation::new(seed);
        for step in 0..STEPS {
            let name = simulation.step();
            assert_same(&mut simulation, &name, &format!("seed {seed}, step {step}"));
        }
        seen.append(&mut simulation.seen);
    }
    let refusals = ["invalid_request", "wrong_day", "future_day", "make_up_not_allowed", "make_up_quota_used"];
    let outcomes = ["late", "reward", "rewarded make-up", "kept", "too many to update", "dropped"];
    assert_eq!(seen, refusals.into_iter().chain(outcomes).collect(), "the seeds reach every kind of outcome");
}

#[test]
fn it_agrees_too_with_every_day_in_a_file() {
    for seed in SEEDS..SEEDS + 2 {
        let mut simulation = Simulation::new(seed);
        simulation.stored.cold = stored::ColdFiles::in_use();
        for step in 0..STEPS {
            let name = simulation.step();
            assert_same(&mut simulation, &name, &format!("seed {seed}, step {step}"));
        }
    }
}

#[test]
fn a_huge_id_signed_for_a_year_costs_kilobytes() {
    for id in ["99999999999", "4294967295"] {
        let (mut stored, user) = (StoredLedger::default(), id.parse::<UserId>().unwrap());
        let start: Timestamp = "2025-01-01T12:00:00Z".parse().unwrap();
        let patch = SettingsPatch::default();
        stored.execute_large(Configure::new(Name::SIGN, patch), start).unwrap();
        for day in 0..365 {
            let sign_in = SignIn::new(Name::SIGN, user.clone());
            stored.execute(sign_in, start + TimeDelta::days(day)).unwrap();
        }
        stored.take_checkpoint();
        stored.restart();

        assert_eq!(stored.ledger.history(&Name::SIGN, &user).unwrap().streak("2025-12-31".parse().unwrap()), 365);
        let sizes = stored.records.iter().map(|(key, record)| super::format::encode(key).len() + record.len());
        let bytes: usize = sizes.sum();
        assert!(bytes < 16 << 10, "{id} costs {bytes} bytes");
    }
}
