//! Patterns of Redis keys, such as `sign:{user}:{yyyyMM}`, and how a key is read by one.

use std::{fmt, str::FromStr};

use chrono::Datelike;

use crate::{
    ledger::{Day, serde_as_text},
    limits,
};

/// What one key covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyLayout {
    Day,
    UserMonth,
    UserYear,
    /// All of a user's days.
    User,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Byte(u8),
    User,
    Year,
    Month { padded: bool },
    Day { padded: bool },
}

/// A longer name stands before one that it starts with.
const DATE_PARTS: [(&str, Part); 5] = [
    ("yyyy", Part::Year),
    ("MM", Part::Month { padded: true }),
    ("M", Part::Month { padded: false }),
    ("dd", Part::Day { padded: true }),
    ("d", Part::Day { padded: false }),
];

/// What Java's default serializer writes before a string, and before two bytes that hold the string's length.
const JAVA_HEADER: &[u8] = b"\xac\xed\x00\x05t";

impl Part {
    fn is_unpadded(self) -> bool {
        matches!(self, Part::Month { padded: false } | Part::Day { padded: false })
    }

    /// How many bytes it takes at one end of a key, whose bytes from that end inwards are given.
    fn width<'a>(self, inwards: impl Iterator<Item = &'a u8>) -> usize {
        match self {
            _ if self.is_unpadded() => inwards.take(2).take_while(|byte| byte.is_ascii_digit()).count(),
            Part::User => 0,
            Part::Byte(_) => 1,
            Part::Month { .. } | Part::Day { .. } => 2,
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

fn parse_parts(mut rest: &[u8]) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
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
    Ok(parts)
}

/// A pattern such as `sign:{yyyyMMdd}`, `sign:{user}:{yyyy-M}` or `sign:{{user}}:{yyyy}`.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyPattern {
    text: String,
    pub(super) parts: Vec<Part>,
    pub layout: KeyLayout,
}

impl FromStr for KeyPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<KeyPattern, String> {
        if text.len() > limits::KEY_PATTERN_BYTES {
            return Err(format!("a pattern has at most {} bytes", limits::KEY_PATTERN_BYTES));
        }
        let parts = parse_parts(text.as_bytes())?;
        let times = |is_wanted: fn(&&Part) -> bool| parts.iter().filter(is_wanted).count();
        let (users, years) = (times(|part| **part == Part::User), times(|part| **part == Part::Year));
        let (months, days) =
            (times(|part| matches!(part, Part::Month { .. })), times(|part| matches!(part, Part::Day { .. })));
        let layout = match [users, years, months, days] {
            [0, 1, 1, 1] => KeyLayout::Day,
            [1, 1, 1, 0] => KeyLayout::UserMonth,
            [1, 1, 0, 0] => KeyLayout::UserYear,
            [1, 0, 0, 0] => KeyLayout::User,
            _ => {
                return Err("a pattern must hold {yyyyMMdd}, or {user} and {yyyyMM}, or {user} and {yyyy}, or {user} \
                            alone, once each"
                    .into());
            }
        };
        let is_separator = |part: Part| matches!(part, Part::Byte(byte) if !byte.is_ascii_digit());
        let runs_into = |one: Part, other: Part| one.is_unpadded() && !is_separator(other);
        if parts.windows(2).any(|pair| runs_into(pair[0], pair[1]) || runs_into(pair[1], pair[0])) {
            return Err(
                "{M} and {d} are not padded, so each side of them must be the key's end or a sign that is no digit"
                    .into(),
            );
        }
        Ok(KeyPattern { text: text.into(), parts, layout })
    }
}

impl fmt::Display for KeyPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

serde_as_text!(KeyPattern);

/// What stands in a key for its pattern's placeholders. The month and the day are 1 if the pattern has none.
pub(super) struct Placeholders<'a> {
    pub user: &'a [u8],
    pub year: u32,
    pub month: u32,
    pub day: u32,
}

impl Placeholders<'_> {
    /// `None` unless the text is what the part stands for, in its one exact spelling.
    fn read(&mut self, part: Part, text: &[u8]) -> Option<()> {
        let number = || {
            let is_exact = !part.is_unpadded() || matches!(text, [b'1'..=b'9', ..]);
            let append = |number, byte: &u8| Some(number * 10 + char::from(*byte).to_digit(10)?);
            text.iter().try_fold(0, append).filter(|_| is_exact)
        };
        match part {
            Part::Byte(byte) => (text == [byte]).then_some(())?,
            Part::User => {}
            Part::Year => self.year = number()?,
            Part::Month { .. } => self.month = number()?,
            Part::Day { .. } => self.day = number()?,
        }
        Some(())
    }
}

/// The key as the program wrote it, if Java's default serializer has put its header before it.
fn without_java_header(key: &[u8]) -> Option<&[u8]> {
    let (length, text) = key.strip_prefix(JAVA_HEADER)?.split_first_chunk()?;
    (usize::from(u16::from_be_bytes(*length)) == text.len()).then_some(text)
}

impl KeyPattern {
    pub(super) fn placeholders_in<'a>(&self, key: &'a [u8]) -> Option<Placeholders<'a>> {
        // A pattern may also spell the header out.
        without_java_header(key).and_then(|key| self.match_exactly(key)).or_else(|| self.match_exactly(key))
    }

    /// What stands before the user is read from the left, and what follows from the right. So a key can be read in just
    /// one way, whatever the id holds.
    fn match_exactly<'a>(&self, mut key: &'a [u8]) -> Option<Placeholders<'a>> {
        let mut found = Placeholders { user: b"", year: 0, month: 1, day: 1 };
        let mut parts = self.parts.iter().copied();
        for part in parts.by_ref().take_while(|part| *part != Part::User) {
            found.read(part, key.split_off(..part.width(key.iter()))?)?;
        }
        for part in parts.rev() {
            found.read(part, key.split_off(key.len().checked_sub(part.width(key.iter().rev()))?..)?)?;
        }
        (key.is_empty() || self.layout != KeyLayout::Day).then_some(Placeholders { user: key, ..found })
    }

    pub(super) fn spells_java_header(&self) -> bool {
        self.parts.iter().copied().take(JAVA_HEADER.len()).eq(JAVA_HEADER.iter().copied().map(Part::Byte))
    }

    /// The key of a day, for a pattern with no user.
    pub fn key_of(&self, day: Day) -> Vec<u8> {
        let digits = |number: u32, padded| format!("{number:0width$}", width = if padded { 2 } else { 1 }).into_bytes();
        let spell = |part: &Part| match *part {
            Part::Byte(byte) => vec![byte],
            Part::User => Vec::new(),
            Part::Year => day.date().year().to_string().into_bytes(),
            Part::Month { padded } => digits(day.date().month(), padded),
            Part::Day { padded } => digits(day.date().day(), padded),
        };
        self.parts.iter().flat_map(spell).collect()
    }

    /// The globs for SCAN's MATCH: of the keys as they are written, and of those behind Java's header. They also match
    /// keys that nearly fit, so that those are reported and not overlooked.
    pub fn globs(&self) -> [Vec<u8>; 2] {
        let mut parts = self.parts.clone();
        parts.dedup_by(|one, other| !matches!(one, Part::Byte(_)) && !matches!(other, Part::Byte(_)));
        let spell = |part| match part {
            Part::Byte(byte) if br"*?[]\".contains(&byte) => vec![b'\\', byte],
            Part::Byte(byte) => vec![byte],
            _ => vec![b'*'],
        };
        let plain: Vec<u8> = parts.into_iter().flat_map(spell).collect();
        let behind_header = [JAVA_HEADER, b"??", &plain].concat();
        [plain, behind_header]
    }
}
