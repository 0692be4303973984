//! Ids that nothing refers to are freed, and no other.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use super::{
    Disk, TEXT_IDS, count, eventually, import, is_signed, kill, large_import,
    prelude::*,
    sign_in, today,
    watched::{Gate, Step, fault, on_follower},
};
use crate::ledger::{
    activities::keep_days::DropOldDays,
    bitmaps::commands::DeleteBitmap,
    core::large_command::NumberIds,
    freezes::profiles::{Profile, SetProfiles},
};

fn id(text: &str) -> UserId {
    text.parse().unwrap()
}

fn has_number(engine: &Engine, user: &str) -> bool {
    engine.loaded().unwrap().ledger.dictionary.number(&id(user)).is_some()
}

async fn backup_has(engine: &Engine, text: &str) -> bool {
    let mut backup = Vec::new();
    engine.write_backup(&engine.read_context().await.unwrap(), &mut backup).unwrap();
    memchr::memmem::find(&backup, text.as_bytes()).is_some()
}

#[tokio::test]
async fn an_import_that_fails_or_is_killed_leaves_none_of_its_ids() {
    for is_killed in [false, true] {
        let (disk, fails) = (Disk::new(), Arc::new(AtomicBool::new(false)));
        let failing = fails.clone();
        let watch =
            move |step| if step == Step::Begin(Lane::Bulk) && failing.load(SeqCst) { Err(fault()) } else { Ok(()) };
        let mut engine = disk.start_watched(watch).await.unwrap();
        if !is_killed {
            tokio::spawn(engine.clone().sweep_ids_until_stopped());
        }
        sign_in(&engine, "u7").await.unwrap();
        fails.store(true, SeqCst);
        engine.execute_large(large_import(today() - 1)).await.unwrap_err();
        fails.store(false, SeqCst);
        if is_killed {
            assert!(backup_has(&engine, "u1099").await);
            kill(engine).await;
            engine = disk.start().await;
            tokio::spawn(engine.clone().sweep_ids_until_stopped());
        }
        eventually(|| !has_number(&engine, "u1099")).await;
        assert!(!backup_has(&engine, "u1099").await && !has_number(&engine, "u0"));
        assert!(is_signed(&engine, "u7", today()).await);

        engine.execute_large(large_import(today() - 1)).await.unwrap();
        assert!(is_signed(&engine, "u0", today() - 1).await);
        kill(engine).await;
    }
}

#[tokio::test]
async fn an_id_that_only_the_audit_trail_or_a_feed_names_stays() {
    let (disk, vip) = (Disk::new(), "vip".parse::<Name>().unwrap());
    let engine = disk.start().await;
    let (day, wanted) = (
        DayRef::On(today() - 1),
        RequestedCorrection::Signed { is_said: true, late: None, first_at: None, last_at: None },
    );
    let correct = CorrectDay::new(Name::SIGN, id("audited"), day, wanted);
    engine.execute(correct).await.unwrap();
    sign_in(&engine, "dropped").await.unwrap();
    let patch = SettingsPatch { feed_days: Some(30), keep_days: Some(Some(1)), ..SettingsPatch::default() };
    engine.execute_large(Configure::new(Name::SIGN, patch)).await.unwrap();
    sign_in(&engine, "fed").await.unwrap();
    engine.execute_large(DropOldDays { activity: Name::SIGN, today: today() + 10 }).await.unwrap();
    engine.execute(SetBit { bitmap: vip.clone(), user: id("tagged"), value: true }).await.unwrap();
    engine.sweep_ids().await.unwrap();
    assert!(["audited", "fed", "tagged"].iter().all(|user| has_number(&engine, user)));

    engine.execute(DeleteBitmap(vip)).await.unwrap();
    assert_eq!(engine.sweep_ids().await, Ok(1));
    kill(engine).await;
    let engine = disk.start().await;
    assert_eq!(["audited", "fed", "tagged"].map(|user| has_number(&engine, user)), [true, true, false]);
    kill(engine).await;
}

#[tokio::test]
async fn an_id_that_is_used_during_the_search_stays() {
    let (disk, gate) = (Disk::new(), Gate::default());
    let engine = disk.start_watched(gate.watch()).await.unwrap();
    let patch = SettingsPatch { max_freezes: Some(1), ..SettingsPatch::default() };
    engine.execute_large(Configure::new(Name::SIGN, patch)).await.unwrap();
    engine.execute(NumberIds(["ana", "bo", "cy", "di"].map(id).into())).await.unwrap();
    let in_search = || gate.close_at(|step| step == Step::Begin(Lane::Read) && !on_follower());

    let arrival = in_search();
    let by_an_event_that_is_not_watched = async {
        let _held = arrival.await;
        let profiles = vec![Profile { user: id("cy"), zone: None, freezes: Some(1) }];
        engine.execute_large(SetProfiles { activity: Name::SIGN, profiles }).await.unwrap();
    };
    assert_eq!(tokio::join!(engine.sweep_ids(), by_an_event_that_is_not_watched).0, Err(Refusal::Outdated.into()));

    let arrival = in_search();
    let by_id_and_by_number = async {
        let _held = arrival.await;
        sign_in(&engine, "ana").await.unwrap();
        engine.execute_large(import([(id("bo"), today())])).await.unwrap();
    };
    assert_eq!(tokio::join!(engine.sweep_ids(), by_id_and_by_number).0, Ok(1));
    assert_eq!(["ana", "bo", "cy", "di"].map(|user| has_number(&engine, user)), [true, true, true, false]);
    kill(engine).await;
}

#[tokio::test]
async fn an_import_whose_ids_are_freed_under_it_gives_them_new_numbers() {
    let (disk, gate) = (Disk::new(), Gate::default());
    let engine = disk.start_watched(gate.watch()).await.unwrap();
    let arrival = gate.close_at(|step| step == Step::Committed(Lane::Bulk));
    let sweep = async {
        let _held = arrival.await;
        engine.sweep_ids().await
    };
    let (counts, freed) = tokio::try_join!(engine.execute_large(large_import(today() - 1)), sweep).unwrap();
    assert_eq!((freed, counts.added), (TEXT_IDS, count(&engine, today() - 1).await));
    assert!(is_signed(&engine, "u0", today() - 1).await && is_signed(&engine, "u1099", today() - 1).await);
    assert_eq!(engine.sweep_ids().await, Ok(0));
    kill(engine).await;
}
