//! A database that holds workspaces: a PostgreSQL database with a schema for each, or a folder with a file for each.

use std::{collections::HashMap, path::Path, sync::Arc};

use super::{Result, Store, StoreError, is_path, postgres, sqlite::SqliteFolder};

/// `place` is the name of the schema or the file. It has only letters, digits, `-` and `_`.
pub trait Host: Send + Sync {
    /// Makes sure that it answers, before anything is begun that would have to be cleared up.
    fn reach(&self) -> Result<()>;

    fn create(&self, place: &str) -> Result<Store>;

    /// It never makes one that is missing, which would look like a workspace that has lost its data.
    fn open(&self, place: &str) -> Result<Store>;

    /// One that is missing is no failure, if the host itself is there.
    fn remove(&self, place: &str) -> Result<()>;

    /// What each place takes on disk. That of `default` is the empty one.
    fn sizes(&self) -> Result<HashMap<String, u64>>;
}

/// For an `--extra-database`. It does not connect yet.
pub fn extra_host(target: &str) -> Result<Arc<dyn Host>> {
    match target {
        _ if postgres::is_url(target) => Ok(Arc::new(postgres::Server::new(target)?)),
        _ if is_path(target) => Ok(Arc::new(SqliteFolder::new(target.into()))),
        _ => Err(StoreError::Unavailable("give a postgres:// URL, or the path of a folder".into())),
    }
}

impl Store {
    /// Opens the main database, creating and migrating its tables as needed. Also gives where it holds other workspaces.
    pub fn open(target: &str) -> Result<(Store, Arc<dyn Host>)> {
        match target {
            _ if postgres::is_url(target) => {
                let server = postgres::Server::new(target)?;
                Ok((Store::new(server.open_main()?), Arc::new(server)))
            }
            _ if is_path(target) => {
                let file = super::Sqlite::open(Path::new(target))?;
                let folder = SqliteFolder::beside(&file);
                Ok((Store::new(file), Arc::new(folder)))
            }
            _ => Err(StoreError::Unavailable("give the path of a SQLite file, or a postgres:// URL".into())),
        }
    }
}
