//! The names that columns go by and the words for statuses, with a table for each language.
//!
//! A table lists words by their `Kind`, with `|` between them. Only letters and digits count, in either case, so
//! `user id` also stands for `User_ID`. Within a kind, an earlier word is preferred, and so is an earlier language.

mod chinese;
mod english;
mod french;
mod german;
mod indonesian;
mod italian;
mod japanese;
mod korean;
mod portuguese;
mod russian;
mod spanish;
mod turkish;
mod vietnamese;

use std::sync::LazyLock;

use compact_str::CompactString;
use hashbrown::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    // Whole names of columns.
    UserId,
    /// It may be the user's id, or the row's.
    BareId,
    Account,
    /// An id of the user that ranks below an account.
    UserCode,
    UserName,
    FirstName,
    LastName,
    RowNumber,
    Timestamp,
    Date,
    /// The time of day of a punch, or its timestamp.
    Arrival,
    /// Those of `Arrival` that say only "time", which may also be when a row was entered.
    AnyTime,
    Status,
    /// A status column in which 1 is present and 0 absent. Under `status`, time clocks write 0 for a punch in.
    Attendance,
    /// A column of yes and no that says whether somebody came.
    CameOrNot,
    /// How long somebody worked, which is zero if they did not come.
    HoursWorked,
    /// A grid's count of the days on which somebody came.
    DaysPresent,
    Joined,
    Left,
    Group,
    /// A member's shifts, day by day.
    Cycle,
    /// A column of the table that describes a meeting, above the table of people.
    Summary,

    // Words within the name of a column.
    IdLike,
    /// It tells where, or what for, and not whether somebody came.
    Circumstance,
    /// It tells when somebody went, not when they came.
    Departure,
    /// Its times are punches.
    PunchWord,
    /// Terminals head the planned hours with these two. In a report that has no other times, they head the punches.
    OnDuty,
    OffDuty,
    /// The two ends of leave, or of a meeting.
    Start,
    End,
    /// The first day after leave.
    Return,
    /// It holds the kinds of something, such as leave.
    Type,
    /// It holds codes or results, which may be statuses.
    Coded,
    /// A row that has anything but a no in it has been taken back.
    Deleted,
    /// A no in it says that the row's attempt failed.
    Succeeded,
    /// It holds remarks in free words.
    Note,
    /// How long leave is, in no stated unit.
    Duration,
    /// How much leave somebody has, and not how much the row takes.
    Balance,
    /// It holds a plan or a length of time, not what happened.
    PlanOrDuration,
    /// It holds dates that have nothing to do with attendance.
    OtherDate,
    /// Of those, the one that is a dump's only date.
    Created,
    /// Of those, the ones that a roster has no use for either.
    Birth,

    // Statuses, which are also found within a phrase.
    Present,
    Late,
    Excused,
    Absent,
    /// One punch is missing, which does not say that the day was.
    MissedPunch,
    /// A part of the day, which may count as either.
    Half,
    /// It turns a phrase round: `not present`, `leave rejected`.
    Denial,
    /// It leaves open what became of leave.
    Undecided,

    // Statuses that are only known as a whole cell.
    /// What a register that lists every day writes for a day without work.
    DayOff,
    /// The direction or the place of a punch.
    Punched,
    /// A door did not let somebody in.
    TurnedAway,
    /// What became of a request for leave.
    Approved,
    /// Payrolls shorten kinds of absence so, but each to its own meaning.
    AbsenceCode,
    Yes,
    No,

    // Other cells.
    Total,
    /// It heads a grid's last rows, as `Total` does, but counts nobody.
    Average,
    /// A part of the day that a register marks by itself.
    Session,
    /// It stands where a user should.
    Nobody,
    /// The title of a grid of who is to work, and not of who did.
    ShiftPlan,
    /// It says when a report was made, which is not the period that it covers.
    MadeAt,
    /// It stands before the number of a month.
    MonthLabel,
    /// From January on, with `,` between the spellings of one month.
    Months,
    /// From Monday on, with `,` between the spellings of one day.
    Weekdays,
}

type Language = &'static [(Kind, &'static str)];

const LANGUAGES: [Language; 13] = [
    english::WORDS,
    chinese::WORDS,
    korean::WORDS,
    japanese::WORDS,
    german::WORDS,
    french::WORDS,
    spanish::WORDS,
    portuguese::WORDS,
    indonesian::WORDS,
    vietnamese::WORDS,
    russian::WORDS,
    italian::WORDS,
    turkish::WORDS,
];

/// No word of a table is longer, so a longer cell is not looked up.
const LONGEST_BYTES: usize = 128;

/// Where a word stands: its language, and its place in that language's list.
pub type Rank = (usize, usize);

fn entries() -> impl Iterator<Item = (Kind, &'static str, Rank)> {
    LANGUAGES.into_iter().enumerate().flat_map(|(language, lists)| {
        lists.iter().flat_map(move |(kind, list)| {
            let places = list.split('|').enumerate();
            places.flat_map(move |(place, spellings)| {
                spellings.split(',').map(move |word| (*kind, word, (language, place)))
            })
        })
    })
}

/// A text's letters and digits in lower case. A tick has none, and stays as it is.
pub fn fold(text: &str) -> CompactString {
    let letters: CompactString = text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    if letters.is_empty() { text.trim().trim_end_matches('\u{FE0F}').into() } else { letters }
}

/// Chinese, Japanese and Korean put no spaces between the parts of a phrase.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}

/// The words of a text. `CheckOut1` has three.
fn split_into_words(text: &str) -> Vec<CompactString> {
    let (mut words, mut before) = (Vec::<CompactString>::new(), ' ');
    for c in text.chars() {
        let starts_word = !before.is_alphanumeric()
            || (before.is_lowercase() && c.is_uppercase())
            || before.is_numeric() != c.is_numeric();
        if c.is_alphanumeric() {
            words.extend(starts_word.then(CompactString::default));
            words.last_mut().into_iter().for_each(|word| word.extend(c.to_lowercase()));
        }
        before = c;
    }
    words
}

impl Kind {
    fn rank_of_folded(self, folded: CompactString) -> Option<Rank> {
        static RANKS: LazyLock<HashMap<(Kind, CompactString), Rank>> = LazyLock::new(|| {
            let all = Vec::from_iter(entries());
            all.into_iter().rev().map(|(kind, word, rank)| ((kind, fold(word)), rank)).collect()
        });
        RANKS.get(&(self, folded)).copied()
    }

    /// `None` unless the whole text is a word of this kind.
    pub fn rank(self, text: &str) -> Option<Rank> {
        (text.len() <= LONGEST_BYTES).then(|| self.rank_of_folded(fold(text)))?
    }

    pub fn is(self, text: &str) -> bool {
        self.rank(text).is_some()
    }

    /// True if the text holds a word of this kind, or up to three that make one.
    pub fn is_in(self, text: &str) -> bool {
        static UNSPACED: LazyLock<Vec<(Kind, &str)>> = LazyLock::new(|| {
            entries().filter(|(_, word, _)| word.contains(is_unspaced)).map(|(kind, word, _)| (kind, word)).collect()
        });
        let text = &text[..text.floor_char_boundary(LONGEST_BYTES)];
        let words = split_into_words(text);
        let mut phrases = (1..=3).flat_map(|length| words.windows(length));
        phrases.any(|phrase| self.rank_of_folded(phrase.iter().map(CompactString::as_str).collect()).is_some())
            || text.contains(is_unspaced) && UNSPACED.iter().any(|(kind, word)| *kind == self && text.contains(word))
    }
}

pub fn is_any(kinds: &[Kind], text: &str) -> bool {
    kinds.iter().any(|kind| kind.is(text))
}

pub fn has_any(kinds: &[Kind], text: &str) -> bool {
    kinds.iter().any(|kind| kind.is_in(text))
}

/// From 1.
pub fn month_number(text: &str) -> Option<u32> {
    Kind::Months.rank(text).map(|(_, place)| place as u32 + 1)
}

/// The weekdays that the text can name, with 0 for Monday. `T` names two, and `日` is one in two languages.
pub fn weekdays(text: &str) -> Vec<usize> {
    static PLACES: LazyLock<Vec<(CompactString, usize)>> = LazyLock::new(|| {
        entries()
            .filter(|(kind, ..)| *kind == Kind::Weekdays)
            .map(|(_, word, (_, place))| (fold(word), place))
            .collect()
    });
    let folded = fold(&text[..text.floor_char_boundary(LONGEST_BYTES)]);
    PLACES.iter().filter(|(word, _)| *word == folded).map(|(_, place)| *place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_twelve_months_and_seven_weekdays() {
        for (kind, list) in LANGUAGES.into_iter().flatten() {
            assert!(list.split(['|', ',']).all(|word| !word.is_empty() && word.trim() == word), "{list}");
            match kind {
                Kind::Months => assert_eq!(list.split('|').count(), 12, "{list}"),
                Kind::Weekdays => assert_eq!(list.split('|').count(), 7, "{list}"),
                _ => {}
            }
        }
    }

    #[test]
    fn no_word_has_two_meanings_in_any_two_languages() {
        let statuses =
            [Kind::Present, Kind::Late, Kind::Excused, Kind::Absent, Kind::DayOff, Kind::Punched, Kind::Yes, Kind::No];
        for (kind, word, (_, place)) in entries() {
            if statuses.contains(&kind) {
                assert_eq!(Vec::from_iter(statuses.into_iter().filter(|other| other.is(word))), [kind], "{word}");
            }
            assert!(kind != Kind::Months || month_number(word) == Some(place as u32 + 1), "{word}");
        }
    }

    #[test]
    fn a_word_is_found_between_others_and_not_inside_one() {
        for text in ["Check-out", "CheckOut1", "time_out", "下班1打卡时间"] {
            assert!(Kind::Departure.is_in(text), "{text}");
        }
        assert!(!Kind::Departure.is_in("Route") && !Kind::Late.is_in("Translate"));
    }
}
