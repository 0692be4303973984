//! While batches come without a pause, they are made durable in a file of our own, which is quicker than a transaction.
//!
//! Every transaction that writes first inserts those batches into `journal`, and changes the seed in `fast_log`. So one
//! commit both stores the batches and makes their records invalid. If it fails, a crash may find either seed, so nothing
//! more is logged, and the file stays until a later commit has ended its use. A record whose sync failed ends it too.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rusqlite::Connection;

use super::{
    files,
    log_file::{LeftFile, LogFile},
};
use crate::store::{PlainBatch, Position, Result, StoreError};

/// Writes are busy after this many batches with no pause between them. Making the file costs as much as a few dozen do.
const BUSY_BATCHES: u32 = 256;
const PAUSE: Duration = Duration::from_millis(20);
/// The file is kept this long after writes were last busy.
const LINGER: Duration = Duration::from_secs(5);
const RETRY_PERIOD: Duration = Duration::from_secs(60);

/// The batches that `journal` lacks. Readers share them, and need not wait for the disk.
pub type Logged = Arc<Mutex<Vec<Arc<PlainBatch>>>>;

enum State {
    NoFile,
    /// The next commit puts the file to use.
    Starting(LogFile),
    /// With the seed that is stored.
    Open(LogFile, u64),
    /// The next commit stores that no file is in use, and then deletes it.
    Ending,
}

pub struct FastLog {
    path: PathBuf,
    state: State,
    pub logged: Logged,
    batches_in_a_row: u32,
    last_batch_at: Instant,
    last_busy_at: Instant,
    /// When making the file last failed.
    failed_at: Option<Instant>,
}

fn random() -> io::Result<u64> {
    getrandom::u64().map_err(|error| io::Error::other(error.to_string()))
}

fn end_of_journal(connection: &Connection) -> Result<Position> {
    let select = "SELECT seq, hash FROM journal ORDER BY seq DESC LIMIT 1";
    let (seq, hash): (i64, i64) = connection.query_row(select, [], |row| row.try_into())?;
    Ok(Position { seq: seq.cast_unsigned(), hash: hash.cast_unsigned() })
}

impl FastLog {
    /// Reads what a crash has left. It changes nothing, so that it works on a full disk.
    pub fn recover(database: &Path, connection: &Connection) -> Result<FastLog> {
        let path = files::beside(database, files::FAST_LOG);
        let (file_id, seed): (Option<i64>, i64) =
            connection.query_row("SELECT file_id, seed FROM fast_log", [], |row| row.try_into())?;
        let left = LeftFile::read(&path).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
        let batches = match (file_id, &left) {
            (None, _) => Ok(Vec::new()),
            (Some(_), None) => Err("it is missing, or is another program's".into()),
            (Some(_), Some(left)) if left.is_empty() => {
                tracing::warn!("{} is empty, so the last writes before the crash may be lost", path.display());
                Ok(Vec::new())
            }
            (Some(id), Some(left)) => {
                left.batches(id.cast_unsigned(), seed.cast_unsigned(), end_of_journal(connection)?)
            }
        };
        let batches = batches.map_err(|why| {
            StoreError::Unavailable(format!(
                "its last writes are in {}, but {why}: put that file back as it was, or make an empty one of that name \
                 to start without them",
                path.display()
            ))
        })?;
        Ok(FastLog {
            path,
            // A stored end may not have been synced, so even then the file stays until the next commit.
            state: if left.is_some() { State::Ending } else { State::NoFile },
            logged: Arc::new(Mutex::new(batches.into_iter().map(Arc::new).collect())),
            batches_in_a_row: 0,
            last_batch_at: Instant::now(),
            last_busy_at: Instant::now(),
            failed_at: None,
        })
    }

    pub fn has_file(&self) -> bool {
        !matches!(self.state, State::NoFile)
    }

    pub fn is_due_to_end(&self) -> bool {
        matches!(self.state, State::Ending) || self.last_busy_at.elapsed() > LINGER
    }

    /// It takes effect with the next commit.
    pub fn end(&mut self) {
        if self.has_file() {
            self.state = State::Ending;
        }
        self.batches_in_a_row = 0;
    }

    /// True once the batch is durable, and false if it has to go into a transaction.
    pub fn try_append(&mut self, batch: &Arc<PlainBatch>) -> Result<bool> {
        let is_in_a_row = self.last_batch_at.elapsed() < PAUSE;
        self.batches_in_a_row = if is_in_a_row { BUSY_BATCHES.min(self.batches_in_a_row + 1) } else { 0 };
        if self.batches_in_a_row == BUSY_BATCHES {
            self.last_busy_at = Instant::now();
            self.start();
        }
        match &mut self.state {
            State::Open(file, seed) if file.has_room_for(batch) => {
                file.append(batch, *seed).inspect_err(|_| self.end())?;
                self.logged.lock().push(batch.clone());
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// The time that the disk took for a batch is no pause.
    pub fn note_end_of_batch(&mut self) {
        self.last_batch_at = Instant::now();
    }

    fn start(&mut self) {
        if self.has_file() || self.failed_at.is_some_and(|at| at.elapsed() < RETRY_PERIOD) {
            return;
        }
        match random().and_then(|id| LogFile::create(&self.path, id)) {
            Ok(file) => self.state = State::Starting(file),
            Err(error) => {
                tracing::warn!("writes are a little slower, since {} cannot be made: {error}", self.path.display());
                self.failed_at = Some(Instant::now());
            }
        }
    }

    /// Must be the first step of each transaction that writes. It must end with `commit`, or be rolled back.
    pub fn insert_batches(&self, connection: &Connection) -> Result<()> {
        let logged = self.logged.lock().clone();
        for PlainBatch { position, sealed_body } in logged.iter().map(Arc::as_ref) {
            let mut insert = connection.prepare_cached("INSERT INTO journal (seq, hash, body) VALUES (?1, ?2, ?3)")?;
            insert.execute((position.seq.cast_signed(), position.hash.cast_signed(), sealed_body))?;
        }
        Ok(())
    }

    pub fn commit(&mut self, connection: &Connection) -> Result<()> {
        // After some failures SQLite rolls back by itself. The new seed would then be stored without the batches.
        if connection.is_autocommit() {
            return Err(StoreError::Unavailable("the transaction was rolled back".into()));
        }
        let commit = || Ok(connection.prepare_cached("COMMIT")?.raw_execute().map(drop)?);
        // Each failure leaves it ending.
        let file = match std::mem::replace(&mut self.state, State::Ending) {
            State::NoFile => {
                self.state = State::NoFile;
                return commit();
            }
            state @ State::Open(..) if self.logged.lock().is_empty() => return commit().map(|()| self.state = state),
            State::Starting(file) | State::Open(file, _) => Some(file),
            State::Ending => None,
        };
        let seed = random()?;
        let row = (file.as_ref().map(|file| file.id.cast_signed()), seed.cast_signed());
        connection.prepare_cached("UPDATE fast_log SET file_id = ?1, seed = ?2")?.execute(row)?;
        commit()?;
        self.logged.lock().clear();
        match file {
            Some(mut file) => {
                file.start_over();
                self.state = State::Open(file, seed);
            }
            None => self.delete_file(),
        }
        Ok(())
    }

    /// If it fails, the next commit tries again.
    fn delete_file(&mut self) {
        if fs::remove_file(&self.path).err().is_none_or(|error| error.kind() == ErrorKind::NotFound) {
            (self.state, self.batches_in_a_row) = (State::NoFile, 0);
        }
    }
}

#[cfg(test)]
mod tests;
