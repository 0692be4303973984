//! One member on nights, and the writes that meet her shift or the closing of her day.

use chrono::TimeDelta;

use super::{dice::Dice, prelude::*, stored::StoredLedger, workplace::Workplace};

const NIA: UserId = UserId::Numeric(7);

fn march(day: u32) -> Day {
    format!("2025-03-{day:02}").parse().unwrap()
}

/// It is 22:00 on March 1. Nia has just come for her first night, and holds two freezes.
fn first_night() -> Workplace {
    let (dice, now) = (Dice(fastrand::Rng::with_seed(0)), "2025-03-01T22:00:00Z".parse().unwrap());
    let mut place = Workplace { stored: StoredLedger::default(), dice, now };
    let [starts, ends] = ["22:00", "06:00"].map(|time| time.parse().unwrap());
    let night = Shift { name: "night".parse().unwrap(), starts, ends, grace_minutes: 0 };
    let nights = Schedule { from: march(1), cycle: Some([Some(night.name.clone())].into()), works_holidays: false };
    place.configure(SettingsPatch {
        shifts: Some(vec![night]),
        keep_times: Some(true),
        max_freezes: Some(2),
        feed_days: Some(7),
        ..SettingsPatch::default()
    });
    let patch = MemberPatch { schedules: Some(Schedules::new(vec![nights]).unwrap()), ..MemberPatch::default() };
    let roster = SaveMembers {
        activity: Name::SIGN,
        members: vec![(NIA, patch)],
        of_one: None,
        effective: None,
        is_import: false,
    };
    place.stored.execute_large(roster, now).unwrap();
    place.punch(NIA, None);
    place.add_freezes(NIA);
    place
}

#[test]
fn clearing_an_excused_day_lets_its_punch_count_again_and_adds_one_entry_to_the_feed() {
    let (mut place, day) = (first_night(), march(1));
    let correction = |wanted| CorrectDay::new(Name::SIGN, NIA, DayRef::On(day), wanted);
    let excused = place.stored.execute(correction(RequestedCorrection::Excused(None)), place.now).unwrap();
    assert_eq!(excused.first_at, None);

    let cleared = correction(RequestedCorrection::Cleared).decide(&place.stored.ledger, place.now).unwrap();
    assert_eq!(cleared.reply.first_at, Some(place.now));
    let feed = FeedChanges::of(cleared.events.iter(), &place.stored.ledger, place.now);
    assert_eq!(feed.rows[0].1.entries, [FeedFact::Changed { user: 7, day }]);
}

#[test]
fn a_missed_night_costs_no_freeze_if_it_becomes_a_day_off_while_it_runs() {
    for (swap, status, freezes) in [(Swap::Back, Status::Frozen, 1), (Swap::ToDayOff, Status::Off, 2)] {
        let mut place = first_night();
        place.wait(TimeDelta::hours(28));
        let swap = SwapShift { activity: Name::SIGN, user: NIA, day: DayRef::On(march(2)), swap };
        place.stored.execute(swap, place.now).unwrap();
        place.wait(TimeDelta::hours(4));
        let nia = place.history(&NIA);
        assert_eq!((nia.row(march(2), march(3)).status, nia.freezes()), (status, freezes));
    }
}

#[test]
fn a_day_is_closed_anew_if_a_member_who_is_still_at_work_was_erased_meanwhile() {
    for (erased, outcome) in [(UserId::Numeric(8), Ok(())), (NIA, Err(Refusal::Outdated))] {
        let Workplace { mut stored, now, .. } = first_night();
        let midnight = now + TimeDelta::hours(2);
        let closing = CloseDay(Name::SIGN);
        let (confirm, events) = stored.prepare(closing, midnight).unwrap();
        stored.execute_large(EraseUser(erased), midnight).unwrap();
        assert_eq!(stored.commit(confirm, events, midnight), outcome);
    }
}
