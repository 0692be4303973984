//! Who may do what: bearer keys, and the checks that keep other sites' pages out.

use std::{fmt, net::IpAddr, str::FromStr};

use axum::http::{HeaderMap, HeaderName, Uri, header, uri::Authority};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::problem::Problem;

/// Each kind of key can do what the ones before it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Public,
    Read,
    Write,
    Admin,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["none", "read", "write", "admin"][*self as usize])
    }
}

/// Only a digest is kept, so a key cannot reach a log, and comparing takes the same time whatever its length.
#[derive(Clone)]
pub struct Key([u8; 32]);

impl Key {
    fn of(bytes: &[u8]) -> Key {
        Key(Sha256::digest(bytes).into())
    }
}

impl FromStr for Key {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Key, Self::Err> {
        let text = text.trim();
        let sendable = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
        sendable.then(|| Key::of(text.as_bytes())).ok_or("a key is one or more ASCII letters, digits or signs")
    }
}

pub struct Access {
    pub keys: Vec<(Key, Scope)>,
    pub keyless_classic: bool,
    /// The names, besides `localhost` and addresses, under which requests need no key. `None` allows any.
    pub keyless_hosts: Option<Vec<String>>,
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl Access {
    /// The scope of the request's key, if it has a valid one.
    fn presented(&self, headers: &HeaderMap) -> Option<Scope> {
        let (scheme, key) = text(headers, header::AUTHORIZATION)?.split_once(' ')?;
        let key = scheme.eq_ignore_ascii_case("bearer").then(|| Key::of(key.trim().as_bytes()))?;
        self.keys.iter().filter(|(known, _)| known.0.ct_eq(&key.0).into()).map(|(_, scope)| *scope).max()
    }

    /// What the caller may do on the JSON API.
    pub fn scope(&self, headers: &HeaderMap) -> Scope {
        if self.keys.is_empty() { Scope::Admin } else { self.presented(headers).unwrap_or(Scope::Public) }
    }

    pub fn admit(&self, headers: &HeaderMap, needed: Scope, is_classic: bool) -> Result<(), Problem> {
        if needed == Scope::Public {
            return Ok(());
        }
        let is_open = self.keys.is_empty() || (self.keyless_classic && is_classic && needed < Scope::Admin);
        match self.presented(headers) {
            Some(scope) if scope >= needed => {}
            _ if is_open => self.check_host(headers)?,
            Some(scope) => {
                return Err(Problem::forbidden(format!("a key of kind `{scope}` cannot do this: use `{needed}`")));
            }
            None => return Err(Problem::new(401, "unauthorized", "send a valid key as `Authorization: Bearer KEY`")),
        }
        if needed > Scope::Read && is_foreign(headers, is_open && is_classic) {
            return Err(Problem::forbidden("a page from another site cannot change anything"));
        }
        Ok(())
    }

    /// A page can point its own site's name at this machine, and is then of the same origin to the browser.
    fn check_host(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let (Some(allowed), Some(host)) = (&self.keyless_hosts, text(headers, header::HOST)) else { return Ok(()) };
        let name = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
        let is_local = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case("localhost"));
        if is_local || allowed.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        Err(Problem::forbidden(format!("the Host `{name:.100}` needs a key, or --allow-host")))
    }
}

/// True if a browser sent this for a page of another origin. `is_plain_get` says that a link or an image could have.
fn is_foreign(headers: &HeaderMap, is_plain_get: bool) -> bool {
    if let Some(site) = text(headers, HeaderName::from_static("sec-fetch-site")) {
        return !matches!(site, "same-origin" | "none");
    }
    // Browsers send that header only to HTTPS and loopback addresses.
    let source = text(headers, header::ORIGIN).or_else(|| text(headers, header::REFERER).filter(|_| is_plain_get));
    match source {
        Some(source) => {
            let source = source.parse::<Uri>().ok().and_then(|uri| uri.into_parts().authority);
            source.is_none() || source != text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok())
        }
        // A page can hide where a `GET` comes from, but not that a browser sent it.
        None => {
            is_plain_get
                && headers.contains_key(header::ACCEPT_LANGUAGE)
                && text(headers, header::USER_AGENT).is_some_and(|agent| agent.starts_with("Mozilla/"))
        }
    }
}
