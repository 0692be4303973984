//! Finding the events in a calendar's unfolded text.
//!
//! `icalendar` parses each line. Its parser of whole files is not used, since that recurses as deep as a file nests,
//! and takes quadratic time on lines that end in a bare LF.

use icalendar::parser::Property;

use super::{event::Event, moment::Offsets};
use crate::{
    files::{FileError, error::quoted},
    limits,
};

/// The properties that name an event or decide its days. No other can change the result.
const EVENT_PROPERTIES: [&str; 15] = [
    "SUMMARY",
    "UID",
    "SEQUENCE",
    "STATUS",
    "DTSTART",
    "DTEND",
    "DURATION",
    "RRULE",
    "RDATE",
    "EXRULE",
    "EXDATE",
    "RECURRENCE-ID",
    "X-APPLE-SPECIAL-DAY",
    "X-MICROSOFT-CDO-ALLDAYEVENT",
    "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT",
];

#[derive(Default)]
pub struct Calendar<'a> {
    pub events: Vec<Event<'a>>,
    /// Tasks, journal entries, and whatever else is neither an event nor a time zone.
    pub other_entries: usize,
    pub offsets: Offsets,
    /// The components that have begun and not yet ended, outermost first.
    open: Vec<&'a str>,
}

/// Reads one calendar, or several that follow each other.
pub fn read(text: &str) -> Result<Calendar<'_>, FileError> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    if !lines.peek().is_some_and(|line| is(line, "BEGIN:VCALENDAR")) {
        return Err(FileError::Invalid("this is no iCalendar file: it does not start with BEGIN:VCALENDAR".into()));
    }
    let mut calendar = Calendar::default();
    for line in lines {
        calendar.add_line(line).map_err(|why| {
            let why = format!("the line {} {why}", quoted(line));
            match calendar.events.last().filter(|_| calendar.is_in("VEVENT")) {
                Some(event) => FileError::Invalid(format!("{}: {why}", event.name())),
                None => FileError::Invalid(why),
            }
        })?;
    }
    match calendar.open.last() {
        Some(name) => Err(FileError::Invalid(format!("the file is cut short: {} has no END", quoted(name)))),
        None => Ok(calendar),
    }
}

/// Names and keywords are the same in either case.
pub fn is(text: &str, keyword: &str) -> bool {
    text.eq_ignore_ascii_case(keyword)
}

impl<'a> Calendar<'a> {
    fn is_in(&self, component: &str) -> bool {
        self.open.last().is_some_and(|name| is(name, component))
    }

    fn add_line(&mut self, line: &'a str) -> Result<(), String> {
        let (head, value) = line.split_once(':').ok_or("is not of the form NAME:VALUE")?;
        let name = head.split(';').next().unwrap_or(head).trim_end();
        if self.open.is_empty() && !is(line, "BEGIN:VCALENDAR") {
            return Err("comes after END:VCALENDAR".into());
        } else if is(name, "BEGIN") {
            self.begin(value.trim_start())?;
        } else if is(name, "END") {
            if !self.is_in(value.trim_start()) {
                return Err(format!("comes before the END of {}", quoted(self.open.last().unwrap_or(&""))));
            }
            self.open.pop();
        } else if self.is_in("VEVENT") && EVENT_PROPERTIES.iter().any(|known| is(name, known)) {
            if line.matches(';').count() > limits::CALENDAR_LINE_PARTS {
                return Err(format!("has more than {} semicolons", limits::CALENDAR_LINE_PARTS));
            }
            let property = Property::try_from(line).map_err(|_| "is not a valid property")?;
            if let Some(event) = self.events.last_mut() {
                event.properties.push(property);
            }
        } else if is(name, "TZOFFSETTO") {
            self.offsets.add(value);
        } else if is(name, "CALSCALE") && !is(value, "GREGORIAN") {
            return Err("names a calendar other than the Gregorian one".into());
        } else if is(name, "METHOD") && is(value, "CANCEL") {
            return Err("cancels the file's events, and an import only adds holidays".into());
        }
        Ok(())
    }

    fn begin(&mut self, component: &'a str) -> Result<(), String> {
        let is_entry = self.open.len() == 1;
        if (is(component, "VEVENT") && !is_entry) || (is(component, "VCALENDAR") && !self.open.is_empty()) {
            return Err(format!("comes before the END of {}", quoted(self.open.last().unwrap_or(&""))));
        }
        if is(component, "VEVENT") {
            self.events.push(Event { number: self.events.len() + 1, properties: Vec::new() });
        } else if is_entry && !is(component, "VTIMEZONE") {
            self.other_entries += 1;
        }
        self.open.push(component);
        Ok(())
    }
}
