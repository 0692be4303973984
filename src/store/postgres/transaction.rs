//! A transaction. Statements with no result wait, and travel with the next query or the commit, so a batch takes two round trips.

use std::{pin::pin, time::Duration};

use futures_util::{FutureExt, TryStreamExt, future};
use tokio_postgres::{
    Client,
    types::{FromSql, ToSql, Type},
};

use super::{
    Postgres,
    connection::{Link, within},
    locks::{self, Lock},
};
use crate::store::{
    Result, StoreError,
    sql::{Lane, Param, Row, Transaction, damaged_row},
};

/// Statements that may wait to be sent.
const PIPELINE: usize = 256;

type Value = (Box<dyn ToSql + Sync>, Type);

fn values(params: &[Param]) -> Vec<Value> {
    let value = |param: &Param| -> Value {
        match *param {
            Param::Int(number) => (Box::new(number), Type::INT8),
            Param::Bytes(bytes) => (Box::new(bytes.map(Vec::from)), Type::BYTEA),
            Param::Text(text) => (Box::new(text.to_string()), Type::TEXT),
        }
    };
    params.iter().map(value).collect()
}

struct Statement {
    sql: String,
    values: Vec<Value>,
}

impl Statement {
    async fn execute(&self, client: &Client) -> std::result::Result<(), tokio_postgres::Error> {
        if self.values.is_empty() {
            return client.batch_execute(&self.sql).await;
        }
        let values: Vec<_> = self.values.iter().map(|(value, kind)| (&**value, kind.clone())).collect();
        client.execute_typed(&self.sql, &values).await.map(drop)
    }
}

type Visit<'a> = &'a mut dyn FnMut(&dyn Row) -> Result<()>;

pub struct Session<'a> {
    postgres: &'a Postgres,
    /// `None` until the first round trip, and after a failed one.
    link: Option<Link>,
    lock: Option<Lock>,
    has_started: bool,
    in_transaction: bool,
    waiting: Vec<Statement>,
    /// How long the server may be silent.
    deadline: Duration,
}

impl<'a> Session<'a> {
    pub fn new(postgres: &'a Postgres, lane: Lane) -> Session<'a> {
        let snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL statement_timeout = 0; \
                        SET LOCAL idle_in_transaction_session_timeout = '60s'";
        match lane {
            Lane::Journal => Session::locking(postgres, locks::JOURNAL),
            Lane::Bulk => Session::locking(postgres, locks::BULK),
            Lane::Read => Session::starting(postgres, Some(snapshot.into()), 30),
            Lane::SingleRead => Session::starting(postgres, None, 3),
        }
    }

    fn locking(postgres: &'a Postgres, lock: Lock) -> Session<'a> {
        let mut session = Session::starting(postgres, Some(lock.begin()), lock.deadline_seconds);
        session.lock = Some(lock);
        session
    }

    pub fn migrating(postgres: &'a Postgres) -> Session<'a> {
        Session::starting(postgres, Some(locks::begin_migration()), 120)
    }

    fn starting(postgres: &'a Postgres, begin: Option<String>, deadline_seconds: u64) -> Session<'a> {
        let (in_transaction, deadline) = (begin.is_some(), Duration::from_secs(deadline_seconds));
        let waiting = begin.into_iter().map(|sql| Statement { sql, values: Vec::new() }).collect();
        Session { postgres, link: None, lock: None, has_started: false, in_transaction, waiting, deadline }
    }

    /// Any number of statements without parameters.
    pub fn script(&mut self, sql: &str) {
        self.waiting.push(Statement { sql: sql.into(), values: Vec::new() });
    }

    /// Sends what is waiting and then `query`, all before the first answer is read.
    fn round_trip(&mut self, mut query: Option<(Statement, Visit)>) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let mut pooled = !std::mem::replace(&mut self.has_started, true);
        let mut link = match (self.link.take(), pooled) {
            (Some(link), _) => link,
            (None, true) => {
                let idle = self.postgres.idle.lock().pop();
                pooled = idle.is_some();
                idle.map_or_else(|| self.postgres.connect(), Ok)?
            }
            (None, false) => return Err(StoreError::Unavailable("the transaction has failed".into())),
        };
        loop {
            let mut answered = false;
            let outcome = link.run(exchange(&link.client, &waiting, query.as_mut(), self.deadline, &mut answered));
            if outcome.is_ok() {
                self.link = Some(link);
                return outcome;
            }
            if let (Some(lock), Err(StoreError::Unavailable(why))) = (self.lock, &outcome)
                && why == locks::TIMED_OUT
            {
                lock.evict_stalled_holder(&link, self.deadline);
            }
            // What has hit this connection has probably hit the idle ones too.
            self.postgres.idle.lock().clear();
            // The server may have closed it while it was idle. Nothing has been done yet, so it is safe to start over.
            if !std::mem::take(&mut pooled) || answered || !link.is_closed() {
                return outcome;
            }
            link = self.postgres.connect()?;
        }
    }
}

async fn exchange(
    client: &Client,
    waiting: &[Statement],
    query: Option<&mut (Statement, Visit<'_>)>,
    deadline: Duration,
    answered: &mut bool,
) -> Result<()> {
    // A request is queued when its future is first polled.
    let mut sent: Vec<_> =
        waiting.iter().map(|statement| Box::pin(future::maybe_done(statement.execute(client)))).collect();
    sent.iter_mut().for_each(|request| _ = request.now_or_never());
    let (statement, visit) = query.map(|(statement, visit)| (&*statement, visit)).unzip();
    let mut rows = pin!(future::maybe_done(future::OptionFuture::from(statement.map(|Statement { sql, values }| {
        client.query_typed_raw(sql, values.iter().map(|(value, kind)| (&**value, kind.clone())))
    }))));
    rows.as_mut().now_or_never();
    for mut request in sent {
        let answer = async {
            request.as_mut().await;
            request.as_mut().take_output().unwrap_or(Ok(()))
        };
        within(deadline, answer).await?;
    }
    let started = async {
        rows.as_mut().await;
        rows.as_mut().take_output().flatten().transpose()
    };
    let Some((rows, visit)) = within(deadline, started).await?.zip(visit) else { return Ok(()) };
    let mut rows = pin!(rows);
    while let Some(row) = within(deadline, rows.try_next()).await? {
        *answered = true;
        visit(&row)?;
    }
    Ok(())
}

impl Transaction for Session<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        self.round_trip(Some((Statement { sql: sql.into(), values: values(params) }, visit)))
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.waiting.push(Statement { sql: sql.into(), values: values(params) });
        if self.waiting.len() < PIPELINE { Ok(()) } else { self.round_trip(None) }
    }

    fn commit(mut self: Box<Self>) -> Result<()> {
        // A first round trip may be repeated, and a commit must not be.
        if !self.has_started {
            self.round_trip(None)?;
        }
        self.link.as_ref().map(Link::take_warning);
        self.script("COMMIT");
        self.round_trip(None)?;
        self.in_transaction = false;
        if self.link.as_ref().is_some_and(Link::take_warning) {
            return Err(StoreError::Unavailable("the commit may not have reached the standby".into()));
        }
        Ok(())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if self.in_transaction && self.link.is_some() {
            self.waiting.clear();
            self.script("ROLLBACK");
            // If this fails, the connection is closed, which rolls back too.
            let _ = self.round_trip(None);
        }
        if let Some(link) = self.link.take() {
            self.postgres.keep(link);
        }
    }
}

fn column<'a, T: FromSql<'a>>(row: &'a tokio_postgres::Row, index: usize) -> Result<T> {
    row.try_get(index).map_err(|_| damaged_row())
}

impl Row for tokio_postgres::Row {
    fn optional_int(&self, index: usize) -> Result<Option<i64>> {
        column(self, index)
    }

    fn optional_bytes(&self, index: usize) -> Result<Option<&[u8]>> {
        column(self, index)
    }

    fn text(&self, index: usize) -> Result<&str> {
        column(self, index)
    }
}
