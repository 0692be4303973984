//! The database that replicas share. It uses only plain SQL, row locks and unnamed statements, so that poolers work.

mod connection;
mod error;
mod locks;
mod pool;
mod server;
mod settings;
mod tls;
mod transaction;

use std::sync::Arc;

pub use server::Server;
pub use settings::{describe, is_url};

use self::{
    connection::Role,
    pool::{Access, Pool},
    transaction::PostgresTransaction,
};
use super::{
    MIGRATIONS_TABLE, Result,
    sql::{Database, Lane, Transaction},
};

refinery::embed_migrations!("migrations/postgres");

pub struct Postgres {
    pool: Arc<Pool>,
    /// A workspace's. `default` has the tables that the URL leads to.
    schema: Option<String>,
}

/// The migrations that the database lacks, in order.
fn missing_migrations(sql: &mut dyn Transaction) -> Result<Vec<refinery::Migration>> {
    let applied = sql.numbers(&format!("SELECT version FROM {MIGRATIONS_TABLE}"), &[])?;
    let mut missing = migrations::runner().get_migrations().clone();
    missing.retain(|migration| !applied.contains(&(migration.version() as u64)));
    missing.sort();
    Ok(missing)
}

impl Postgres {
    /// The statement after which a transaction sees this schema alone. It ends with the transaction, so a pooler
    /// cannot hand it on.
    fn choose_schema(&self) -> Option<String> {
        self.schema.as_ref().map(|schema| format!("SET LOCAL search_path = \"{schema}\""))
    }

    fn open_main(pool: Arc<Pool>) -> Result<Postgres> {
        let postgres = Postgres { pool, schema: None };
        let connection = postgres.pool.connect(Access::Read)?;
        let is_read_only = connection.role == Role::ReadOnlyPrimary;
        postgres.pool.give_back(connection);
        // A replica can start on a read-only primary and serve reads, as long as the tables need no change.
        let is_up_to_date =
            || -> Result<bool> { Ok(missing_migrations(&mut *postgres.begin(Lane::Read)?)?.is_empty()) };
        if !(is_read_only && is_up_to_date() == Ok(true)) {
            postgres.migrate()?;
        }
        Ok(postgres)
    }

    /// Applies the missing migrations in one transaction under a lock, since replicas start together. Refinery's own
    /// runner won't do, because it takes no lock and uses several transactions.
    fn migrate(&self) -> Result<()> {
        let mut transaction = PostgresTransaction::for_migration(self);
        transaction
            .queue_script(&format!("CREATE TABLE IF NOT EXISTS {MIGRATIONS_TABLE} (version BIGINT PRIMARY KEY)"));
        for migration in missing_migrations(&mut transaction)? {
            transaction.queue_script(migration.sql().unwrap_or_default());
            transaction.queue_script(&format!("INSERT INTO {MIGRATIONS_TABLE} VALUES ({})", migration.version()));
        }
        Box::new(transaction).commit()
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

    fn close(&self) {
        if self.schema.is_none() {
            self.pool.close_idle();
        }
    }
}
