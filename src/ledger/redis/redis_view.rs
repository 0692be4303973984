//! How Redis keys hold sign-ins: whose a key holds, and which day each of its bits stands for.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::key_pattern::{Digits, KeyLayout, KeyPattern, Placeholders};
use crate::ledger::{Day, DayRange, Refusal, UserId, activities::patch::Merge};

/// Keys of the Redis port that are a window on an activity's signed days.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct RedisView {
    #[schema(value_type = String, example = "sign:{user}:{yyyyMM}")]
    pub pattern: KeyPattern,
    /// The offset of a key's first day: 0 or 1.
    pub first_offset: u32,
    /// For a pattern with `{user}` and no date, the first day.
    pub epoch: Option<Day>,
    /// Lets a write key sign other days than today, and unsign days.
    pub backfill: bool,
    /// The application dates its keys in each user's zone, so a date that is today anywhere is that user's own sign-in.
    pub user_dates: bool,
}

/// A view as somebody gave it, who may have left its first offset out.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "RedisViewUpdate")]
pub struct GivenView {
    pub view: RedisView,
    /// Applications differ on whether a key's first day is bit 0 or bit 1, and a wrong guess shifts every day.
    pub lacks_first_offset: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RedisViewUpdate {
    /// Holds `{yyyyMMdd}`, or `{user}` with `{yyyyMM}`, with `{yyyy}` or alone. Any other word in braces needs `\{`.
    #[schema(value_type = String, example = "sign:{user}:{yyyyMM}")]
    pattern: KeyPattern,
    /// The offset of a key's first day: 0 or 1. A pattern with `{user}` must have it.
    first_offset: Option<u32>,
    /// For a pattern with `{user}` and no date, the first day.
    epoch: Option<Day>,
    /// Lets a write key sign other days than today, and unsign days.
    backfill: Option<bool>,
    /// The application dates its keys in each user's zone. False if left out.
    user_dates: Option<bool>,
}

impl From<RedisViewUpdate> for GivenView {
    fn from(RedisViewUpdate { pattern, first_offset, epoch, backfill, user_dates }: RedisViewUpdate) -> GivenView {
        let mut given = GivenView::new(pattern, first_offset, epoch, backfill.unwrap_or(false));
        given.view.user_dates = user_dates.unwrap_or(false);
        given
    }
}

impl Merge<Vec<GivenView>> for Vec<RedisView> {
    fn merge(&mut self, given: Vec<GivenView>) {
        *self = given.into_iter().map(|given| given.view).collect();
    }
}

impl GivenView {
    pub fn new(pattern: KeyPattern, first_offset: Option<u32>, epoch: Option<Day>, backfill: bool) -> GivenView {
        let lacks_first_offset = first_offset.is_none() && pattern.layout != KeyLayout::Day;
        let view = RedisView { pattern, first_offset: first_offset.unwrap_or(0), epoch, backfill, user_dates: false };
        GivenView { view, lacks_first_offset }
    }

    /// Says that the first offset is needed, with the bit that each choice makes of today.
    pub fn ask_for_first_offset(&self, today: Day) -> Refusal {
        let day = self.view.epoch.map_or(today, |epoch| epoch.max(today));
        let bit = day.number() - self.view.days_around(day).first.number();
        refusal!(missing_first_offset =>
            "a pattern with {{user}} needs a first offset: 0 if the application sets bit {bit} for {day}, or 1 if it \
             sets bit {next_bit}", bit, day, next_bit = bit + 1)
    }
}

/// What a key holds.
#[derive(Clone, Debug, PartialEq)]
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

/// Why an offset stands for no day.
#[derive(Debug, PartialEq)]
pub enum BadOffset {
    BeforeFirst,
    PastEnd,
}

impl RedisView {
    /// Whether the fields go together.
    pub fn check(&self) -> Result<(), Refusal> {
        match (self.pattern.layout, self.first_offset, self.epoch) {
            (_, 2.., _) => Err(refusal!(bad_first_offset at "first_offset" => "the first offset is 0 or 1";
                value = self.first_offset)),
            (KeyLayout::Day, 1, _) => Err(refusal!(needless_first_offset at "first_offset" =>
                "the first offset is for patterns with {{user}}: in a day's key, the offset is the user")),
            (KeyLayout::User, _, None) => Err(refusal!(missing_epoch at "epoch" =>
                "a pattern with {{user}} and no date needs an epoch, the day that its offsets count from")),
            (KeyLayout::User, ..) | (.., None) => Ok(()),
            _ => Err(refusal!(needless_epoch at "epoch" => "an epoch is for a pattern with {{user}} and no date")),
        }
    }

    /// The days that a key covers, whether or not its user id is valid.
    pub fn days_of(&self, key: &[u8]) -> Result<DayRange, BadKey> {
        self.days_named_by(&self.pattern.placeholders_in(key, Digits::AsInPattern).ok_or(BadKey::NoMatch)?)
    }

    fn days_named_by(&self, found: &Placeholders) -> Result<DayRange, BadKey> {
        let date = || NaiveDate::from_ymd_opt(found.year as i32, found.month, found.day).and_then(Day::checked);
        Ok(self.days_around(self.epoch.or_else(date).ok_or(BadKey::ImpossibleDate)?))
    }

    /// Whether a key would fit if its month and day had, or lacked, a leading zero.
    pub fn fits_but_for_padding(&self, key: &[u8]) -> bool {
        [(1, 1), (1, 2), (2, 1), (2, 2)].into_iter().any(|(month, day)| {
            let found = self.pattern.placeholders_in(key, Digits::Exactly { month, day });
            found.is_some_and(|found| self.days_named_by(&found).is_ok())
        })
    }

    /// The days of the key that has a bit for this one.
    pub fn days_around(&self, day: Day) -> DayRange {
        match self.pattern.layout {
            KeyLayout::Day => day.through(day),
            KeyLayout::UserMonth => day.month(),
            KeyLayout::UserYear => day.year(),
            KeyLayout::User => self.epoch.unwrap_or(day).through(Day::LAST),
        }
    }

    /// Whose sign-ins a key holds, and for which days.
    pub fn contents_of(&self, key: &[u8]) -> Result<KeyContents, BadKey> {
        let found = self.pattern.placeholders_in(key, Digits::AsInPattern).ok_or(BadKey::NoMatch)?;
        let days = self.days_named_by(&found)?;
        if self.pattern.layout == KeyLayout::Day {
            return Ok(KeyContents::Day(days.first));
        }
        let user = str::from_utf8(found.user).ok().and_then(|user| user.parse().ok()).ok_or(BadKey::InvalidUser)?;
        Ok(KeyContents::User(user, days))
    }

    /// The day that an offset stands for, in a user's key that covers `days`.
    pub fn day_at(&self, offset: u64, days: DayRange) -> Result<Day, BadOffset> {
        match offset.checked_sub(self.first_offset.into()) {
            None => Err(BadOffset::BeforeFirst),
            Some(index) if index < days.len() as u64 => Ok(days.first + index as i32),
            Some(_) => Err(BadOffset::PastEnd),
        }
    }

    /// The offset of one of `days`.
    pub fn offset_of(&self, day: Day, days: DayRange) -> u64 {
        (day.number() - days.first.number()) as u64 + u64::from(self.first_offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn view(pattern: &str) -> RedisView {
        RedisView {
            pattern: pattern.parse().unwrap(),
            first_offset: 0,
            epoch: None,
            backfill: false,
            user_dates: false,
        }
    }

    fn read(pattern: &str, key: impl AsRef<[u8]>) -> Result<KeyContents, BadKey> {
        view(pattern).contents_of(key.as_ref())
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
    fn a_word_in_braces_is_a_placeholder_or_has_its_brace_escaped() {
        let check = |pattern: &str| pattern.parse::<KeyPattern>().and_then(|pattern| pattern.check_placeholders());
        for word in ["{userId}", "{user_id}", "{User}", "{ user }", "{用户}", "{0}", "{app:sign}", "{YYYY}"] {
            for pattern in ["@:{yyyyMMdd}", "s:{@}:{yyyyMMdd}", "s:@:{yyyyMM}"] {
                let why = check(&pattern.replace('@', word)).unwrap_err();
                assert!(why.to_string().starts_with(&format!("`{word}` is no placeholder")), "{why}");
            }
        }
        for pattern in [r"\{sign}:{user}", r"\{sign\}:{user}", "{{user}}", "{u:{user}:x}", "{}{user}", "a{b:{user}"] {
            assert_eq!(check(pattern), Ok(()), "{pattern}");
        }
    }

    #[test]
    fn a_date_that_is_padded_otherwise_is_told_from_other_keys() {
        for (pattern, near, others) in [
            ("s:{yyyyMMdd}", "s:202539 s:2025311 s:2025119", "s:all s:202503 s:2025 s:2025-03-09"),
            ("s:{yyyy-M-d}", "s:2025-03-09 s:2025-3-09 s:2025-11-09", "s:2025-03 s:2025-13-01"),
            ("s:{user}:{yyyyMM}", "s:42:20253", "s:42:2025 s:42:total s:42:20250309"),
        ] {
            let fits = |key: &str| view(pattern).fits_but_for_padding(key.as_bytes());
            assert!(near.split(' ').all(fits) && !others.split(' ').any(fits), "{pattern}");
        }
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
        assert_eq!(r"a*?[b]\\:{user}:{yyyyMM}".parse::<KeyPattern>().unwrap().globs()[0], br"a\*\?\[b\]\\:*:*");
    }

    #[test]
    fn an_unpadded_date_has_one_spelling() {
        let pattern = "active_{yyyy}-{M}-{d}";
        for (key, date) in [("active_2025-3-9", "2025-03-09"), ("active_2025-12-31", "2025-12-31")] {
            assert_eq!(read(pattern, key), Ok(KeyContents::Day(day(date))));
            assert_eq!(view(pattern).pattern.key_of(day(date)), key.as_bytes());
        }
        for key in ["active_2025-03-9", "active_2025-3-09", "active_2025-3-", "active_2025-3-100", "active_2025-3"] {
            assert_eq!(read(pattern, key), Err(BadKey::NoMatch), "{key}");
        }
        let march = Ok(KeyContents::User("1-2".parse().unwrap(), day("2025-03-01").month()));
        assert_eq!(read("{user}-{yyyy}-{M}", "1-2-2025-3"), march);
        for pattern in ["{yyyyMd}", "{yyyy}-{M}-{d}1", "{yyyy}:{M}{user}"] {
            assert!(pattern.parse::<KeyPattern>().unwrap_err().to_string().contains("not padded"), "{pattern}");
        }
    }

    #[test]
    fn the_header_of_javas_serializer_is_stripped() {
        let second = Ok(KeyContents::Day(day("2025-01-02")));
        assert_eq!(read("s:{yyyyMMdd}", b"\xac\xed\x00\x05t\x00\x0as:20250102"), second);
        assert_eq!(read(r"\xac\xed\x00\x05t\x00\x0as:{yyyyMMdd}", b"\xac\xed\x00\x05t\x00\x0as:20250102"), second);
        assert_eq!(read("s:{yyyyMMdd}", b"\xac\xed\x00\x05t\x00\x0bs:20250102"), Err(BadKey::NoMatch));
    }

    #[test]
    fn a_key_for_each_user_counts_days_from_the_epoch() {
        let view = RedisView { epoch: Some(day("2020-01-01")), ..view("seen_{user}") };
        let Ok(KeyContents::User(UserId::Numeric(7), days)) = view.contents_of(b"seen_7") else { panic!() };
        assert_eq!(view.day_at(366, days), Ok(day("2021-01-01")));
        assert!(view.check().is_ok() && RedisView { epoch: None, ..view }.check().is_err());
    }

    #[test]
    fn an_offset_must_fall_within_the_month_or_year() {
        let day_at =
            |offset, first_offset, days| RedisView { first_offset, ..view("{user}{yyyy}") }.day_at(offset, days);
        let (february, year) = (day("2025-02-01").month(), day("2024-01-01").year());
        assert_eq!(day_at(27, 0, february), Ok(day("2025-02-28")));
        assert_eq!(day_at(28, 0, february), Err(BadOffset::PastEnd));
        assert_eq!(day_at(0, 1, february), Err(BadOffset::BeforeFirst));
        assert_eq!(day_at(366, 1, year), Ok(day("2024-12-31")));
        assert_eq!(day_at(1 << 32, 0, year), Err(BadOffset::PastEnd));
    }
}
