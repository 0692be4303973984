//! A folder with a file for each workspace.

use std::{
    collections::HashMap,
    fs::{self, DirBuilder, File},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use super::{Sqlite, files};
use crate::store::{Host, Result, Store, StoreError};

const ENDING: &str = ".db";

pub struct SqliteFolder {
    path: PathBuf,
    /// The file of `default`, if it lies beside the folder.
    main: Option<PathBuf>,
}

fn unless_missing<T: Default>(outcome: io::Result<T>) -> io::Result<T> {
    outcome.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}

fn bytes_with_wal(file: &Path) -> u64 {
    ["", files::WAL].iter().filter_map(|suffix| files::beside(file, suffix).metadata().ok()).map(|one| one.len()).sum()
}

impl SqliteFolder {
    pub fn new(path: PathBuf) -> SqliteFolder {
        SqliteFolder { path, main: None }
    }

    pub fn beside(main: &Sqlite) -> SqliteFolder {
        SqliteFolder { path: files::beside(&main.path, "-workspaces"), main: Some(main.path.clone()) }
    }

    fn file(&self, place: &str) -> PathBuf {
        self.path.join(format!("{place}{ENDING}"))
    }
}

impl Host for SqliteFolder {
    fn reach(&self) -> Result<()> {
        Ok(DirBuilder::new().recursive(true).mode(0o700).create(&self.path)?)
    }

    fn create(&self, place: &str) -> Result<Store> {
        let file = Sqlite::open(&self.file(place))?;
        // A power cut must take neither the new file's name nor the new folder's.
        self.path.canonicalize()?.ancestors().take(2).try_for_each(|folder| File::open(folder)?.sync_all())?;
        Ok(Store::of_workspace(file))
    }

    fn open(&self, place: &str) -> Result<Store> {
        if !self.file(place).metadata().is_ok_and(|file| file.len() > 0) {
            return Err(StoreError::Unavailable(format!("the file {place}{ENDING} is missing or empty")));
        }
        Sqlite::open(&self.file(place)).map(Store::of_workspace)
    }

    fn remove(&self, place: &str) -> Result<()> {
        if !self.path.is_dir() {
            return Err(StoreError::Unavailable(format!("the folder {} is missing", self.path.display())));
        }
        let all = files::SUFFIXES.iter().chain(&[""]).map(|suffix| files::beside(&self.file(place), suffix));
        Ok(all.map(fs::remove_file).try_for_each(unless_missing)?)
    }

    fn sizes(&self) -> Result<HashMap<String, u64>> {
        let files = unless_missing(fs::read_dir(&self.path).and_then(Iterator::collect::<io::Result<Vec<_>>>))?;
        let sizes = files.iter().filter_map(|file| {
            Some((file.file_name().to_str()?.strip_suffix(ENDING)?.to_string(), bytes_with_wal(&file.path())))
        });
        Ok(sizes.chain(self.main.iter().map(|main| (String::new(), bytes_with_wal(main)))).collect())
    }
}
