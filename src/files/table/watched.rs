//! Keeps the libraries that read a workbook within the memory limit.
//!
//! They hold each cell and each table of texts whole, however large it unpacks, and cannot be told to stop. But they
//! have to come back for more packed bytes. So those are handed out a few at a time, each time with room for what may follow.

use std::{
    cell::RefCell,
    io::{self, Cursor, Read, Seek, SeekFrom},
};

use bytesize::ByteSize;

use crate::{
    files::{
        FileError, MakeRoom,
        room::{self, make_room_for_file},
    },
    limits, memory,
};

/// Deflate unpacks this to about 1 MiB at most.
const PACKED_BYTES_PER_READ: usize = 1 << 10;

/// Reads a workbook into memory. `what` names it in a refusal.
pub fn read_whole(input: impl Read, what: &str, make_room: MakeRoom) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    room::read_to_end(input.take(limits::XLSX_BYTES + 1), &mut bytes, make_room)?;
    if bytes.len() as u64 > limits::XLSX_BYTES { Err(too_large(what, limits::XLSX_BYTES)) } else { Ok(bytes) }
}

pub fn too_large(what: &str, limit_bytes: u64) -> FileError {
    FileError::TooLarge(format!("the limit for {what} is {}. Save the sheet as CSV", ByteSize(limit_bytes)))
}

pub struct MemoryWatch<'a> {
    pub make_room: MakeRoom<'a>,
    /// The libraries pass a failed read on as text, or not at all, so the real cause waits here.
    refusal: RefCell<Option<FileError>>,
}

impl<'a> MemoryWatch<'a> {
    pub fn new(make_room: MakeRoom<'a>) -> MemoryWatch<'a> {
        MemoryWatch { make_room, refusal: RefCell::default() }
    }

    pub fn into_refusal(self) -> Option<FileError> {
        self.refusal.into_inner()
    }

    /// Makes room for the largest buffer to double, or to be copied twice. Whoever knows that the buffers so far have
    /// stopped growing calls `memory::forget_largest_block`.
    fn make_room_to_grow(&self) -> io::Result<()> {
        let mut refusal = self.refusal.borrow_mut();
        if refusal.is_none() {
            *refusal = make_room_for_file(self.make_room, 2 * memory::largest_block_bytes()).err();
        }
        refusal.as_ref().map_or(Ok(()), |refusal| Err(io::Error::other(refusal.to_string())))
    }
}

/// The bytes of a workbook.
pub struct WatchedBytes<'a> {
    pub bytes: Cursor<Vec<u8>>,
    pub watch: &'a MemoryWatch<'a>,
}

impl Read for WatchedBytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.watch.make_room_to_grow()?;
        let length = buffer.len().min(PACKED_BYTES_PER_READ);
        self.bytes.read(&mut buffer[..length])
    }
}

impl Seek for WatchedBytes<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
