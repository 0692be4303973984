//! One PostgreSQL database, with a schema for each workspace. They all share its connections.

use std::{collections::HashMap, sync::Arc};

use super::{Postgres, missing_migrations, pool::Pool, settings::Settings, transaction::PostgresTransaction};
use crate::store::{
    Host, Result, Store,
    sql::{Database, Lane, Transaction},
};

pub struct Server(Arc<Pool>);

impl Server {
    pub fn new(url: &str) -> Result<Server> {
        Ok(Server(Arc::new(Pool::new(Settings::read(url)?)?)))
    }

    pub fn open_main(&self) -> Result<Postgres> {
        Postgres::open_main(self.0.clone())
    }

    fn in_schema(&self, schema: Option<&str>) -> Postgres {
        Postgres { pool: self.0.clone(), schema: schema.map(String::from) }
    }

    fn run(&self, schema: &str, script: &str) -> Result<()> {
        let database = self.in_schema(Some(schema));
        let mut transaction = PostgresTransaction::for_migration(&database);
        transaction.queue_script(script);
        Box::new(transaction).commit()
    }
}

impl Host for Server {
    fn reach(&self) -> Result<()> {
        self.in_schema(None).begin(Lane::SingleRead)?.numbers("SELECT CAST(1 AS BIGINT)", &[]).map(drop)
    }

    fn create(&self, place: &str) -> Result<Store> {
        self.run(place, &format!("CREATE SCHEMA \"{place}\""))?;
        let database = self.in_schema(Some(place));
        database.migrate().map(|()| Store::of_workspace(database))
    }

    fn open(&self, place: &str) -> Result<Store> {
        let database = self.in_schema(Some(place));
        if !missing_migrations(&mut *database.begin(Lane::SingleRead)?)?.is_empty() {
            database.migrate()?;
        }
        Ok(Store::of_workspace(database))
    }

    fn remove(&self, place: &str) -> Result<()> {
        self.run(place, &format!("DROP SCHEMA IF EXISTS \"{place}\" CASCADE"))
    }

    fn sizes(&self) -> Result<HashMap<String, u64>> {
        // The size of a table that somebody has locked would have to be waited for.
        let select = "SELECT CASE nspname WHEN current_schema THEN '' ELSE CAST(nspname AS TEXT) END, \
                      CAST(coalesce(sum(pg_total_relation_size(c.oid)), 0) AS BIGINT) \
                      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace \
                      WHERE relkind = 'r' AND (nspname = current_schema OR starts_with(nspname, 'daybit_')) \
                      AND NOT EXISTS (SELECT FROM pg_locks WHERE relation = c.oid AND mode = 'AccessExclusiveLock') \
                      GROUP BY nspname";
        let database = self.in_schema(None);
        let sizes =
            database.begin(Lane::Read)?.rows(select, &[], |row| Ok((row.text(0)?.to_string(), row.number(1)?)))?;
        Ok(sizes.into_iter().collect())
    }
}
