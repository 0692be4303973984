//! The seeded histories of a game on two replicas, which must end up as one ledger does that takes the same steps.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use super::{Disk, checkpoint, kill, open_at, prelude::*, watched::Watched};
use crate::{
    engine::{FeedQuery, FeedStart, FeedType},
    ledger::{
        DayRange, History, LargeCommand,
        rewards::tests::{
            game::{Game, START},
            mirror::Mirror,
            seeds,
            steps::history,
        },
    },
};

/// Each request goes to either, and a sign-in or make-up to both at once.
struct Replicas {
    engines: Vec<Engine>,
    database: Arc<Sqlite>,
    dice: fastrand::Rng,
    runtime: Runtime,
    _disk: Disk,
}

impl Replicas {
    fn new(seed: u64) -> Replicas {
        let (disk, runtime) = (Disk::new(), Runtime::new().unwrap());
        let database = Arc::new(Sqlite::open(&disk.path()).unwrap());
        disk.connect().execute_batch(include_str!("../../../migrations/postgres/V7__digests.sql")).unwrap();
        let start = |_| runtime.block_on(open_at(Watched::shared(database.clone()), START.parse().unwrap())).unwrap();
        let engines = (0..2).map(start).collect();
        Replicas { engines, database, dice: fastrand::Rng::with_seed(seed), runtime, _disk: disk }
    }

    fn either(&mut self) -> Engine {
        self.engines[self.dice.usize(..2)].clone()
    }

    fn on_both<T>(&self, work: impl AsyncFn(&Engine) -> T) -> [T; 2] {
        self.runtime.block_on(async { tokio::join!(work(&self.engines[0]), work(&self.engines[1])).into() })
    }

    fn feed(&self, types: &[FeedType]) -> Vec<Value> {
        let [one, other] = self.on_both(async |engine| {
            let query =
                FeedQuery { activity: Name::SIGN, start: FeedStart::Oldest, types: types.into(), limit: 10_000 };
            let page = engine.feed(query, Duration::ZERO, &CancellationToken::new()).await.unwrap();
            Vec::from_iter(page.entries.iter().map(|entry| json!(entry)))
        });
        assert_eq!(one, other);
        one
    }
}

impl Mirror for Replicas {
    fn earn<C: Command<Reply = Receipt>>(&mut self, command: impl Fn() -> C, grants: Option<usize>) {
        let [one, other] = self.on_both(async |engine| Some(engine.execute(command()).await.ok()?.new_rewards.len()));
        assert_eq!(one.zip(other).map(|(one, other)| one + other), grants);
    }

    fn execute(&mut self, command: impl Command, is_taken: bool) {
        let engine = self.either();
        assert_eq!(self.runtime.block_on(engine.execute(command)).is_ok(), is_taken);
    }

    fn execute_large(&mut self, command: impl LargeCommand, is_taken: bool) {
        let engine = self.either();
        assert_eq!(self.runtime.block_on(engine.execute_large(command)).is_ok(), is_taken);
    }

    fn set_clock(&mut self, now: Timestamp) {
        for engine in &self.engines {
            let Clock::Test(clock) = &engine.clock else { panic!("the clock is real") };
            *clock.write() = now;
        }
        self.on_both(async |engine| {
            engine.reopen_days_if_the_clock_went_back().await.unwrap();
            engine.close_days_of(&[Name::SIGN]).await.unwrap();
        });
    }

    fn run_daily_job(&mut self) {
        self.on_both(async |engine| engine.run_daily_job().await.unwrap());
    }

    fn take_checkpoint(&mut self) {
        let engine = self.either();
        self.runtime.block_on(checkpoint(&engine, false)).unwrap();
    }

    fn restart(&mut self) {
        let old = self.engines.remove(self.dice.usize(..2));
        let new = open_at(Watched::shared(self.database.clone()), old.clock.now());
        self.runtime.block_on(kill(old));
        self.engines.push(self.runtime.block_on(new).unwrap());
    }
}

fn screen(history: &History, now: Timestamp) -> Value {
    let grants = Vec::from_iter(history.grants_in(&crate::ledger::WorkspaceName::DEFAULT, DayRange::ALL));
    json!([history.summary(now, None), history.reward_previews(history.today(now, None)), grants])
}

fn play(seed: u64) {
    let mut game = Game::mirrored(0, Replicas::new(seed));
    for (index, step) in history(seed).iter().enumerate() {
        game.take(step);
        for (player, wallet) in game.wallets.iter().enumerate() {
            let (name, expected) = (Name::SIGN, screen(&game.history(player), game.now));
            let read = async |engine: &Engine| {
                engine.read_user(&name, &wallet.user, move |history, now| Ok(screen(history, now))).await.unwrap()
            };
            for shown in game.mirror.on_both(read) {
                assert_eq!(shown, expected, "seed {seed}, step {index}: {step:?}");
            }
        }
    }

    let payments = game.wallets.iter().flat_map(|wallet| &wallet.payments);
    let mut paid =
        Vec::from_iter(payments.map(|payment| json!([payment.id, payment.day, payment.payload]).to_string()));
    let shown = |entry: &Value| json!([entry["grant"]["id"], entry["day"], entry["grant"]["payload"]]).to_string();
    let mut listed = Vec::from_iter(game.mirror.feed(&[FeedType::Granted]).iter().map(shown));
    [&mut paid, &mut listed].into_iter().for_each(|grants| grants.sort());
    assert_eq!(listed, paid, "seed {seed}");
    assert_eq!(BTreeSet::from_iter(&listed).len(), listed.len(), "seed {seed}");

    let [spent, returned] =
        [FeedType::FreezeSpent, FeedType::FreezeReturned].map(|only| game.mirror.feed(&[only]).len());
    let frozen: usize = game.wallets.iter().map(|wallet| wallet.frozen.len()).sum();
    assert_eq!(spent, frozen + returned, "seed {seed}");
    let Replicas { engines, runtime, .. } = &mut game.mirror;
    engines.drain(..).for_each(|engine| runtime.block_on(kill(engine)));
}

#[test]
fn two_replicas_pay_what_one_ledger_does_and_their_feed_accounts_for_every_grant_and_freeze() {
    seeds(2).for_each(play);
}
