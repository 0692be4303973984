//! The database that replicas share. It uses only plain SQL, row locks and unnamed statements, so that poolers work.

mod connection;
mod error;
mod locks;
mod tls;
mod transaction;
mod url;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
pub use url::{describe, is_url};

use self::{connection::Connection, transaction::PostgresTransaction};
use super::{
    MIGRATIONS_TABLE, Result, StoreError,
    sql::{Database, Lane, Transaction},
};

refinery::embed_migrations!("migrations/postgres");

/// Connections that are kept open while idle: the writer's, the follower's, and two for bulk work and the audit trail.
const MAX_IDLE_CONNECTIONS: usize = 4;

pub struct Postgres {
    hosts: Vec<tokio_postgres::Config>,
    /// The index of the host that last took a connection. It is tried first, so that a dead host costs only one wait.
    primary: AtomicUsize,
    tls: tokio_postgres_rustls::MakeRustlsConnect,
    idle: Mutex<Vec<Connection>>,
}

impl Postgres {
    pub fn open(url: &str) -> Result<Postgres> {
        let (hosts, tls) = url::parse(url)?;
        let postgres = Postgres { hosts, primary: AtomicUsize::new(0), tls: tls.connector()?, idle: Mutex::default() };
        postgres.migrate().map(|()| postgres)
    }

    /// Applies the missing migrations in one transaction under a lock, since replicas start together. Refinery's own
    /// runner won't do, because it takes no lock and uses several transactions.
    fn migrate(&self) -> Result<()> {
        let mut transaction = PostgresTransaction::for_migration(self);
        transaction
            .queue_script(&format!("CREATE TABLE IF NOT EXISTS {MIGRATIONS_TABLE} (version BIGINT PRIMARY KEY)"));
        let applied = (&mut transaction as &mut dyn Transaction)
            .numbers(&format!("SELECT version FROM {MIGRATIONS_TABLE}"), &[])?;
        let mut known = migrations::runner().get_migrations().clone();
        known.sort();
        for migration in known.iter().filter(|migration| !applied.contains(&(migration.version() as u64))) {
            transaction.queue_script(migration.sql().unwrap_or_default());
            transaction.queue_script(&format!("INSERT INTO {MIGRATIONS_TABLE} VALUES ({})", migration.version()));
        }
        Box::new(transaction).commit()
    }

    /// Connects to whichever host takes writes.
    fn connect(&self) -> Result<Connection> {
        let mut refusals = Vec::new();
        for (index, host) in
            self.hosts.iter().enumerate().cycle().skip(self.primary.load(Relaxed)).take(self.hosts.len())
        {
            match Connection::connect(host, &self.tls) {
                Ok(connection) => {
                    self.primary.store(index, Relaxed);
                    return Ok(connection);
                }
                Err(error) if self.hosts.len() == 1 => return Err(error),
                Err(error) => refusals.push(format!("{}: {error}", url::host_of(host))),
            }
        }
        Err(StoreError::Unavailable(refusals.join("; ")))
    }

    fn return_to_pool(&self, connection: Connection) {
        let mut idle = self.idle.lock();
        if idle.len() < MAX_IDLE_CONNECTIONS {
            idle.push(connection);
        }
    }
}

impl Database for Postgres {
    fn is_shared(&self) -> bool {
        true
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(PostgresTransaction::new(self, lane)))
    }

    /// PostgreSQL's autovacuum gives space back, so there is nothing to do here.
    fn reclaim(&self, _scrub: bool) -> Result<()> {
        Ok(())
    }
}
