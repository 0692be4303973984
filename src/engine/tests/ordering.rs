//! Replies and reads follow the commit, and concurrent writes take one order.

use futures_util::future::join_all;

use super::{
    Disk, count, is_signed, kill,
    prelude::*,
    sign_in, today,
    watched::{Gate, Step},
};

fn spawn_sign_in(engine: &Engine, user: String) -> tokio::task::JoinHandle<Receipt> {
    let engine = engine.clone();
    tokio::spawn(async move { sign_in(&engine, &user).await.unwrap() })
}

#[tokio::test]
async fn no_reply_and_no_reader_sees_a_write_before_its_commit_returns() {
    for held_at in [Step::Commit(Lane::Journal), Step::Committed(Lane::Journal)] {
        let (disk, gate) = (Disk::new(), Gate::default());
        let engine = disk.start_watched(gate.watch()).await.unwrap();
        let arrival = gate.close_at(move |step| step == held_at);
        let write = spawn_sign_in(&engine, "ana".into());
        let held = arrival.await;

        let repeat = spawn_sign_in(&engine, "ana".into());
        engine.follower.worker.wake();
        while engine.writes.len() == 0 && !repeat.is_finished() {
            tokio::task::yield_now().await;
        }
        assert_eq!(engine.stats(&Name::SIGN).await.unwrap().today, 0);
        let reported = engine.report(|context| Ok(context.activity(&Name::SIGN)?.0.signed(today()).len()));
        assert_eq!(reported.await, Ok(0));
        assert!(!is_signed(&engine, "ana", today()).await);
        assert!(!write.is_finished() && !repeat.is_finished());

        drop(held);
        assert_eq!((write.await.unwrap().rank, repeat.await.unwrap().rank), (Some(1), None));
        assert_eq!(engine.stats(&Name::SIGN).await.unwrap().today, 1);
        kill(engine).await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn a_hundred_concurrent_sign_ins_give_each_user_one_first_and_a_rank_of_their_own() {
    for users in [1, 10, 100] {
        let disk = Disk::new();
        let engine = disk.start().await;
        let calls: Vec<_> = (0..100).map(|call| spawn_sign_in(&engine, format!("user-{}", call % users))).collect();
        let receipts = (0..100).zip(join_all(calls).await);
        let firsts = receipts.filter_map(|(call, receipt)| Some((call % users, receipt.unwrap().rank?)));
        let (mut first_users, mut ranks): (Vec<u64>, Vec<u64>) = firsts.unzip();
        first_users.sort_unstable();
        ranks.sort_unstable();
        assert_eq!(first_users, Vec::from_iter(0..users));
        assert_eq!(ranks, Vec::from_iter(1..=users));
        kill(engine).await;

        let engine = disk.start().await;
        assert_eq!(count(&engine, today()).await, users);
        kill(engine).await;
    }
}

#[tokio::test]
async fn concurrent_make_ups_use_exactly_the_quota() {
    let disk = Disk::new();
    let engine = disk.start().await;
    let make_up = Some(MakeUpUpdate { window_days: Some(10), per_month: Some(3), after_first_day: None });
    let patch = SettingsPatch { make_up, ..Default::default() };
    let configure = Configure::new(Name::SIGN, patch);
    engine.execute_large(configure).await.unwrap();

    let make_up = |days_ago| {
        let day = DayRef::On(today() - days_ago);
        engine.execute(MakeUp {
            activity: Name::SIGN,
            user: "ana".parse().unwrap(),
            zone: None,
            day,
            order: None,
            uses_quota: true,
        })
    };
    let refusals: Vec<_> = join_all((1..=10).map(make_up)).await.into_iter().filter_map(Result::err).collect();
    assert_eq!(
        Vec::from_iter(refusals.iter().map(ToString::to_string)),
        ["this month's quota of make-ups, 3, is used up"; 7]
    );
    kill(engine).await;
}

#[tokio::test]
async fn a_sign_in_does_not_wait_for_a_whole_burst_of_corrections() {
    let (disk, gate) = (Disk::new(), Gate::default());
    let engine = disk.start_watched(gate.watch()).await.unwrap();
    let arrival = gate.close_at(|step| step == Step::Commit(Lane::Journal));
    let first = spawn_sign_in(&engine, "ana".into());
    let held = arrival.await;

    let (day, signed) =
        (today() - 1, RequestedCorrection::Signed { is_said: true, late: None, first_at: None, last_at: None });
    let correct =
        |user| engine.execute(CorrectDay::new(Name::SIGN, UserId::Numeric(user), DayRef::On(day), signed.clone()));
    let (corrected, seen) = tokio::join!(biased; join_all((0..50).map(correct)), async {
        let probe = engine.execute(CountOf(day, UserId::Numeric(99)));
        tokio::join!(biased; probe, async { drop(held) }).0
    });
    assert!(corrected.iter().all(Result::is_ok) && first.await.is_ok());
    assert!(seen.unwrap() < 10);
    assert_eq!(count(&engine, day).await, 50);
    kill(engine).await;
}

/// It shares batches as a sign-in does, and tells how many had signed the day when it was decided.
struct CountOf(Day, UserId);

impl Command for CountOf {
    type Reply = u64;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn only_user(&self, _: &Ledger, _: Timestamp) -> Option<&UserId> {
        Some(&self.1)
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<u64>, Refusal> {
        Ok(Decision {
            events: Vec::new(),
            audit: Vec::new(),
            reply: ledger.activities.get(&Name::SIGN)?.signed(self.0).len(),
        })
    }
}
