//! What a status word or phrase says of a day.

use super::words::Kind;
use crate::files::{ReadAs, stamp};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Signed,
    Late,
    Excused,
    Absent,
    /// Absent, unless the row has the time of a punch.
    Away,
    /// Unknown, or it could mean two things.
    Unknown,
    Blank,
}

impl From<ReadAs> for Meaning {
    fn from(read_as: ReadAs) -> Meaning {
        match read_as {
            ReadAs::Signed => Meaning::Signed,
            ReadAs::Late => Meaning::Late,
            ReadAs::Excused => Meaning::Excused,
            ReadAs::Skip => Meaning::Absent,
        }
    }
}

impl Meaning {
    pub fn of(text: &str) -> Meaning {
        match () {
            () if stamp::is_blank(text) => Meaning::Blank,
            () if Kind::Yes.is(text) || Kind::Punched.is(text) => Meaning::Signed,
            () if Kind::No.is(text) || Kind::DayOff.is(text) => Meaning::Away,
            () => Meaning::of_words(text),
        }
    }

    /// Only words that are about attendance wherever they stand, unlike `yes`, `A` or `out`.
    pub fn of_words(text: &str) -> Meaning {
        let whole = [
            (Kind::Present, Meaning::Signed),
            (Kind::Late, Meaning::Late),
            (Kind::Excused, Meaning::Excused),
            (Kind::Absent, Meaning::Absent),
        ];
        whole
            .into_iter()
            .find(|(kind, _)| kind.is(text))
            .map_or_else(|| Meaning::of_phrase(text), |(_, meaning)| meaning)
    }

    /// Reads `Absent (unexcused)`, `Sick leave`, `Early leave`, `Leave rejected` and `全天旷工`.
    fn of_phrase(text: &str) -> Meaning {
        let [present, late, excused, absent, denies] =
            [Kind::Present, Kind::Late, Kind::Excused, Kind::Absent, Kind::Denial].map(|kind| kind.is_in(text));
        match () {
            () if late && !denies => Meaning::Late,
            () if present && !denies => Meaning::Signed,
            () if excused && !denies && Kind::Undecided.is_in(text) => Meaning::Unknown,
            () if excused && !denies => Meaning::Excused,
            // It is not clear which of the two is denied.
            () if absent && (present || late) => Meaning::Unknown,
            // `下班缺卡` lacks only the punch out.
            () if absent && !text.is_ascii() => Meaning::Away,
            () if absent => Meaning::Absent,
            // Somebody who is not late has come, and so has somebody who is late without leave.
            () if late && excused => Meaning::Late,
            () if late && !present => Meaning::Signed,
            () if excused && !present => Meaning::Away,
            () => Meaning::Unknown,
        }
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Meaning::Unknown | Meaning::Blank)
    }

    /// What it comes to for a row with no punch time.
    pub fn read_as(self) -> ReadAs {
        match self {
            Meaning::Signed | Meaning::Unknown | Meaning::Blank => ReadAs::Signed,
            Meaning::Late => ReadAs::Late,
            Meaning::Excused => ReadAs::Excused,
            Meaning::Absent | Meaning::Away => ReadAs::Skip,
        }
    }
}

/// A tick, a `yes` or a 1, or else their opposites or a blank.
pub(super) fn yes_or_no(text: &str) -> Option<bool> {
    match text {
        "1" | "1.0" => Some(true),
        "0" | "0.0" => Some(false),
        _ if Kind::Yes.is(text) => Some(true),
        _ => (Kind::No.is(text) || stamp::is_blank(text)).then_some(false),
    }
}

/// For a number or a length of time such as `7.5` or `00:25`, whether it is more than nothing.
pub(super) fn is_above_zero(text: &str) -> Option<bool> {
    let is_amount = text.bytes().all(|byte| byte.is_ascii_digit() || b".,:".contains(&byte));
    (is_amount || stamp::is_blank(text)).then(|| stamp::has_digits_above_zero(text))
}

#[cfg(test)]
mod tests {
    use super::{Meaning::*, *};

    #[test]
    fn a_phrase_goes_by_its_words_and_a_denial_turns_it_round() {
        for (meaning, phrases) in [
            (Signed, "P|✔️|Early leave|Half day leave|Not late|正常|无迟到|Anwesend|Hadir"),
            (Late, "Late|Late (excused)|Late without leave|严重迟到|지각|En retard|zu spät"),
            (Excused, "Sick leave|Absent (excused)|Leave without pay|已请假|Falta justificada|有給休暇"),
            (Absent, "Absent (unexcused)|Absent without leave|AWOL|Tidak hadir|Unauthorized absence|未出勤"),
            (Away, "A|Week off|Leave rejected|Leave not approved|下班缺卡|未请假|请假被驳回|Urlaub abgelehnt"),
            (Unknown, "L|X|WFO|Leave requested|Active|不正常|7.5"),
        ] {
            phrases.split('|').for_each(|phrase| assert_eq!(Meaning::of(phrase), meaning, "{phrase}"));
        }
    }
}
