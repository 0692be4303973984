//! Reading the days of all-day events from an iCalendar file.
//!
//! - `calendar` turns the text into events, with the properties that decide their days.
//! - `moment` reads dates and times, and `event` finds an event's first day and length from them.
//! - `rule` expands an RRULE.
//! - `collect` puts each series together with its exceptions, and gathers the days.

mod calendar;
mod collect;
mod event;
mod moment;
mod rule;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeSet,
    io::{self, Read},
};

use bytesize::ByteSize;

use super::{
    FileError, MakeRoom,
    room::{make_room_for_file, read_to_end},
};
use crate::{ledger::Day, limits};

/// The memory that a byte of the file can take once it is parsed, if the file is all short lines.
const PARSED_BYTES_PER_BYTE: u64 = 32;

#[derive(Debug, Default)]
pub struct Holidays {
    pub days: BTreeSet<Day>,
    /// Entries that are no holidays: those with a time of day, cancelled or superseded ones, working days, and tasks.
    pub skipped: usize,
}

pub fn read_holidays(mut input: impl Read, make_room: MakeRoom) -> Result<Holidays, FileError> {
    let mut bytes = Vec::new();
    read_to_end(input.by_ref().take(limits::CALENDAR_BYTES + 1), &mut bytes, make_room)?;
    if bytes.len() as u64 > limits::CALENDAR_BYTES {
        // Most clients do not look for an answer until they have sent everything.
        io::copy(&mut input, &mut io::sink()).ok();
        return Err(FileError::TooLarge(format!("the limit for a calendar is {}", ByteSize(limits::CALENDAR_BYTES))));
    }
    make_room_for_file(make_room, bytes.len() as u64 * PARSED_BYTES_PER_BYTE)?;
    // This follows a byte order mark, also to UTF-16. Dates are ASCII, so a name in another encoding changes no day.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let text = icalendar::parser::unfold(&text);
    let holidays = collect::holidays_of(&calendar::read(&text)?)?;
    if holidays.days.is_empty() {
        return Err(FileError::Invalid(format!(
            "the calendar has no all-day event that takes place. Entries that were skipped, such as those with a time \
             of day and cancelled ones: {}",
            holidays.skipped
        )));
    }
    Ok(holidays)
}
