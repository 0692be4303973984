//! Why a request, or a row of a file, is refused: in words, and for programs. A refusal changes nothing.

use std::{borrow::Cow, cell::Cell, fmt};

use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::limits;

/// Makes a `Refusal`: `refusal!(Code::cause at field => "a sentence with {one}", one, other = value; unspoken)`.
///
/// Only the cause is required, and the code is `InvalidRequest` unless it is given. Every value becomes a param, and
/// those after `;` are not in the sentence. A cause is never renamed, and needs a text in `web/texts/causes/`.
macro_rules! refusal {
    ($code:ident::$cause:ident $(at $field:expr)? $(=> $sentence:expr $(, $name:ident $(= $value:expr)?)*)?
        $(; $($extra:ident $(= $extra_value:expr)?),+)?) => {{
        $($($(let $name = &$value;)?)*)?
        $($($(let $extra = &$extra_value;)?)+)?
        // `concat!` keeps the sentence from capturing a variable that is no param.
        let detail = format!(concat!($($sentence)?) $($(, $name = $name)*)?);
        $crate::ledger::Refusal::new($crate::ledger::Code::$code, stringify!($cause), detail)
            $(.in_field($field))? $($(.with(stringify!($name), &$name))*)? $($(.with(stringify!($extra), &$extra))+)?
    }};
    ($($message:tt)+) => { refusal!(InvalidRequest::$($message)+) };
}

/// Returns a `refusal!` as the function's error.
macro_rules! refuse {
    ($($message:tt)+) => { return Err(refusal!($($message)+).into()) };
}

/// `refuse!`, if the condition holds.
macro_rules! refuse_if {
    ($condition:expr, $($message:tt)+) => { if $condition { refuse!($($message)+) } };
}

/// An error if there are more of something than its limit: `check_limit!(cause at field => "things", count, limit)`.
macro_rules! check_limit {
    ($cause:ident $(at $field:expr)? => $what:literal, $count:expr, $limit:expr) => {
        match ($count, $limit) {
            (count, limit) if count <= limit => Ok(()),
            (count, limit) => Err(refusal!(TooLarge::$cause $(at $field)? =>
                concat!("{count} ", $what, ": the limit is {limit}"), count, limit)),
        }
    };
}

/// The kind of a refusal, which decides its HTTP status. From `DoubtfulLayout` on, they are an import's doubts, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Code {
    InvalidRequest, Unauthorized, Forbidden, UnknownActivity, UnknownBitmap, UnknownWorkspace, NotFound, MethodNotAllowed, Timeout,
    NotEmpty, WrongDay, FutureDay, MakeUpNotAllowed, MakeUpQuotaUsed, AlreadySigned, OrderConflict, FreezesFull, FeedOff, NotAMember,
    PeriodLocked, ChangesThePast, CannotUndo, NoAdminKey, BitmapInUse, CursorExpired, PreconditionFailed, TooLarge,
    UnsupportedMediaType, TooManyRequests, BadRows, AmbiguousDate, BadEncoding, UnknownColumns, NotNumeric, Internal, Overloaded,
    StorageUnavailable, MemoryFull,
    DoubtfulLayout, UnknownStatuses, UnusedColumns, DoubtfulUser, UnknownUsers, DoubtfulDays, ConflictingDays,
    TimesNotKept, RepeatedUsers,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Message {
    /// A stable name for this one message. Later releases may add others.
    #[schema(value_type = String, example = "unknown_zone")]
    pub cause: Cow<'static, str>,
    /// The parameter, or the place in the body, such as `rewards[1].reaches`. For a file, a parameter that may fix it.
    #[schema(example = "time_zone")]
    pub field: Option<String>,
    /// The values that the message speaks of, as they were sent. A text is cut after 256 characters.
    #[schema(value_type = HashMap<String, Value>, example = json!({"value": "Mars/Base"}))]
    pub params: Map<String, Value>,
    /// The message in English, for people. Its wording may change.
    #[schema(example = "time_zone: `Mars/Base` is not a time zone: use an IANA name such as Asia/Shanghai or UTC")]
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Because(Code, Box<Message>),
    /// The engine closes this activity's day, and tries again. The name is text, since `Name` depends on this module.
    DayNotClosed(String),
    /// The command was prepared on a snapshot that no longer holds, and can be prepared again.
    Outdated,
}

thread_local! {
    /// serde passes only text up, so the refusal behind its last error travels here.
    static BEHIND_SERDE_ERROR: Cell<Option<Refusal>> = const { Cell::new(None) };
}

impl Refusal {
    #[cold]
    pub fn new(code: Code, cause: &'static str, detail: String) -> Refusal {
        Refusal::Because(code, Box::new(Message { cause: cause.into(), field: None, params: Map::new(), detail }))
    }

    pub fn into_parts(self) -> (Code, Message) {
        match self {
            Refusal::Because(code, message) => return (code, *message),
            Refusal::DayNotClosed(activity) => refusal!(Overloaded::day_not_closed =>
                "a day of `{activity}` has ended, and its freezes are yet to be spent", activity),
            Refusal::Outdated => refusal!(Overloaded::kept_changing =>
                "the data kept changing while this request was being prepared"),
        }
        .into_parts()
    }

    fn edited(mut self, edit: impl FnOnce(&mut Message)) -> Refusal {
        if let Refusal::Because(_, message) = &mut self {
            edit(message);
        }
        self
    }

    #[cold]
    pub fn with(self, name: &str, value: &impl Serialize) -> Refusal {
        let mut value = serde_json::to_value(value).unwrap_or_default();
        if let Value::String(text) = &mut value {
            *text = text.chars().take(limits::PARAM_CHARS).collect();
        }
        self.edited(|message| _ = message.params.insert(name.into(), value))
    }

    pub fn in_field(self, field: impl fmt::Display) -> Refusal {
        self.edited(|message| message.field = Some(field.to_string()))
    }

    pub fn reworded(self, reword: impl FnOnce(&str) -> String) -> Refusal {
        self.edited(|message| message.detail = reword(&message.detail))
    }

    /// Puts the field under this part of the request.
    pub fn inside(self, place: &str) -> Refusal {
        self.edited(|Message { field, .. }| {
            *field = Some(field.as_ref().map_or(place.into(), |field| format!("{place}.{field}")));
        })
    }

    /// The same, and the sentence says so.
    pub fn at(self, place: &str) -> Refusal {
        self.inside(place).reworded(|why| format!("{place}: {why}"))
    }

    #[cold]
    pub fn into_serde<E: serde::de::Error>(self) -> E {
        let error = E::custom(&self);
        BEHIND_SERDE_ERROR.set(Some(self));
        error
    }

    /// Runs serde, and also gives the refusal that it met, if the error is not its own.
    pub fn behind<T>(parse: impl FnOnce() -> T) -> (T, Option<Refusal>) {
        BEHIND_SERDE_ERROR.take();
        (parse(), BEHIND_SERDE_ERROR.take())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.clone().into_parts().1.detail)
    }
}

impl std::error::Error for Refusal {}
