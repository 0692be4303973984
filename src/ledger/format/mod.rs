//! What is stored, as bytes. Each format version has types of its own, which never change once they are released.
//!
//! A value is written in the lowest version that can hold it. So an older daybit can read a database until a feature
//! that it lacks is used, and can then say exactly what it cannot read.

mod v1;
mod v2;

use std::io::{self, BufRead, Write};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
pub use v1::{BackupAuditRow, BackupFrame};

use super::{
    Event, Record, RecordKey,
    commands::{AuditDetails, AuditNote},
    feed::FeedRow,
};

pub const FIRST_VERSION: u8 = 1;
/// The highest version that this build can read.
pub const LATEST_VERSION: u8 = 2;

/// A value of any later version than the first starts with this byte and then its version. No value of version 1
/// starts with it: they start with a small variant number, or with a time that is not negative.
const VERSION_MARKER: u8 = 0x7F;

/// The type in which one format version stores a `T`.
pub trait Layout<T>: Sized {
    /// `None` if this version cannot hold the value.
    fn from_domain(value: &T) -> Option<Self>;

    /// `None` if the stored value is not one that daybit could have written.
    fn into_domain(self) -> Option<T>;
}

/// A type that is stored by itself, with its layout in each version.
pub trait Stored: Sized {
    type V1: Layout<Self> + Serialize + DeserializeOwned;
    type V2: Layout<Self> + Serialize + DeserializeOwned;
}

impl Stored for Event {
    type V1 = v1::Event;
    type V2 = v2::Event;
}

impl Stored for RecordKey {
    type V1 = v1::RecordKey;
    type V2 = v2::RecordKey;
}

impl Stored for Record {
    type V1 = v1::Record;
    type V2 = v2::Record;
}

impl Stored for AuditNote {
    type V1 = v1::AuditNote;
    type V2 = Unchanged;
}

impl Stored for AuditDetails {
    type V1 = Unchanged;
    type V2 = v2::AuditDetails;
}

impl Stored for FeedRow {
    type V1 = Unchanged;
    type V2 = v2::FeedRow;
}

/// The layout of a type that gained nothing in some version, or did not exist yet, and is never written in it.
#[derive(Serialize, Deserialize)]
pub enum Unchanged {}

impl<T> Layout<T> for Unchanged {
    fn from_domain(_: &T) -> Option<Unchanged> {
        None
    }

    fn into_domain(self) -> Option<T> {
        None
    }
}

/// The version that one encoded value is in.
pub fn version_of(encoded: &[u8]) -> u8 {
    match encoded {
        [VERSION_MARKER, version, ..] => *version,
        _ => FIRST_VERSION,
    }
}

fn write_layout(layout: &impl Serialize, out: impl Write) -> io::Result<()> {
    postcard::to_io(layout, out).map(drop).map_err(io::Error::other)
}

/// Gives the version that the value was written in.
pub fn write<T: Stored>(value: &T, mut out: impl Write) -> io::Result<u8> {
    if let Some(layout) = T::V1::from_domain(value) {
        return write_layout(&layout, out).map(|()| FIRST_VERSION);
    }
    let layout = T::V2::from_domain(value).expect("the latest version holds whatever the earlier ones cannot");
    out.write_all(&[VERSION_MARKER, 2])?;
    write_layout(&layout, out).map(|()| 2)
}

const IN_MEMORY: &str = "writing to memory cannot fail";

pub fn encode<T: Stored>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(value, &mut bytes).expect(IN_MEMORY);
    bytes
}

fn read<T, L: Layout<T> + DeserializeOwned>(bytes: &[u8]) -> Option<(T, &[u8])> {
    let (layout, rest) = postcard::take_from_bytes::<L>(bytes).ok()?;
    Some((layout.into_domain()?, rest))
}

/// The first value in `bytes`, and what follows it.
fn decode_first<T: Stored>(bytes: &[u8]) -> Option<(T, &[u8])> {
    match bytes {
        [VERSION_MARKER, 2, rest @ ..] => read::<T, T::V2>(rest),
        _ => read::<T, T::V1>(bytes),
    }
}

/// `None` unless the bytes are exactly one valid value.
pub fn decode<T: Stored>(bytes: &[u8]) -> Option<T> {
    decode_first(bytes).filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value)
}

/// Events, one after another, as a batch of the journal holds them.
#[derive(Clone)]
pub struct EncodedEvents {
    /// The highest version of any of them.
    pub version: u8,
    pub bytes: Vec<u8>,
}

impl Default for EncodedEvents {
    fn default() -> EncodedEvents {
        EncodedEvents { version: FIRST_VERSION, bytes: Vec::new() }
    }
}

impl EncodedEvents {
    pub fn push(&mut self, event: &Event) {
        self.version = self.version.max(write(event, &mut self.bytes).expect(IN_MEMORY));
    }
}

/// `None` unless the bytes are valid events, one after another.
pub fn decode_events(mut bytes: &[u8]) -> Option<Vec<Event>> {
    let mut events = Vec::new();
    while !bytes.is_empty() {
        let (event, rest) = decode_first(bytes)?;
        events.push(event);
        bytes = rest;
    }
    Some(events)
}

/// As `decode_events`, for events so large that their bytes should not be in memory beside them.
pub fn read_events(mut input: impl BufRead) -> Option<Vec<Event>> {
    /// It holds one text or one tile at a time. The longest is a chunk of ids, of half this size.
    const BUFFER_BYTES: usize = 1 << 20;
    let (mut events, mut buffer) = (Vec::new(), vec![0; BUFFER_BYTES]);
    while let Some(&first) = input.fill_buf().ok()?.first() {
        let mut marker = [VERSION_MARKER, FIRST_VERSION];
        if first == VERSION_MARKER {
            input.read_exact(&mut marker).ok()?;
        }
        events.push(match marker[1] {
            FIRST_VERSION => postcard::from_io::<v1::Event, _>((&mut input, &mut buffer)).ok()?.0.into_domain()?,
            2 => postcard::from_io::<v2::Event, _>((&mut input, &mut buffer)).ok()?.0.into_domain()?,
            _ => return None,
        });
    }
    Some(events)
}

impl BackupAuditRow {
    /// An entry's encoded details come before its note, so that the row has their version. They may be empty.
    pub fn new(seq: u64, activity: String, user: Option<u64>, note: &[u8], details: &[u8]) -> BackupAuditRow {
        BackupAuditRow { seq, activity, user, note: [details, note].concat() }
    }

    pub fn details_and_note(&self) -> (&[u8], &[u8]) {
        let note = decode_first::<AuditDetails>(&self.note).map_or(&self.note[..], |(_, note)| note);
        self.note.split_at(self.note.len() - note.len())
    }
}

impl BackupFrame {
    /// The highest version of the values inside.
    pub fn version(&self) -> u8 {
        match self {
            BackupFrame::Audit(rows) => rows.iter().map(|row| version_of(&row.note)).fold(FIRST_VERSION, u8::max),
            BackupFrame::Record { key, bytes } => record_version(key, bytes),
            BackupFrame::End { .. } => FIRST_VERSION,
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        write_layout(self, &mut bytes).expect(IN_MEMORY);
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<BackupFrame> {
        let (frame, rest) = postcard::take_from_bytes(bytes).ok()?;
        rest.is_empty().then_some(frame)
    }
}

/// The version that it takes to read an encoded record and its key.
pub fn record_version(key: &[u8], record: &[u8]) -> u8 {
    version_of(key).max(version_of(record))
}

impl<T, L: Layout<T>> Layout<Option<T>> for Option<L> {
    fn from_domain(value: &Option<T>) -> Option<Self> {
        match value {
            Some(value) => L::from_domain(value).map(Some),
            None => Some(None),
        }
    }

    fn into_domain(self) -> Option<Option<T>> {
        match self {
            Some(layout) => layout.into_domain().map(Some),
            None => Some(None),
        }
    }
}

impl<A, B, LA: Layout<A>, LB: Layout<B>> Layout<(A, B)> for (LA, LB) {
    fn from_domain((a, b): &(A, B)) -> Option<Self> {
        Some((LA::from_domain(a)?, LB::from_domain(b)?))
    }

    fn into_domain(self) -> Option<(A, B)> {
        Some((self.0.into_domain()?, self.1.into_domain()?))
    }
}

/// Short for `Layout::from_domain`.
fn stored<T, L: Layout<T>>(value: &T) -> Option<L> {
    L::from_domain(value)
}

fn all_stored<'a, T: 'a, L: Layout<T>>(values: impl IntoIterator<Item = &'a T>) -> Option<Vec<L>> {
    values.into_iter().map(L::from_domain).collect()
}

fn all_into_domain<T, C: FromIterator<T>>(layouts: Vec<impl Layout<T>>) -> Option<C> {
    layouts.into_iter().map(Layout::into_domain).collect()
}
