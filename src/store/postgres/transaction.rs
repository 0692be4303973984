//! A transaction. Statements that return nothing are queued and sent with the next query or the commit, so that a batch
//! takes only two round trips.

use std::{pin::pin, time::Duration};

use futures_util::{FutureExt, TryStreamExt, future};
use tokio_postgres::{
    Client,
    types::{FromSql, ToSql, Type},
};

use super::{
    Postgres,
    connection::{Connection, with_deadline},
    error::RequestError,
    locks::{self, Lock},
    pool::Access,
};
use crate::store::{
    Result, StoreError,
    sql::{Lane, Param, Row, Transaction, damaged_row},
};

/// A queue of this many statements is sent without waiting for a query or the commit.
const MAX_QUEUED_STATEMENTS: usize = 256;

type TypedValue = (Box<dyn ToSql + Sync>, Type);

fn typed_values(params: &[Param]) -> Vec<TypedValue> {
    let value = |param: &Param| -> TypedValue {
        match *param {
            Param::Int(number) => (Box::new(number), Type::INT8),
            Param::Bytes(bytes) => (Box::new(bytes.map(Vec::from)), Type::BYTEA),
            Param::Text(text) => (Box::new(text.to_string()), Type::TEXT),
            Param::NoText => (Box::new(None::<String>), Type::TEXT),
        }
    };
    params.iter().map(value).collect()
}

struct Statement {
    sql: String,
    values: Vec<TypedValue>,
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

type RowVisitor<'a> = &'a mut dyn FnMut(&dyn Row) -> Result<()>;

pub struct PostgresTransaction<'a> {
    database: &'a Postgres,
    access: Access,
    /// `None` until the first round trip, and after a failed one.
    connection: Option<Connection>,
    lock: Option<Lock>,
    has_started: bool,
    in_transaction: bool,
    /// A single read of a workspace has a transaction only to choose its schema, and ends it in the same round trip.
    ends_with_its_query: bool,
    queued: Vec<Statement>,
    /// How long to wait for an answer from the server.
    deadline: Duration,
}

impl<'a> PostgresTransaction<'a> {
    pub fn new(database: &'a Postgres, lane: Lane) -> PostgresTransaction<'a> {
        let snapshot = || {
            format!(
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {}; \
                 SET LOCAL idle_in_transaction_session_timeout = '60s'",
                locks::own_settings(database)
            )
        };
        match lane {
            Lane::Journal => PostgresTransaction::with_lock(database, locks::JOURNAL),
            Lane::Bulk => PostgresTransaction::with_lock(database, locks::BULK),
            Lane::Read => PostgresTransaction::beginning_with(database, Access::Read, Some(snapshot()), 30),
            Lane::SingleRead => {
                let mut transaction = PostgresTransaction::beginning_with(database, Access::Read, None, 3);
                transaction.ends_with_its_query = database.schema.is_some();
                transaction
            }
        }
    }

    fn with_lock(database: &'a Postgres, lock: Lock) -> PostgresTransaction<'a> {
        let mut transaction = PostgresTransaction::beginning_with(
            database,
            Access::Write,
            Some(lock.begin_sql(database)),
            lock.deadline_seconds,
        );
        transaction.lock = Some(lock);
        transaction
    }

    pub fn for_migration(database: &'a Postgres) -> PostgresTransaction<'a> {
        PostgresTransaction::beginning_with(database, Access::Write, Some(locks::begin_migration_sql(database)), 120)
    }

    fn beginning_with(
        database: &'a Postgres,
        access: Access,
        begin: Option<String>,
        deadline_seconds: u64,
    ) -> PostgresTransaction<'a> {
        let (in_transaction, deadline) = (begin.is_some(), Duration::from_secs(deadline_seconds));
        let queued = begin.into_iter().map(|sql| Statement { sql, values: Vec::new() }).collect();
        PostgresTransaction {
            database,
            access,
            connection: None,
            lock: None,
            has_started: false,
            in_transaction,
            ends_with_its_query: false,
            queued,
            deadline,
        }
    }

    /// Queues any number of statements that have no parameters.
    pub fn queue_script(&mut self, sql: &str) {
        self.queued.push(Statement { sql: sql.into(), values: Vec::new() });
    }

    /// Sends the queued statements and then `query`, all before the first answer is read.
    fn round_trip(&mut self, mut query: Option<(Statement, RowVisitor)>) -> Result<()> {
        let queued = std::mem::take(&mut self.queued);
        let mut is_from_pool = !std::mem::replace(&mut self.has_started, true);
        let mut connection = match (self.connection.take(), is_from_pool) {
            (Some(connection), _) => connection,
            (None, true) => {
                let idle = self.database.pool.take_idle(self.access, self.deadline)?;
                is_from_pool = idle.is_some();
                idle.map_or_else(|| self.database.pool.connect(self.access), Ok)?
            }
            (None, false) => return Err(StoreError::Unavailable("the transaction has failed".into())),
        };
        loop {
            let mut has_seen_rows = false;
            let outcome = connection.block_on(send_and_receive(
                &connection.client,
                &queued,
                query.as_mut(),
                self.ends_with_its_query,
                self.deadline,
                &mut has_seen_rows,
            ));
            let Err(error) = outcome else {
                self.connection = Some(connection);
                return Ok(());
            };
            if let (Some(lock), RequestError::LockTimeout) = (self.lock, &error) {
                lock.evict_stalled_holder(self.database, &connection, self.deadline);
            }
            // Whatever broke this connection has probably broken the idle ones too.
            if !matches!(error, RequestError::NoTable(_) | RequestError::BadStatement(_)) {
                self.database.pool.close_idle();
            }
            // While a connection was idle, the server may have closed it or turned read-only. Nothing has been done on it
            // then, so it is safe to start over, once, on a new one.
            let is_outdated = || matches!(error, RequestError::ReadOnly) || connection.is_closed();
            if !std::mem::take(&mut is_from_pool) || has_seen_rows || !is_outdated() {
                return Err(error.into());
            }
            connection = self.database.pool.connect(self.access)?;
        }
    }
}

/// Sets `has_seen_rows` once a row has reached the query's visitor, after which the round trip must not be retried.
async fn send_and_receive(
    client: &Client,
    queued: &[Statement],
    query: Option<&mut (Statement, RowVisitor<'_>)>,
    ends_transaction: bool,
    deadline: Duration,
    has_seen_rows: &mut bool,
) -> std::result::Result<(), RequestError> {
    // tokio-postgres sends a request when its future is first polled, so each is polled once before any is awaited.
    let mut sent: Vec<_> =
        queued.iter().map(|statement| Box::pin(future::maybe_done(statement.execute(client)))).collect();
    sent.iter_mut().for_each(|request| _ = request.now_or_never());
    let (statement, visit) = query.map(|(statement, visit)| (&*statement, visit)).unzip();
    let mut rows = pin!(future::maybe_done(future::OptionFuture::from(statement.map(|Statement { sql, values }| {
        client.query_typed_raw(sql, values.iter().map(|(value, kind)| (&**value, kind.clone())))
    }))));
    rows.as_mut().now_or_never();
    let mut end = pin!(future::maybe_done(async {
        if ends_transaction { client.batch_execute("COMMIT").await } else { Ok(()) }
    }));
    end.as_mut().now_or_never();
    for mut request in sent {
        let answer = async {
            request.as_mut().await;
            request.as_mut().take_output().unwrap_or(Ok(()))
        };
        with_deadline(deadline, answer).await?;
    }
    let started = async {
        rows.as_mut().await;
        rows.as_mut().take_output().flatten().transpose()
    };
    let Some((rows, visit)) = with_deadline(deadline, started).await?.zip(visit) else { return Ok(()) };
    let mut rows = pin!(rows);
    while let Some(row) = with_deadline(deadline, rows.try_next()).await? {
        *has_seen_rows = true;
        visit(&row)?;
    }
    let ended = async {
        end.as_mut().await;
        end.as_mut().take_output().unwrap_or(Ok(()))
    };
    with_deadline(deadline, ended).await
}

impl Transaction for PostgresTransaction<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        if self.ends_with_its_query {
            self.queued.extend(
                self.database
                    .choose_schema()
                    .map(|choose| Statement { sql: format!("BEGIN READ ONLY; {choose}"), values: Vec::new() }),
            );
        }
        self.round_trip(Some((Statement { sql: sql.into(), values: typed_values(params) }, visit)))
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.queued.push(Statement { sql: sql.into(), values: typed_values(params) });
        if self.queued.len() < MAX_QUEUED_STATEMENTS { Ok(()) } else { self.round_trip(None) }
    }

    fn commit(mut self: Box<Self>) -> Result<()> {
        // The first round trip may be retried and a commit must not be, so the two are never sent together.
        if !self.has_started {
            self.round_trip(None)?;
        }
        // Earlier warnings are discarded, since only one about the commit itself puts it in doubt.
        self.connection.as_ref().map(Connection::take_warning);
        self.queue_script("COMMIT");
        self.round_trip(None)?;
        self.in_transaction = false;
        if self.connection.as_ref().is_some_and(Connection::take_warning) {
            return Err(StoreError::Unavailable("the commit may not have reached the standby".into()));
        }
        Ok(())
    }
}

impl Drop for PostgresTransaction<'_> {
    fn drop(&mut self) {
        if self.in_transaction && self.connection.is_some() {
            self.queued.clear();
            self.queue_script("ROLLBACK");
            // If this fails, the connection is closed, which rolls back too.
            let _ = self.round_trip(None);
        }
        if let Some(connection) = self.connection.take() {
            self.database.pool.give_back(connection);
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

    fn optional_text(&self, index: usize) -> Result<Option<&str>> {
        column(self, index)
    }
}
