//! Patterns of Redis keys: whose sign-ins a key holds, and which day each of its bits stands for.

use std::str::FromStr;

use chrono::NaiveDate;

use crate::ledger::{Day, DayRange, UserId};

/// What one key covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyLayout {
    Day,
    UserMonth,
    UserYear,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Byte(u8),
    User,
    Year,
    Month,
    Day,
}

const DATE_PARTS: [(&str, Part); 3] = [("yyyy", Part::Year), ("MM", Part::Month), ("dd", Part::Day)];

impl Part {
    /// Only the user varies in width, so a key can be read in just one way, whatever the id holds.
    fn fixed_width(self) -> usize {
        match self {
            Part::User => 0,
            Part::Byte(_) => 1,
            Part::Month | Part::Day => 2,
            Part::Year => 4,
        }
    }
}

/// The parts that the text between two braces stands for. `None` if it is plain text, such as a cluster's hash tag.
fn parse_placeholder(mut text: &[u8]) -> Option<Vec<Part>> {
    if text == b"user" {
        return Some(vec![Part::User]);
    }
    let mut parts = Vec::new();
    while let Some(&byte) = text.first() {
        let (width, part) = match DATE_PARTS.iter().find(|(name, _)| text.starts_with(name.as_bytes())) {
            Some((name, part)) => (name.len(), *part),
            None if byte.is_ascii_alphanumeric() || byte == b'{' => return None,
            None => (1, Part::Byte(byte)),
        };
        parts.push(part);
        text = &text[width..];
    }
    parts.iter().any(|part| !matches!(part, Part::Byte(_))).then_some(parts)
}

/// The byte that the text after a backslash stands for, and the text that is left.
fn parse_escape(text: &[u8]) -> Result<(u8, &[u8]), String> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    match text {
        [byte @ (b'\\' | b'{' | b'}'), rest @ ..] => Some((*byte, rest)),
        [b'x', high, low, rest @ ..] => digit(high).zip(digit(low)).map(|(high, low)| ((high * 16 + low) as u8, rest)),
        _ => None,
    }
    .ok_or_else(|| r"a backslash must begin \\, \{, \} or \xNN".into())
}

/// A pattern such as `sign:{yyyyMMdd}`, `sign:{user}:{yyyy-MM}` or `sign:{{user}}:{yyyy}`.
#[derive(Clone, Debug)]
pub struct KeyPattern {
    parts: Vec<Part>,
    pub layout: KeyLayout,
}

impl FromStr for KeyPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<KeyPattern, String> {
        let (mut parts, mut rest) = (Vec::new(), text.as_bytes());
        while let Some((&byte, after)) = rest.split_first() {
            rest = after;
            if byte == b'{'
                && let Some(end) = memchr::memchr(b'}', after)
                && let Some(found) = parse_placeholder(&after[..end])
            {
                parts.extend(found);
                rest = &after[end + 1..];
            } else if byte == b'\\' {
                let (byte, after) = parse_escape(after)?;
                parts.push(Part::Byte(byte));
                rest = after;
            } else {
                parts.push(Part::Byte(byte));
            }
        }
        let times = |wanted| parts.iter().filter(|part| **part == wanted).count();
        let layout = match [Part::User, Part::Year, Part::Month, Part::Day].map(times) {
            [0, 1, 1, 1] => KeyLayout::Day,
            [1, 1, 1, 0] => KeyLayout::UserMonth,
            [1, 1, 0, 0] => KeyLayout::UserYear,
            _ => return Err("it must hold {yyyyMMdd}, or {user} and {yyyyMM}, or {user} and {yyyy}, once each".into()),
        };
        Ok(KeyPattern { parts, layout })
    }
}

/// What a key holds.
#[derive(Debug, PartialEq)]
pub enum KeyContents {
    /// Each offset is a user.
    Day(Day),
    /// Each offset is one of these days.
    User(UserId, DayRange),
}

/// Why a key cannot be read by a pattern.
#[derive(Debug, PartialEq)]
pub enum BadKey {
    NoMatch,
    ImpossibleDate,
    InvalidUser,
}

impl KeyPattern {
    /// The glob for SCAN's MATCH. It also matches keys that nearly fit, so that they are reported and not overlooked.
    pub fn glob(&self) -> Vec<u8> {
        let mut parts = self.parts.clone();
        parts.dedup_by(|one, other| !matches!(one, Part::Byte(_)) && !matches!(other, Part::Byte(_)));
        let spell = |part| match part {
            Part::Byte(byte) if br"*?[]\".contains(&byte) => vec![b'\\', byte],
            Part::Byte(byte) => vec![byte],
            _ => vec![b'*'],
        };
        parts.into_iter().flat_map(spell).collect()
    }

    /// Whose sign-ins a key holds, and for which days.
    pub fn contents_of(&self, mut key: &[u8]) -> Result<KeyContents, BadKey> {
        let fixed_width = self.parts.iter().map(|part| part.fixed_width()).sum();
        let user_width = key.len().checked_sub(fixed_width).ok_or(BadKey::NoMatch)?;
        let (mut user, mut year, mut month, mut day) = (None, 0, 1, 1);
        for &part in &self.parts {
            let text;
            (text, key) = key.split_at(if part == Part::User { user_width } else { part.fixed_width() });
            let number = || {
                let append = |number, byte: &u8| Some(number * 10 + char::from(*byte).to_digit(10)?);
                text.iter().try_fold(0, append).ok_or(BadKey::NoMatch)
            };
            match part {
                Part::Byte(byte) if text == [byte] => {}
                Part::Byte(_) => return Err(BadKey::NoMatch),
                Part::User => user = Some(text),
                Part::Year => year = number()?,
                Part::Month => month = number()?,
                Part::Day => day = number()?,
            }
        }
        if !key.is_empty() {
            return Err(BadKey::NoMatch);
        }
        let day = NaiveDate::from_ymd_opt(year as i32, month, day).and_then(Day::checked);
        let day = day.ok_or(BadKey::ImpossibleDate)?;
        let Some(user) = user else { return Ok(KeyContents::Day(day)) };
        let user = str::from_utf8(user).ok().and_then(|user| user.parse().ok()).ok_or(BadKey::InvalidUser)?;
        Ok(KeyContents::User(user, if self.layout == KeyLayout::UserMonth { day.month() } else { day.year() }))
    }
}

/// The offsets of the set bits in a piece of a string. Offset 0 is the highest bit of byte 0.
pub fn offsets(start_byte: u64, bytes: &[u8]) -> impl Iterator<Item = u64> {
    let set = |(index, &byte): (u64, &u8)| {
        (0..8).filter(move |bit| byte & (0x80 >> bit) != 0).map(move |bit| 8 * index + bit)
    };
    (start_byte..).zip(bytes).flat_map(set)
}

/// Why an offset stands for no day.
#[derive(Debug, PartialEq)]
pub enum BadOffset {
    BeforeFirst,
    PastEnd,
}

/// The day that an offset stands for, in a key whose first day is at `first_offset`.
pub fn day_at(offset: u64, first_offset: u64, days: DayRange) -> Result<Day, BadOffset> {
    match offset.checked_sub(first_offset) {
        None => Err(BadOffset::BeforeFirst),
        Some(index) if index < days.len() as u64 => Ok(days.first + index as i32),
        Some(_) => Err(BadOffset::PastEnd),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(pattern: &str, key: impl AsRef<[u8]>) -> Result<KeyContents, BadKey> {
        pattern.parse::<KeyPattern>().unwrap().contents_of(key.as_ref())
    }

    fn day(text: &str) -> Day {
        text.parse().unwrap()
    }

    #[test]
    fn a_date_may_be_spelled_in_any_order_with_any_separators() {
        for (pattern, key) in [
            ("sign:{yyyyMMdd}", "sign:20250102"),
            ("{yyyy-MM-dd}:sign", "2025-01-02:sign"),
            ("s:{yyyy}:{MM}:d{dd}", "s:2025:01:d02"),
            ("{dd/MM/yyyy}", "02/01/2025"),
            ("签到{yyyy年MM月dd日}", "签到2025年01月02日"),
        ] {
            assert_eq!(read(pattern, key), Ok(KeyContents::Day(day("2025-01-02"))), "{pattern}");
        }
    }

    #[test]
    fn a_user_may_hold_separators_and_digits_and_stand_anywhere() {
        let february = |user: &str| Ok(KeyContents::User(user.parse().unwrap(), day("2024-02-01").month()));
        assert_eq!(read("m:{user}:{yyyyMM}", "m:a:202301:202402"), february("a:202301"));
        assert_eq!(read("{user}{yyyyMM}", "007202402"), february("007"));
        assert_eq!(read("{yyyy}:{user}:{MM}", "2024:张三:02"), february("张三"));
        assert_eq!(
            read("y:{user}:{yyyy}", "y:9:2024"),
            Ok(KeyContents::User(UserId::Numeric(9), day("2024-06-01").year()))
        );
    }

    #[test]
    fn other_braces_and_escapes_are_plain_text() {
        let ana = Ok(KeyContents::User("ana".parse().unwrap(), day("2024-01-01").year()));
        assert_eq!(read("{sign}:{}:{user}:{yyyy}", "{sign}:{}:ana:2024"), ana);
        assert_eq!(read("{u:{user}}:{{yyyy}}", "{u:ana}:{2024}"), ana);
        assert_eq!(read(r"\{user}\\\xac{user}:{yyyy}", b"{user}\\\xacana:2024"), ana);
    }

    #[test]
    fn a_key_that_does_not_fit_says_why() {
        for key in ["s:", "s:2025012", "s:202501022", "s:+0250102", "t:20250102"] {
            assert_eq!(read("s:{yyyyMMdd}", key), Err(BadKey::NoMatch), "{key}");
        }
        for key in ["s:20250229", "s:20251301", "s:19691231", "s:22000101"] {
            assert_eq!(read("s:{yyyyMMdd}", key), Err(BadKey::ImpossibleDate), "{key}");
        }
        for key in [&b":2024"[..], b" a:2024", b"\xff:2024"] {
            assert_eq!(read("{user}:{yyyy}", key), Err(BadKey::InvalidUser));
        }
    }

    #[test]
    fn a_pattern_of_no_known_layout_is_refused() {
        for pattern in ["s:*", "{yyyyMM}", "{user}:{yyyyMMdd}", "{user}{user}{yyyy}", "{YYYYMMDD}", r"\q{yyyyMMdd}"] {
            assert!(pattern.parse::<KeyPattern>().is_err(), "{pattern}");
        }
    }

    #[test]
    fn the_glob_escapes_what_redis_would_expand() {
        assert_eq!(r"a*?[b]\\:{user}:{yyyyMM}".parse::<KeyPattern>().unwrap().glob(), br"a\*\?\[b\]\\:*:*");
    }

    #[test]
    fn offsets_count_from_the_highest_bit() {
        assert_eq!(Vec::from_iter(offsets(2, &[0x81, 0, 0x40])), [16, 23, 33]);
    }

    #[test]
    fn an_offset_must_fall_within_the_month_or_year() {
        let (february, year) = (day("2025-02-01").month(), day("2024-01-01").year());
        assert_eq!(day_at(27, 0, february), Ok(day("2025-02-28")));
        assert_eq!(day_at(28, 0, february), Err(BadOffset::PastEnd));
        assert_eq!(day_at(0, 1, february), Err(BadOffset::BeforeFirst));
        assert_eq!(day_at(366, 1, year), Ok(day("2024-12-31")));
        assert_eq!(day_at(1 << 32, 0, year), Err(BadOffset::PastEnd));
    }
}
