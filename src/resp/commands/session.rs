//! The arguments of the commands that touch no key: those that clients greet a server with, and ask it about itself.

use std::ops::RangeInclusive;

use super::{
    BadCommand, COMMANDS, Command, QUOTED_BYTES, Spec,
    arguments::{Arguments, Parsed, bad, syntax_error, word},
    excerpt, find, wrong_arity,
};
use crate::{
    limits,
    resp::{output::Protocol, parser::parse_integer, reply::Reply},
};

#[derive(Debug)]
pub enum SessionCommand {
    /// Its arguments alone decide the reply.
    Reply(Reply),
    /// The same, but not while the data loads.
    Ping(Reply),
    Auth {
        user: Option<Vec<u8>>,
        password: Vec<u8>,
    },
    Hello(Hello),
    SetName(Vec<u8>),
    GetName,
    Id,
    Time,
    Info(Vec<Vec<u8>>),
    ConfigGet(Vec<Vec<u8>>),
}

#[derive(Debug, Default)]
pub struct Hello {
    pub protocol: Option<Protocol>,
    /// A user and a password.
    pub credentials: Option<(Vec<u8>, Vec<u8>)>,
    pub name: Option<Vec<u8>>,
}

pub fn reply(reply: Reply) -> Parsed {
    Ok(Command::OnSession(SessionCommand::Reply(reply)))
}

pub fn ping(rest: &mut Arguments) -> Parsed {
    let reply = rest.next().map_or(Reply::status("PONG"), Reply::Bytes);
    if rest.left() > 0 { Err(bad(wrong_arity("ping"))) } else { Ok(Command::OnSession(SessionCommand::Ping(reply))) }
}

pub fn auth(rest: &mut Arguments) -> Parsed {
    let user = match rest.left() {
        1 => None,
        2 => rest.next(),
        _ => return Err(syntax_error()),
    };
    Ok(Command::OnSession(SessionCommand::Auth { user, password: rest.bytes()? }))
}

fn client_name(rest: &mut Arguments) -> Parsed<Vec<u8>> {
    let name =
        Some(rest.bytes()?).filter(|name| name.len() <= limits::KEY_BYTES && name.iter().all(u8::is_ascii_graphic));
    name.ok_or_else(|| bad("Client names cannot contain spaces, newlines or special characters."))
}

pub fn hello(rest: &mut Arguments) -> Parsed {
    let protocol = match rest.next().map(|text| parse_integer(&text)) {
        None => None,
        Some(Some(2)) => Some(Protocol::Resp2),
        Some(Some(3)) => Some(Protocol::Resp3),
        Some(Some(_)) => {
            return Err(BadCommand::Arguments(Reply::Error("NOPROTO unsupported protocol version".into())));
        }
        Some(None) => return Err(bad("Protocol version is not an integer or out of range")),
    };
    let mut hello = Hello { protocol, ..Hello::default() };
    while let Some(option) = rest.next() {
        match (word(&option).as_str(), rest.left()) {
            ("auth", 2..) => hello.credentials = Some((rest.bytes()?, rest.bytes()?)),
            ("setname", 1..) => hello.name = Some(client_name(rest)?),
            _ => return Err(bad(format!("Syntax error in HELLO option '{}'", excerpt(&option, QUOTED_BYTES)))),
        }
    }
    Ok(Command::OnSession(SessionCommand::Hello(hello)))
}

pub fn select(rest: &mut Arguments) -> Parsed {
    match i32::try_from(rest.integer()?) {
        Ok(0) => reply(Reply::OK),
        Ok(_) => Err(bad("DB index is out of range")),
        Err(_) => Err(bad("value is out of range, value must between -2147483648 and 2147483647")),
    }
}

/// The name of a subcommand, once it is known to be one of `known`, with a number of arguments in its range.
fn subcommand(rest: &mut Arguments, known: &[(&'static str, RangeInclusive<usize>)]) -> Parsed<&'static str> {
    let (command, given) = (rest.command_name, rest.bytes()?);
    let why = match known.iter().find(|(name, _)| word(&given) == *name) {
        Some((name, counts)) if counts.contains(&rest.left()) => return Ok(name),
        Some((name, _)) => wrong_arity(&format!("{command}|{name}")),
        None => format!("unknown subcommand '{}'. Try {} HELP.", excerpt(&given, QUOTED_BYTES), command.to_uppercase()),
    };
    Err(BadCommand::Unknown(why))
}

pub fn client(rest: &mut Arguments) -> Parsed {
    let known = [("setname", 1..=1), ("getname", 0..=0), ("id", 0..=0), ("setinfo", 2..=2)];
    Ok(Command::OnSession(match subcommand(rest, &known)? {
        "setname" => SessionCommand::SetName(client_name(rest)?),
        "getname" => SessionCommand::GetName,
        "id" => SessionCommand::Id,
        _ => return library_info(rest),
    }))
}

/// No command here would show what a client says of its library, so that is checked, but not kept.
fn library_info(rest: &mut Arguments) -> Parsed {
    let (given, value) = (rest.bytes()?, rest.bytes()?);
    let name = excerpt(&given, QUOTED_BYTES);
    match word(&given).as_str() {
        "lib-name" | "lib-ver" if value.iter().all(u8::is_ascii_graphic) => reply(Reply::OK),
        "lib-name" | "lib-ver" => Err(bad(format!("{name} cannot contain spaces, newlines or special characters."))),
        _ => Err(bad(format!("Unrecognized option '{name}'"))),
    }
}

pub fn config(rest: &mut Arguments) -> Parsed {
    subcommand(rest, &[("get", 1..=usize::MAX)])?;
    let globs = (0..rest.left()).map(|_| Ok(rest.short_bytes()?.to_ascii_lowercase()));
    Ok(Command::OnSession(SessionCommand::ConfigGet(globs.collect::<Parsed<_>>()?)))
}

/// Test suites flush the functions before they start. There never are any.
pub fn function(rest: &mut Arguments) -> Parsed {
    subcommand(rest, &[("flush", 0..=usize::MAX)])?;
    match (rest.word().as_deref(), rest.left()) {
        (None | Some("sync" | "async"), 0) => reply(Reply::OK),
        (_, 0) => Err(bad("FUNCTION FLUSH only supports SYNC|ASYNC option")),
        _ => Err(bad("unknown subcommand or wrong number of arguments for 'FLUSH'. Try FUNCTION HELP.")),
    }
}

fn describe(spec: &Spec) -> Reply {
    let start = [spec.name.into(), Reply::integer(spec.arity), Reply::List(vec![Reply::status(spec.flag)])];
    let keys = spec.keys.map(Reply::integer);
    // These are its ACL categories, tips, key specifications and subcommands.
    let unlisted = std::iter::repeat_n(Reply::List(Vec::new()), 4);
    Reply::List(start.into_iter().chain(keys).chain(unlisted).collect())
}

pub fn command(rest: &mut Arguments) -> Parsed {
    let known = [("count", 0..=0), ("list", 0..=0), ("docs", 0..=usize::MAX), ("info", 0..=COMMANDS.len() * 8)];
    reply(match if rest.left() == 0 { "info" } else { subcommand(rest, &known)? } {
        "count" => Reply::integer(COMMANDS.len() as i64),
        "list" => Reply::List(COMMANDS.iter().map(|spec| spec.name.into()).collect()),
        "docs" => Reply::Map(Vec::new()),
        _ if rest.left() == 0 => Reply::List(COMMANDS.iter().map(describe).collect()),
        _ => Reply::List(
            rest.all().iter().map(|name| find(name).map_or(Reply::NIL, |index| describe(&COMMANDS[index]))).collect(),
        ),
    })
}
