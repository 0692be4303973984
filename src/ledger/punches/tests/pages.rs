//! The packed pages of facts against a plain map.

use std::{collections::BTreeMap, sync::Arc};

use super::{seeds, steps::label};
use crate::ledger::{
    punches::{
        change_numbers::ChangeNo,
        decisions::{Decided, Voided},
        facts::{Origin, Punch, WallClock, WayIn, When},
        old_times::OldTimes,
        page::FactsPage,
        pages::FactsPages,
        times::{DaySecond, Hours},
    },
    tests::{dice::Dice, prelude::*},
};

fn any_punch(dice: &mut Dice) -> Punch {
    let (at, any_number) = (DaySecond::from_bits(dice.0.u32(..)), dice.0.u32(..));
    let origin = Origin {
        way_in: dice.pick([WayIn::Corrected, WayIn::Accepted, WayIn::Uploaded]),
        clock: dice.pick([WallClock::Activity, WallClock::Written(7_200), WallClock::Own(-210)]),
        stays: dice.one_in(9),
        says_late: dice.one_in(9).then(|| dice.0.bool()),
        change: ChangeNo(dice.pick([0, 7, u32::MAX, any_number])),
        source: format!("door {}", dice.0.u32(..20)).into(),
    };
    Punch {
        when: if dice.one_in(6) { When::Day(dice.punch()) } else { When::At(at) },
        origin: if dice.0.bool() { origin } else { Origin::default() },
        badge: dice.one_in(4).then(|| dice.user()),
        is_void: dice.one_in(5),
        is_held: dice.one_in(5),
    }
}

/// They may be none, and may be too long for a record's header to tell.
fn any_facts(dice: &mut Dice) -> DayFacts {
    let (mut facts, at) = (DayFacts::default(), DaySecond::from_bits(dice.0.u32(..)));
    if dice.one_in(10) {
        let (hours, arrival) = (Hours { starts: Some(at), grace_minutes: 5, ends: None }, Some(at));
        let old =
            OldTimes { earliest: at, latest: at, arrival, hours, first_is_corrected: true, last_is_corrected: false };
        return DayFacts { old_times: Some(old), ..facts };
    }
    facts.punches = (0..dice.pick([0, 0, 1, 1, 2, 2, 2, 4, 8, 40])).map(|_| any_punch(dice)).collect();
    facts.punches.sort();
    let decisions =
        [Decided::Cleared(Voided { times: vec![at], untimed: true }), Decided::Swap(Swap::ToShift(label("night")))];
    decisions.into_iter().filter(|_| dice.one_in(5)).for_each(|what| facts.decide(ChangeNo(3), what));
    facts
}

fn stored(page: &Arc<FactsPage>) -> Vec<u8> {
    format::encode(&Record::Facts(page.clone()))
}

#[test]
fn pages_keep_each_users_facts_and_are_stored_alike_however_they_came_about() {
    for seed in seeds(1) {
        let (mut dice, mut pages, mut plain) =
            (Dice(fastrand::Rng::with_seed(seed)), FactsPages::default(), BTreeMap::new());
        for round in 0..12 {
            let (snapshot, plain_snapshot, mut changes) = (pages.clone(), plain.clone(), FactsPages::default());
            let (case, at_once) = (format!("seed {seed}, round {round}"), round % 3 == 1);
            for _ in 0..if round % 2 == 0 { 4 } else { 250 } {
                let user = if dice.one_in(20) { dice.0.u64(..9) << 27 } else { dice.0.u64(1_000..1_250) };
                let facts = if round == 9 { DayFacts::default() } else { any_facts(&mut dice) };
                if at_once {
                    changes.note(user, &facts);
                } else {
                    pages.set(user, &facts);
                }
                _ = if facts.is_empty() { plain.remove(&user) } else { plain.insert(user, facts) };
            }
            changes.pages().for_each(|page| pages.set_all(page));

            assert!(pages.iter().eq(plain.clone()) && pages.len() == plain.len(), "{case}");
            assert!(snapshot.iter().eq(plain_snapshot.clone()), "{case}: a snapshot stays as it was");
            for user in 990..1_260 {
                assert_eq!(pages.get(user).as_ref(), plain.get(&user), "{case}");
                assert_eq!(pages.times(user), plain.get(&user).and_then(DayFacts::times), "{case}");
            }
            let holding = plain.iter().filter(|(_, facts)| facts.punches.iter().any(|punch| punch.is_held));
            assert!(pages.holding().eq(holding.map(|(user, _)| *user)), "{case}");
            let differs = |user: &u64| plain.get(user) != plain_snapshot.get(user);
            let changed = Bits::from_iter(plain.keys().chain(plain_snapshot.keys()).copied().filter(differs));
            assert!(snapshot.changed_users(&pages).iter().eq(changed.iter()), "{case}");

            let mut backwards = FactsPages::default();
            plain.iter().rev().for_each(|(user, facts)| backwards.set(*user, facts));
            assert!(pages.page_numbers().eq(backwards.page_numbers()), "{case}");
            for ((_, ref page), (_, ref other)) in pages.pages().zip(backwards.pages()) {
                assert!(stored(page) == stored(other), "{case}");
                let Ok(Record::Facts(read)) = format::decode(&stored(page)) else { panic!("{case}: it does not read") };
                assert!(read.iter().eq(page.iter()), "{case}");
            }
        }
        plain.keys().for_each(|user| pages.set(*user, &DayFacts::default()));
        assert!(pages.is_empty());
    }
}

#[test]
fn a_damaged_page_is_refused_or_else_can_be_read_and_written() {
    let mut refused = 0;
    for seed in seeds(300) {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let page = FactsPage::from_iter([3, 4, 700].map(|place| (place, any_facts(&mut dice))));
        let (origins, mut bytes) = page.to_stored();
        assert!(FactsPage::from_stored((origins.clone(), bytes[..bytes.len() - 1].to_vec())).is_none(), "cut short");
        assert!(FactsPage::from_stored((origins.clone(), bytes.repeat(2))).is_none(), "places that do not ascend");
        assert!(origins.is_empty() || FactsPage::from_stored((origins[1..].to_vec(), bytes.clone())).is_none());

        let place = dice.0.usize(..bytes.len());
        bytes[place] ^= 1 << dice.0.u32(..8);
        let Some(mut read) = FactsPage::from_stored((origins, bytes)) else {
            refused += 1;
            continue;
        };
        assert_eq!(read.iter().count(), read.len(), "seed {seed}");
        assert!(read.all_times().count() <= read.len(), "seed {seed}");
        let facts = any_facts(&mut dice);
        read.set(5, &facts);
        assert_eq!(read.get(5), Some(facts), "seed {seed}");
    }
    assert!(refused > 30, "only {refused} pages were refused");
}
