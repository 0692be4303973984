//! A crash is a copy of the files, taken while the database is open.

use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

use super::*;
use crate::store::{
    AuditWrite, Batch, Database, FeedWrites, Sqlite, StagedReader, Store, When,
    sql::{Lane, Transaction},
    sqlite::log_file,
};

const BLOCK: usize = 4_096;

struct Files(TempDir);

impl Files {
    fn new() -> Files {
        Files(TempDir::new().unwrap())
    }

    fn database(&self) -> PathBuf {
        self.0.path().join("daybit.db")
    }

    fn log(&self) -> PathBuf {
        files::beside(&self.database(), files::FAST_LOG)
    }

    fn open(&self) -> Result<Store> {
        Sqlite::open(&self.database()).map(Store::new)
    }

    fn after_a_crash(&self) -> Files {
        let copy = Files::new();
        for suffix in ["", files::WAL, files::FAST_LOG] {
            let [from, to] = [self, &copy].map(|side| files::beside(&side.database(), suffix));
            if from.exists() {
                fs::copy(from, to).unwrap();
            }
        }
        copy
    }

    fn change_log(&self, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.log()).unwrap();
        change(&mut bytes);
        fs::write(self.log(), bytes).unwrap();
    }

    fn run(&self, sql: &str) {
        Connection::open(self.database()).unwrap().execute_batch(sql).unwrap();
    }

    fn assert_refused(&self, why: &str) {
        let error = self.open().err().unwrap().to_string();
        assert!(error.contains(&format!("daybit.db-fastlog, but {why}")), "{error}");
    }

    fn recovered(&self) -> Vec<Vec<u8>> {
        bodies_in(&self.open().unwrap())
    }
}

fn bodies_in(store: &Store) -> Vec<Vec<u8>> {
    let mut bodies = Vec::new();
    let visit = |batch: &Batch, _: StagedReader| {
        batch.verify(Default::default())?;
        batch.body().map(|body| bodies.push(body.to_vec()))
    };
    store.loader().unwrap().batches(visit).unwrap();
    bodies
}

struct Journal {
    store: Store,
    files: Files,
    position: Position,
    acknowledged: Vec<Vec<u8>>,
}

impl Journal {
    fn new() -> Journal {
        let files = Files::new();
        Journal { store: files.open().unwrap(), files, position: Position::default(), acknowledged: Vec::new() }
    }

    fn busy() -> Journal {
        let mut journal = Journal::new();
        journal.append_until_logged(3);
        journal
    }

    fn append(&mut self, bytes: usize, audit: &[AuditWrite]) -> Result<()> {
        let mut body = vec![0; bytes];
        fastrand::Rng::with_seed(self.position.seq).fill(&mut body);
        let lock = self.store.lock_for_append(&|| 0)?;
        self.position = lock.append(self.position, None, &body, audit, &FeedWrites::default())?;
        self.acknowledged.push(body);
        Ok(())
    }

    fn bulk_step(&self) -> Box<dyn Transaction + '_> {
        let mut sql = self.store.database.begin(Lane::Bulk).unwrap();
        sql.execute("UPDATE manifest SET last_stage = last_stage + 1", &[]).unwrap();
        sql
    }

    fn logged(&self) -> usize {
        self.store.database.logged_batches().len()
    }

    fn append_until_logged(&mut self, count: usize) {
        while self.logged() < count {
            assert!(self.acknowledged.len() < 100_000, "the fast log is never used");
            self.append(16, &[]).unwrap();
        }
    }
}

#[test]
fn a_crash_at_any_point_and_a_reload_find_all_that_was_acknowledged() {
    let (mut journal, mut dice, mut times_full) = (Journal::busy(), fastrand::Rng::with_seed(1), 0);
    for step in 0..200 {
        let logged = journal.logged();
        match dice.u32(..40) {
            0 => journal.append(9, &[AuditWrite::ForgetUsers(vec![7])]).unwrap(),
            1 => journal.bulk_step().commit().unwrap(),
            2..5 => drop(journal.bulk_step()),
            5 => journal.store.end_fast_log(When::Now).unwrap(),
            6..10 => journal.append_until_logged(1),
            // Records that end around the end of a block.
            10..20 => journal.append(BLOCK - dice.usize(35..50), &[]).unwrap(),
            _ => {
                journal.append(dice.usize(..100_000), &[]).unwrap();
                times_full += usize::from(journal.logged() < logged);
            }
        }
        assert!(journal.files.after_a_crash().recovered() == journal.acknowledged, "step {step}");
        assert!(bodies_in(&journal.store) == journal.acknowledged, "step {step}");
        journal.store.follow(journal.position, |_: &Batch, _: StagedReader| panic!("nothing follows")).unwrap();
    }
    assert!(times_full > 0);
}

#[test]
fn writes_with_pauses_make_no_file() {
    let mut journal = Journal::new();
    for _ in 0..3 {
        (1..BUSY_BATCHES).for_each(|_| journal.append(16, &[]).unwrap());
        std::thread::sleep(PAUSE);
    }
    assert!(!journal.files.log().exists());
}

#[test]
fn the_file_is_private_and_goes_with_a_scrub_or_once_writes_have_calmed() {
    let mut journal = Journal::busy();
    assert_eq!(journal.files.log().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    journal.store.trim(Position::default(), true).unwrap();
    assert!(!journal.files.log().exists());

    journal.append_until_logged(3);
    std::thread::sleep(LINGER);
    journal.store.end_fast_log(When::Calm).unwrap();
    assert!(!journal.files.log().exists());
    assert!(journal.files.after_a_crash().recovered() == journal.acknowledged);
}

#[test]
fn a_torn_last_record_is_dropped_and_damage_before_it_is_reported() {
    let journal = Journal::busy();
    let torn = journal.files.after_a_crash();
    torn.change_log(|bytes| bytes[3 * BLOCK + 40] ^= 1);
    assert!(torn.recovered() == journal.acknowledged[..journal.acknowledged.len() - 1]);

    // The checksum, the length at both ends, the batch's number and its body.
    for offset in [0, 8, 15, 16, 40] {
        let damaged = journal.files.after_a_crash();
        damaged.change_log(|bytes| bytes[2 * BLOCK + offset] ^= 0x80);
        damaged.assert_refused("its record 2 is damaged");
    }
}

#[test]
fn a_database_does_not_open_without_its_own_whole_file_unless_that_is_given_up() {
    let (journal, other) = (Journal::busy(), Journal::busy());
    let own = fs::read(journal.files.log()).unwrap();
    let moved = journal.files.after_a_crash();
    fs::remove_file(moved.log()).unwrap();
    moved.assert_refused("it is missing");
    for (wrong, why) in [
        (&own[..2 * BLOCK], "it is cut short"),
        (&fs::read(other.files.log()).unwrap(), "it is not the one"),
        (&vec![0; own.len()], "it is not the one"),
    ] {
        fs::write(moved.log(), wrong).unwrap();
        moved.assert_refused(why);
    }
    let changed = journal.files.after_a_crash();
    changed.run("INSERT INTO journal (seq, hash, body) SELECT max(seq) + 1, 0, x'' FROM journal");
    changed.assert_refused("it does not continue the journal");

    let given_up = moved.after_a_crash();
    fs::write(moved.log(), own).unwrap();
    assert!(moved.recovered() == journal.acknowledged);

    fs::write(given_up.log(), "").unwrap();
    assert!(given_up.recovered() == journal.acknowledged[..journal.acknowledged.len() - 3]);
}

#[test]
fn a_file_that_was_emptied_before_or_never_finished_adds_nothing_and_is_deleted() {
    let mut journal = Journal::busy();
    let old = fs::read(journal.files.log()).unwrap();
    journal.store.end_fast_log(When::Now).unwrap();
    journal.append(16, &[]).unwrap();
    for left in [old, Vec::new(), vec![0; BLOCK]] {
        let crashed = journal.files.after_a_crash();
        fs::write(crashed.log(), left).unwrap();
        assert!(crashed.recovered() == journal.acknowledged);
        assert!(!crashed.log().exists());
    }
}

#[test]
fn another_programs_file_of_that_name_is_left_alone() {
    let mut journal = Journal::new();
    fs::write(journal.files.log(), "notes").unwrap();
    (0..2 * BUSY_BATCHES).for_each(|_| journal.append(16, &[]).unwrap());
    let crashed = journal.files.after_a_crash();
    assert!(crashed.recovered() == journal.acknowledged);
    assert_eq!([&journal.files, &crashed].map(|files| fs::read_to_string(files.log()).unwrap()), ["notes"; 2]);
}

#[test]
fn while_commits_fail_nothing_more_is_logged_and_a_start_still_reads_everything() {
    let mut journal = Journal::busy();
    journal.files.run("CREATE TRIGGER full BEFORE UPDATE ON fast_log BEGIN SELECT RAISE(FAIL, 'no space'); END");
    assert!(journal.append(log_file::FILE_BYTES, &[]).is_err());
    assert!(journal.append(16, &[]).is_err());

    let crashed = journal.files.after_a_crash();
    assert!(crashed.recovered() == journal.acknowledged);
    assert!(crashed.log().exists());

    journal.files.run("DROP TRIGGER full");
    journal.append(16, &[]).unwrap();
    assert!(!journal.files.log().exists());
    assert!(journal.files.after_a_crash().recovered() == journal.acknowledged);
}

#[test]
fn a_record_that_failed_cannot_come_back_after_the_next_commit() {
    let files = Files::new();
    let (database, mut position) = (Sqlite::open(&files.database()).unwrap(), Position::default());
    let batch = |after: Position, body: &[u8]| {
        let sealed_body = crate::store::seal(b"batch", body);
        PlainBatch { position: after.next(0, &sealed_body), sealed_body }
    };
    let commit = |batch: PlainBatch| {
        let position = batch.position;
        database.begin(Lane::Journal)?.commit_batch(batch).map(|()| position)
    };
    while database.logged_batches().is_empty() {
        position = commit(batch(position, b"early")).unwrap();
    }
    // The record reaches the disk, although its caller is told that it failed.
    if let State::Open(file, seed) = &mut database.writer.lock().fast_log.state {
        file.append(&batch(position, b"failed"), *seed).unwrap();
        file.make_writes_fail();
    }
    assert!(commit(batch(position, b"failed")).is_err());
    assert_eq!(files.after_a_crash().recovered().last().unwrap(), b"failed");
    let with_failed = fs::read(files.log()).unwrap();

    commit(batch(position, b"later")).unwrap();
    let crashed = files.after_a_crash();
    fs::write(crashed.log(), with_failed).unwrap();
    assert_eq!(crashed.recovered()[position.seq as usize - 1..], [b"early", b"later"]);
}

/// A later release must read this as well, since a crash can be the last thing before an upgrade.
#[test]
fn the_file_of_format_version_3_is_read() {
    let folder = Files::new();
    let hex = |text: &str| Vec::from_iter(text.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()));
    let header = [b"daybit fast log\n".to_vec(), hex("07 00 00 00 00 00 00 00")].concat();
    let record =
        hex("ee e4 77 e5 74 a8 b1 35 02 00 00 00 00 00 00 00 05 00 00 00 00 00 00 00 22 0d 18 13 e4 60 64 4e 68 69");
    let mut bytes = vec![0; 512 << 10];
    bytes[..header.len()].copy_from_slice(&header);
    bytes[BLOCK..][..record.len()].copy_from_slice(&record);
    fs::write(folder.log(), bytes).unwrap();

    let left = LeftFile::read(&folder.log()).unwrap().unwrap();
    let batches = left.batches(7, 11, Position { seq: 4, hash: 9 }).unwrap();
    assert_eq!(
        Vec::from_iter(batches.iter().map(|batch| (batch.position.seq, &batch.sealed_body[..]))),
        [(5, &b"hi"[..])]
    );
}
