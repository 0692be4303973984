//! A punch terminal: how it is set up, and what has been seen of it.

use std::{fmt, str::FromStr};

use compact_str::CompactString;

use super::stored_key::check_door_name;
use crate::{
    ledger::{AddressRange, Day, Name, Refusal, Timestamp, Zone, serde_as_text},
    limits,
};

/// The serial number that a terminal gives in each request. It is sent back in a line of text, so it is visible ASCII.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Serial(CompactString);

impl FromStr for Serial {
    type Err = String;

    fn from_str(text: &str) -> Result<Serial, String> {
        let is_valid = (1..=limits::SERIAL_CHARS).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_graphic())
            && !matches!(text, "." | "..");
        let why = || format!("a serial has 1 to {} ASCII letters, digits or signs", limits::SERIAL_CHARS);
        is_valid.then(|| Serial(text.into())).ok_or_else(why)
    }
}

impl fmt::Display for Serial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

serde_as_text!(Serial);

#[derive(Clone, Debug, PartialEq)]
pub struct TerminalSetup {
    pub activity: Name,
    pub allow_from: Vec<AddressRange>,
    pub name: Option<String>,
    /// The zone of its clock. `None` is the activity's, whichever that is.
    pub time_zone: Option<Zone>,
    /// Punches of earlier days are rejected.
    pub since: Option<Day>,
}

impl TerminalSetup {
    pub fn check(&self) -> Result<(), Refusal> {
        if self.allow_from.is_empty() {
            let why = "`allow_from` cannot be empty: a terminal is known only by its serial and its address";
            return Err(Refusal::Invalid(why.into()));
        }
        self.name.as_deref().map_or(Ok(()), check_door_name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TerminalStatus {
    pub last_seen: Option<Timestamp>,
    /// Lines that were taken, and that were rejected. One that is sent again counts again.
    pub punches: u64,
    pub rejected: u64,
    /// The offset from UTC that its last handshake gave it, in minutes.
    pub offset_given: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Terminal {
    pub setup: TerminalSetup,
    pub status: TerminalStatus,
}

/// A line of a terminal's log that can never count.
#[derive(Clone, Debug, PartialEq)]
pub struct RejectedLine<User> {
    /// Whom it names, so that it goes when they are erased: their id, or once it is recorded their number.
    pub user: Option<User>,
    pub line: String,
    pub reason: String,
}
