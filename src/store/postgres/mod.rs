//! The database that replicas share. Only plain SQL, row locks and unnamed statements, so that poolers work.

mod connection;
mod locks;
mod tls;
mod transaction;
mod url;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
pub use url::{describe, is_url};

use self::{connection::Link, transaction::Session};
use super::{
    MIGRATIONS_TABLE, Result, StoreError,
    sql::{Database, Lane, Transaction},
};

refinery::embed_migrations!("migrations/postgres");

/// Connections that are kept open while idle: the writer's, the follower's, and two for bulk work and the audit trail.
const IDLE_LINKS: usize = 4;

pub struct Postgres {
    hosts: Vec<tokio_postgres::Config>,
    /// Which of them last took a connection. It is tried first, so that a dead one costs one wait and not many.
    primary: AtomicUsize,
    tls: tokio_postgres_rustls::MakeRustlsConnect,
    idle: Mutex<Vec<Link>>,
}

impl Postgres {
    pub fn open(url: &str) -> Result<Postgres> {
        let (hosts, tls) = url::parse(url)?;
        let postgres = Postgres { hosts, primary: AtomicUsize::new(0), tls: tls.connector()?, idle: Mutex::default() };
        postgres.migrate().map(|()| postgres)
    }

    /// One transaction under a lock, since replicas start together. Refinery's runner takes no lock, and uses several.
    fn migrate(&self) -> Result<()> {
        let mut session = Session::migrating(self);
        session.script(&format!("CREATE TABLE IF NOT EXISTS {MIGRATIONS_TABLE} (version BIGINT PRIMARY KEY)"));
        let applied =
            (&mut session as &mut dyn Transaction).numbers(&format!("SELECT version FROM {MIGRATIONS_TABLE}"), &[])?;
        let mut known = migrations::runner().get_migrations().clone();
        known.sort();
        for migration in known.iter().filter(|migration| !applied.contains(&(migration.version() as u64))) {
            session.script(migration.sql().unwrap_or_default());
            session.script(&format!("INSERT INTO {MIGRATIONS_TABLE} VALUES ({})", migration.version()));
        }
        Box::new(session).commit()
    }

    /// To whichever host takes writes.
    fn connect(&self) -> Result<Link> {
        let mut refusals = Vec::new();
        for (index, host) in
            self.hosts.iter().enumerate().cycle().skip(self.primary.load(Relaxed)).take(self.hosts.len())
        {
            match Link::connect(host, &self.tls) {
                Ok(link) => {
                    self.primary.store(index, Relaxed);
                    return Ok(link);
                }
                Err(error) if self.hosts.len() == 1 => return Err(error),
                Err(error) => refusals.push(format!("{}: {error}", url::host_of(host))),
            }
        }
        Err(StoreError::Unavailable(refusals.join("; ")))
    }

    fn keep(&self, link: Link) {
        let mut idle = self.idle.lock();
        if idle.len() < IDLE_LINKS {
            idle.push(link);
        }
    }
}

impl Database for Postgres {
    fn is_shared(&self) -> bool {
        true
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(Session::new(self, lane)))
    }

    /// That is autovacuum's work.
    fn reclaim(&self, _scrub: bool) -> Result<()> {
        Ok(())
    }
}
