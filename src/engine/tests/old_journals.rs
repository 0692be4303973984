//! A journal that an earlier release wrote replays to the very state that it had there.

use std::fs::File;

use flate2::read::GzDecoder;

use super::{Disk, prelude::*};

fn digest(store: &Store) -> (u64, u64) {
    let cold = crate::engine::cooling::ColdDays::new(
        Default::default(),
        crate::engine::MemoryBudget::of_process(u64::MAX),
        false,
    );
    let LoadedLedger { ledger, position, .. } = LoadedLedger::load(store, &cold, Timestamp::UNIX_EPOCH, None).unwrap();
    (position.seq, Digest::default().update(&ledger.snapshot(), position.seq, None))
}

/// Release 0.2.0 wrote both files, after random uploads between corrections, leave, locks and changes of `keep_days`
/// and `keep_times`. The database has no checkpoint, and the backup has that release's results.
#[test]
fn the_uploads_in_a_journal_of_version_2_replay_as_they_did() {
    let fixture = |name| {
        GzDecoder::new(File::open(format!("{}/tests/fixtures/v2/{name}.gz", env!("CARGO_MANIFEST_DIR"))).unwrap())
    };
    let disks = [Disk::new(), Disk::new()];
    std::io::copy(&mut fixture("uploads.db"), &mut File::create(disks[0].path()).unwrap()).unwrap();
    let [journalled, restored] = disks.each_ref().map(|disk| Store::new(Sqlite::open(&disk.path()).unwrap()));
    assert_eq!(journalled.manifest().unwrap().records, 0);
    assert_eq!(Backup::open(fixture("uploads.backup")).unwrap().restore(&restored, None), Ok(true));
    assert_eq!(digest(&journalled), digest(&restored));
}
