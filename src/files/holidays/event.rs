//! One event: whether it takes whole days, on which it starts, and how many it lasts.

use chrono::NaiveDate;
use icalendar::parser::Property;

use super::{
    calendar::is,
    moment::{Moment, Offsets},
};
use crate::files::{FileError, error::quoted};

const NOT_MIDNIGHT: &str = "is not at midnight, though the event takes whole days";
const MINUTES_PER_DAY: i64 = 24 * 60;

pub struct Event<'a> {
    /// Its place in the file, from 1.
    pub number: usize,
    pub properties: Vec<Property<'a>>,
}

impl Event<'_> {
    /// How a message refers to it.
    pub fn name(&self) -> String {
        match self.values("SUMMARY").find(|summary| !summary.is_empty()) {
            Some(summary) => format!("the event {}", quoted(summary)),
            None => format!("event number {}", self.number),
        }
    }

    pub fn refusal(&self, property: &str, why: impl AsRef<str>) -> FileError {
        FileError::Invalid(format!("{}: {property} {}", self.name(), why.as_ref()))
    }

    fn named(&self, name: &'static str) -> impl Iterator<Item = &Property<'_>> {
        self.properties.iter().filter(move |property| is(property.name.as_str(), name))
    }

    pub fn values(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.named(name).map(|property| property.val.as_str().trim())
    }

    pub fn says(&self, name: &'static str, keyword: &str) -> bool {
        self.values(name).any(|value| is(value, keyword))
    }

    pub fn has_parameter(&self, name: &'static str, parameter: &str) -> bool {
        self.named(name).flat_map(|property| &property.params).any(|given| is(given.key.as_str(), parameter))
    }

    /// The value of a property that an event has at most once.
    pub fn single(&self, name: &'static str) -> Result<Option<&str>, FileError> {
        let mut values = self.values(name);
        let first = values.next();
        if values.any(|other| Some(other) != first) { Err(self.refusal(name, "is given twice")) } else { Ok(first) }
    }

    fn moment(&self, name: &'static str) -> Result<Option<Moment>, FileError> {
        self.single(name)?.map(str::parse::<Moment>).transpose().map_err(|why| self.refusal(name, why))
    }

    /// The days that RDATE, EXDATE or RECURRENCE-ID lists.
    pub fn days_in(&self, name: &'static str, offsets: &Offsets) -> Result<Vec<NaiveDate>, FileError> {
        let day_of = |text: &str| {
            if text.contains('/') {
                return Err(format!("{} is a period, which cannot be expanded: list dates", quoted(text)));
            }
            text.parse::<Moment>()?.day_begun(offsets).ok_or_else(|| format!("{} {NOT_MIDNIGHT}", quoted(text)))
        };
        let days = self.values(name).flat_map(|list| list.split(',')).map(day_of);
        days.collect::<Result<_, _>>().map_err(|why| self.refusal(name, why))
    }

    /// `None` for an event with a time of day.
    pub fn first_day(&self, offsets: &Offsets) -> Result<Option<NaiveDate>, FileError> {
        let start = self.moment("DTSTART")?.ok_or_else(|| self.refusal("DTSTART", "is missing"))?;
        let is_all_day = matches!(start, Moment::Date(_))
            || self.says("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE")
            || self.says("X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT", "TRUE");
        is_all_day.then(|| start.day_begun(offsets).ok_or_else(|| self.refusal("DTSTART", NOT_MIDNIGHT))).transpose()
    }

    /// An event with no end lasts a day. So does one that ends on its first day, as many published calendars have it.
    pub fn length_days(&self, first_day: NaiveDate, offsets: &Offsets) -> Result<i64, FileError> {
        let by_end = self.moment("DTEND")?.map(|end| {
            let end = end.day_begun(offsets).or_else(|| end.day_about_to_begin(offsets));
            match (end.ok_or_else(|| self.refusal("DTEND", NOT_MIDNIGHT))? - first_day).num_days() {
                ..0 => Err(self.refusal("DTEND", "is before DTSTART")),
                days => Ok(days),
            }
        });
        let by_duration = self.single("DURATION")?.map(|text| {
            let why = || format!("{} is not a number of whole days or weeks, such as P1D", quoted(text));
            whole_days(text).ok_or_else(|| self.refusal("DURATION", why()))
        });
        match (by_end.transpose()?, by_duration.transpose()?) {
            (Some(one), Some(other)) if one != other => Err(self.refusal("DURATION", "does not agree with DTEND")),
            (by_end, by_duration) => Ok(by_end.or(by_duration).unwrap_or(1).max(1)),
        }
    }
}

fn whole_days(duration: &str) -> Option<i64> {
    let span: jiff::Span = duration.parse().ok()?;
    let time = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
    let days = time.as_mins() / MINUTES_PER_DAY;
    (days >= 0 && time == jiff::SignedDuration::from_mins(days * MINUTES_PER_DAY)).then_some(days)
}
