//! The arguments of the commands that take a key's bits as a string.

use super::{
    BadCommand, Command,
    arguments::{Arguments, Parsed, bad, integer, syntax_error},
    keys::{expiry, invalid_expiry},
    read, write, wrong_arity,
};
use crate::{
    ledger::redis::{AfterGet, BitRange, Expiry, ExpiryCondition, KeyCommand, Read, SetCondition, SetOptions, Write},
    resp::reply::Reply,
};

/// Unlike EXPIRE, the commands that set a string take no time below 1.
fn positive_expiry(rest: &Arguments, text: &[u8], unit_millis: i64, kind: fn(i64) -> Expiry) -> Parsed<Expiry> {
    match integer(text)? {
        ..=0 => Err(invalid_expiry(rest)),
        units => expiry(rest, units, unit_millis, kind),
    }
}

/// The milliseconds in a unit of the time that follows this option, and what kind of time it is.
type TimeOption = (i64, fn(i64) -> Expiry);

fn time_option(word: &str) -> Parsed<TimeOption> {
    match word {
        "ex" => Ok((1_000, Expiry::AfterMillis)),
        "px" => Ok((1, Expiry::AfterMillis)),
        "exat" => Ok((1_000, Expiry::AtMillis)),
        "pxat" => Ok((1, Expiry::AtMillis)),
        _ => Err(syntax_error()),
    }
}

pub fn get_and_expire(rest: &mut Arguments) -> Parsed {
    let (key, mut option, mut time) = (rest.key()?, None, None);
    while let Some(word) = rest.word() {
        match word.as_str() {
            _ if *option.get_or_insert(word.clone()) != word => return Err(syntax_error()),
            "persist" => {}
            _ => time = Some((time_option(&word)?, rest.bytes()?)),
        }
    }
    let then = match time.map(|((unit_millis, kind), text)| positive_expiry(rest, &text, unit_millis, kind)) {
        None if option.is_none() => return Ok(Command::OnKeys(KeyCommand::Get(key))),
        None => AfterGet::Write(Write::Persist),
        Some(Ok(expiry)) => AfterGet::Write(Write::Expire(expiry, ExpiryCondition::default())),
        Some(Err(BadCommand::Arguments(Reply::Error(why)))) => AfterGet::Refuse(why.trim_start_matches("ERR ").into()),
        Some(Err(other)) => return Err(other),
    };
    Ok(Command::OnKeys(KeyCommand::GetAnd(key, then)))
}

pub fn set_if_missing(rest: &mut Arguments) -> Parsed {
    let options = SetOptions { only_if: Some(SetCondition::Missing), answers_whether: true, ..SetOptions::default() };
    write(rest.key()?, Write::String(rest.bytes()?, options))
}

pub fn get_and_set(rest: &mut Arguments) -> Parsed {
    write(rest.key()?, Write::String(rest.bytes()?, SetOptions { answers_old: true, ..SetOptions::default() }))
}

pub fn set_each(rest: &mut Arguments, only_if_missing: bool) -> Parsed {
    if rest.left() % 2 == 1 {
        return Err(bad(wrong_arity(rest.command_name)));
    }
    let (keys, values) = (0..rest.left() / 2).map(|_| Ok((rest.key()?, rest.bytes()?))).collect::<Parsed<_>>()?;
    Ok(Command::OnKeys(KeyCommand::SetEach { keys, values, only_if_missing }))
}

pub fn set(rest: &mut Arguments) -> Parsed {
    let (key, value) = (rest.key()?, rest.bytes()?);
    let (mut options, mut expiry_option, mut time) = (SetOptions::default(), None, None);
    while let Some(word) = rest.word() {
        // An option may be repeated, but not stand beside one that contradicts it.
        match word.as_str() {
            "get" => options.answers_old = true,
            "nx" if options.only_if != Some(SetCondition::Existing) => options.only_if = Some(SetCondition::Missing),
            "xx" if options.only_if != Some(SetCondition::Missing) => options.only_if = Some(SetCondition::Existing),
            _ if *expiry_option.get_or_insert(word.clone()) != word => return Err(syntax_error()),
            "keepttl" => options.keeps_expiry = true,
            _ => time = Some((time_option(&word)?, rest.bytes()?)),
        }
    }
    options.expiry =
        time.map(|((unit_millis, kind), text)| positive_expiry(rest, &text, unit_millis, kind)).transpose()?;
    write(key, Write::String(value, options))
}

pub fn set_with_expiry(rest: &mut Arguments, unit_millis: i64) -> Parsed {
    let (key, time, value) = (rest.key()?, rest.bytes()?, rest.bytes()?);
    let expiry = Some(positive_expiry(rest, &time, unit_millis, Expiry::AfterMillis)?);
    write(key, Write::String(value, SetOptions { expiry, ..SetOptions::default() }))
}

pub fn get_range(rest: &mut Arguments) -> Parsed {
    read(rest.key()?, Read::Bytes(BitRange { start: rest.integer()?, end: Some(rest.integer()?), in_bits: false }))
}

pub fn set_range(rest: &mut Arguments) -> Parsed {
    let key = rest.key()?;
    let start = u64::try_from(rest.integer()?).map_err(|_| bad("offset is out of range"))?;
    write(key, Write::Bytes(Some(start), rest.bytes()?))
}
