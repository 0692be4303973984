//! Some bytes in a file, which are checked each time that they are read.

use std::{
    any::Any,
    collections::VecDeque,
    fmt,
    ops::Range,
    os::unix::fs::FileExt,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::{faults, segment::Segment};

/// A hash that is long enough to stand for the contents.
pub type Fingerprint = [u8; 16];

pub struct Contents {
    /// How many things the bytes hold, which is known without reading them.
    pub count: u32,
    /// Up to 16, each of which can be read by itself.
    pub parts: Vec<Vec<u8>>,
}

impl Contents {
    pub fn fingerprint(&self) -> Fingerprint {
        let mut hasher = Xxh3Default::new();
        for part in &self.parts {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        hasher.digest128().to_le_bytes()
    }
}

/// What a segment's index says of an item.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub fingerprint: Fingerprint,
    count: u32,
    offset: u64,
    /// Where each ends within the item, and its checksum.
    parts: Box<[(u32, u32)]>,
}

impl Entry {
    pub fn new(contents: &Contents, fingerprint: Fingerprint, offset: u64) -> Entry {
        let parts = contents.parts.iter().scan(0, |end, part| {
            *end += part.len() as u32;
            Some((*end, xxh3_64(part) as u32))
        });
        Entry { fingerprint, count: contents.count, offset, parts: parts.collect() }
    }

    pub fn in_file(&self) -> Range<u64> {
        self.offset..self.offset + self.parts.last().map_or(0, |(end, _)| u64::from(*end))
    }

    fn start_of(&self, part: usize) -> u32 {
        part.checked_sub(1).map_or(0, |before| self.parts[before].0)
    }
}

type Decoded = dyn Any + Send + Sync;
type WithSize = (Arc<Decoded>, u64);

/// Keeps what was last decoded, since a loop over users comes back to the same items.
pub(super) struct RecentlyDecoded {
    most_bytes: u64,
    /// With the sum of their sizes.
    kept: Mutex<(VecDeque<WithSize>, u64)>,
}

impl RecentlyDecoded {
    pub fn new(most_bytes: u64) -> RecentlyDecoded {
        RecentlyDecoded { most_bytes, kept: Mutex::default() }
    }

    fn add(&self, value: Arc<Decoded>, size: u64) {
        let (values, bytes) = &mut *self.kept.lock();
        values.push_back((value, size));
        *bytes += size;
        while *bytes > self.most_bytes
            && let Some((_, size)) = values.pop_front()
        {
            *bytes -= size;
        }
    }

    pub fn clear(&self) {
        let old = std::mem::take(&mut *self.kept.lock());
        drop(old);
    }
}

pub struct Item {
    pub(super) segment: Arc<Segment>,
    /// Where its entry is in the file.
    pub(super) entry_offset: u64,
    pub(super) entry: Entry,
    decoded: Mutex<Option<Weak<Decoded>>>,
}

impl Item {
    pub(super) fn new(segment: Arc<Segment>, entry_offset: u64, entry: Entry) -> Item {
        Item { segment, entry_offset, entry, decoded: Mutex::default() }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.entry.fingerprint
    }

    pub fn count(&self) -> u32 {
        self.entry.count
    }

    pub fn bytes(&self) -> u64 {
        self.entry.in_file().end - self.entry.offset
    }

    pub fn part_bytes(&self, part: usize) -> usize {
        (self.entry.parts[part].0 - self.entry.start_of(part)) as usize
    }

    /// `into` is as long as the part. If the file does not have those bytes, this unwinds with `ReadFailed`.
    pub fn read(&self, part: usize, into: &mut [u8]) {
        faults::check_may_read();
        if let Err(error) = self.try_to_read(part, into) {
            self.segment.mark_damaged(&error);
            faults::fail();
        }
    }

    fn try_to_read(&self, part: usize, into: &mut [u8]) -> std::io::Result<()> {
        self.segment.file.read_exact_at(into, self.entry.offset + u64::from(self.entry.start_of(part)))?;
        let is_intact = xxh3_64(into) as u32 == self.entry.parts[part].1;
        if is_intact { Ok(()) } else { Err(std::io::Error::other("its checksum is wrong")) }
    }

    pub(super) fn is_intact(&self) -> bool {
        (0..self.entry.parts.len()).all(|part| self.try_to_read(part, &mut vec![0; self.part_bytes(part)]).is_ok())
    }

    /// What `decode` makes of an item of one part. It is kept for a while.
    pub fn decoded<T: Any + Send + Sync>(&self, decode: impl FnOnce(&[u8]) -> T) -> Arc<T> {
        let kept = self.decoded.lock().as_ref().and_then(Weak::upgrade);
        kept.and_then(|kept| kept.downcast().ok()).unwrap_or_else(|| {
            let mut bytes = vec![0; self.part_bytes(0)];
            self.read(0, &mut bytes);
            let value = Arc::new(decode(&bytes));
            let shared: Arc<Decoded> = value.clone();
            *self.decoded.lock() = Some(Arc::downgrade(&shared));
            self.segment.shared.recently_decoded.add(shared, self.bytes());
            value
        })
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} bytes in {}", self.bytes(), self.segment.path.display())
    }
}
