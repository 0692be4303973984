//! Leaves no byte of a deleted row in the file or its log.
//!
//! `secure_delete` zeroes a row where it lies when it is deleted. But when SQLite rebalances a b-tree, it can leave the
//! old bytes of the rows that it moved in a page's unused gap, and nothing zeroes those. Its own remedy, `VACUUM`, holds
//! up writes while it copies the whole file. So the pages that get written are noted, and a scrub zeroes their gaps in
//! short steps. SQLite never reads a gap, so a step that is cut short does no harm.

use std::{
    fs::File,
    time::{Duration, Instant},
};

use parking_lot::FairMutexGuard;
use rusqlite::{Transaction, TransactionBehavior};

use super::{
    BUSY_TIMEOUT, Sqlite,
    files::{self, WAL},
    pages::{Pages, page_in_frame},
    writer::Writer,
};
use crate::store::{Result, StoreError};

/// How long one step clears pages, once it has made up for those that were written since the step before.
const STEP: Duration = Duration::from_millis(2);
/// The pause between tries to empty a log that somebody is reading.
const READER_PAUSE: Duration = Duration::from_millis(10);

/// The pages whose gaps may hold something, besides those that are in the log.
#[derive(Default)]
pub struct Unscrubbed {
    pages: croaring::Bitmap,
    /// False if any page may, as after a start.
    is_complete: bool,
}

impl Writer {
    /// Must come before each write, which starts the log over if the file has taken all of it.
    pub fn note_wal_if_copied(&mut self) {
        self.note_wal(|frames, copied| frames == copied);
    }

    /// Notes the log's pages, if `is_due` says so from its number of frames and the number that the file has taken.
    fn note_wal(&mut self, is_due: fn(u32, u32) -> bool) {
        let mut note = || -> Result<()> {
            let mut ask = self.connection.prepare_cached("PRAGMA wal_checkpoint(NOOP)")?;
            let (frames, copied) = ask.query_row([], |row| Ok((row.get(1)?, row.get(2)?)))?;
            if frames > 0 && is_due(frames, copied) {
                let log = File::open(files::beside(&self.path, WAL))?;
                for frame in 0..frames {
                    self.unscrubbed.pages.add(page_in_frame(&log, frame.into(), self.page_bytes)?);
                }
            }
            Ok(())
        };
        // A failure here need not stop a write. It only makes the next scrub longer.
        let is_noted = note().is_ok();
        self.unscrubbed.is_complete &= is_noted;
    }

    /// False if a reader is in the way. Waiting for it here would hold up every write.
    fn empty_wal(&mut self) -> Result<bool> {
        self.note_wal(|_, _| true);
        self.connection.busy_timeout(Duration::ZERO)?;
        let is_busy = self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
        self.connection.busy_timeout(BUSY_TIMEOUT)?;
        Ok(!is_busy?)
    }

    /// One step, for which the log must be empty. It gets below the `left_before` pages that the last step left, so that
    /// writes cannot keep a scrub from ending. True if it wrote to the file.
    fn clear_some_gaps(&mut self, file: &File, mut left_before: u64) -> Result<bool> {
        // A page that SQLite has cached would bring its gap back with its next change.
        self.connection.execute_batch("PRAGMA shrink_memory")?;
        // This keeps other programs from writing, and itself reads only page 1.
        let _lock = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        if files::beside(&self.path, WAL).metadata()?.len() > 0 {
            return Err(StoreError::Unavailable("another program is writing to the database".into()));
        }
        let count = self.page_count()?;
        let (mut pages, Unscrubbed { pages: left, is_complete }) =
            (Pages::new(file, self.page_bytes, count)?, &mut self.unscrubbed);
        if !std::mem::replace(is_complete, true) {
            left.add_range(1..=count);
            left_before = u64::MAX;
        }
        let (started, mut has_written) = (Instant::now(), false);
        while let Some(number) = left.minimum()
            && (started.elapsed() < STEP || left.cardinality() >= left_before)
        {
            has_written |= pages.clear_gap(number)?;
            left.remove(number);
        }
        Ok(has_written)
    }
}

impl Sqlite {
    fn lock_writer_with_empty_wal(&self) -> Result<FairMutexGuard<'_, Writer>> {
        let started = Instant::now();
        loop {
            let mut writer = self.lock_writer_for_bulk()?;
            if writer.empty_wal()? {
                return Ok(writer);
            }
            drop(writer);
            if started.elapsed() > BUSY_TIMEOUT {
                return Err(StoreError::Unavailable("a reader keeps the write-ahead log from being emptied".into()));
            }
            std::thread::sleep(READER_PAUSE);
        }
    }

    /// A write between two steps can move a gap to a page that was cleared, so this ends only with none left to clear.
    pub(super) fn scrub(&self) -> Result<()> {
        let (mut left, mut has_written) = (u64::MAX, false);
        while left > 0 {
            let mut writer = self.lock_writer_with_empty_wal()?;
            has_written |= writer.clear_some_gaps(&self.file, left)?;
            left = writer.unscrubbed.pages.cardinality();
        }
        if has_written {
            self.file.sync_data()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::{
        collections::BTreeSet,
        path::Path,
        sync::atomic::{AtomicBool, Ordering::SeqCst},
    };

    use rusqlite::Connection;

    use super::*;
    use crate::store::sql::{Database, Lane, Param};

    const MARK: &str = "secret-";
    /// The first is kept as the audit trail is, and the second as records are.
    const TABLES: [(&str, &str); 2] = [("clustered", "WITHOUT ROWID"), ("plain", "")];

    fn run(database: &Sqlite, statement: &str, params: &[Param]) {
        let mut sql = database.begin(Lane::Journal).unwrap();
        for (table, _) in TABLES {
            sql.execute(&statement.replace("TABLE", table), params).unwrap();
        }
        sql.commit().unwrap();
    }

    /// It names its row throughout, and some are longer than a page.
    fn text_of(row: u64) -> String {
        let repeats = if row.is_multiple_of(23) { 700 } else { 1 + row * 419 % 70 };
        format!("{MARK}{row:06}").repeat(repeats as usize)
    }

    fn rows_in_files(database: &Sqlite) -> BTreeSet<u64> {
        let mut bytes = std::fs::read(files::beside(&database.path, WAL)).unwrap();
        bytes.extend(std::fs::read(&database.path).unwrap());
        let row_at = |at: usize| str::from_utf8(bytes.get(at + MARK.len()..)?.get(..6)?).ok()?.parse().ok();
        memchr::memmem::find_iter(&bytes, MARK).filter_map(row_at).collect()
    }

    /// Adds and deletes rows all over the tables, with scrubs in between. One comes first after a restart.
    fn assert_only_kept_rows_are_in_the_files(path: &Path, page_bytes: u32, auto_vacuum: &str) {
        drop(Sqlite::open(path).unwrap());
        let other = Connection::open(path).unwrap();
        for (table, kind) in TABLES {
            other.execute(&format!("CREATE TABLE {table} (id INTEGER PRIMARY KEY, note TEXT) {kind}"), []).unwrap();
        }
        let layout = format!("PRAGMA page_size = {page_bytes}; PRAGMA auto_vacuum = {auto_vacuum}");
        other.execute_batch(&format!("PRAGMA journal_mode = DELETE; {layout}; VACUUM")).unwrap();
        drop(other);

        let (mut database, mut kept, mut dice) =
            (Sqlite::open(path).unwrap(), BTreeSet::new(), fastrand::Rng::with_seed(1));
        for round in 0..8 {
            // In bulk work the log starts over many times between two scrubs. Appends stay in it.
            let (lane, transactions) = if round < 4 { (Lane::Bulk, 40) } else { (Lane::Journal, 25) };
            for _ in 0..transactions {
                let mut sql = database.begin(lane).unwrap();
                for row in std::iter::repeat_with(|| dice.u64(..1_500)).take(20) {
                    let (is_new, text) = (kept.insert(row), text_of(row));
                    for (table, _) in TABLES {
                        let (insert, delete) =
                            ("INSERT INTO TABLE VALUES ($1, $2)", "DELETE FROM TABLE WHERE id = $1 AND note = $2");
                        let statement = if is_new { insert } else { delete }.replace("TABLE", table);
                        sql.execute(&statement, &[row.into(), Param::Text(&text)]).unwrap();
                    }
                    kept.retain(|other| is_new || *other != row);
                }
                sql.commit().unwrap();
            }
            if round == 3 {
                drop(database);
                database = Sqlite::open(path).unwrap();
            }
            let is_done = AtomicBool::new(false);
            std::thread::scope(|threads| {
                threads.spawn(|| {
                    while !is_done.load(SeqCst) {
                        run(&database, "INSERT INTO TABLE SELECT max(2000, max(id) + 1), 'other' FROM TABLE", &[]);
                    }
                });
                let scrubbed = database.reclaim(true);
                is_done.store(true, SeqCst);
                scrubbed.unwrap();
            });
            // This writes the pages again that SQLite has in its cache.
            for row in kept.iter().rev().step_by(5).take(40) {
                for change in ["upper", "lower"] {
                    run(&database, &format!("UPDATE TABLE SET note = {change}(note) WHERE id = $1"), &[(*row).into()]);
                }
            }
            assert_eq!(Vec::from_iter(rows_in_files(&database).symmetric_difference(&kept)), [&0; 0], "round {round}");
        }

        let mut sql = database.begin(Lane::Read).unwrap();
        assert_eq!(sql.rows("PRAGMA integrity_check", &[], |row| row.text(0).map(String::from)).unwrap(), ["ok"]);
        for (table, _) in TABLES {
            let select = format!("SELECT note FROM {table} WHERE id < 2000 ORDER BY id");
            let notes = sql.rows(&select, &[], |row| row.text(0).map(String::from)).unwrap();
            assert!(notes == Vec::from_iter(kept.iter().copied().map(text_of)));
        }
    }

    #[test]
    fn a_scrub_leaves_nothing_of_deleted_rows_and_all_of_the_others() {
        // The last two are what another program could make of the file.
        for (page_bytes, auto_vacuum) in [(4_096, "INCREMENTAL"), (512, "INCREMENTAL"), (65_536, "NONE")] {
            let folder = tempfile::tempdir().unwrap();
            assert_only_kept_rows_are_in_the_files(&folder.path().join("daybit.db"), page_bytes, auto_vacuum);
        }
    }
}
