//! Three replicas and three workspaces, with the real engines, on two fake database servers that fail. A seed decides
//! what the callers do, what fails, and in which order the threads run.
//!
//! `SIMULATION_SEEDS=0..10000 cargo test --release --lib simulation::seeds` runs more of them.

mod callers;
mod database;
mod deployment;
mod verdict;

use std::{panic::catch_unwind, time::Duration};

use futures_util::future::join_all;

use self::{database::Planted, deployment::Deployment};
use crate::engine::threads::simulated::simulate;

const CALLERS: usize = 4;

/// Panics if a promise is broken. Gives a hash of every statement with its time, and what has happened.
fn run(seed: u64, planted: Planted) -> (u64, Vec<&'static str>) {
    simulate(seed, async {
        let deployment = Deployment::start(planted).await;
        let callers = join_all((0..CALLERS).map(|_| callers::call_at_random(&deployment)));
        let ended = async {
            tokio::join!(biased; callers, deployment.fail_at_random());
            verdict::check(&deployment).await;
        };
        tokio::time::timeout(Duration::from_secs(3_600), ended).await.expect("nothing hangs");
        deployment.end().await
    })
}

#[test]
fn seeds_lose_nothing_grant_nothing_twice_and_leave_the_replicas_equal() {
    let given = std::env::var("SIMULATION_SEEDS").unwrap_or("0..8".into());
    let (first, end) = given.split_once("..").expect("a range such as 0..100");
    let (mut happened, mut failed) = (Vec::new(), Vec::new());
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        match catch_unwind(|| run(seed, Planted::Nothing)) {
            Ok((_, more)) => happened.extend(more),
            Err(_) => failed.push(seed),
        }
    }
    assert_eq!(failed, [0u64; 0], "these seeds have failed");
    for wanted in
        ["crash", "failover", "lost reply", "move", "erasure", "large write", "checkpoint", "trim", "cold days"]
    {
        assert!(happened.contains(&wanted), "no seed has a {wanted}");
    }
}

#[test]
fn a_seed_repeats() {
    let [first, again, other] = [7, 7, 8].map(|seed| run(seed, Planted::Nothing));
    assert_eq!(first, again);
    assert_ne!(first.0, other.0);
}

#[test]
fn a_planted_fault_is_caught() {
    for planted in [Planted::WritesDuringMoves, Planted::UnwrittenCommits] {
        let mut failures = (0..40).filter_map(|seed| catch_unwind(|| run(seed, planted)).err());
        let is_of_a_promise = |why: Box<dyn std::any::Any + Send>| {
            why.downcast_ref::<String>().is_some_and(|text| text.contains("broken:"))
        };
        assert!(failures.any(is_of_a_promise), "{planted:?}");
    }
}
