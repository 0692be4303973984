//! The embedded database: one writing connection, and a pool of reading ones.

mod room;
mod writer;

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use parking_lot::{FairMutex, FairMutexGuard, Mutex};
use rusqlite::{Connection, ErrorCode, OpenFlags, ToSql, types::ToSqlOutput};

use self::{room::Room, writer::Writer};
use super::{
    MIGRATIONS_TABLE, Result, StoreError,
    sql::{Database, Lane, Param, Row, Transaction, damaged_row},
};

refinery::embed_migrations!("migrations/sqlite");

/// How long a statement waits for another program that has locked the database.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// Fields are dropped in this order, and the two files must outlive the connections.
pub struct Sqlite {
    path: PathBuf,
    /// SQLite's layer for files, if it is not the default one.
    vfs: Option<&'static str>,
    readers: Mutex<Vec<Connection>>,
    /// The lock is fair, and bulk work must hold `bulk_queue` to wait for it, so an append waits for one bulk step at most.
    writer: FairMutex<Writer>,
    bulk_queue: Mutex<()>,
    _shared_memory: Option<File>,
    /// Its contents are the reserve that `room` keeps.
    lock_file: File,
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                StoreError::Damaged(format!("the database file ({error})"))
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

/// Locks a file beside the database, to keep a second process out, and returns the database's real path with it.
/// Symbolic links are followed first, so that two names of one database share one lock.
fn take_lock_file(path: &Path) -> Result<(PathBuf, File)> {
    let unavailable = |error: std::io::Error| StoreError::Unavailable(error.to_string());
    let open = |path: &Path| File::options().create(true).append(true).open(path).map_err(unavailable);
    // Closing any handle of a file drops the process's POSIX locks on it, so leave an existing one unopened.
    if !path.is_file() {
        open(path)?;
    }
    let path = path.canonicalize().map_err(unavailable)?;
    let lock = open(&path.with_added_extension("lock"))?;
    match lock.try_lock() {
        Ok(()) => Ok((path, lock)),
        Err(TryLockError::WouldBlock) => Err(StoreError::Unavailable("another daybit process is using it".into())),
        Err(TryLockError::Error(error)) => Err(unavailable(error)),
    }
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Sqlite> {
        let (path, lock) = take_lock_file(path)?;
        let room = Room::keep(&lock);
        // This layer keeps the log's index in memory and not in a file, at the price of locking other programs out.
        let vfs = (!room.fits_shared_memory()).then_some("unix-excl");
        let mut writer = connect(&path, vfs)?;
        let has_only_foreign_tables = "SELECT count(*) > 0 AND sum(name = ?1) = 0 FROM sqlite_schema";
        if writer.query_row(has_only_foreign_tables, [MIGRATIONS_TABLE], |row| row.get(0))? {
            return Err(StoreError::Unavailable("it holds another program's tables".into()));
        }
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
        let mut shared_memory = path.clone().into_os_string();
        shared_memory.push("-shm");
        Ok(Sqlite {
            writer: Writer::new(writer, path.clone(), room)?.into(),
            path,
            vfs,
            readers: Mutex::default(),
            bulk_queue: Mutex::default(),
            _shared_memory: room::allocate_shared_memory(shared_memory.as_ref()),
            lock_file: lock,
        })
    }

    fn lock_writer(&self, is_bulk: bool) -> Result<FairMutexGuard<'_, Writer>> {
        let mut writer = self.writer.lock();
        writer.fit_to_disk(&self.lock_file, is_bulk).map(|()| writer)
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
        let transaction = match lane {
            Lane::Journal => SqliteTransaction::Writing(self.lock_writer(false)?),
            Lane::Bulk => SqliteTransaction::Writing(self.lock_writer_for_bulk()?),
            Lane::Read | Lane::SingleRead => {
                let idle = self.readers.lock().pop();
                SqliteTransaction::Reading(Some(idle.map_or_else(|| connect(&self.path, self.vfs), Ok)?), &self.readers)
            }
        };
        transaction.connection().prepare_cached("BEGIN")?.raw_execute()?;
        Ok(Box::new(transaction))
    }

    fn reclaim(&self, scrub: bool) -> Result<()> {
        self.give_space_back(scrub)
    }

    fn room_bytes(&self) -> Result<Option<u64>> {
        self.lock_writer_for_bulk()?.bulk_room_bytes()
    }
}

enum SqliteTransaction<'a> {
    Writing(FairMutexGuard<'a, Writer>),
    /// A reading connection, and the pool that it goes back to when the transaction is dropped.
    Reading(Option<Connection>, &'a Mutex<Vec<Connection>>),
}

impl SqliteTransaction<'_> {
    fn connection(&self) -> &Connection {
        match self {
            SqliteTransaction::Writing(writer) => &writer.connection,
            SqliteTransaction::Reading(connection, _) => connection.as_ref().expect("it is taken only on drop"),
        }
    }
}

impl Drop for SqliteTransaction<'_> {
    fn drop(&mut self) {
        // SQLite has already rolled back after some failures. If this rollback fails, the next `BEGIN` fails too, and
        // dropping that transaction tries again.
        if !self.connection().is_autocommit() {
            let _ = self.connection().execute_batch("ROLLBACK");
        }
        if let SqliteTransaction::Reading(connection, pool) = self {
            pool.lock().extend(connection.take());
        }
    }
}

impl Transaction for SqliteTransaction<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        // SQLite numbers `$n` by first appearance, and `?n` by `n`.
        let mut statement = self.connection().prepare_cached(&sql.replace('$', "?"))?;
        let mut rows = statement.query(rusqlite::params_from_iter(params))?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.query(sql, params, &mut |_| Ok(()))
    }

    fn commit(self: Box<Self>) -> Result<()> {
        self.connection().prepare_cached("COMMIT")?.raw_execute()?;
        Ok(())
    }
}

impl ToSql for Param<'_> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match self {
            Param::Int(number) => number.to_sql(),
            Param::Bytes(bytes) => bytes.to_sql(),
            Param::Text(text) => text.to_sql(),
        }
    }
}

impl Row for rusqlite::Row<'_> {
    fn optional_int(&self, column: usize) -> Result<Option<i64>> {
        self.get_ref(column)?.as_i64_or_null().map_err(|_| damaged_row())
    }

    fn optional_bytes(&self, column: usize) -> Result<Option<&[u8]>> {
        self.get_ref(column)?.as_blob_or_null().map_err(|_| damaged_row())
    }

    fn text(&self, column: usize) -> Result<&str> {
        self.get_ref(column)?.as_str().map_err(|_| damaged_row())
    }
}
