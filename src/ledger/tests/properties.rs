//! What must hold whatever the rules are. Unlike the model, these tests do not repeat any rule.

use chrono::TimeDelta;
use compact_str::CompactString;

use super::{dice::Dice, prelude::*, stored::StoredLedger};

const USER: UserId = UserId::Numeric(7);
const START: &str = "2025-02-20T12:00:00Z";

/// Something that happens to the user today, or to the day that many days ago.
#[derive(Clone, Debug)]
enum Step {
    NextDay,
    SignIn,
    /// From a replica whose clock is a day behind.
    SignInYesterday,
    MakeUp(i32),
    Correct(i32, RequestedCorrection),
    Upload(i32, Verdict),
    Restart,
}

/// `reach` is how many days back a step may go.
fn random_step(dice: &mut Dice, reach: i32) -> Step {
    use RequestedCorrection::{Cleared, Excused, Signed};
    let days_ago = dice.0.i32(0..=reach);
    match dice.0.u32(..40) {
        0..9 => Step::NextDay,
        9..22 => Step::SignIn,
        22 => Step::SignInYesterday,
        23..31 => Step::MakeUp(days_ago),
        31..37 => Step::Correct(
            days_ago,
            dice.pick([
                Signed { is_said: true, late: None, first_at: None, last_at: None },
                Excused(None),
                Cleared,
                Cleared,
            ]),
        ),
        37..39 => Step::Upload(days_ago, dice.pick([Verdict::Untimed, Verdict::Excused])),
        _ => Step::Restart,
    }
}

struct Game {
    stored: StoredLedger,
    now: Timestamp,
}

impl Game {
    fn new(patch: SettingsPatch) -> Game {
        let make_up = Some(MakeUpUpdate { window_days: Some(30), per_month: Some(999), after_first_day: None });
        let patch = SettingsPatch { make_up, ..patch };
        let mut game = Game { stored: StoredLedger::default(), now: START.parse().unwrap() };
        let configure = Configure::new(Name::SIGN, patch);
        game.stored.execute_large(configure, game.now).unwrap();
        game
    }

    fn today(&self) -> Day {
        Day::clamped(self.now.date_naive())
    }

    fn history(&self) -> History<'_> {
        self.stored.ledger.history(&Name::SIGN, &USER).unwrap()
    }

    fn upload(&mut self, rows: impl IntoIterator<Item = (Day, Verdict)>) {
        let (mut ids, mut punches) = (Dictionary::default(), PunchCollector::default());
        rows.into_iter().for_each(|(day, punch)| punches.add(&mut ids, &USER, day, punch));
        let merge = MergePunches { activity: Name::SIGN, punches: punches.finish(&ids), source: UploadSource::Import };
        self.stored.execute_large(merge, self.now).unwrap();
    }

    /// Gives the rewards that the step granted.
    fn take(&mut self, step: Step) -> Vec<CompactString> {
        let (activity, user, today, now) = (Name::SIGN, USER, self.today(), self.now);
        match step {
            Step::SignIn | Step::SignInYesterday => {
                let now = now - TimeDelta::days(matches!(step, Step::SignInYesterday).into());
                return self.stored.execute(SignIn::new(activity, user), now).unwrap().new_rewards;
            }
            Step::MakeUp(days_ago) => {
                let day = DayRef::On(today - days_ago);
                let made_up =
                    self.stored.execute(MakeUp { activity, user, zone: None, day, order: None, uses_quota: true }, now);
                return made_up.map(|receipt| receipt.new_rewards).unwrap_or_default();
            }
            Step::Correct(days_ago, wanted) => {
                let day = DayRef::On(today - days_ago);
                self.stored.execute(CorrectDay::new(activity, user, day, wanted), now).unwrap();
            }
            Step::Upload(days_ago, punch) => self.upload([(today - days_ago, punch)]),
            Step::NextDay => {
                self.now += TimeDelta::days(1);
                self.stored.drop_old_days(&activity, self.now);
                if let Some((totals, counted_from)) = self.stored.count_totals(&activity, today + 1) {
                    self.stored.ledger.install_totals(totals, &counted_from);
                }
            }
            Step::Restart => {
                self.stored.take_checkpoint();
                self.stored.restart();
            }
        }
        Vec::new()
    }

    fn is_in_set_of_streaks(&self, at_least: u32) -> bool {
        let plan =
            SetExpr::Streak { activity: Name::SIGN, at_least }.plan(&self.stored.ledger.snapshot(), self.now, "");
        plan.unwrap().count(&StopFlag::default()) == 1
    }
}

fn reward(name: &str, when: Measure, reaches: u32, every: Option<u32>) -> RewardUpdate {
    Reward { every, ..Reward::new(name, when, reaches) }.into()
}

/// How many grants a user gets who signs in on each of that many days.
fn perfect_attendance(patch: SettingsPatch, days: usize) -> usize {
    let mut game = Game::new(patch);
    (0..days).map(|_| game.take(Step::SignIn).len() + game.take(Step::NextDay).len()).sum()
}

#[test]
fn no_history_earns_more_than_perfect_attendance() {
    let mut earned_as_much = 0;
    for seed in 0..1_500 {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let every = dice.0.u32(2..6);
        let chest = reward("chest", Measure::Streak, every + dice.pick([0, 0, 1]), Some(every));
        let patch = SettingsPatch { rewards: Some(vec![chest]), ..SettingsPatch::default() };
        let (mut game, days, mut grants, mut steps) = (Game::new(patch.clone()), dice.0.i32(3..12), 0, Vec::new());
        let first = game.today();
        for _ in 0..90 {
            let step = match random_step(&mut dice, game.today().number() - first.number()) {
                Step::NextDay if game.today() == first + (days - 1) => continue,
                Step::SignInYesterday if game.today() == first => continue,
                step => step,
            };
            steps.push(step.clone());
            grants += game.take(step).len();
        }
        let most = perfect_attendance(patch, first.through(game.today()).len());
        assert!(grants <= most, "seed {seed}: {grants} grants, where perfect attendance earns {most}: {steps:?}");
        earned_as_much += usize::from(most > 0 && grants == most);
    }
    assert!(earned_as_much > 100, "the histories come close enough to the bound to test it: {earned_as_much}");
}

#[test]
fn keep_days_changes_no_grant_no_streak_and_no_lifetime_fact() {
    let mut streaks_beyond_the_kept_days = 0;
    for seed in 0..60 {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let rewards = vec![
            reward("chest", Measure::Streak, 4, Some(4)),
            reward("cycle", Measure::Streak, 1, Some(3)),
            reward("badge", Measure::Streak, dice.0.u32(2..9), None),
            reward("month", Measure::MonthDays, 5, Some(6)),
            reward("total", Measure::TotalDays, 9, Some(7)),
        ];
        let workdays = Weekday::ALL.into_iter().take(dice.pick([3, 5, 7])).collect();
        let patch = SettingsPatch { rewards: Some(rewards), workdays: Some(workdays), ..SettingsPatch::default() };
        let keep_days = dice.0.u32(2..9);
        let mut forgetful = Game::new(SettingsPatch { keep_days: Some(Some(keep_days)), ..patch.clone() });
        let mut complete = Game::new(patch);
        for index in 0..300 {
            let step = random_step(&mut dice, keep_days as i32 - 1);
            let case = format!("seed {seed}, step {index}: {step:?}");
            assert_eq!(forgetful.take(step.clone()), complete.take(step), "{case}");
            let streak = complete.history().streak(complete.today());
            assert_eq!(forgetful.history().streak(forgetful.today()), streak, "{case}");
            let [of_kept_days, of_all_days] = [&forgetful, &complete].map(|game| {
                let summary = game.history().summary(game.now, None);
                (summary.total_days, summary.longest_streak, summary.first_day, summary.last_day)
            });
            assert_eq!(of_kept_days, of_all_days, "{case}");
            assert!(forgetful.is_in_set_of_streaks(streak.max(1)) == (streak > 0), "{case}");
            assert!(!forgetful.is_in_set_of_streaks(streak + 1), "{case}");
            streaks_beyond_the_kept_days += usize::from(streak > keep_days);
        }
    }
    assert!(streaks_beyond_the_kept_days > 500, "only {streaks_beyond_the_kept_days} streaks needed what is carried");
}

#[test]
fn the_order_of_a_days_punches_does_not_matter() {
    for seed in 0..300 {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let workdays = Weekday::ALL.into_iter().filter(|_| !dice.one_in(4)).collect();
        let patch = SettingsPatch {
            late_after: Some("09:00".parse().ok()),
            keep_times: Some(false),
            workdays: Some(workdays),
            ..Default::default()
        };
        let noon: Timestamp = START.parse().unwrap();
        let mut punches: Vec<_> =
            (0..dice.0.u32(1..5)).map(|_| noon + TimeDelta::minutes(dice.0.i64(-240..60))).collect();
        let mut row_after_any_order = || {
            let mut game = Game::new(patch.clone());
            let settings = game.history().activity.settings.clone();
            dice.0.shuffle(&mut punches);
            // The first to arrive may be a live sign-in. The others come in uploads of any size.
            let (live, uploaded) = punches.split_at(dice.0.usize(0..=1));
            for at in live {
                game.stored.execute(SignIn::new(Name::SIGN, USER), *at).unwrap();
            }
            for upload in uploaded.chunks(dice.0.usize(1..4)) {
                game.upload(upload.iter().map(|at| settings.punch_at(*at, None)));
            }
            game.history().row(game.today(), game.today())
        };
        let first = row_after_any_order();
        (0..6).for_each(|_| assert_eq!(row_after_any_order(), first, "seed {seed}"));
    }
}
