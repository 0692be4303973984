//! A database that asks a test before each step, so that the test can fail it or hold it up.

use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::store::{Database, Lane, Param, Row, Sqlite, StoreError, Transaction};

type Result<T> = std::result::Result<T, StoreError>;
type Watch = dyn Fn(Step) -> Result<()> + Send + Sync;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Begin(Lane),
    Statement(Lane),
    Commit(Lane),
    /// The commit has landed, and has not returned yet.
    Committed(Lane),
    Reclaim,
}

pub fn on_follower() -> bool {
    std::thread::current().name() == Some("follower")
}

pub fn fault() -> StoreError {
    StoreError::Unavailable("the disk has failed".into())
}

pub struct Watched {
    pub database: Sqlite,
    pub watch: Box<Watch>,
}

impl Database for Watched {
    fn is_shared(&self) -> bool {
        self.database.is_shared()
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        (self.watch)(Step::Begin(lane))?;
        Ok(Box::new(WatchedTransaction { sql: self.database.begin(lane)?, lane, watch: &*self.watch }))
    }

    fn reclaim(&self, scrub: bool) -> Result<()> {
        (self.watch)(Step::Reclaim)?;
        self.database.reclaim(scrub)
    }
}

struct WatchedTransaction<'a> {
    sql: Box<dyn Transaction + 'a>,
    lane: Lane,
    watch: &'a Watch,
}

impl Transaction for WatchedTransaction<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        (self.watch)(Step::Statement(self.lane))?;
        self.sql.query(sql, params, visit)
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        (self.watch)(Step::Statement(self.lane))?;
        self.sql.execute(sql, params)
    }

    fn commit(self: Box<Self>) -> Result<()> {
        (self.watch)(Step::Commit(self.lane))?;
        self.sql.commit()?;
        (self.watch)(Step::Committed(self.lane))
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
