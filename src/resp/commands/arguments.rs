//! A command's arguments, taken one at a time as what each should be.

use compact_str::CompactString;

use super::{BadCommand, Command};
use crate::{
    ledger::BitmapKey,
    limits,
    resp::{parser::parse_integer, reply::Reply},
};

pub type Parsed<T = Command> = Result<T, BadCommand>;

pub fn bad(why: impl std::fmt::Display) -> BadCommand {
    BadCommand::Arguments(Reply::error(why))
}

pub fn syntax_error() -> BadCommand {
    bad("syntax error")
}

pub fn integer(text: &[u8]) -> Parsed<i64> {
    parse_integer(text).ok_or_else(|| bad("value is not an integer or out of range"))
}

/// An option or a subcommand, in lower case. Text that is too long to be one is cut short.
pub fn word(text: &[u8]) -> CompactString {
    text.iter().take(24).map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

pub struct Arguments {
    pub command_name: &'static str,
    rest: std::vec::IntoIter<Vec<u8>>,
}

impl Arguments {
    pub fn after_name(command_name: &'static str, all: Vec<Vec<u8>>) -> Arguments {
        let mut rest = all.into_iter();
        rest.next();
        Arguments { command_name, rest }
    }

    pub fn left(&self) -> usize {
        self.rest.len()
    }

    pub fn next(&mut self) -> Option<Vec<u8>> {
        self.rest.next()
    }

    pub fn all(&mut self) -> Vec<Vec<u8>> {
        self.rest.by_ref().collect()
    }

    pub fn bytes(&mut self) -> Parsed<Vec<u8>> {
        self.next().ok_or_else(syntax_error)
    }

    pub fn word(&mut self) -> Option<CompactString> {
        self.next().map(|text| word(&text))
    }

    pub fn integer(&mut self) -> Parsed<i64> {
        integer(&self.bytes()?)
    }

    pub fn key(&mut self) -> Parsed<BitmapKey> {
        Ok(self.short_bytes()?[..].into())
    }

    /// A key, or a glob for keys.
    pub fn short_bytes(&mut self) -> Parsed<Vec<u8>> {
        let bytes = Some(self.bytes()?).filter(|bytes| bytes.len() <= limits::KEY_BYTES);
        bytes.ok_or_else(|| bad(format!("a key has at most {} bytes", limits::KEY_BYTES)))
    }

    /// All that are left.
    pub fn keys(&mut self) -> Parsed<Vec<BitmapKey>> {
        (0..self.left()).map(|_| self.key()).collect()
    }
}
