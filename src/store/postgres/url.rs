//! Reads a `postgres://` URL as libpq does. No part of the password reaches an error or a log.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::{
    Config,
    config::{Host, SslMode, TargetSessionAttrs},
};

use super::tls::{Tls, Verify};
use crate::store::{Result, StoreError};

pub fn is_url(target: &str) -> bool {
    target.starts_with("postgres://") || target.starts_with("postgresql://")
}

fn malformed(why: impl std::fmt::Display) -> StoreError {
    StoreError::Unavailable(format!("the URL is malformed: {why}"))
}

/// Takes out the TLS parameters, which tokio-postgres leaves to its caller.
fn split_tls(url: &str) -> Result<(String, SslMode, Tls)> {
    let after_user = url.find('@').unwrap_or(0);
    let query_at = url[after_user..].find('?').map_or(url.len(), |at| after_user + at);
    let (mut others, mut mode, mut tls) = (Vec::new(), SslMode::Prefer, Tls::default());
    for pair in url[query_at..].trim_start_matches('?').split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let value = percent_decode_str(value).decode_utf8_lossy().into_owned();
        match (name, value.as_str()) {
            ("sslmode", "disable") => mode = SslMode::Disable,
            ("sslmode", "allow" | "prefer") => mode = SslMode::Prefer,
            ("sslmode", "require") => mode = SslMode::Require,
            ("sslmode", "verify-ca") => (mode, tls.verify) = (SslMode::Require, Verify::Issuer),
            ("sslmode", "verify-full") => (mode, tls.verify) = (SslMode::Require, Verify::IssuerAndName),
            ("sslmode", _) => return Err(malformed("`sslmode` is disable, prefer, require, verify-ca or verify-full")),
            ("sslrootcert", "system") => (mode, tls.verify) = (SslMode::Require, Verify::IssuerAndName),
            ("sslrootcert", _) => tls.roots = Some(value.into()),
            ("sslcert", _) => tls.certificate = Some(value.into()),
            ("sslkey", _) => tls.key = Some(value.into()),
            _ => others.push(pair),
        }
    }
    Ok((format!("{}?{}", &url[..query_at], others.join("&")), mode, tls))
}

pub fn parse(url: &str) -> Result<(Config, Tls)> {
    // The parser ends the password at the first `@`, and would take the rest of it for a host, which errors name.
    if url.matches('@').count() > 1 || url.find('@').is_some_and(|at| url[..at].contains("password=")) {
        return Err(malformed("write `@` in a user name or password as %40"));
    }
    let (url, mode, tls) = split_tls(url)?;
    let mut config: Config = url.parse().map_err(|error: tokio_postgres::Error| malformed(StoreError::from(error)))?;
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
    Ok((config, tls))
}

/// The hosts and the database, without the user, the password or any parameter.
pub fn describe(url: &str) -> String {
    let Ok((config, _)) = parse(url) else { return "postgres://…".into() };
    let ports = config.get_ports().iter().cycle().chain(std::iter::repeat(&5432));
    let hosts = config.get_hosts().iter().zip(ports).map(|(host, port)| match host {
        Host::Tcp(name) => format!("{name}:{port}"),
        Host::Unix(folder) => format!("{}:{port}", folder.display()),
    });
    format!("postgres://{}/{}", hosts.collect::<Vec<_>>().join(","), config.get_dbname().unwrap_or_default())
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
        let (config, tls) = parse(url).unwrap();
        assert_eq!(describe(url), "postgres://a:1,b:2/app");
        assert_eq!(config.get_target_session_attrs(), TargetSessionAttrs::ReadWrite);
        assert_eq!((tls.verify, tls.roots), (Verify::IssuerAndName, Some("/ca.pem".into())));
    }
}
