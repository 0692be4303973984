//! Takes a `postgres://` URL apart as libpq does. No part of the password reaches an error.

use percent_encoding::percent_decode_str;

use super::{malformed, parameters::Parameters};
use crate::store::Result;

fn without_scheme(target: &str) -> Option<&str> {
    target.strip_prefix("postgres://").or_else(|| target.strip_prefix("postgresql://"))
}

pub fn is_url(target: &str) -> bool {
    without_scheme(target).is_some()
}

fn decode(text: &str) -> Vec<u8> {
    percent_decode_str(text).collect()
}

/// The URL's parameters. If `?host=` takes the place of the hosts before the path, those come second, with their ports.
pub fn read(url: &str) -> Result<(Parameters, Option<Parameters>)> {
    let rest = without_scheme(url).ok_or_else(|| malformed("it must begin with postgres://"))?;
    let (credentials, rest) = split_credentials(rest)?;
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (hosts, database) = rest.split_once('/').unwrap_or((rest, ""));
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (hosts, ports) = split_hosts(hosts)?;

    let mut before_query = Parameters::default();
    for (name, value) in
        [("user", user), ("password", password), ("host", &hosts), ("port", &ports), ("dbname", database)]
    {
        if !value.is_empty() {
            before_query.set(name, decode(value))?;
        }
    }
    let mut parameters = read_query(query)?;
    let has_two_lists = parameters.has("host") && before_query.has("host") && !parameters.has("hostaddr");
    parameters.fill_from(&before_query);
    Ok((parameters, has_two_lists.then_some(before_query)))
}

/// Splits `user:password@rest`.
fn split_credentials(text: &str) -> Result<(&str, &str)> {
    let unescaped = || malformed("write `@` in a user name or password as %40");
    let Some((credentials, rest)) = text.split_once('@') else { return Ok(("", text)) };
    // In `db/app?user=ana@example`, the `@` belongs to a parameter.
    if credentials.split_once('?').is_some_and(|(before, query)| !before.contains(':') && query.contains('='))
        || credentials.split_once('/').is_some_and(|(_, path)| starts_a_known_parameter(path))
    {
        return Ok(("", text));
    }
    // Otherwise the end of the password would be taken for a host, which errors name.
    let before_query = rest.split_once('?').filter(|_| starts_a_known_parameter(rest)).map_or(rest, |(start, _)| start);
    if before_query.contains('@') || credentials.contains("password=") {
        return Err(unescaped());
    }
    Ok((credentials, rest))
}

fn starts_a_known_parameter(text: &str) -> bool {
    let first = text.split_once('?').and_then(|(_, query)| query.split_once('='));
    first.is_some_and(|(name, _)| Parameters::is_known(name))
}

/// Turns `a:1,[::1]:2` into `a,::1` and `1,2`.
fn split_hosts(text: &str) -> Result<(String, String)> {
    let (mut hosts, mut ports) = (Vec::new(), Vec::new());
    for entry in text.split(',') {
        let (host, port) = match entry.strip_prefix('[').map(|rest| rest.split_once(']')) {
            None => entry.split_once(':').unwrap_or((entry, "")),
            Some(Some((address, ""))) => (address, ""),
            Some(Some((address, port))) if port.starts_with(':') => (address, &port[1..]),
            Some(_) => return Err(malformed("write an IPv6 host as [address] or [address]:port")),
        };
        hosts.push(host);
        ports.push(port);
    }
    Ok((hosts.join(","), ports.join(",")))
}

fn read_query(query: &str) -> Result<Parameters> {
    let mut parameters = Parameters::default();
    let mut follows_password = false;
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let known = pair.split_once('=').filter(|(name, _)| Parameters::is_known(name));
        if follows_password && known.is_none() {
            return Err(malformed("what follows `password` is no parameter: write `&` in a password as %26"));
        }
        let (name, value) = pair.split_once('=').ok_or_else(|| malformed("a parameter has no `=`"))?;
        let (name, value) = (percent_decode_str(name).decode_utf8_lossy(), decode(value));
        follows_password = name == "password";
        match (&*name, &value[..]) {
            ("ssl", b"true") | ("requiressl", b"1") => parameters.set("sslmode", "require".into())?,
            ("requiressl", _) => {}
            ("keepalives_retries", _) => parameters.set("keepalives_count", value)?,
            ("host" | "hostaddr" | "port", _) => parameters.add_to_list(&name, value)?,
            _ => parameters.set(&name, value)?,
        }
    }
    Ok(parameters)
}
