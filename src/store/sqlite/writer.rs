//! The one writing connection: how far it lets the file and its log grow, and how it gives space back.

use std::{
    fs::File,
    path::PathBuf,
    time::{Duration, Instant},
};

use rusqlite::Connection;

use super::{
    Sqlite,
    fast_log::FastLog,
    free_space::{self, FreeSpace},
    log_file,
    scrub::Unscrubbed,
};
use crate::store::{Database, Result, When};

/// Free pages given back by one transaction.
const VACUUM_STEP_PAGES: u32 = 32;
/// Free pages that are kept for the journal to grow into again, unless they are much of the file, or space is scarce.
const SPARE_PAGES: u32 = 16_384;
/// Measuring the disk takes four system calls, so with ample space appends do it only this often.
const AMPLE_PERIOD: Duration = Duration::from_millis(10);

/// The commit that takes the write-ahead log past this many pages also copies the log into the database file.
/// Appends rewrite the same few pages, so their copy costs little more than its syncs, and is best done rarely.
const LONG_WAL_PAGES: u32 = 2_000;
/// Bulk work writes new pages, so its log is copied often, to keep each copy short.
const SHORT_WAL_PAGES: u32 = 128;

pub struct Writer {
    pub connection: Connection,
    pub path: PathBuf,
    pub page_bytes: u64,
    pub unscrubbed: Unscrubbed,
    pub fast_log: FastLog,
    /// The connection's `wal_autocheckpoint` and `max_page_count`.
    limits: (u32, u32),
    /// As of the start of the last transaction.
    space: FreeSpace,
    /// Until then, appends keep the limits that they have.
    ample_until: Option<Instant>,
}

impl Writer {
    pub fn new(connection: Connection, path: PathBuf, space: FreeSpace) -> Result<Writer> {
        let page_bytes = connection.pragma_query_value(None, "page_size", |row| row.get::<_, u32>(0))?.into();
        Ok(Writer {
            fast_log: FastLog::recover(&path, &connection)?,
            connection,
            path,
            page_bytes,
            unscrubbed: Unscrubbed::default(),
            limits: (0, 0),
            space,
            ample_until: None,
        })
    }

    /// Every later write fails.
    pub fn close(&mut self) {
        self.fast_log.end();
        self.connection = Connection::open_in_memory().expect("that needs only memory");
    }

    pub fn commit(&mut self) -> Result<()> {
        self.fast_log.commit(&self.connection)
    }

    /// The fast log is used only then, since the file must be able to take its batches later.
    pub fn has_ample_space(&self) -> bool {
        self.space.growth_bytes(false).is_none()
    }

    fn pages(&self, pragma: &str) -> Result<u32> {
        Ok(self.connection.prepare_cached(pragma)?.query_row([], |row| row.get(0))?)
    }

    pub fn page_count(&self) -> Result<u32> {
        self.pages("PRAGMA page_count")
    }

    /// Sets the limits of the next transaction from the space that the disk has now.
    pub fn fit_to_disk(&mut self, reserve: &File, is_bulk: bool) -> Result<()> {
        if !is_bulk && self.ample_until.is_some_and(|until| Instant::now() < until) {
            return Ok(());
        }
        let had_reserve = self.space.reserved_bytes > 0;
        self.space = FreeSpace::keep(reserve);
        if had_reserve && self.space.reserved_bytes == 0 {
            // The file catches up before anything else takes the space. If it cannot, a later commit tries again.
            let _ = self.copy_wal();
        }
        if !self.has_ample_space() {
            self.fast_log.end();
        }
        let (file_bytes, pages) = (self.path.metadata()?.len(), u64::from(self.page_count()?));
        let lags = pages * self.page_bytes > file_bytes + free_space::LAG_BYTES / 2;
        let wal_pages = match (lags, is_bulk || self.space.is_scarce()) {
            (true, _) => 1,
            (false, true) => SHORT_WAL_PAGES,
            (false, false) => LONG_WAL_PAGES,
        };
        // The fast log's batches must get in, however little space is left. The reserve has room for them, although their
        // rows can take a little more than their records do.
        let for_fast_log = if self.fast_log.has_file() { log_file::FILE_BYTES as u64 * 5 / 4 } else { 0 };
        let limit = |more: u64| pages.max((file_bytes + more) / self.page_bytes) + for_fast_log / self.page_bytes;
        // SQLite ignores a limit of 0.
        let most_pages = self.space.growth_bytes(is_bulk).map_or(u64::MAX, limit);
        let most_pages = most_pages.clamp(1, u64::from(u32::MAX - 1)) as u32;
        if wal_pages != self.limits.0 {
            self.connection.pragma_update(None, "wal_autocheckpoint", wal_pages)?;
        }
        if most_pages != self.limits.1 {
            self.connection.pragma_update(None, "max_page_count", most_pages)?;
        }
        self.limits = (wal_pages, most_pages);
        let is_ample = wal_pages == LONG_WAL_PAGES && self.space.growth_bytes(is_bulk).is_none();
        self.ample_until = is_ample.then(|| Instant::now() + AMPLE_PERIOD);
        Ok(())
    }

    /// Copies what it can of the log into the file, without waiting for readers. Only this makes the file shorter.
    fn copy_wal(&self) -> Result<()> {
        Ok(self.connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?)
    }

    /// What bulk work could still store, if that is limited.
    pub fn free_bytes_for_bulk(&self) -> Result<Option<u64>> {
        let Some(growth) = self.space.growth_bytes(true) else { return Ok(None) };
        Ok(Some(growth + u64::from(self.pages("PRAGMA freelist_count")?) * self.page_bytes))
    }
}

impl Sqlite {
    /// As `Database::reclaim`. It takes the writing connection anew for each step.
    pub(super) fn give_space_back(&self, scrub: bool) -> Result<()> {
        if scrub {
            self.end_fast_log(When::Now)?;
        }
        let (free, spare) = {
            let writer = self.lock_writer_for_bulk()?;
            let spare = SPARE_PAGES.min(writer.page_count()? / 4);
            (writer.pages("PRAGMA freelist_count")?, if scrub || writer.space.is_scarce() { 0 } else { spare })
        };
        if free > spare {
            for _ in 0..free.div_ceil(VACUUM_STEP_PAGES) {
                let mut writer = self.lock_writer_for_bulk()?;
                writer.note_wal_if_copied();
                writer.connection.pragma(None, "incremental_vacuum", VACUUM_STEP_PAGES, |_| Ok(()))?;
            }
            self.lock_writer_for_bulk()?.copy_wal()?;
        }
        if scrub { self.scrub() } else { Ok(()) }
    }
}
