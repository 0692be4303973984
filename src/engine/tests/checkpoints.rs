//! Checkpoints and trims that meet other work.

use super::{
    Disk, checkpoint, count, is_signed, kill, large_import,
    prelude::*,
    sign_in, today,
    watched::{Gate, Step, on_follower},
};

#[tokio::test]
async fn a_checkpoint_is_published_only_if_the_last_is_still_the_last() {
    for overtaken_midway in [false, true] {
        let disk = Disk::new();
        let engine = disk.start().await;
        let last = engine.store.manifest().unwrap();
        sign_in(&engine, "ana").await.unwrap();
        let next = Manifest { position: engine.read_context().await.unwrap().position, records: 1, ..last };

        let overtake = || engine.checkpoint_and_trim(false).unwrap();
        if !overtaken_midway {
            overtake();
        }
        let changes = [crate::store::RecordRow::new(b"stale".to_vec(), Some(b"stale".to_vec()))]
            .into_iter()
            .inspect(|_| overtake());
        assert_eq!(engine.store.checkpoint(last, next, changes, &real_seconds), Ok(false));
        kill(engine).await;
        disk.assert_no_litter("an overtaken checkpoint");

        let engine = disk.start().await;
        assert!(is_signed(&engine, "ana", today()).await);
        kill(engine).await;
    }
}

#[tokio::test]
async fn a_write_during_a_checkpoint_goes_into_the_next_one() {
    let (disk, gate) = (Disk::new(), Gate::default());
    let engine = disk.start_watched(gate.watch()).await.unwrap();
    sign_in(&engine, "1").await.unwrap();
    let arrival = gate.close_at(|step| step == Step::Begin(Lane::Bulk));
    let write = async {
        let _held = arrival.await;
        sign_in(&engine, "2").await
    };
    tokio::try_join!(checkpoint(&engine, false), write).unwrap();
    checkpoint(&engine, false).await.unwrap();
    kill(engine).await;
    disk.assert_no_litter("two checkpoints");

    let engine = disk.start().await;
    assert_eq!(count(&engine, today()).await, 2);
    kill(engine).await;
}

#[tokio::test]
async fn bitmaps_that_are_deleted_during_a_checkpoint_make_the_next_one_due_and_leave_no_record() {
    use crate::ledger::{
        redis::{KeyCommand, Write},
        tests::scripts::script,
    };
    let (disk, gate) = (Disk::new(), Gate::default());
    let engine = disk.start_watched(gate.watch()).await.unwrap();
    let key = |item: u32| format!("likes:{item}").as_bytes().into();
    // Every hundredth has three tiles.
    let offsets = |item: u32| [7, 1 << 20, 2 << 20].into_iter().take(if item.is_multiple_of(100) { 3 } else { 1 });
    let writes =
        (0..5_000).flat_map(|item| offsets(item).map(move |at| KeyCommand::Write(key(item), Write::Bit(at, true))));
    engine.run_script(&script(writes.collect()), 0).await.unwrap();
    let arrival = gate.close_at(|step| step == Step::Begin(Lane::Bulk));
    let delete = async {
        let _held = arrival.await;
        engine.run_script(&script(vec![KeyCommand::Delete((0..5_000).map(key).collect())]), 0).await
    };
    tokio::try_join!(checkpoint(&engine, false), delete).unwrap();
    let awaiting = || engine.loaded().unwrap().ledger.bytes_awaiting_checkpoint();
    assert!(awaiting() > 0);
    checkpoint(&engine, false).await.unwrap();
    assert_eq!((awaiting(), engine.store.manifest().unwrap().records), (0, 1));
    kill(engine).await;
    disk.assert_no_litter("more replaced records than are listed at a time");
}

#[tokio::test]
async fn a_trim_that_overtakes_the_followers_look_causes_no_reload() {
    let (disk, gate) = (Disk::new(), Gate::default());
    let engine = disk.start_watched(gate.watch()).await.unwrap();
    let arrival = gate.close_at(|step| on_follower() && step == Step::Begin(Lane::SingleRead));
    engine.follower.worker.wake();
    let held = arrival.await;
    sign_in(&engine, "ana").await.unwrap();
    checkpoint(&engine, false).await.unwrap();

    let reload = gate.close_at(|step| step == Step::Begin(Lane::Read));
    drop(held);
    tokio::select! {
        _ = reload => panic!("the data is loaded anew, and requests are refused meanwhile"),
        ready = engine.ready() => ready.unwrap(),
    }
    kill(engine).await;
}

#[tokio::test]
async fn an_erased_id_leaves_the_files_with_the_next_checkpoint() {
    const ID: &str = "someone-to-be-forgotten";
    let disk = Disk::new();
    let is_on_disk = || {
        let mut files = std::fs::read_dir(disk.0.path()).unwrap().map(|file| std::fs::read(file.unwrap().path()));
        files.any(|bytes| memchr::memmem::find(&bytes.unwrap(), ID.as_bytes()).is_some())
    };
    let engine = disk.start().await;
    sign_in(&engine, ID).await.unwrap();
    engine.execute_large(large_import(today() - 1)).await.unwrap();
    checkpoint(&engine, false).await.unwrap();
    assert!(is_on_disk());

    engine.execute_large(EraseUser(ID.parse().unwrap())).await.unwrap();
    checkpoint(&engine, false).await.unwrap();
    assert!(!is_on_disk());
    kill(engine).await;
}
