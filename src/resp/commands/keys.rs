//! The arguments of the commands that delete, copy, expire and list keys.

use super::{
    BadCommand, Command, QUOTED_BYTES,
    arguments::{Arguments, Parsed, bad, integer, syntax_error, word},
    excerpt, write,
};
use crate::ledger::redis::{Copying, Expiry, ExpiryCondition, KeyCommand, KeyFilter, Write};

/// Redis refuses a span that passes the largest integer once it is added to its clock. Any clock reads less than this.
const CLOCK_MILLIS: i64 = 1 << 43;

pub fn delete(rest: &mut Arguments) -> Parsed {
    Ok(Command::OnKeys(KeyCommand::Delete(rest.keys()?)))
}

pub fn rename(rest: &mut Arguments, how: Copying) -> Parsed {
    Ok(Command::OnKeys(KeyCommand::Copy([rest.key()?, rest.key()?], how)))
}

pub fn copy(rest: &mut Arguments) -> Parsed {
    let (both, mut replaces) = ([rest.key()?, rest.key()?], false);
    while let Some(option) = rest.word() {
        match option.as_str() {
            "replace" => replaces = true,
            "db" => match i32::try_from(rest.integer()?) {
                Ok(0) => {}
                Ok(_) => return Err(bad("DB index is out of range")),
                Err(_) => {
                    return Err(bad(format!(
                        "value is out of range, value must between {} and {}",
                        i32::MIN,
                        i32::MAX
                    )));
                }
            },
            _ => return Err(syntax_error()),
        }
    }
    Ok(Command::OnKeys(KeyCommand::Copy(both, Copying::Copy { replaces })))
}

pub fn invalid_expiry(rest: &Arguments) -> BadCommand {
    bad(format!("invalid expire time in '{}' command", rest.command_name))
}

pub fn expiry(rest: &Arguments, units: i64, unit_millis: i64, kind: fn(i64) -> Expiry) -> Parsed<Expiry> {
    let overflows =
        |expiry: &Expiry| matches!(expiry, Expiry::AfterMillis(millis) if *millis > i64::MAX - CLOCK_MILLIS);
    units.checked_mul(unit_millis).map(kind).filter(|expiry| !overflows(expiry)).ok_or_else(|| invalid_expiry(rest))
}

pub fn expire(rest: &mut Arguments, unit_millis: i64, kind: fn(i64) -> Expiry) -> Parsed {
    let (key, time, mut condition) = (rest.key()?, rest.bytes()?, ExpiryCondition::default());
    while let Some(option) = rest.next() {
        match word(&option).as_str() {
            "nx" => condition.has_none = true,
            "xx" => condition.has_one = true,
            "gt" => condition.is_later = true,
            "lt" => condition.is_sooner = true,
            _ => return Err(bad(format!("Unsupported option {}", excerpt(&option, QUOTED_BYTES)))),
        }
    }
    if condition.has_none && (condition.has_one || condition.is_later || condition.is_sooner) {
        return Err(bad("NX and XX, GT or LT options at the same time are not compatible"));
    }
    if condition.is_later && condition.is_sooner {
        return Err(bad("GT and LT options at the same time are not compatible"));
    }
    write(key, Write::Expire(expiry(rest, integer(&time)?, unit_millis, kind)?, condition))
}

pub fn list(rest: &mut Arguments) -> Parsed {
    Ok(Command::OnKeys(KeyCommand::Keys(KeyFilter { glob: Some(rest.short_bytes()?), wants_other_type: false })))
}

pub fn scan(rest: &mut Arguments) -> Parsed {
    let cursor = str::from_utf8(&rest.bytes()?).ok().and_then(|text| text.parse().ok());
    let (cursor, mut count, mut filter) = (cursor.ok_or_else(|| bad("invalid cursor"))?, 10, KeyFilter::default());
    while let Some(option) = rest.word() {
        match option.as_str() {
            "count" => {
                count = u64::try_from(rest.integer()?).ok().filter(|count| *count > 0).ok_or_else(syntax_error)?
            }
            "match" => filter.glob = Some(rest.short_bytes()?),
            "type" => filter.wants_other_type = word(&rest.bytes()?) != "string",
            _ => return Err(syntax_error()),
        }
    }
    Ok(Command::OnKeys(KeyCommand::Scan { cursor, count, filter }))
}

pub fn flush(rest: &mut Arguments) -> Parsed {
    match (rest.word().as_deref(), rest.left()) {
        (None | Some("sync" | "async"), 0) => Ok(Command::OnKeys(KeyCommand::Flush)),
        _ => Err(syntax_error()),
    }
}
