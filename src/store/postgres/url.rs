//! Reads a `postgres://` URL as libpq does. No part of the password reaches an error or a log.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::{
    Config,
    config::{Host, SslMode, TargetSessionAttrs},
};

use super::{
    error::RequestError,
    tls::{TlsOptions, Verification},
};
use crate::store::{Result, StoreError};

const DEFAULT_PORT: u16 = 5432;

pub fn is_url(target: &str) -> bool {
    target.starts_with("postgres://") || target.starts_with("postgresql://")
}

fn malformed(why: impl std::fmt::Display) -> StoreError {
    StoreError::Unavailable(format!("the URL is malformed: {why}"))
}

/// Takes out the TLS parameters, which tokio-postgres leaves to its caller.
fn split_tls(url: &str) -> Result<(String, SslMode, TlsOptions)> {
    let after_user = url.find('@').unwrap_or(0);
    let query_at = url[after_user..].find('?').map_or(url.len(), |at| after_user + at);
    let (mut others, mut mode, mut tls) = (Vec::new(), SslMode::Prefer, TlsOptions::default());
    for pair in url[query_at..].trim_start_matches('?').split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let value = percent_decode_str(value).decode_utf8_lossy().into_owned();
        match (name, value.as_str()) {
            ("sslmode", "disable") => mode = SslMode::Disable,
            ("sslmode", "allow" | "prefer") => mode = SslMode::Prefer,
            ("sslmode", "require") => mode = SslMode::Require,
            ("sslmode", "verify-ca") => (mode, tls.verify) = (SslMode::Require, Verification::Issuer),
            ("sslmode", "verify-full") => (mode, tls.verify) = (SslMode::Require, Verification::IssuerAndName),
            ("sslmode", _) => return Err(malformed("`sslmode` is disable, prefer, require, verify-ca or verify-full")),
            ("sslrootcert", "system") => (mode, tls.verify) = (SslMode::Require, Verification::IssuerAndName),
            ("sslrootcert", _) => tls.roots = Some(value.into()),
            ("sslcert", _) => tls.certificate = Some(value.into()),
            ("sslkey", _) => tls.key = Some(value.into()),
            _ => others.push(pair),
        }
    }
    Ok((format!("{}?{}", &url[..query_at], others.join("&")), mode, tls))
}

/// The URL without its hosts and ports, which cannot be taken out of a `Config`.
fn without_hosts(url: &str) -> String {
    let start = url.find('@').map_or_else(|| url.find("//").map_or(0, |at| at + 2), |at| at + 1);
    let (path, query) = url[start..].split_once('?').unwrap_or((&url[start..], ""));
    let names_a_host = |pair: &&str| ["host=", "hostaddr=", "port="].iter().any(|name| pair.starts_with(name));
    let others: Vec<_> = query.split('&').filter(|pair| !names_a_host(pair)).collect();
    format!("{}{}?{}", &url[..start], path.find('/').map_or("", |at| &path[at..]), others.join("&"))
}

/// A configuration for each host, in the URL's order, so that each can have a deadline of its own.
pub fn parse(url: &str) -> Result<(Vec<Config>, TlsOptions)> {
    // The parser ends the password at the first `@`, and would take the rest of it for a host, which errors name.
    if url.matches('@').count() > 1 || url.find('@').is_some_and(|at| url[..at].contains("password=")) {
        return Err(malformed("write `@` in a user name or password as %40"));
    }
    let (url, mode, tls) = split_tls(url)?;
    let read = |url: &str| url.parse::<Config>().map_err(|error| malformed(RequestError::from(error)));
    let (whole, mut config) = (read(&url)?, read(&without_hosts(&url))?);
    // A standby would answer reads with stale data, so only the primary will do, whatever the URL says.
    config.ssl_mode(mode).target_session_attrs(TargetSessionAttrs::ReadWrite);
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(Duration::from_secs(2));
    }
    if config.get_application_name().is_none() {
        config.application_name("daybit");
    }
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    let (hosts, addresses, ports) = (whole.get_hosts(), whole.get_hostaddrs(), whole.get_ports());
    let count = hosts.len().max(addresses.len());
    if count == 0 {
        return Err(malformed("it names no host"));
    }
    if ![hosts.len(), addresses.len()].iter().all(|&given| given == 0 || given == count)
        || ![0, 1, count].contains(&ports.len())
    {
        return Err(malformed("the numbers of its hosts, addresses and ports differ"));
    }
    let for_host = |index: usize| {
        let mut config = config.clone();
        hosts.get(index).map(|host| match host {
            Host::Tcp(name) => config.host(name),
            Host::Unix(folder) => config.host_path(folder),
        });
        addresses.get(index).map(|address| config.hostaddr(*address));
        config.port(ports.get(index).or(ports.first()).copied().unwrap_or(DEFAULT_PORT));
        config
    };
    Ok(((0..count).map(for_host).collect(), tls))
}

/// `host:port`, for one of the configurations that `parse` gives.
pub fn host_of(config: &Config) -> String {
    let host = match config.get_hosts().first() {
        Some(Host::Tcp(name)) => name.clone(),
        Some(Host::Unix(folder)) => folder.display().to_string(),
        None => config.get_hostaddrs().iter().map(ToString::to_string).collect(),
    };
    format!("{host}:{}", config.get_ports().first().unwrap_or(&DEFAULT_PORT))
}

/// The hosts and the database, without the user, the password or any parameter.
pub fn describe(url: &str) -> String {
    let Ok((configs, _)) = parse(url) else { return "postgres://…".into() };
    let hosts: Vec<_> = configs.iter().map(host_of).collect();
    format!("postgres://{}/{}", hosts.join(","), configs.first().and_then(Config::get_dbname).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_password_is_shown() {
        for url in [
            "postgres://ana:hunter2@db/app",
            "postgres://ana:hun?ter2@db/app?sslmode=require",
            "postgres://ana:hun/ter2@db/app",
            "postgres://ana:hun@ter2@db/app",
            "postgres://db/app?password=hun@ter2",
            "postgres://db/app?user=ana&password=hunter2&sslmode=sometimes",
        ] {
            let shown = format!("{} {:?}", describe(url), parse(url).err());
            assert!(!shown.contains("hun") && !shown.contains("ter2"), "{shown}");
        }
    }

    #[test]
    fn several_hosts_and_tls_parameters_are_read() {
        let url = "postgres://ana@a:1,b:2/app?sslmode=verify-full&sslrootcert=%2Fca.pem&target_session_attrs=any";
        let (hosts, tls) = parse(url).unwrap();
        assert_eq!(describe(url), "postgres://a:1,b:2/app");
        assert!(hosts.iter().all(|host| host.get_target_session_attrs() == TargetSessionAttrs::ReadWrite));
        assert_eq!((tls.verify, tls.roots), (Verification::IssuerAndName, Some("/ca.pem".into())));
    }

    #[test]
    fn hosts_may_be_parameters_and_must_match_their_ports() {
        assert_eq!(describe("postgres:///app?host=%2Frun&port=7&user=ana"), "postgres:///run:7/app");
        assert_eq!(describe("postgres://?hostaddr=127.0.0.1&dbname=app"), "postgres://127.0.0.1:5432/app");
        assert_eq!(describe("postgresql://a,b:2"), "postgres://a:5432,b:2/");
        for url in ["postgres:///app", "postgres://a,b/app?port=1", "postgres://a,b/app?hostaddr=127.0.0.1"] {
            assert!(parse(url).is_err(), "{url}");
        }
    }
}
