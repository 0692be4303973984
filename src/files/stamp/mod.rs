//! Reads a date, a time or both, in the ways that people and programs write them.

mod cursor;
mod date;
#[cfg(test)]
mod tests;
mod time;

use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta};

use self::{
    cursor::{Cursor, value_of},
    date::compact_date,
    time::compact_clock,
};
pub(super) use self::{date::Date, time::Time};
use super::DateOrder;

/// A date, with the time of day if the cell has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp {
    pub date: Date,
    pub time: Option<Time>,
}

impl Stamp {
    /// False for a bare date, and for midnight with no offset, because that is how databases write a bare date.
    #[inline]
    pub fn has_clock(self) -> bool {
        self.time.is_some_and(|time| time.clock != NaiveTime::MIN || time.offset_seconds.is_some())
    }
}

#[inline]
pub(super) fn parse_stamp(text: &str) -> Option<Stamp> {
    let mut cursor = Cursor(text);
    let date = match cursor.iso_date() {
        Some(date) if cursor.0.is_empty() => return Some(Stamp { date: Date::Known(date), time: None }),
        Some(date) => Date::Known(date),
        None => match bare_number(text) {
            Some(stamp) => return Some(stamp),
            None if text.starts_with('=') => return parse_stamp(inside_formula(text)?),
            None => cursor.written_date()?,
        },
    };
    let time = cursor.attempt(Cursor::iso_time).map(Some).or_else(|| cursor.time_after_date())?;
    cursor.0.is_empty().then_some(Stamp { date, time })
}

/// Reports write `="…"` to keep a spreadsheet from changing a text.
fn inside_formula(text: &str) -> Option<&str> {
    text.strip_prefix("=\"")?.strip_suffix('"').filter(|inside| !inside.starts_with('='))
}

/// Reads a cell that holds a time of day and no date.
pub(super) fn parse_time(text: &str) -> Option<Time> {
    let mut cursor = Cursor(inside_formula(text).unwrap_or(text));
    let time = cursor.time().filter(|_| cursor.0.is_empty() && !is_shift(text))?;
    (time.offset_seconds.is_none() || parse_next_day_time(text).is_none()).then_some(time)
}

/// Reads a time that says it is on the day after its row's: `06:00+1`, `06:00 (+1)`, `次日06:00` or `30:00`.
pub(super) fn parse_next_day_time(text: &str) -> Option<Time> {
    let before_mark = || text.strip_suffix("+1").or_else(|| text.strip_suffix("(+1)"));
    let time = match before_mark().or_else(|| text.strip_prefix("次日")) {
        Some(time) => {
            let mut cursor = Cursor(time.trim());
            cursor.time().filter(|_| cursor.0.is_empty())
        }
        None => {
            let hour = value_of(text.as_bytes().get(..2)?).filter(|hour| (24..36).contains(hour))?;
            parse_time(&format!("{}:{}", hour - 24, text[2..].strip_prefix(':')?))
        }
    };
    time.filter(|time| time.offset_seconds.is_none())
}

/// As `parse_stamp`, for a cell that is known to hold a date. That may also be a spreadsheet's count of days.
#[inline]
pub(super) fn parse_date_cell(text: &str) -> Option<Stamp> {
    parse_stamp(text).or_else(|| parse_serial(text))
}

/// Reads `45733`, or `45733.375` with a time of day. Smaller numbers, from before 1982, are likelier something else.
pub(super) fn parse_serial(text: &str) -> Option<Stamp> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte))
        && text.find(['.', ',']).unwrap_or(text.len()) == 5;
    let days = is_plain.then(|| decimal(text))?.filter(|days| *days >= 30_000.0)?;
    let epoch = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN);
    let stamp = epoch + TimeDelta::seconds((days * 86_400.0).round() as i64);
    let time = (stamp.time() != NaiveTime::MIN).then_some(Time { clock: stamp.time(), offset_seconds: None });
    Some(Stamp { date: Date::Known(stamp.date()), time })
}

fn decimal(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}

/// Reads `0840`, `084000`, `08-40-00`, or a spreadsheet's part of a day such as `0.3611`. Only the name of its column
/// can tell that such a cell is a time.
pub(super) fn parse_bare_time(text: &str) -> Option<Time> {
    let clock = match *text.as_bytes() {
        [b'0', b'.' | b',', ..] => {
            NaiveTime::from_num_seconds_from_midnight_opt((decimal(text)? * 86_400.0).round() as u32, 0)
        }
        [h0, h1, b'-', m0, m1, b'-', s0, s1] | [h0, h1, m0, m1, s0, s1] => {
            compact_clock(value_of(&[h0, h1, m0, m1, s0, s1])?)
        }
        [_, _, _] | [_, _, _, _] => compact_clock(value_of(text.as_bytes())? * 100),
        _ => None,
    };
    Some(Time { clock: clock?, offset_seconds: None })
}

/// Reads a cell that is known to hold the time of a punch. That may be written `09.37` or `9h37`, or be the first of a
/// list such as `08:20 18:05` or `09:40:in,18:20:out`.
pub(super) fn parse_punch_time(text: &str) -> Option<Time> {
    let with_other_mark = || {
        let minutes = text.split_once(['.', 'h']).map(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
        (minutes == Some(2)).then(|| parse_time(&text.replace(['.', 'h'], ":").replace(":m:", ".m.")))?
    };
    let first_of_list =
        || find_time(text).filter(|(place, _)| place.start == 0 && !text[place.end..].trim_start().starts_with('-'));
    parse_time(text).or_else(with_other_mark).or_else(|| first_of_list().map(|(_, time)| time))
}

/// The first time such as `8:20` or `08:20:05 pm` within a text, and where it stands.
pub(super) fn find_time(text: &str) -> Option<(Range<usize>, Time)> {
    let colon = text
        .match_indices([':', '：'])
        .map(|(at, _)| at)
        .find(|at| text[..*at].ends_with(|c: char| c.is_ascii_digit()))?;
    let start = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let digits = text[start..].find(|c: char| !c.is_ascii_digit() && !":：".contains(c)).unwrap_or(text.len() - start);
    // Terminals write a day's times with nothing between them, as in `08:5017:30`.
    let runs_on = matches!(text.as_bytes()[start..start + digits], [_, _, b':', _, _, b'0'..=b'2', _, b':', ..]);
    let clock_end = start + if runs_on { 5 } else { text[start..start + digits].trim_end_matches([':', '：']).len() };
    let mut after = Cursor(&text[clock_end..]);
    let has_half = after.half_of_day().is_some() && !after.0.starts_with(char::is_alphabetic);
    let end = if has_half { text.len() - after.0.len() } else { clock_end };
    Some((start..end, parse_time(&text[start..end])?))
}

/// Every time in a cell such as `08:20 12:00 18:05`. `None` stands for one that cannot be read, and ends the list.
pub(super) fn punch_times(text: &str) -> impl Iterator<Item = Option<Time>> {
    let is_single = |time: &Time| time.offset_seconds.is_some() || !text.contains([':', '：']);
    let single = parse_punch_time(text).filter(is_single);
    let mut rest = if single.is_some() { "" } else { text };
    let listed = std::iter::from_fn(move || {
        let is_after_digit = |(at, _)| rest[..at].ends_with(|c: char| c.is_ascii_digit());
        rest.match_indices([':', '：']).any(is_after_digit).then_some(())?;
        // `find_time` does not know the words that stand before a time, as `下午` does.
        let found = parse_time(rest.trim()).map(|time| (0..rest.len(), time)).or_else(|| find_time(rest));
        rest = found.as_ref().map_or("", |(place, _)| &rest[place.end..]);
        Some(found.map(|(_, time)| time))
    });
    single.map(Some).into_iter().chain(listed)
}

/// True for `08:00-12:00`. The dash of `08:00:00-05:00`, `08:00 -0500` and `08:00 GMT-5` starts an offset.
fn is_shift(text: &str) -> bool {
    text.split_once('-').is_some_and(|(start, end)| {
        let names_utc = start.get(start.len().saturating_sub(3)..).is_some_and(|name| Cursor(name).offset().is_some());
        !names_utc && start.matches(':').count() < 2 && Cursor(end).number(&[4]).is_none()
    })
}

pub fn is_date(text: &str) -> bool {
    let is_real = |date: Date| [DateOrder::Dmy, DateOrder::Mdy].iter().any(|&order| date.in_order(order).is_some());
    parse_stamp(text).is_some_and(|stamp| is_real(stamp.date))
}

/// True for a date that is not a bare number. A number such as `20250102` could also be an id or an amount.
pub(super) fn is_written_date(text: &str) -> bool {
    is_date(text) && bare_number(text).is_none()
}

pub fn is_clock(text: &str) -> bool {
    parse_time(text).is_some()
}

/// True for an empty cell, and for the `--` or `--:--` that reports print in one.
pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '-' | '–' | '—' | ':' | ' '))
}

/// As `is_blank`, and true for what databases and data frames write for no value.
pub(super) fn is_missing(text: &str) -> bool {
    is_blank(text) || matches!(text, "NULL" | "null" | "\\N" | "NaN" | "nan" | "NaT" | "None" | "NA" | "N/A" | "n/a")
}

/// False for the `00:00` or `0.0` that reports write for no time.
#[inline]
pub(super) fn has_digits_above_zero(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'1'..=b'9'))
}

/// Reads `7.5`, `7,5` or `-1`.
pub(super) fn parse_amount(text: &str) -> Option<f64> {
    text.bytes().all(|byte| byte.is_ascii_digit() || b".,-".contains(&byte)).then(|| decimal(text))?
}

/// The hour at which a half of the day starts, if the cell is only `AM` or `下午`, or has that after its date.
pub(super) fn half_of_day(text: &str) -> Option<u32> {
    let mut cursor = Cursor(text.rsplit(' ').next().filter(|_| !text.contains(':'))?);
    cursor.half_of_day().filter(|_| cursor.0.is_empty())
}

/// True for a word such as `PM` or `+08:00`.
pub(super) fn ends_a_time(word: &str) -> bool {
    let mut cursor = Cursor(word);
    (cursor.half_of_day().is_some() || (word.len() >= 3 && cursor.offset().is_some())) && cursor.0.is_empty()
}

/// `YYYYMMDD`, `YYYYMMDDhhmm[ss]`, or Unix seconds or milliseconds.
fn bare_number(text: &str) -> Option<Stamp> {
    let (whole, fraction) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    if !fraction.is_empty() && !fraction.strip_prefix('.')?.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let number: i64 = whole.parse().ok()?;
    let compact = |number: i64| {
        let time = Time { clock: compact_clock((number % 1_000_000) as u32)?, offset_seconds: None };
        Some(Stamp { date: Date::Known(compact_date((number / 1_000_000) as u32)?), time: Some(time) })
    };
    let unix = |seconds| {
        let utc = DateTime::from_timestamp(seconds, 0).filter(|_| !whole.starts_with('0'))?.naive_utc();
        Some(Stamp { date: Date::Known(utc.date()), time: Some(Time { clock: utc.time(), offset_seconds: Some(0) }) })
    };
    match whole.len() {
        8 => Some(Stamp { date: Date::Known(compact_date(number as u32)?), time: None }),
        9 | 10 => unix(number),
        12 => compact(number * 100).or_else(|| unix(number / 1_000)),
        13 => unix(number / 1_000),
        14 => compact(number),
        _ => None,
    }
}
