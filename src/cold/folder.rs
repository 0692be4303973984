//! Where one process keeps its files: the first numbered folder that no other has locked, since replicas can share a disk.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use super::segment::EXTENSION;

/// The cache leaves this much of the disk to the database.
const LEAST_FREE_BYTES: u64 = 16 << 20;

pub struct Folder {
    pub path: PathBuf,
    lock: File,
}

impl Drop for Folder {
    /// Closing it is not enough while a child process that is being started holds a copy.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}

impl Folder {
    pub fn claim(root: &Path) -> io::Result<Folder> {
        (0u32..).find_map(|number| Folder::lock(root.join(number.to_string())).transpose()).expect("one is free")
    }

    /// Those that no process uses.
    pub fn unclaimed(root: &Path) -> impl Iterator<Item = Folder> {
        let paths = (0u32..).map(move |number| root.join(number.to_string())).take_while(|path| path.is_dir());
        paths.filter_map(|path| Folder::lock(path).ok()?)
    }

    fn lock(path: PathBuf) -> io::Result<Option<Folder>> {
        DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
        let lock = File::options().create(true).append(true).mode(0o600).open(path.join("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Folder { path, lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(why)) => Err(why),
        }
    }

    pub fn segments(&self) -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(&self.path)?.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>()?;
        Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|end| end == EXTENSION)).collect())
    }

    pub fn is_still_there(&self) -> bool {
        self.lock.metadata().is_ok_and(|lock| lock.nlink() > 0)
    }

    pub fn check_room_for(&self, bytes: u64) -> io::Result<()> {
        let disk = rustix::fs::statvfs(&self.path)?;
        let has_room = disk.f_bavail.saturating_mul(disk.f_frsize) >= 2 * bytes + LEAST_FREE_BYTES;
        if has_room { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
    }
}
