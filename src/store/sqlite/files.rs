//! The database's file and those beside it: none takes the place of somebody's file, and only their owner can read them.

use std::{
    fs::{self, File, Permissions, TryLockError},
    io,
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use super::free_space::RESERVE_BYTES;

pub const WAL: &str = "-wal";
pub const SHARED_MEMORY: &str = "-shm";
pub const FAST_LOG: &str = "-fastlog";
const LOCK: &str = ".lock";
/// What is added to a database's name to name the files beside it.
pub const SUFFIXES: [&str; 5] = [WAL, FAST_LOG, SHARED_MEMORY, "-journal", LOCK];
/// SQLite grows its shared memory by this much at a time.
const SHARED_MEMORY_STEP_BYTES: u64 = 32 << 10;
/// The permissions of a file's group and of everybody else.
const NOT_THE_OWNERS: u32 = 0o077;

pub fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Refuses the name of a database's log or lock. Such a file is in use even while it is empty or missing.
pub fn check_not_a_side_file(path: &Path) -> io::Result<()> {
    let name = path.to_string_lossy();
    let is_database = |file: &&str| Path::new(file).is_file() && beside(file.as_ref(), LOCK).exists();
    match SUFFIXES.iter().filter_map(|suffix| name.strip_suffix(suffix)).find(is_database) {
        Some(database) => Err(io::Error::other(format!("that name belongs to the database {database}"))),
        None => Ok(()),
    }
}

/// A new database would overwrite these files. A log that has lost its database holds the last writes to it.
fn check_nothing_in_the_way(database: &Path, suffixes: &[&str]) -> io::Result<()> {
    check_not_a_side_file(database)?;
    // The lock and the shared memory of a database that was deleted hold nothing, and are known by their sizes.
    let holds_something = |suffix: &&&str| {
        let bytes = fs::metadata(beside(database, suffix)).map_or(0, |file| file.len());
        match **suffix {
            LOCK => bytes != 0 && bytes != RESERVE_BYTES,
            SHARED_MEMORY => !bytes.is_multiple_of(SHARED_MEMORY_STEP_BYTES),
            _ => bytes != 0,
        }
    };
    let names = suffixes.iter().filter(holds_something).map(|suffix| beside(database, suffix).display().to_string());
    match Vec::from_iter(names).join(" and ") {
        names if names.is_empty() => Ok(()),
        names => Err(io::Error::other(format!(
            "a new database would overwrite {names}: move or delete what is there, or choose another name"
        ))),
    }
}

fn open_or_create(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).mode(0o600).open(path)
}

/// Follows symbolic links, also to a file that is yet to be made.
fn follow_links(path: &Path) -> PathBuf {
    /// As many as Linux follows. It reports a longer chain itself.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_path_buf()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// A database's file, with the lock that keeps a second process out.
pub struct LockedFile {
    /// It has no symbolic link, so that two names of one database share one lock.
    pub path: PathBuf,
    pub lock: File,
    is_lock_new: bool,
}

impl LockedFile {
    /// Creates the files that are missing, and changes none that is there.
    pub fn open(path: &Path) -> io::Result<LockedFile> {
        let path = follow_links(path);
        // Closing any handle of a file drops the process's POSIX locks on it, so leave an existing one unopened.
        match fs::metadata(&path) {
            Ok(file) if !file.is_file() => return Err(io::Error::other("it is not a plain file")),
            Ok(file) if file.len() == 0 => check_nothing_in_the_way(&path, &[WAL, FAST_LOG])?,
            // SQLite takes a file of one byte for an empty one.
            Ok(file) if file.len() == 1 => return Err(io::Error::other("the file is not a database")),
            Ok(_) => {}
            Err(_) => {
                check_nothing_in_the_way(&path, &SUFFIXES)?;
                open_or_create(&path)?;
            }
        }
        let path = path.canonicalize()?;
        let lock_path = beside(&path, LOCK);
        let found = fs::symlink_metadata(&lock_path).ok();
        if found.as_ref().is_some_and(|lock| !lock.is_file()) {
            return Err(io::Error::other(format!("{} is not a plain file", lock_path.display())));
        }
        let lock = open_or_create(&lock_path)?;
        match lock.try_lock() {
            Ok(()) => Ok(LockedFile { path, lock, is_lock_new: found.is_none() }),
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another daybit process is using it")),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Leaves no lock file beside a file that has turned out not to be daybit's.
    pub fn give_up(&self) {
        if self.is_lock_new {
            // The caller has a failure of more weight to report.
            let _ = fs::remove_file(beside(&self.path, LOCK));
        }
    }

    /// Closes the files to all but their owner. SQLite gives those that it makes later the mode of the database.
    pub fn make_private(&self) {
        for path in [""].iter().chain(&SUFFIXES).map(|suffix| beside(&self.path, suffix)) {
            let Some(file) = fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file) else { continue };
            let mode = file.permissions().mode();
            // Only the owner may do this, and some file systems have no modes. The data must open there too.
            if mode & NOT_THE_OWNERS != 0
                && let Err(error) = fs::set_permissions(&path, Permissions::from_mode(mode & !NOT_THE_OWNERS))
            {
                tracing::warn!("{} stays open to other users, since its mode cannot be set: {error}", path.display());
            }
        }
    }
}
