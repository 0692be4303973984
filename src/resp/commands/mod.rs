//! The commands that the port knows, and how a request's arguments become one. The errors are worded as Redis's are.

mod arguments;
mod bits;
mod keys;
mod session;
mod strings;

use arguments::{Arguments, Parsed};
pub use session::{Hello, SessionCommand};

use super::reply::Reply;
use crate::ledger::{
    BitmapKey,
    redis::{AfterGet, Copying, Expiry, KeyCommand, Read, Write},
};

#[derive(Debug)]
pub enum Command {
    OnKeys(KeyCommand),
    OnSession(SessionCommand),
    Multi,
    Exec,
    Discard,
    Quit,
}

#[derive(Debug)]
pub enum BadCommand {
    /// No command has this name and number of arguments. It is refused at once, and dooms a transaction.
    Unknown(String),
    /// The command fails with this reply when its turn comes, and the rest of a transaction still runs.
    Arguments(Reply),
}

/// Where a command's keys stand among its arguments: the first, the last, which is negative if counted from the end,
/// and the step between them.
type KeyPlaces = [i64; 3];
const NO_KEY: KeyPlaces = [0, 0, 0];
const ONE_KEY: KeyPlaces = [1, 1, 1];
const TWO_KEYS: KeyPlaces = [1, 2, 1];
const ALL_KEYS: KeyPlaces = [1, -1, 1];
const KEYS_AND_VALUES: KeyPlaces = [1, -1, 2];

pub struct Spec {
    pub name: &'static str,
    /// How many arguments it has, with its name. A negative number means at least that many.
    arity: i64,
    /// What COMMAND says of it.
    flag: &'static str,
    keys: KeyPlaces,
    parse: fn(&mut Arguments) -> Parsed,
}

const fn spec(
    name: &'static str,
    arity: i64,
    flag: &'static str,
    keys: KeyPlaces,
    parse: fn(&mut Arguments) -> Parsed,
) -> Spec {
    Spec { name, arity, flag, keys, parse }
}

/// The commonest come first, since a name is sought from the top.
pub static COMMANDS: &[Spec] = &[
    spec("setbit", 4, "write", ONE_KEY, bits::set_bit),
    spec("getbit", 3, "readonly", ONE_KEY, bits::get_bit),
    spec("bitfield", -2, "write", ONE_KEY, bits::fields),
    spec("bitfield_ro", -2, "readonly", ONE_KEY, bits::read_only_fields),
    spec("bitcount", -2, "readonly", ONE_KEY, bits::count),
    spec("bitpos", -3, "readonly", ONE_KEY, bits::position),
    spec("bitop", -4, "write", [2, -1, 1], bits::operation),
    spec("multi", 1, "fast", NO_KEY, |_| Ok(Command::Multi)),
    spec("exec", 1, "noscript", NO_KEY, |_| Ok(Command::Exec)),
    spec("discard", 1, "fast", NO_KEY, |_| Ok(Command::Discard)),
    spec("get", 2, "readonly", ONE_KEY, |rest| Ok(Command::OnKeys(KeyCommand::Get(rest.key()?)))),
    spec("mget", -2, "readonly", ALL_KEYS, |rest| Ok(Command::OnKeys(KeyCommand::GetEach(rest.keys()?)))),
    spec("set", -3, "write", ONE_KEY, strings::set),
    spec("setex", 4, "write", ONE_KEY, |rest| strings::set_with_expiry(rest, 1_000)),
    spec("psetex", 4, "write", ONE_KEY, |rest| strings::set_with_expiry(rest, 1)),
    spec("setnx", 3, "write", ONE_KEY, strings::set_if_missing),
    spec("mset", -3, "write", KEYS_AND_VALUES, |rest| strings::set_each(rest, false)),
    spec("msetnx", -3, "write", KEYS_AND_VALUES, |rest| strings::set_each(rest, true)),
    spec("getset", 3, "write", ONE_KEY, strings::get_and_set),
    spec("getdel", 2, "write", ONE_KEY, |rest| Ok(Command::OnKeys(KeyCommand::GetAnd(rest.key()?, AfterGet::Delete)))),
    spec("getex", -2, "write", ONE_KEY, strings::get_and_expire),
    spec("strlen", 2, "readonly", ONE_KEY, |rest| read(rest.key()?, Read::Length)),
    spec("getrange", 4, "readonly", ONE_KEY, strings::get_range),
    spec("setrange", 4, "write", ONE_KEY, strings::set_range),
    spec("append", 3, "write", ONE_KEY, |rest| write(rest.key()?, Write::Bytes(None, rest.bytes()?))),
    spec("del", -2, "write", ALL_KEYS, keys::delete),
    spec("unlink", -2, "write", ALL_KEYS, keys::delete),
    spec("rename", 3, "write", TWO_KEYS, |rest| keys::rename(rest, Copying::Rename)),
    spec("renamenx", 3, "write", TWO_KEYS, |rest| keys::rename(rest, Copying::RenameIfFree)),
    spec("copy", -3, "write", TWO_KEYS, keys::copy),
    spec("exists", -2, "readonly", ALL_KEYS, |rest| Ok(Command::OnKeys(KeyCommand::CountExisting(rest.keys()?)))),
    spec("type", 2, "readonly", ONE_KEY, |rest| read(rest.key()?, Read::Type)),
    spec("expire", -3, "write", ONE_KEY, |rest| keys::expire(rest, 1_000, Expiry::AfterMillis)),
    spec("pexpire", -3, "write", ONE_KEY, |rest| keys::expire(rest, 1, Expiry::AfterMillis)),
    spec("expireat", -3, "write", ONE_KEY, |rest| keys::expire(rest, 1_000, Expiry::AtMillis)),
    spec("pexpireat", -3, "write", ONE_KEY, |rest| keys::expire(rest, 1, Expiry::AtMillis)),
    spec("ttl", 2, "readonly", ONE_KEY, |rest| read(rest.key()?, Read::TimeToLive(1_000))),
    spec("pttl", 2, "readonly", ONE_KEY, |rest| read(rest.key()?, Read::TimeToLive(1))),
    spec("expiretime", 2, "readonly", ONE_KEY, |rest| read(rest.key()?, Read::ExpiryTime(1_000))),
    spec("pexpiretime", 2, "readonly", ONE_KEY, |rest| read(rest.key()?, Read::ExpiryTime(1))),
    spec("persist", 2, "write", ONE_KEY, |rest| write(rest.key()?, Write::Persist)),
    spec("keys", 2, "readonly", NO_KEY, keys::list),
    spec("scan", -2, "readonly", NO_KEY, keys::scan),
    spec("dbsize", 1, "readonly", NO_KEY, |_| Ok(Command::OnKeys(KeyCommand::CountAll))),
    spec("flushdb", -1, "write", NO_KEY, keys::flush),
    spec("flushall", -1, "write", NO_KEY, keys::flush),
    spec("ping", -1, "fast", NO_KEY, session::ping),
    spec("echo", 2, "fast", NO_KEY, |rest| session::reply(Reply::Bytes(rest.bytes()?))),
    spec("hello", -1, "no_auth", NO_KEY, session::hello),
    spec("auth", -2, "no_auth", NO_KEY, session::auth),
    spec("quit", -1, "no_auth", NO_KEY, |_| Ok(Command::Quit)),
    spec("select", 2, "fast", NO_KEY, session::select),
    spec("time", 1, "fast", NO_KEY, |_| Ok(Command::OnSession(SessionCommand::Time))),
    spec("role", 1, "fast", NO_KEY, |_| {
        session::reply(Reply::List(vec!["master".into(), Reply::integer(0), Reply::List(Vec::new())]))
    }),
    spec("client", -2, "loading", NO_KEY, session::client),
    spec("info", -1, "loading", NO_KEY, |rest| Ok(Command::OnSession(SessionCommand::Info(rest.all())))),
    spec("command", -1, "loading", NO_KEY, session::command),
    spec("config", -2, "loading", NO_KEY, session::config),
    spec("function", -2, "noscript", NO_KEY, session::function),
];

fn read(key: BitmapKey, read: Read) -> Parsed {
    Ok(Command::OnKeys(KeyCommand::Read(key, read)))
}

fn write(key: BitmapKey, write: Write) -> Parsed {
    Ok(Command::OnKeys(KeyCommand::Write(key, write)))
}

fn find(name: &[u8]) -> Option<usize> {
    COMMANDS.iter().position(|spec| name.eq_ignore_ascii_case(spec.name.as_bytes()))
}

/// Redis quotes this much of what a client sent in an error.
const QUOTED_BYTES: usize = 128;

/// The start of what a client sent, to quote in an error.
fn excerpt(bytes: &[u8], most: usize) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(&bytes[..bytes.len().min(most)])
}

fn unknown(arguments: &[Vec<u8>]) -> BadCommand {
    let mut quoted = String::new();
    for argument in &arguments[1..] {
        if quoted.len() < QUOTED_BYTES {
            quoted += &format!("'{}' ", excerpt(argument, QUOTED_BYTES - quoted.len()));
        }
    }
    let rest = if quoted.is_empty() { quoted } else { format!(", with args beginning with: {quoted}") };
    BadCommand::Unknown(format!("unknown command '{}'{rest}", excerpt(&arguments[0], QUOTED_BYTES)))
}

fn wrong_arity(name: &str) -> String {
    format!("wrong number of arguments for '{name}' command")
}

/// A browser can be made to send a request to any port. Its lines would read as inline commands, and these two give it away.
pub fn is_from_a_web_page(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b"post") || name.eq_ignore_ascii_case(b"host:")
}

/// Gives the command's place in `COMMANDS` too, if it has one.
pub fn parse(arguments: Vec<Vec<u8>>) -> (Option<usize>, Result<Command, BadCommand>) {
    let Some(index) = find(&arguments[0]) else { return (None, Err(unknown(&arguments))) };
    let (spec, count) = (&COMMANDS[index], arguments.len() as i64);
    if count != spec.arity && (spec.arity > 0 || count < -spec.arity) {
        return (Some(index), Err(BadCommand::Unknown(wrong_arity(spec.name))));
    }
    (Some(index), (spec.parse)(&mut Arguments::after_name(spec.name, arguments)))
}
