//! What URLs and variables mean, without a server.

use super::*;
use crate::store::postgres::tls::Verification;

fn read(url: &str, variables: &[(&str, &str)]) -> Result<Settings> {
    Settings::read_in(url, &|name| variables.iter().find(|(set, _)| *set == name).map(|(_, value)| value.into()))
}

#[test]
fn no_part_of_a_password_is_shown() {
    for url in [
        "postgres://ana:hunter2@db/app",
        "postgres://ana:hun?ter2@db/app?sslmode=require",
        "postgres://ana:hun/ter2@db/app",
        "postgres://ana:hun/?ter2=@db/app",
        "postgres://ana:hun@ter2@db/app",
        "postgres://ana:hun@ter2?x=@db/app",
        "postgres://db/app?password=hun@ter2",
        "postgres://db:1?password=hun@ter2",
        "postgres://db/app?password=hun&ter2=",
        "postgres://db/app?user=ana&password=hunter2&sslmode=sometimes",
    ] {
        let shown = format!("{} {:?}", describe_in(url, &|_| None), read(url, &[]).err());
        assert!(!shown.contains("hun") && !shown.contains("ter2"), "{shown}");
    }
}

#[test]
fn hosts_may_be_parameters_and_must_match_their_ports() {
    for (url, meaning) in [
        ("postgres:///app?host=%2Frun&port=7&user=ana", "/run:7/app"),
        ("postgres://?hostaddr=127.0.0.1&dbname=app", "127.0.0.1:5432/app"),
        ("postgresql://a,b:2", "a:5432,b:2/"),
        ("postgres://a,b/app?port=1", "a:1,b:1/app"),
        ("postgres://[::1]:2/app?port=1", "::1:1/app"),
        ("postgres:///app?host=a,b&port=1,2", "a:1,b:2/app"),
        ("postgres:///app?host=a&port=1&host=b&port=2", "a:1,b:2/app"),
        ("postgres://a:1/app?host=b", "b:1,a:1/app"),
        ("postgres://a:1/app?user=ana@example", "a:1/app"),
        ("postgres://ana@a/app?application_name=x@y", "a:5432/app"),
    ] {
        assert_eq!(describe_in(url, &|_| None), format!("postgres://{meaning}"));
    }
    for url in ["postgres://a,b/app?port=1,2,3", "postgres://a,b/app?hostaddr=127.0.0.1"] {
        assert!(read(url, &[]).is_err(), "{url}");
    }
    assert!(read("postgres:///app", &[]).unwrap().targets[0].host.is_socket());
}

#[test]
fn the_url_overrules_the_environment() {
    let variables = [("PGSSLMODE", "verify-full"), ("PGSSLROOTCERT", "/ca.pem"), ("PGPORT", "7")];
    let Settings { targets, tls } = read("postgres://db", &variables).unwrap();
    assert_eq!((targets[0].host.port, tls.verify, tls.roots), (7, Verification::IssuerAndName, Some("/ca.pem".into())));
    let Settings { targets, tls } = read("postgres://db:8?sslmode=require&sslrootcert=", &variables).unwrap();
    assert_eq!((targets[0].host.port, tls.verify, tls.roots), (8, Verification::Nothing, None));
}

#[test]
fn tls_is_never_given_up_where_it_was_asked_for() {
    for query in [
        "ssl=true",
        "requiressl=1",
        "sslrootcert=system&sslmode=prefer",
        "sslmode=require&host=/run&hostaddr=127.0.0.1",
    ] {
        let target = read(&format!("postgres://db?{query}"), &[]).unwrap().targets.remove(0);
        assert_eq!((target.config.get_ssl_mode(), target.may_drop_tls), (SslMode::Require, false), "{query}");
    }
    assert!(!read("postgres://db?sslrootcert=ca.pem", &[]).unwrap().targets[0].may_drop_tls);
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    for pair in [
        "gssencmode=require",
        "require_auth=scram-sha-256",
        "requirepeer=postgres",
        "sslcertmode=require",
        "replication=database",
        "min_protocol_version=3.2",
        "ssl_max_protocol_version=TLSv1.1",
        "sslnegotiation=direct",
        "service=missing",
        "ssslmode=require",
    ] {
        let error = read(&format!("postgres://%2Frun/app?{pair}"), &[]).err().unwrap().to_string();
        assert!(error.contains(&format!("`{}`", pair.split('=').next().unwrap())), "{error}");
    }
    let error = read("postgres://db", &[("PGGSSENCMODE", "require")]).err().unwrap().to_string();
    assert!(error.contains("PGGSSENCMODE"), "{error}");
}
