//! Why a command or a question is refused. A refusal changes nothing.

use super::{BitmapKey, Day, Name, UserId};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("there is no activity `{0}`")]
    UnknownActivity(Name),
    #[error("there is no bitmap `{0}`")]
    UnknownBitmap(Name),
    #[error("{0}")]
    NotFound(String),
    #[error("`{0}` already has sign-ins before today")]
    NotEmpty(Name),
    #[error(
        "the pattern `{pattern}` matches the key `{key}`, which is a bitmap of its own: copy and delete that first"
    )]
    ViewHidesKey { pattern: String, key: BitmapKey },
    #[error("today is {today}, not {day}")]
    WrongDay { day: Day, today: Day },
    #[error("{day} is after today, {today}")]
    FutureDay { day: Day, today: Day },
    #[error("{0}")]
    MakeUpNotAllowed(String),
    #[error("this month's quota of make-ups, {0}, is used up")]
    MakeUpQuotaUsed(u32),
    #[error("{0} is signed already, and not by this order")]
    AlreadySigned(Day),
    #[error("the user holds {held} of at most {most} freezes, so {wanted} more do not fit")]
    FreezesFull { held: u8, most: u8, wanted: i32 },
    #[error("`{user}` is not a member of `{activity}` on {day}")]
    NotAMember { activity: Name, user: UserId, day: Day },
    #[error(
        "{why}, since the days through {through} are locked: {}move `locked_through` back",
        instead.map_or(String::new(), |instead| format!("{instead}, or "))
    )]
    PeriodLocked { through: Day, why: String, instead: Option<&'static str> },
    #[error("{0}")]
    PreconditionFailed(String),
    /// The caller's key is restricted to something else.
    #[error("{0}")]
    OutOfReach(String),
    #[error("`{0}` keeps no feed: set `feed_days`")]
    FeedOff(Name),
    #[error("the feed no longer continues from this cursor: its entries were dropped, or the data was restored")]
    CursorExpired,
    /// The engine closes the day, and tries again.
    #[error("a day of `{0}` has ended, and its freezes are yet to be spent")]
    DayNotClosed(Name),
    #[error("the set holds ids that are not numbers below 2^32, which this format cannot express")]
    NotNumeric,
    #[error("{0} needs ids to be bit offsets, and this database was made with `--numeric-ids scattered`")]
    NeedsOffsets(&'static str),
    /// The command was prepared on a snapshot that no longer holds, and can be prepared again.
    #[error("the data kept changing while this request was being prepared")]
    Outdated,
}

impl Refusal {
    /// Refuses `count` of `what` if that is more than `limit`.
    pub fn check_limit(count: usize, limit: usize, what: &str) -> Result<(), Refusal> {
        if count <= limit { Ok(()) } else { Err(Refusal::TooLarge(format!("{count} {what}: the limit is {limit}"))) }
    }

    pub fn not_on_roster(activity: &Name, user: &UserId) -> Refusal {
        Refusal::NotFound(format!("`{user}` is not on the roster of `{activity}`"))
    }

    /// Says which part of the request is at fault.
    pub fn at(self, place: &str) -> Refusal {
        match self {
            Refusal::Invalid(why) => Refusal::Invalid(format!("{place}: {why}")),
            Refusal::TooLarge(why) => Refusal::TooLarge(format!("{place}: {why}")),
            Refusal::PeriodLocked { through, why, instead } => {
                Refusal::PeriodLocked { through, why: format!("{place}: {why}"), instead }
            }
            other => other,
        }
    }
}
