//! Keeps a filling disk from wedging the database.
//!
//! Even a deletion is first written to the write-ahead log, and the log can start over only once the database file has
//! taken its pages. If the file cannot grow to take them, nothing can ever be written or deleted again. So the database
//! may only grow into space that is free, bulk work has to leave some for sign-ins, and the lock file holds a reserve,
//! which is let go when something else has filled the disk.

use std::{fs::File, io::Write};

const MIB: u64 = 1 << 20;
/// FreeSpace that the database never grows into, since a short log needs it.
const WAL_BYTES: u64 = MIB;
/// FreeSpace that appends may grow into, and bulk work may not.
const APPEND_BYTES: u64 = 2 * MIB;
/// The most that the file may lag behind its log before the log is copied.
pub const LAG_BYTES: u64 = MIB;
/// It is enough for the file to catch up with its log, and for a short log.
pub const RESERVE_BYTES: u64 = LAG_BYTES + WAL_BYTES;
/// With less space than this, the log is kept short, and every free page is given back.
const SCARCE_BYTES: u64 = 16 * MIB;
/// With more space than this, growth has no limit.
const AMPLE_BYTES: u64 = 1 << 30;

/// The free space on the disk at one moment.
#[derive(Clone, Copy, Debug)]
pub struct FreeSpace {
    pub free_bytes: u64,
    pub reserved_bytes: u64,
}

impl FreeSpace {
    /// Measures the disk that holds `reserve`, and lets the reserve go or takes it again as the space demands.
    pub fn keep(mut reserve: &File) -> FreeSpace {
        let space = FreeSpace::measure(reserve);
        // Neither failure matters: the write that follows reports its own, and the next one tries again.
        if space.free_bytes < WAL_BYTES && space.reserved_bytes > 0 {
            let _ = reserve.set_len(0);
        } else if space.reserved_bytes < RESERVE_BYTES && space.total_bytes() >= RESERVE_BYTES + 2 * WAL_BYTES {
            // A file system that compresses would keep no space for zeros.
            let mut filling = vec![0; (RESERVE_BYTES - space.reserved_bytes) as usize];
            fastrand::fill(&mut filling);
            let _ = reserve.write_all(&filling);
        } else {
            return space;
        }
        FreeSpace::measure(reserve)
    }

    /// As `keep`, while the lock file may still be another program's: it lets a whole reserve go, and takes none.
    pub fn before_opening(reserve: &File) -> FreeSpace {
        let space = FreeSpace::measure(reserve);
        if space.reserved_bytes == RESERVE_BYTES { FreeSpace::keep(reserve) } else { space }
    }

    /// A file system that does not tell its size counts as having ample space.
    fn measure(reserve: &File) -> FreeSpace {
        let disk = rustix::fs::fstatvfs(reserve).ok().filter(|disk| disk.f_blocks > 0);
        let free_bytes = disk.map_or(u64::MAX, |disk| {
            let blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
            blocks.saturating_mul(disk.f_frsize)
        });
        FreeSpace { free_bytes, reserved_bytes: rustix::fs::fstat(reserve).map_or(0, |file| file.st_size as u64) }
    }

    fn total_bytes(self) -> u64 {
        self.free_bytes.saturating_add(self.reserved_bytes)
    }

    pub fn is_scarce(self) -> bool {
        self.free_bytes < SCARCE_BYTES
    }

    /// False if SQLite could fail to set up its shared memory, which is a file too.
    pub fn fits_shared_memory(self) -> bool {
        self.free_bytes >= WAL_BYTES
    }

    /// How much the database file may grow, or `None` if there is no limit. Letting the reserve go does not add to it.
    pub fn growth_bytes(self, is_bulk: bool) -> Option<u64> {
        let spared = RESERVE_BYTES + WAL_BYTES + if is_bulk { APPEND_BYTES } else { 0 };
        (self.free_bytes < AMPLE_BYTES).then(|| self.total_bytes().saturating_sub(spared))
    }
}

/// Gives the start of SQLite's shared memory its blocks. SQLite maps that file, and writes only one byte of each page
/// first. Where blocks are smaller than pages, touching the rest on a full disk would kill the process with SIGBUS.
///
/// Closing the handle drops SQLite's locks on the file, so it must outlive every connection.
#[cfg(target_os = "linux")]
pub fn allocate_shared_memory(path: &std::path::Path) -> Option<File> {
    /// It indexes a log of 256 MiB.
    const SHARED_MEMORY_BYTES: u64 = MIB / 2;
    let file = File::options().write(true).open(path).ok()?;
    // Some file systems cannot do this, and on those nothing else would help.
    let _ = rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::KEEP_SIZE, 0, SHARED_MEMORY_BYTES);
    Some(file)
}

#[cfg(not(target_os = "linux"))]
pub fn allocate_shared_memory(_: &std::path::Path) -> Option<File> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_leaves_room_for_the_log_and_never_takes_the_reserve() {
        for free_bytes in (0..40 * MIB).step_by(99_999) {
            let held = FreeSpace { free_bytes, reserved_bytes: RESERVE_BYTES };
            let let_go = FreeSpace { free_bytes: free_bytes + RESERVE_BYTES, reserved_bytes: 0 };
            let [append, bulk] = [false, true].map(|is_bulk| held.growth_bytes(is_bulk).unwrap());
            assert!(append == 0 || append + WAL_BYTES <= free_bytes);
            assert!(bulk == 0 || bulk < append);
            assert_eq!(let_go.growth_bytes(false), Some(append));
        }
    }
}
