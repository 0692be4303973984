//! The commands on keys, and their answers.

use std::ops::Range;

use super::views::Views;
use crate::{
    bits::Bits,
    ledger::{
        BitmapKey, Name, Priority,
        access::stored_key::Restrictions,
        bitmaps::{
            combination::BitOperation,
            fields::{FieldAction, FieldOperation},
        },
    },
};

#[derive(Debug)]
pub enum KeyCommand {
    GetBit(BitmapKey, u32),
    Get(BitmapKey),
    Read(BitmapKey, Read),
    Write(BitmapKey, Write),
    /// GETDEL and GETEX, which answer as GET does.
    GetAnd(BitmapKey, AfterGet),
    /// MGET.
    GetEach(Vec<BitmapKey>),
    /// MSET, and MSETNX.
    SetEach {
        keys: Vec<BitmapKey>,
        values: Vec<Vec<u8>>,
        only_if_missing: bool,
    },
    /// The source, and the target.
    Copy([BitmapKey; 2], Copying),
    /// EXISTS.
    CountExisting(Vec<BitmapKey>),
    Delete(Vec<BitmapKey>),
    BitOp {
        operation: BitOperation,
        target: BitmapKey,
        sources: Vec<BitmapKey>,
    },
    Keys(KeyFilter),
    Scan {
        cursor: u64,
        count: u64,
        filter: KeyFilter,
    },
    /// DBSIZE.
    CountAll,
    Flush,
}

#[derive(Debug)]
pub enum Read {
    BitCount(Option<BitRange>),
    BitPosition(bool, BitRange),
    /// A BITFIELD whose operations only read.
    Fields(Vec<FieldOperation>),
    Length,
    Bytes(BitRange),
    Type,
    /// The time left, in units of this many milliseconds.
    TimeToLive(i64),
    /// The time since 1970 at which it expires, in the same way.
    ExpiryTime(i64),
}

#[derive(Debug)]
pub enum Write {
    Bit(u32, bool),
    Fields(Vec<FieldOperation>),
    String(Vec<u8>, SetOptions),
    /// SETRANGE at this byte, or else APPEND.
    Bytes(Option<u64>, Vec<u8>),
    Expire(Expiry, ExpiryCondition),
    Persist,
}

#[derive(Debug)]
pub enum AfterGet {
    Delete,
    Write(Write),
    /// Redis judges the time only for a key that exists.
    Refuse(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Copying {
    Rename,
    RenameIfFree,
    Copy { replaces: bool },
}

/// A part of a string. A negative index counts from the end, and both ends are included.
#[derive(Clone, Copy, Debug, Default)]
pub struct BitRange {
    pub start: i64,
    /// `None` is the end of the string.
    pub end: Option<i64>,
    /// The indices count bits, and not bytes.
    pub in_bits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expiry {
    AfterMillis(i64),
    /// Since 1970.
    AtMillis(i64),
}

/// NX, XX, GT and LT. Each that is set has to hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExpiryCondition {
    pub has_none: bool,
    pub has_one: bool,
    pub is_later: bool,
    pub is_sooner: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetCondition {
    Missing,
    Existing,
}

#[derive(Debug, Default)]
pub struct SetOptions {
    pub only_if: Option<SetCondition>,
    pub expiry: Option<Expiry>,
    pub keeps_expiry: bool,
    pub answers_old: bool,
    /// With 1 or 0, as SETNX does.
    pub answers_whether: bool,
}

#[derive(Debug, Default)]
pub struct KeyFilter {
    pub glob: Option<Vec<u8>>,
    /// SCAN asked for another type than strings, which no key has.
    pub wants_other_type: bool,
}

impl KeyCommand {
    /// A BITFIELD is a read unless it has an operation that writes.
    pub fn fields(key: BitmapKey, operations: Vec<FieldOperation>) -> KeyCommand {
        if operations.iter().all(|operation| operation.action == FieldAction::Get) {
            KeyCommand::Read(key, Read::Fields(operations))
        } else {
            KeyCommand::Write(key, Write::Fields(operations))
        }
    }

    pub fn writes(&self) -> bool {
        matches!(self, Self::Flush) || !self.written_keys().is_empty()
    }

    /// The keys that it may write, whether or not it then does.
    pub fn written_keys(&self) -> &[BitmapKey] {
        match self {
            Self::Write(key, _) | Self::GetAnd(key, _) | Self::BitOp { target: key, .. } => std::slice::from_ref(key),
            Self::Copy([_, target], Copying::Copy { .. }) => std::slice::from_ref(target),
            Self::Copy(both, _) => both,
            Self::Delete(keys) | Self::SetEach { keys, .. } => keys,
            _ => &[],
        }
    }

    /// False for a command that may run when memory is full.
    pub fn adds_data(&self) -> bool {
        match self {
            Self::Write(_, write) => !matches!(write, Write::Expire(..) | Write::Persist),
            _ => matches!(self, Self::BitOp { .. } | Self::SetEach { .. } | Self::Copy(_, Copying::Copy { .. })),
        }
    }

    pub fn priority(&self, views: &Views) -> Priority {
        match self {
            Self::Write(key, Write::Bit(_, true)) if views.find(key).is_some() => Priority::SignIn,
            _ => Priority::Other,
        }
    }
}

impl Restrictions {
    /// A view shows all the users of its activity, so a key for a group reaches none.
    pub(super) fn reaches_views_of(&self, activity: &Name) -> bool {
        self.group.is_none() && self.reaches_activity(activity.as_str())
    }

    /// True if the command names no key outside them. The commands that list keys leave such keys out themselves.
    pub fn reaches_keys_of(&self, command: &KeyCommand, views: &Views) -> bool {
        let reaches = |key: &BitmapKey| match views.find(key) {
            Some(view) => self.reaches_views_of(view.activity),
            None => self.reaches_bitmap(key.as_ref()),
        };
        match command {
            _ if !self.narrows_data() => true,
            KeyCommand::GetBit(key, _)
            | KeyCommand::Get(key)
            | KeyCommand::GetAnd(key, _)
            | KeyCommand::Read(key, _)
            | KeyCommand::Write(key, _) => reaches(key),
            KeyCommand::GetEach(keys)
            | KeyCommand::CountExisting(keys)
            | KeyCommand::Delete(keys)
            | KeyCommand::SetEach { keys, .. } => keys.iter().all(reaches),
            KeyCommand::Copy(both, _) => both.iter().all(reaches),
            KeyCommand::BitOp { target, sources, .. } => reaches(target) && sources.iter().all(reaches),
            KeyCommand::Keys(_) | KeyCommand::Scan { .. } | KeyCommand::CountAll => true,
            KeyCommand::Flush => false,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    Nil,
    Status(&'static str),
    Integer(i64),
    Key(BitmapKey),
    /// These bytes of a set's Redis string. They are only made as they are sent, since there may be 512 MiB of them.
    String(Bits, Range<u64>),
    List(Vec<Answer>),
    Error(KeyError),
}

impl Answer {
    pub const OK: Answer = Answer::Status("OK");
}

impl From<bool> for Answer {
    fn from(value: bool) -> Answer {
        Answer::Integer(value.into())
    }
}

impl From<u64> for Answer {
    fn from(count: u64) -> Answer {
        Answer::Integer(count as i64)
    }
}

/// Why one command was refused. It changed nothing, and the commands after it still run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum KeyError {
    #[error("{0}")]
    Invalid(String),
    #[error("this key is a view of the activity `{0}`, which only SETBIT and DEL can change")]
    IsView(Name),
    #[error("{0}")]
    NeedsAdmin(&'static str),
    #[error("this key has no permissions to access one of the keys used as arguments")]
    OutOfReach,
    #[error("command not allowed when used memory > 'maxmemory'.")]
    MemoryFull,
    #[error("other writes kept changing its keys while this was being prepared, and it changed nothing")]
    Busy,
}
