//! Reads a date, a time or both, in the ways that people and programs write them.

mod cursor;
mod date;
#[cfg(test)]
mod tests;
mod time;

use chrono::{DateTime, NaiveTime};

pub(super) use self::date::Date;
use self::{
    cursor::Cursor,
    date::compact_date,
    time::{Time, compact_clock},
};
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
            None => cursor.written_date()?,
        },
    };
    let time = cursor.attempt(Cursor::iso_time).map(Some).or_else(|| cursor.time_after_date())?;
    cursor.0.is_empty().then_some(Stamp { date, time })
}

/// Reads a cell that holds a time of day and no date.
pub(super) fn parse_time(text: &str) -> Option<Time> {
    let mut cursor = Cursor(text);
    cursor.time().filter(|_| cursor.0.is_empty() && !is_shift(text))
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
    text.chars().all(|c| matches!(c, '-' | '–' | '—' | ':'))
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
