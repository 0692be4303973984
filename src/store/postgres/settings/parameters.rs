//! libpq's connection parameters by name, and the environment variables that stand in for them.

use std::{collections::HashMap, ffi::OsString, os::unix::ffi::OsStringExt, path::PathBuf, str::FromStr};

use super::{Environment, malformed};
use crate::store::{Result, StoreError};

/// The parameters that daybit acts on, each with its variable if it has one.
const READ: &[(&str, Option<&str>)] = &[
    ("application_name", Some("PGAPPNAME")),
    ("channel_binding", Some("PGCHANNELBINDING")),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT")),
    ("dbname", Some("PGDATABASE")),
    ("fallback_application_name", None),
    ("gssencmode", Some("PGGSSENCMODE")),
    ("host", Some("PGHOST")),
    ("hostaddr", Some("PGHOSTADDR")),
    ("keepalives", None),
    ("keepalives_count", None),
    ("keepalives_idle", None),
    ("keepalives_interval", None),
    ("min_protocol_version", Some("PGMINPROTOCOLVERSION")),
    ("options", Some("PGOPTIONS")),
    ("passfile", Some("PGPASSFILE")),
    ("password", Some("PGPASSWORD")),
    ("port", Some("PGPORT")),
    ("replication", None),
    ("require_auth", Some("PGREQUIREAUTH")),
    ("requirepeer", Some("PGREQUIREPEER")),
    ("scram_client_key", None),
    ("scram_server_key", None),
    ("service", Some("PGSERVICE")),
    ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION")),
    ("ssl_min_protocol_version", Some("PGSSLMINPROTOCOLVERSION")),
    ("sslcert", Some("PGSSLCERT")),
    ("sslcertmode", Some("PGSSLCERTMODE")),
    ("sslcrl", Some("PGSSLCRL")),
    ("sslcrldir", Some("PGSSLCRLDIR")),
    ("sslkey", Some("PGSSLKEY")),
    ("sslmode", Some("PGSSLMODE")),
    ("sslnegotiation", Some("PGSSLNEGOTIATION")),
    ("sslrootcert", Some("PGSSLROOTCERT")),
    ("sslsni", Some("PGSSLSNI")),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS")),
    ("tcp_user_timeout", None),
    ("user", Some("PGUSER")),
];

/// These are accepted and have no effect. None of them asks for a check, so ignoring them weakens nothing.
const PASSED_OVER: &[&str] = &[
    "client_encoding",
    "gssdelegation",
    "gsslib",
    "krbsrvname",
    "load_balance_hosts",
    "max_protocol_version",
    "oauth_client_id",
    "oauth_client_secret",
    "oauth_issuer",
    "oauth_scope",
    "sslcompression",
    "sslkeylogfile",
    "sslpassword",
];

/// Values are bytes, since a password or a path need not be UTF-8.
#[derive(Default)]
pub struct Parameters {
    values: HashMap<String, Vec<u8>>,
    /// The variable that each value came from, if any, so that an error can name it.
    variables: HashMap<&'static str, &'static str>,
}

impl Parameters {
    pub fn is_known(name: &str) -> bool {
        READ.iter().any(|(known, _)| *known == name) || PASSED_OVER.contains(&name)
    }

    pub fn set(&mut self, name: &str, value: Vec<u8>) -> Result<()> {
        if !Parameters::is_known(name) {
            return Err(malformed(format!("unknown option `{name}`")));
        }
        self.values.insert(name.into(), value);
        Ok(())
    }

    pub fn add_to_list(&mut self, name: &str, value: Vec<u8>) -> Result<()> {
        let earlier = self.values.remove(name);
        self.set(name, earlier.map_or(value.clone(), |earlier| [earlier, value].join(&b',')))
    }

    /// Takes the values of `other` that are not set here.
    pub fn fill_from(&mut self, other: &Parameters) {
        for (name, value) in &other.values {
            self.values.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }

    pub fn fill_from_environment(&mut self, environment: Environment) {
        for &(name, variable) in READ {
            if let Some(variable) = variable
                && !self.values.contains_key(name)
                && let Some(value) = environment(variable)
            {
                self.values.insert(name.into(), value.into_vec());
                self.variables.insert(name, variable);
            }
        }
        if !self.has("sslmode") && environment("PGREQUIRESSL").is_some_and(|value| value == "1") {
            self.values.insert("sslmode".into(), "require".into());
        }
    }

    /// An empty value asks for the default, so it counts as none.
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.values.get(name).map(Vec::as_slice).filter(|value| !value.is_empty())
    }

    pub fn has(&self, name: &str) -> bool {
        self.bytes(name).is_some()
    }

    pub fn text(&self, name: &str) -> Result<Option<&str>> {
        self.bytes(name).map(str::from_utf8).transpose().map_err(|_| self.refuse(name, "is not UTF-8"))
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.bytes(name).map(|bytes| OsString::from_vec(bytes.into()).into())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let number = self.text(name)?.map(|text| text.trim().parse());
        number.transpose().map_err(|_| self.refuse(name, "is not a whole number in its range"))
    }

    /// The value, which must be one of `choices`.
    pub fn choice(&self, name: &str, choices: &[&str]) -> Result<Option<&str>> {
        match self.text(name)? {
            Some(value) if !choices.contains(&value) => {
                Err(self.refuse(name, &format!("must be one of {}", choices.join(", "))))
            }
            value => Ok(value),
        }
    }

    /// The entries between the commas, of which some may be empty.
    pub fn list(&self, name: &str) -> Result<Vec<&str>> {
        Ok(self.text(name)?.map_or(Vec::new(), |text| text.split(',').collect()))
    }

    /// An error that names the parameter, and never shows its value.
    pub fn refuse(&self, name: &str, why: &str) -> StoreError {
        let origin = self.variables.get(name).map(|variable| format!(" (from {variable})")).unwrap_or_default();
        StoreError::Unavailable(format!("`{name}`{origin} {why}"))
    }
}
