//! One file: the items' bytes, an entry of a fixed size for each, and the number of entries.
//!
//! It is never synced, since every entry and every part has a checksum. It is written once, and only erased afterwards.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    ops::Range,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::item::{Contents, Entry, Fingerprint, Item, RecentlyDecoded};

pub const EXTENSION: &str = "days";
/// A checksum, and room for an entry of 16 parts.
const ENTRY_BYTES: usize = 208;
/// It seeds the entries' checksums. A release that lays items out otherwise changes it, and so discards older files.
const LAYOUT: u64 = 1;

/// What the segments of one cache have in common.
pub struct Shared {
    pub has_damage: AtomicBool,
    pub recently_decoded: RecentlyDecoded,
}

pub struct Segment {
    pub path: PathBuf,
    pub file: File,
    pub shared: Arc<Shared>,
    pub is_damaged: AtomicBool,
}

fn encode(entry: &Entry) -> io::Result<[u8; ENTRY_BYTES]> {
    let mut bytes = [0; ENTRY_BYTES];
    let (checksum, rest) = bytes.split_at_mut(8);
    postcard::to_slice(entry, rest).map_err(io::Error::other)?;
    checksum.copy_from_slice(&xxh3_64_with_seed(rest, LAYOUT).to_le_bytes());
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Option<Entry> {
    let (checksum, rest) = bytes.split_first_chunk()?;
    (xxh3_64_with_seed(rest, LAYOUT) == u64::from_le_bytes(*checksum)).then(|| postcard::from_bytes(rest).ok())?
}

impl Segment {
    /// Writes a file that only its owner can read. After a failure nothing is left of it.
    pub fn write(
        folder: &Path,
        shared: &Arc<Shared>,
        items: impl Iterator<Item = (Fingerprint, Contents)>,
    ) -> io::Result<Vec<Item>> {
        let suffix = format!(".{EXTENSION}");
        let file = tempfile::Builder::new().prefix("").suffix(&suffix).rand_bytes(12).tempfile_in(folder)?;
        let (mut out, mut entries, mut end) = (BufWriter::with_capacity(256 << 10, file.as_file()), Vec::new(), 0);
        for (fingerprint, contents) in items {
            contents.parts.iter().try_for_each(|part| out.write_all(part))?;
            let entry = Entry::new(&contents, fingerprint, end);
            end = entry.in_file().end;
            entries.push(Some(entry));
        }
        entries.iter().flatten().try_for_each(|entry| out.write_all(&encode(entry)?))?;
        out.write_all(&(entries.len() as u32).to_le_bytes())?;
        out.flush()?;
        drop(out);
        let (file, path) = file.keep()?;
        Ok(Segment::items(path, file, shared, end, entries))
    }

    /// It fails if any entry is damaged, since nothing could erase that item.
    pub fn open(path: &Path, shared: &Arc<Shared>) -> io::Result<Vec<Item>> {
        let (file, mut count) = (File::options().read(true).write(true).open(path)?, [0; 4]);
        let end = file.metadata()?.len().checked_sub(4).ok_or(io::ErrorKind::UnexpectedEof)?;
        file.read_exact_at(&mut count, end)?;
        let index_bytes = u64::from(u32::from_le_bytes(count)) * ENTRY_BYTES as u64;
        let start = end.checked_sub(index_bytes).ok_or(io::ErrorKind::UnexpectedEof)?;
        let mut index = vec![0; index_bytes as usize];
        file.read_exact_at(&mut index, start)?;
        let entry = |bytes: &[u8]| if bytes == [0; ENTRY_BYTES] { Some(None) } else { decode(bytes).map(Some) };
        let entries = index.chunks(ENTRY_BYTES).map(entry).collect::<Option<_>>().ok_or(io::ErrorKind::InvalidData)?;
        Ok(Segment::items(path.into(), file, shared, start, entries))
    }

    fn items(path: PathBuf, file: File, shared: &Arc<Shared>, index: u64, entries: Vec<Option<Entry>>) -> Vec<Item> {
        let segment = Arc::new(Segment { path, file, shared: shared.clone(), is_damaged: false.into() });
        let offsets = (index..).step_by(ENTRY_BYTES);
        entries
            .into_iter()
            .zip(offsets)
            .filter_map(|(entry, at)| Some(Item::new(segment.clone(), at, entry?)))
            .collect()
    }

    pub fn mark_damaged(&self, why: &io::Error) {
        let is_known = self.is_damaged.swap(true, SeqCst);
        self.shared.has_damage.store(true, SeqCst);
        if !is_known {
            tracing::warn!(file = %self.path.display(), %why, "a file of the cache is damaged, and will be made anew");
        }
    }

    /// Leaves no byte of an item. The file goes with its last one.
    pub fn erase(item: Item) -> io::Result<()> {
        if Arc::strong_count(&item.segment) == 1 {
            return item.segment.remove();
        }
        // The bytes go first, since nothing would find them without their entry.
        item.segment.zero(item.entry.in_file())?;
        item.segment.zero(item.entry_offset..item.entry_offset + ENTRY_BYTES as u64)
    }

    pub fn remove(&self) -> io::Result<()> {
        std::fs::remove_file(&self.path)
            .or_else(|why| if why.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(why) })
    }

    /// Where the file system can, this also gives the space back.
    fn zero(&self, Range { start, end }: Range<u64>) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{FallocateFlags, fallocate};
            if fallocate(&self.file, FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE, start, end - start).is_ok()
            {
                return Ok(());
            }
        }
        self.file.write_all_at(&vec![0; (end - start) as usize], start)
    }
}
