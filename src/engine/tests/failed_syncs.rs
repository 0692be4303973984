//! A sync that fails leaves its transaction in the log. A crash must not let it undo what was acknowledged later.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use super::{
    Disk, checkpoint, is_signed, kill,
    prelude::*,
    sign_in, today,
    watched::{Step, fault},
};
use crate::engine::Result;

/// An engine on which Ana has signed in, and a switch that makes its syncs fail. They fail to begin with.
async fn start_failing(disk: &Disk) -> (Engine, Arc<AtomicBool>) {
    let failing = Arc::new(AtomicBool::new(false));
    let switch = failing.clone();
    let watch = move |step| if matches!(step, Step::Sync(_)) && failing.load(SeqCst) { Err(fault()) } else { Ok(()) };
    let engine = disk.start_watched(watch).await.unwrap();
    sign_in(&engine, "ana").await.unwrap();
    switch.store(true, SeqCst);
    (engine, switch)
}

async fn clear(engine: &Engine, user: &str) -> Result<()> {
    let (user, day, wanted) = (user.parse().unwrap(), DayRef::On(today()), RequestedCorrection::Cleared);
    engine.execute(CorrectDay::new(Name::SIGN, user, day, wanted)).await.map(drop)
}

async fn is_signed_after_a_crash(disk: &Disk, engine: Engine, user: &str) -> bool {
    kill(engine).await;
    let engine = disk.start().await;
    let is_signed = is_signed(&engine, user, today()).await;
    kill(engine).await;
    is_signed
}

#[tokio::test]
async fn a_failed_write_may_come_back_if_nothing_was_acknowledged_since() {
    let disk = Disk::new();
    let (engine, _) = start_failing(&disk).await;
    assert_eq!(clear(&engine, "ana").await, Err(fault().into()));
    assert!(is_signed(&engine, "ana", today()).await);
    assert!(!is_signed_after_a_crash(&disk, engine, "ana").await);
}

#[tokio::test]
async fn a_repeated_sign_in_is_not_undone_by_a_clearing_that_failed_before_it() {
    let disk = Disk::new();
    let (engine, failing) = start_failing(&disk).await;
    assert_eq!(clear(&engine, "ana").await, Err(fault().into()));
    failing.store(false, SeqCst);
    assert_eq!(sign_in(&engine, "ana").await.unwrap().rank, None);
    assert!(is_signed_after_a_crash(&disk, engine, "ana").await);
}

#[tokio::test]
async fn a_clearing_that_changes_nothing_is_not_undone_by_a_sign_in_that_failed_before_it() {
    let disk = Disk::new();
    let (engine, failing) = start_failing(&disk).await;
    failing.store(false, SeqCst);
    clear(&engine, "ana").await.unwrap();
    failing.store(true, SeqCst);
    assert_eq!(sign_in(&engine, "ana").await, Err(fault().into()));
    failing.store(false, SeqCst);
    clear(&engine, "ana").await.unwrap();
    assert!(!is_signed_after_a_crash(&disk, engine, "ana").await);
}

#[tokio::test]
async fn after_a_failed_bulk_commit_no_repeat_is_acknowledged_until_a_sync_succeeds() {
    let disk = Disk::new();
    let (engine, failing) = start_failing(&disk).await;
    assert_eq!(checkpoint(&engine, false).await, Err(fault().into()));
    for _ in 0..2 {
        assert_eq!(sign_in(&engine, "ana").await, Err(fault().into()));
    }
    failing.store(false, SeqCst);
    sign_in(&engine, "ana").await.unwrap();

    // With the doubt settled, a repeat needs no sync again.
    failing.store(true, SeqCst);
    sign_in(&engine, "ana").await.unwrap();
    kill(engine).await;
}
