use super::*;
use crate::ledger::tests::{prelude::*, stored::ColdFiles};

const USERS: u64 = 2_000;
const DAYS: i32 = 100;

struct Club {
    stored: StoredLedger,
    now: Timestamp,
    today: Day,
}

impl Club {
    /// One user in 50 signs on every day, and each other on one in `rarity`.
    fn new(rarity: u64, users: u64, cold: ColdFiles) -> Club {
        let (mut stored, now) = (StoredLedger::default(), "2025-04-20T12:00:00Z".parse().unwrap());
        stored.cold = cold;
        stored.execute_large(Configure::new(Name::SIGN, SettingsPatch::default()), now).unwrap();
        let mut club = Club { stored, now, today: "2025-04-20".parse().unwrap() };
        for day in (club.today - DAYS).through(club.today).days() {
            club.upload(day, (0..users).filter(|user| user % 50 == 0 || fastrand::u64(..rarity) == 0).collect());
        }
        club
    }

    fn activity(&self) -> &Activity {
        self.stored.ledger.activities.get(&Name::SIGN).unwrap()
    }

    fn upload(&mut self, day: Day, users: Bits) {
        let upload =
            MergePunches { activity: Name::SIGN, punches: Punches::of_day(day, users), source: UploadSource::Import };
        self.stored.execute_large(upload, self.now).unwrap();
    }

    fn roll_up(&mut self) {
        for period in self.activity().periods_to_roll_up(self.today, 1) {
            let rollup = PeriodRollup::build(self.activity(), period);
            self.stored.ledger.set_period_rollup(&Name::SIGN, period, Some(rollup));
        }
    }

    fn any_day(&self) -> Day {
        self.today - fastrand::i32(0..DAYS + 10)
    }

    fn assert_exact(&self, range: DayRange) {
        let mut days_signed = [0; 2 * USERS as usize];
        range
            .days()
            .flat_map(|day| self.activity().signed(day).iter())
            .for_each(|user| days_signed[user as usize] += 1);
        for (quorum, least) in [(Quorum::AtLeast(1), 1), (Quorum::All, range.len())] {
            let [from, to] = [range.first, range.last].map(|day| Some(DayRef::On(day)));
            let set = SetExpr::Days { activity: Name::SIGN, from, to, quorum, mark: Signed };
            let found = set.plan(&self.stored.ledger.snapshot(), self.now, "").unwrap().collect(&StopFlag::default());
            let expected = (0..2 * USERS).filter(|user| days_signed[*user as usize] >= least);
            assert!(found.iter().eq(expected), "{quorum:?} of {range:?}");
        }
    }
}

#[test]
fn any_range_stays_exact_whatever_is_written_after_the_rollups_were_made() {
    for (seed, cold) in [(1, ColdFiles::default()), (2, ColdFiles::in_use())] {
        fastrand::seed(seed);
        let mut club = Club::new(4, USERS, cold);
        for step in 0..60 {
            if step % 3 == 0 {
                club.roll_up();
            }
            let (day, regular) = (club.any_day(), UserId::Numeric(50 * fastrand::u32(..USERS as u32 / 50)));
            match step % 4 {
                0 | 1 => club.upload(day, [USERS + step].into_iter().collect()),
                2 => {
                    let clear = CorrectDay::new(Name::SIGN, regular, DayRef::On(day), RequestedCorrection::Cleared);
                    club.stored.execute(clear, club.now).unwrap();
                }
                _ => club.stored.execute_large(EraseUser(regular), club.now).unwrap(),
            }
            let (one, other) = (club.any_day(), club.any_day());
            for range in [day.month(), day.week(Weekday::Mon), one.min(other).through(one.max(other))] {
                club.assert_exact(range.first.through(range.last.min(club.today)));
            }
        }
    }
}

#[test]
fn a_long_range_has_few_operands_for_at_most_a_quarter_more_memory() {
    for rarity in [2, 64] {
        let mut club = Club::new(rarity, 70_000, ColdFiles::default());
        let range = (club.today - DAYS).through(club.today);
        club.roll_up();
        let activity = club.activity();
        assert!(activity.periods_to_roll_up(club.today, 1).is_empty() && activity.outdated_periods().is_empty());
        for every_day in [false, true] {
            let operands = activity.signed_in_few_sets(range, every_day).len();
            assert!(operands < range.len() / 2, "{operands} with one in {rarity}");
        }
        let bytes_of_days = activity.signed_in(range).map(Bits::estimated_bytes).sum();
        assert!(4 * club.stored.ledger.period_rollup_bytes() <= bytes_of_days);

        let day = club.today - 40;
        club.upload(day, [99_999].into_iter().collect());
        assert_eq!(club.activity().outdated_periods(), Period::both_of(day));
    }
}

#[test]
fn past_their_limit_the_oldest_give_way_and_are_not_made_again() {
    let mut club = Club::new(4, USERS, ColdFiles::default());
    club.roll_up();
    let half = club.stored.ledger.period_rollup_bytes() / 2;
    club.stored.ledger.limit_period_rollups(half);
    assert!((1..=half).contains(&club.stored.ledger.period_rollup_bytes()));
    assert_eq!(club.activity().periods_to_roll_up(club.today, 1), []);
    let [january, march] = ["2025-01-15", "2025-03-15"].map(|day| day.parse::<Day>().unwrap().month());
    assert_eq!(club.activity().signed_in_few_sets(march, false).len(), 1);
    assert_eq!(club.activity().signed_in_few_sets(january, false).len(), club.activity().signed_in(january).count());
    club.assert_exact(january.first.through(march.last));
}
