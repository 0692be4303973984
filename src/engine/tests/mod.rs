//! Tests of the engine on a real SQLite file, and what they share.

mod checkpoints;
mod comparing;
mod daily;
mod damage;
mod failed_syncs;
mod faults;
mod grants;
mod old_journals;
mod ordering;
mod outdated;
mod overload;
mod panics;
mod prelude;
mod readers;
mod unused_ids;
pub mod watched;

use std::{path::PathBuf, sync::LazyLock};

use tempfile::TempDir;

use self::prelude::*;
use super::{
    Clock, Engine, EngineError, Options, Result,
    tests::watched::{Step, Watched},
};

const NOW: &str = "2025-01-15T12:00:00Z";

fn today() -> Day {
    NOW[..10].parse().unwrap()
}

/// A database file that outlives the engines started on it.
struct Disk(TempDir);

impl Disk {
    fn new() -> Disk {
        Disk(TempDir::new().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("daybit.db")
    }

    async fn start(&self) -> Engine {
        self.start_watched(|_| Ok(())).await.unwrap()
    }

    async fn start_watched(
        &self,
        watch: impl Fn(Step) -> std::result::Result<(), StoreError> + Send + Sync + 'static,
    ) -> Result<Engine> {
        open(Watched::new(Sqlite::open(&self.path())?, Box::new(watch))).await
    }

    fn connect(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path()).unwrap()
    }

    /// Once all is in a checkpoint and trimmed, the file holds that checkpoint and the journal's anchor alone.
    fn assert_no_litter(&self, case: &str) {
        let select = "SELECT (SELECT count(*) FROM stages), (SELECT count(*) FROM parts), \
                      (SELECT count(*) FROM records) - records, (SELECT count(*) FROM journal) - 1 FROM manifest";
        let litter: (i64, i64, i64, i64) = self.connect().query_row(select, [], |row| row.try_into()).unwrap();
        assert_eq!(litter, (0, 0, 0, 0), "stages, parts, records and batches left over: {case}");
    }
}

async fn open(database: Watched) -> Result<Engine> {
    open_at(database, NOW.parse().unwrap()).await
}

async fn open_at(database: Watched, now: Timestamp) -> Result<Engine> {
    let clock = Clock::frozen_at(now);
    let options = Options::with_clock(clock);
    let engine = Engine::new(Store::new(database), options);
    engine.open().await.map(|()| engine)
}

/// Ends the engine without a checkpoint, as a killed process would.
async fn kill(engine: Engine) {
    engine.stop().await.unwrap();
}

async fn eventually(is_so: impl Fn() -> bool) {
    let started = std::time::Instant::now();
    while !is_so() {
        assert!(started.elapsed().as_secs() < 120, "it never came about");
        tokio::time::sleep(std::time::Duration::from_millis(2)).await;
    }
}

pub async fn checkpoint(engine: &Engine, scrub: bool) -> Result<()> {
    engine.run_blocking(move |engine| engine.checkpoint_and_trim(scrub)).await
}

async fn sign_in(engine: &Engine, user: &str) -> Result<Receipt> {
    engine.sign_in(SignIn::new(Name::SIGN, user.parse().unwrap())).await
}

async fn is_signed(engine: &Engine, user: &str, day: Day) -> bool {
    engine.read(|ledger, _| Ok(ledger.history(&Name::SIGN, &user.parse().unwrap())?.signed(day))).await.unwrap()
}

async fn count(engine: &Engine, day: Day) -> u64 {
    engine.read(|ledger, _| Ok(ledger.activities.get(&Name::SIGN)?.signed(day).len())).await.unwrap()
}

pub fn import(rows: impl IntoIterator<Item = (UserId, Day)>) -> MergePunches {
    let (mut ids, mut book) = (Dictionary::default(), PunchCollector::default());
    rows.into_iter().for_each(|(user, day)| book.add(&mut ids, &user, day, Verdict::Untimed));
    MergePunches { activity: Name::SIGN, punches: book.finish(&ids), source: UploadSource::Import }
}

const LARGE_IMPORT_USERS: u64 = 75_000;
const TEXT_IDS: u64 = 1_100;
/// The batches that give the large import's ids their numbers, before its own.
const NUMBERING_BATCHES: u64 = TEXT_IDS.div_ceil(crate::ledger::core::large_command::NumberIds::MOST as u64);

/// Its numeric ids are spread enough for it to be staged in two parts.
fn large_import(day: Day) -> MergePunches {
    static NUMERIC: LazyLock<Bits> = LazyLock::new(|| (TEXT_IDS..LARGE_IMPORT_USERS).map(|user| 15 * user).collect());
    let mut ids = Dictionary::default();
    let mut users: Bits = (0..TEXT_IDS).map(|user| ids.intern(&UserId::Text(format!("u{user}").into()))).collect();
    users.add_all(&NUMERIC);
    let mut punches = Punches::of_day(day, users);
    punches.text_ids = ids.text_ids().clone();
    MergePunches { activity: Name::SIGN, punches, source: UploadSource::Import }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_write_during_the_first_start_cannot_keep_ids_from_being_scattered() {
    let (disk, numeric_ids) = (Disk::new(), Some(NumericIds::Scattered));
    let (store, clock) = (Store::new(Sqlite::open(&disk.path()).unwrap()), Clock::frozen_at(NOW.parse().unwrap()));
    let engine = Engine::new(store, Options { numeric_ids, ..Options::with_clock(clock) });
    let early = SetBit { bitmap: Name::SIGN, user: "7".parse().unwrap(), value: true };
    let (written, opened) = tokio::join!(biased; engine.execute(early), engine.open());
    assert_eq!((written, opened), (Err(EngineError::Loading), Ok(())));
    assert_eq!(engine.numeric_ids(), NumericIds::Scattered);
    engine.stop().await.unwrap();
}
