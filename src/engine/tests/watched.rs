//! A database that asks a test before each step, so that the test can fail it or hold it up.

use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::prelude::*;

type Result<T> = std::result::Result<T, StoreError>;
type Watch = dyn Fn(Step) -> Result<()> + Send + Sync;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Begin(Lane),
    Statement(Lane),
    Commit(Lane),
    /// The sync of a transaction that wrote. If it fails, the transaction looks rolled back, but stays in the log as in
    /// SQLite: a crash replays it, unless a later transaction has written over it.
    Sync(Lane),
    /// The commit has landed, and has not returned yet.
    Committed(Lane),
    Reclaim,
}

pub fn on_follower() -> bool {
    crate::engine::worker::STEP_OF_THIS_THREAD.get() == "follower"
}

pub fn fault() -> StoreError {
    StoreError::Unavailable("the disk has failed".into())
}

/// A `Param` that outlives its statement.
#[derive(Clone)]
pub enum OwnedParam {
    Int(Option<i64>),
    Bytes(Option<Vec<u8>>),
    Text(Option<String>),
}

impl OwnedParam {
    pub fn new(param: &Param) -> OwnedParam {
        match *param {
            Param::Int(number) => OwnedParam::Int(number),
            Param::Bytes(bytes) => OwnedParam::Bytes(bytes.map(Vec::from)),
            Param::Text(text) => OwnedParam::Text(Some(text.into())),
            Param::NoText => OwnedParam::Text(None),
        }
    }

    pub fn borrowed(&self) -> Param<'_> {
        match self {
            OwnedParam::Int(number) => Param::Int(*number),
            OwnedParam::Bytes(bytes) => Param::Bytes(bytes.as_deref()),
            OwnedParam::Text(text) => text.as_deref().map_or(Param::NoText, Param::Text),
        }
    }
}

/// The statements of a transaction that write.
type Writes = Vec<(String, Vec<OwnedParam>)>;

pub struct Watched {
    database: Arc<Sqlite>,
    is_shared: bool,
    watch: Box<Watch>,
    /// The transaction whose sync failed, until another writes over it.
    left_in_log: Mutex<Writes>,
}

impl Watched {
    pub fn new(database: Sqlite, watch: Box<Watch>) -> Watched {
        Watched { database: database.into(), is_shared: false, watch, left_in_log: Mutex::default() }
    }

    /// For one of several engines, which take the file for a server.
    pub fn shared(database: Arc<Sqlite>) -> Watched {
        Watched { database, is_shared: true, watch: Box::new(|_| Ok(())), left_in_log: Mutex::default() }
    }
}

/// The end of an engine stands for a crash, so this does what recovery would.
impl Drop for Watched {
    fn drop(&mut self) {
        let mut sql = self.database.begin(Lane::Journal).unwrap();
        for (statement, params) in self.left_in_log.get_mut() {
            sql.execute(statement, &Vec::from_iter(params.iter().map(OwnedParam::borrowed))).unwrap();
        }
        sql.commit().unwrap();
    }
}

impl Database for Watched {
    fn is_shared(&self) -> bool {
        self.is_shared
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        (self.watch)(Step::Begin(lane))?;
        Ok(Box::new(WatchedTransaction {
            sql: self.database.begin(lane)?,
            lane,
            writes: Writes::new(),
            database: self,
        }))
    }

    fn reclaim(&self, scrub: bool) -> Result<()> {
        (self.watch)(Step::Reclaim)?;
        self.database.reclaim(scrub)
    }
}

struct WatchedTransaction<'a> {
    sql: Box<dyn Transaction + 'a>,
    lane: Lane,
    writes: Writes,
    database: &'a Watched,
}

impl Transaction for WatchedTransaction<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        (self.database.watch)(Step::Statement(self.lane))?;
        if !sql.starts_with("SELECT") {
            self.writes.push((sql.into(), params.iter().map(OwnedParam::new).collect()));
        }
        // SQLite stands in for PostgreSQL, and has another word for the time.
        self.sql.query(&sql.replace("floor(extract(epoch FROM clock_timestamp()))", "unixepoch()"), params, visit)
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.query(sql, params, &mut |_| Ok(()))
    }

    fn commit(self: Box<Self>) -> Result<()> {
        let Watched { watch, left_in_log, .. } = self.database;
        watch(Step::Commit(self.lane))?;
        if !self.writes.is_empty() {
            let synced = watch(Step::Sync(self.lane));
            *left_in_log.lock() = if synced.is_ok() { Writes::new() } else { self.writes };
            synced?;
        }
        self.sql.commit()?;
        watch(Step::Committed(self.lane))
    }
}

/// The step to stop at, whom to tell on arrival, and what to wait for then.
type Hold = (Box<dyn Fn(Step) -> bool + Send>, oneshot::Sender<()>, mpsc::Receiver<()>);

/// Stops a thread at a chosen step.
#[derive(Clone, Default)]
pub struct Gate(Arc<Mutex<Option<Hold>>>);

impl Gate {
    pub fn watch(&self) -> impl Fn(Step) -> Result<()> + use<> {
        let gate = self.clone();
        move |step| {
            let hold = gate.0.lock().take_if(|(is_chosen, ..)| is_chosen(step));
            if let Some((_, arrived, release)) = hold {
                arrived.send(()).unwrap();
                release.recv().unwrap_err();
            }
            Ok(())
        }
    }

    /// The future is ready once a thread waits at the step. Dropping its output lets the thread go on.
    pub fn close_at<F: Fn(Step) -> bool + Send + 'static>(
        &self,
        is_chosen: F,
    ) -> impl Future<Output = mpsc::Sender<()>> + use<F> {
        let ((arrived, arrival), (held, release)) = (oneshot::channel(), mpsc::channel());
        *self.0.lock() = Some((Box::new(is_chosen), arrived, release));
        async move { arrival.await.map(|()| held).unwrap() }
    }
}
