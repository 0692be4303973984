//! The ways to write a date.

use chrono::{Month, NaiveDate, Weekday};

use super::cursor::{Cursor, value_of};
use crate::files::{
    DateOrder,
    words::{self, Kind},
};

/// A date as a cell gives it, which may not yet say which number is the day and which the month.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Date {
    Known(NaiveDate),
    /// As in `1/2/25`. The last part has two digits or four.
    Unordered([u32; 3]),
    /// As in `02.01.25`: day first, unless the caller says that the year is.
    Dotted([u32; 3]),
}

impl Date {
    /// True if the two lie at most this far apart, in some order that both can be read in.
    pub fn is_within_days(self, other: Date, days: i64) -> bool {
        let apart = |order| Some((self.in_order(order)? - other.in_order(order)?).num_days().abs());
        [DateOrder::Dmy, DateOrder::Mdy].into_iter().filter_map(apart).any(|apart| apart <= days)
    }

    /// The date when its numbers are read in that order. `None` if there is no such date.
    #[inline]
    pub fn in_order(self, order: DateOrder) -> Option<NaiveDate> {
        match (self, order) {
            (Date::Known(date), _) => Some(date),
            (Date::Unordered([year, month, day]) | Date::Dotted([year, month, day]), DateOrder::Ymd) if day < 100 => {
                date_of(year, month, day)
            }
            (Date::Unordered([month, day, year]), DateOrder::Mdy)
            | (Date::Unordered([day, month, year]), DateOrder::Dmy)
            | (Date::Dotted([day, month, year]), _) => date_of(year, month, day),
            (Date::Unordered(_), DateOrder::Ymd) => None,
        }
    }
}

/// A year of two digits is taken to be in the 2000s.
fn date_of(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(if year < 100 { year + 2000 } else { year } as i32, month, day)
}

/// Reads `YYYYMMDD`.
pub fn compact_date(number: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt((number / 10_000) as i32, number / 100 % 100, number % 100)
        .filter(|_| (1970..2200).contains(&(number / 10_000)))
}

impl Cursor<'_> {
    #[inline]
    pub fn iso_date(&mut self) -> Option<NaiveDate> {
        let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, ref rest @ ..] = self.0.as_bytes() else { return None };
        let (year, month, day) = (value_of(&[y0, y1, y2, y3])?, value_of(&[m0, m1])?, value_of(&[d0, d1])?);
        let date = NaiveDate::from_ymd_opt(year as i32, month, day);
        date.filter(|_| !rest.first().is_some_and(u8::is_ascii_digit)).inspect(|_| self.0 = &self.0[10..])
    }

    pub fn written_date(&mut self) -> Option<Date> {
        self.attempt(Cursor::weekday);
        self.skip(",");
        self.attempt(Cursor::date_in_numbers)
            .or_else(|| self.attempt(Cursor::date_with_units).map(Date::Known))
            .or_else(|| self.attempt(Cursor::date_with_month_name).map(Date::Known))
            .or_else(|| compact_date(self.number(&[8])?).map(Date::Known))
    }

    fn date_in_numbers(&mut self) -> Option<Date> {
        let year = self.number(&[4]).filter(|year| *year >= 100);
        let first = year.or_else(|| self.number(&[1, 2]))?;
        let mark = ["-", "/", "."].into_iter().find(|mark| self.eat(&[mark]))?;
        self.skip("");
        let second = self.number(&[1, 2]).filter(|_| self.eat(&[mark]))?;
        self.skip("");
        let last = self.number(if year.is_some() { &[1, 2] } else { &[2, 4] })?;
        if mark == "." {
            self.eat(&["."]);
        }
        // Where weekdays are written in Chinese, Japanese or Korean, the year comes first.
        if year.is_some() || (last < 100 && { *self }.eastern_weekday().is_some()) {
            return date_of(first, second, last).map(Date::Known);
        }
        Some(if mark == "." { Date::Dotted([first, second, last]) } else { Date::Unordered([first, second, last]) })
    }

    /// Reads a date such as `2025年1月2日`.
    fn date_with_units(&mut self) -> Option<NaiveDate> {
        let mut part = |lengths, units| {
            self.skip("");
            self.number(lengths).filter(|_| {
                self.skip("");
                self.eat(units)
            })
        };
        date_of(part(&[2, 4], &["年", "년"])?, part(&[1, 2], &["月", "월"])?, part(&[1, 2], &["日", "号", "일"])?)
    }

    fn date_with_month_name(&mut self) -> Option<NaiveDate> {
        let year = self.number(&[4]);
        let (month, day) = match self.attempt(Cursor::day_of_month) {
            Some(day) => (self.month_name()?, day),
            None => (self.month_name()?, self.day_of_month()?),
        };
        let year = year.or_else(|| {
            self.skip(",-/.");
            self.eat(&["de "]);
            self.number(&[2, 4])
        });
        date_of(year?, month, day)
    }

    fn day_of_month(&mut self) -> Option<u32> {
        self.skip("-/.");
        self.number(&[1, 2]).inspect(|_| _ = self.eat(&["st", "nd", "rd", "th"]))
    }

    fn month_name(&mut self) -> Option<u32> {
        self.skip("-/.");
        self.eat(&["de "]);
        let name = Some(self.take_while(char::is_alphabetic)).filter(|name| name.len() > 2)?;
        name.parse::<Month>().ok().map(|month| month.number_from_month()).or_else(|| words::month_number(name))
    }

    pub fn weekday(&mut self) -> Option<()> {
        self.skip(",(");
        let name = Some(self.take_while(char::is_alphabetic)).filter(|name| name.len() > 1)?;
        // `Mar` is March, although it is also a Tuesday in French.
        let is_in_another_language = || name.parse::<Month>().is_err() && Kind::Weekdays.is(name);
        (name.parse::<Weekday>().is_ok() || is_in_another_language()).then(|| self.skip(".)"))
    }

    /// Skips a weekday in Chinese, Japanese or Korean.
    pub fn eastern_weekday(&mut self) -> Option<()> {
        self.skip("(（");
        self.eat(&["星期", "周", "週"]);
        let name = self.take_while(|c| "一二三四五六日天月火水木金土曜월화수목금토일요".contains(c));
        (!name.is_empty()).then(|| self.skip(")）"))
    }
}
