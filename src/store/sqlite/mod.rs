//! The embedded database: one writing connection, and a pool of reading ones.

mod fast_log;
mod files;
mod folder;
mod free_space;
mod log_file;
mod pages;
mod scrub;
mod transaction;
mod writer;

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::{FairMutex, FairMutexGuard, Mutex};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use self::{
    fast_log::{FastLog, Logged},
    files::LockedFile,
    free_space::FreeSpace,
    transaction::{Reading, Writing},
    writer::Writer,
};
pub use self::{files::check_not_a_side_file, folder::SqliteFolder};
use super::{
    MIGRATIONS_TABLE, PlainBatch, Result, StoreError,
    sql::{Database, Lane, Transaction, When},
};

refinery::embed_migrations!("migrations/sqlite");

/// How long a statement waits for another program that has locked the database.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// Fields are dropped in this order, and the files must outlive the connections.
pub struct Sqlite {
    path: PathBuf,
    /// SQLite's layer for files, if it is not the default one.
    vfs: Option<&'static str>,
    /// `None` once it is closed, so that no late reader makes the file anew.
    readers: Mutex<Option<Vec<Connection>>>,
    /// The lock is fair, and bulk work must hold `bulk_queue` to wait for it, so an append waits for one bulk step at most.
    writer: FairMutex<Writer>,
    bulk_queue: Mutex<()>,
    /// No other lock is taken while this one is held.
    logged: Logged,
    /// For scrubs. Closing it drops SQLite's locks on the database.
    file: File,
    _shared_memory: Option<File>,
    /// Its contents are the reserve that `free_space` keeps.
    lock_file: LockFile,
}

struct LockFile(File);

impl Drop for LockFile {
    /// Closing it is not enough: a child that another thread is starting holds a copy until it runs its program.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt) => StoreError::Damaged(format!("the database file ({error})")),
            Some(ErrorCode::NotADatabase) => {
                StoreError::Unavailable(format!("{error}: a backup needs `daybit restore`"))
            }
            _ => StoreError::Unavailable(error.to_string()),
        }
    }
}

/// Opens a connection. `SQLITE_OPEN_URI` is left out, so that a path is never read as a URI.
fn connect(path: &Path, vfs: Option<&str>) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = match vfs {
        Some(vfs) => Connection::open_with_flags_and_vfs(path, flags, vfs)?,
        None => Connection::open_with_flags(path, flags)?,
    };
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // A negative size is in KiB. The cache is small because the data is in memory anyway, so few pages are read twice.
    connection.pragma_update(None, "cache_size", -512)?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

/// Connects to a file that is daybit's, or that no program has put anything in.
fn connect_to_own(path: &Path, vfs: Option<&str>) -> Result<Connection> {
    let connection = connect(path, vfs)?;
    let is_foreign = "SELECT NOT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?1)
        AND (EXISTS (SELECT 1 FROM sqlite_schema) OR application_id <> 0 OR user_version <> 0)
        FROM pragma_application_id, pragma_user_version";
    if connection.query_row(is_foreign, [MIGRATIONS_TABLE], |row| row.get(0))? {
        return Err(StoreError::Unavailable("it holds another program's tables or settings".into()));
    }
    Ok(connection)
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Sqlite> {
        let file = LockedFile::open(path)?;
        // This layer keeps the log's index in memory and not in a file, at the price of locking other programs out.
        let vfs = (!FreeSpace::before_opening(&file.lock).fits_shared_memory()).then_some("unix-excl");
        let mut writer = connect_to_own(&file.path, vfs).inspect_err(|_| file.give_up())?;
        file.make_private();
        let space = FreeSpace::keep(&file.lock);
        if writer.is_readonly(rusqlite::MAIN_DB)? {
            return Err(StoreError::Unavailable("the file is read-only".into()));
        }
        // Setting this writes even if it changes nothing, which a full disk would refuse. It only works on a new file.
        if writer.pragma_query_value(None, "page_count", |row| row.get::<_, u32>(0))? == 0 {
            writer.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
        }
        writer.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
             PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
             PRAGMA journal_size_limit = 8388608;",
        )?;
        let mut runner = migrations::runner().set_abort_missing(false).set_grouped(true);
        let migrated = runner.set_migration_table_name(MIGRATIONS_TABLE).run(&mut writer);
        migrated.map_err(|error| StoreError::Unavailable(error.to_string()))?;
        let LockedFile { path, lock, .. } = file;
        let shared_memory = files::beside(&path, files::SHARED_MEMORY);
        let writer = Writer::new(writer, path.clone(), space)?;
        let database = Sqlite {
            logged: writer.fast_log.logged.clone(),
            writer: writer.into(),
            file: File::options().read(true).write(true).open(&path)?,
            path,
            vfs,
            readers: Some(Vec::new()).into(),
            bulk_queue: Mutex::default(),
            _shared_memory: free_space::allocate_shared_memory(&shared_memory),
            lock_file: LockFile(lock),
        };
        // With a full disk this fails, and reads must go on. The next commit does the same.
        let _ = database.end_fast_log(When::Now);
        Ok(database)
    }

    fn lock_writer(&self, is_bulk: bool) -> Result<FairMutexGuard<'_, Writer>> {
        let mut writer = self.writer.lock();
        writer.fit_to_disk(&self.lock_file.0, is_bulk)?;
        Ok(writer)
    }

    fn lock_writer_for_bulk(&self) -> Result<FairMutexGuard<'_, Writer>> {
        let _queued = self.bulk_queue.lock();
        self.lock_writer(true)
    }
}

impl Database for Sqlite {
    fn is_shared(&self) -> bool {
        false
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        Ok(match lane {
            Lane::Journal => Box::new(Writing::new(self.lock_writer(false)?)),
            Lane::Bulk => Box::new(Writing::new(self.lock_writer_for_bulk()?)),
            Lane::Read | Lane::SingleRead => {
                let closed = || StoreError::Unavailable("it is closed".into());
                let idle = self.readers.lock().as_mut().ok_or_else(closed)?.pop();
                Box::new(Reading::begin(idle.map_or_else(|| connect(&self.path, self.vfs), Ok)?, &self.readers)?)
            }
        })
    }

    fn logged_batches(&self) -> Vec<Arc<PlainBatch>> {
        self.logged.lock().clone()
    }

    fn end_fast_log(&self, when: When) -> Result<()> {
        let is_due = |log: &FastLog| log.has_file() && (when == When::Now || log.is_due_to_end());
        if !is_due(&self.writer.lock().fast_log) {
            return Ok(());
        }
        Writing::new(self.lock_writer(false)?).end_fast_log()
    }

    fn reclaim(&self, scrub: bool) -> Result<()> {
        self.give_space_back(scrub)
    }

    fn free_bytes(&self) -> Result<Option<u64>> {
        self.lock_writer_for_bulk()?.free_bytes_for_bulk()
    }

    fn close(&self) {
        *self.readers.lock() = None;
        self.writer.lock().close();
        let _ = (self.lock_file.0.set_len(0), self.lock_file.0.unlock());
    }
}
