//! The file of the fast log: a header, and then a record for each batch.
//!
//! Each takes whole blocks, so that a torn write harms no other. The file has its full size from the start, so that a sync
//! has only those blocks to write. Numbers are little-endian, and have eight bytes.
//!
//! | part | contents |
//! |---|---|
//! | header | `MAGIC`, and the file's id |
//! | record | the XXH3 of the rest under the seed, the body's length, the batch's number and hash, and the body |

use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::{FileExt, OpenOptionsExt},
    path::Path,
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::store::{PlainBatch, Position};

/// A larger file would be emptied less often, and hold up writes for longer each time.
pub const FILE_BYTES: usize = 512 << 10;
const BLOCK_BYTES: usize = 4_096;
const MAGIC: &[u8; 16] = b"daybit fast log\n";
const CHECKSUM_BYTES: usize = 8;
const RECORD_HEAD_BYTES: usize = 32;

fn record_bytes(body_bytes: usize) -> usize {
    (RECORD_HEAD_BYTES + body_bytes).next_multiple_of(BLOCK_BYTES)
}

/// Zeros at an address that a write past the system's cache can take them from.
fn zeroed_blocks(buffer: &mut Vec<u8>, bytes: usize) -> &mut [u8] {
    buffer.clear();
    buffer.resize(bytes + BLOCK_BYTES, 0);
    let start = buffer.as_ptr().addr().next_multiple_of(BLOCK_BYTES) - buffer.as_ptr().addr();
    &mut buffer[start..][..bytes]
}

pub struct LogFile {
    file: File,
    pub id: u64,
    /// Where the next record goes.
    end: usize,
    buffer: Vec<u8>,
}

impl LogFile {
    /// Returns once the file and its name are durable. It takes the place of no other file.
    pub fn create(path: &Path, id: u64) -> io::Result<LogFile> {
        let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
        // Going past the system's cache is half of the gain. Where that is refused, the log is only slower.
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::DIRECT);
        let log = LogFile { file, id, end: BLOCK_BYTES, buffer: Vec::new() };
        log.fill(path).inspect_err(|_| drop(fs::remove_file(path))).map(|()| log)
    }

    fn fill(&self, path: &Path) -> io::Result<()> {
        let mut buffer = Vec::new();
        let (header, rest) = zeroed_blocks(&mut buffer, FILE_BYTES).split_at_mut(BLOCK_BYTES);
        let start = [&MAGIC[..], &self.id.to_le_bytes()].concat();
        header[..start.len()].copy_from_slice(&start);
        // With two writes, a disk that needs larger blocks fails here, and not with the first batch.
        self.file.write_all_at(header, 0)?;
        self.file.write_all_at(rest, BLOCK_BYTES as u64)?;
        self.file.sync_all()?;
        path.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
    }

    pub fn has_room_for(&self, batch: &PlainBatch) -> bool {
        self.end + record_bytes(batch.sealed_body.len()) <= FILE_BYTES
    }

    /// Returns once the batch is durable.
    pub fn append(&mut self, PlainBatch { position, sealed_body }: &PlainBatch, seed: u64) -> io::Result<()> {
        let blocks = zeroed_blocks(&mut self.buffer, record_bytes(sealed_body.len()));
        let (checksum, rest) = blocks[..RECORD_HEAD_BYTES + sealed_body.len()].split_at_mut(CHECKSUM_BYTES);
        let (head, body) = rest.split_at_mut(RECORD_HEAD_BYTES - CHECKSUM_BYTES);
        head.copy_from_slice([body.len() as u64, position.seq, position.hash].map(u64::to_le_bytes).as_flattened());
        body.copy_from_slice(sealed_body);
        checksum.copy_from_slice(&xxh3_64_with_seed(rest, seed).to_le_bytes());
        self.file.write_all_at(blocks, self.end as u64)?;
        self.file.sync_data()?;
        self.end += blocks.len();
        Ok(())
    }

    /// The next record overwrites the first. It must have a new seed.
    pub fn start_over(&mut self) {
        self.end = BLOCK_BYTES;
    }

    #[cfg(test)]
    pub fn make_writes_fail(&mut self) {
        self.file = File::open("/dev/null").unwrap();
    }
}

/// What a process that has ended left in the file.
pub struct LeftFile(Vec<u8>);

impl LeftFile {
    /// `None` if there is none, or if it is another program's.
    pub fn read(path: &Path) -> io::Result<Option<LeftFile>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(FILE_BYTES as u64).read_to_end(&mut bytes)?;
        // A crash while it was being made can leave it empty, or with only zeros.
        Ok((bytes.iter().all(|byte| *byte == 0) || bytes.starts_with(MAGIC)).then_some(LeftFile(bytes)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn record_at(&self, start: usize, seed: u64) -> Option<PlainBatch> {
        let record = self.0.get(start..)?;
        let [checksum, length, seq, hash] = *record.as_chunks().0.first_chunk()?;
        let [checksum, length, seq, hash] = [checksum, length, seq, hash].map(u64::from_le_bytes);
        let body = record[RECORD_HEAD_BYTES..].get(..usize::try_from(length).ok()?)?;
        let is_intact = xxh3_64_with_seed(&record[CHECKSUM_BYTES..RECORD_HEAD_BYTES + body.len()], seed) == checksum;
        is_intact.then(|| PlainBatch { position: Position { seq, hash }, sealed_body: body.into() })
    }

    /// The batches that follow `last`, or what is wrong with the file.
    pub fn batches(&self, id: u64, seed: u64, mut last: Position) -> Result<Vec<PlainBatch>, String> {
        if self.0.len() < FILE_BYTES {
            return Err("it is cut short".into());
        }
        if !self.0[MAGIC.len()..].starts_with(&id.to_le_bytes()) {
            return Err("it is not the one that was in use".into());
        }
        let (mut batches, mut end) = (Vec::new(), BLOCK_BYTES);
        while let Some(batch) = self.record_at(end, seed) {
            last = last.next(0, &batch.sealed_body);
            if batch.position != last {
                return Err("it does not continue the journal".into());
            }
            end += record_bytes(batch.sealed_body.len());
            batches.push(batch);
        }
        // A crash can tear only the last record.
        if (end..FILE_BYTES).step_by(BLOCK_BYTES).any(|start| self.record_at(start, seed).is_some()) {
            return Err(format!("its record {} is damaged", batches.len() + 1));
        }
        Ok(batches)
    }
}
