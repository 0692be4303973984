//! How to connect, from where libpq looks: the URL first, then the service file, the environment and the home folder.

mod files;
mod hosts;
mod parameters;
#[cfg(test)]
mod tests;
mod tls;
mod url;

use std::{ffi::OsString, time::Duration};

use tokio_postgres::{
    Config,
    config::{ChannelBinding, SslMode},
};

use self::parameters::Parameters;
pub use self::{hosts::Host, url::is_url};
use super::tls::TlsOptions;
use crate::store::{Result, StoreError};

const DEFAULT_CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

/// Looks an environment variable up.
type Environment<'a> = &'a dyn Fn(&str) -> Option<OsString>;

fn malformed(why: impl std::fmt::Display) -> StoreError {
    StoreError::Unavailable(format!("the URL is malformed: {why}"))
}

/// One host, and how to connect to it.
pub struct Target {
    pub host: Host,
    /// It has no address yet, since a name may have several.
    pub config: Config,
    /// True if a connection that fails with TLS may be tried again without.
    pub may_drop_tls: bool,
}

pub struct Settings {
    pub targets: Vec<Target>,
    pub tls: TlsOptions,
}

/// The hosts and the database, without the user, the password or any parameter.
pub fn describe(url: &str) -> String {
    describe_in(url, &|name| std::env::var_os(name))
}

fn describe_in(url: &str, environment: Environment) -> String {
    let Ok((parameters, hosts)) = gather(url, environment) else { return "postgres://…".into() };
    let hosts: Vec<_> = hosts.iter().map(Host::to_string).collect();
    format!("postgres://{}/{}", hosts.join(","), parameters.text("dbname").ok().flatten().unwrap_or_default())
}

fn gather(url: &str, environment: Environment) -> Result<(Parameters, Vec<Host>)> {
    let (mut parameters, further_hosts) = url::read(url)?;
    let service = parameters.text("service")?.map(OsString::from).or_else(|| environment("PGSERVICE"));
    if let Some(service) = service.filter(|name| !name.is_empty()) {
        parameters.fill_from(&files::service(&service.to_string_lossy(), environment)?);
    }
    parameters.fill_from_environment(environment);
    let mut hosts = hosts::read(&parameters)?;
    if let Some(further_hosts) = further_hosts {
        hosts.extend(hosts::read(&further_hosts)?);
    }
    Ok((parameters, hosts))
}

impl Settings {
    pub fn read(url: &str) -> Result<Settings> {
        Settings::read_in(url, &|name| std::env::var_os(name))
    }

    fn read_in(url: &str, environment: Environment) -> Result<Settings> {
        let (parameters, hosts) = gather(url, environment)?;
        refuse_what_cannot_be_honoured(&parameters, &hosts)?;
        let mut common = common_config(&parameters)?;
        let mut tls = tls::read(&parameters, environment, &mut common)?;
        if common.get_ssl_mode() == SslMode::Disable || hosts.iter().all(Host::is_socket) {
            // No file of certificates is needed then, so none may stop the start.
            tls = TlsOptions::default();
        }
        let may_drop_tls = common.get_ssl_mode() == SslMode::Prefer && tls.roots.is_none();
        let target = |host: Host| {
            let mut config = common.clone();
            config.host(&host.name).port(host.port);
            if host.is_socket() {
                // PostgreSQL offers no TLS on a socket, and libpq ignores `sslmode` there.
                config.ssl_mode(SslMode::Disable);
            }
            if config.get_password().is_none()
                && let Some(password) = stored_password(&parameters, environment, &host, &config)
            {
                config.password(password);
            }
            Target { may_drop_tls: may_drop_tls && !host.is_socket(), host, config }
        };
        Ok(Settings { targets: hosts.into_iter().map(target).collect(), tls })
    }
}

fn stored_password(parameters: &Parameters, environment: Environment, host: &Host, config: &Config) -> Option<String> {
    let file = parameters.path("passfile").or_else(|| files::in_home(environment, ".pgpass"))?;
    let name = if host.name == hosts::default_socket_folder() { "localhost" } else { &host.name };
    let user = config.get_user().map(String::from).or_else(|| environment("USER")?.into_string().ok());
    let user = user.unwrap_or_default();
    files::password(&file, [name, &host.port.to_string(), config.get_dbname().unwrap_or(&user), &user])
}

/// Each of these asks for a check or a protocol that tokio-postgres lacks, so going on would be weaker than was asked.
fn refuse_what_cannot_be_honoured(parameters: &Parameters, hosts: &[Host]) -> Result<()> {
    // Channel binding allows no method but SCRAM.
    let is_scram_enforced = parameters.text("channel_binding")? == Some("require")
        && parameters.list("require_auth")?.contains(&"scram-sha-256");
    let demands = [
        (
            "gssencmode",
            parameters.choice("gssencmode", &["disable", "prefer", "require"])? == Some("require"),
            "daybit has no GSSAPI",
        ),
        (
            "require_auth",
            parameters.has("require_auth") && !is_scram_enforced,
            "only scram-sha-256 can be enforced, with channel_binding=require",
        ),
        (
            "requirepeer",
            parameters.has("requirepeer") && hosts.iter().any(Host::is_socket),
            "daybit does not check who owns a socket",
        ),
        (
            "sslcertmode",
            parameters.choice("sslcertmode", &["disable", "allow", "require"])? == Some("require"),
            "daybit does not check that the server asks for a certificate",
        ),
        (
            "min_protocol_version",
            parameters.text("min_protocol_version")?.is_some_and(|version| version != "3.0"),
            "daybit speaks version 3.0",
        ),
        (
            "replication",
            parameters.text("replication")?.is_some_and(|value| !["0", "false", "off", "no"].contains(&value)),
            "daybit needs an ordinary connection",
        ),
        ("scram_client_key", parameters.has("scram_client_key"), "daybit needs the password"),
        ("scram_server_key", parameters.has("scram_server_key"), "daybit needs the password"),
    ];
    match demands.into_iter().find(|(_, is_made, _)| *is_made) {
        Some((name, _, why)) => Err(parameters.refuse(name, &format!("cannot be honoured: {why}"))),
        None => Ok(()),
    }
}

/// What is the same for every host, apart from TLS.
fn common_config(parameters: &Parameters) -> Result<Config> {
    let positive = |name| -> Result<Option<u64>> {
        Ok(parameters.number::<i64>(name)?.filter(|number| *number > 0).map(i64::unsigned_abs))
    };
    let seconds = |name| positive(name).map(|number| number.map(Duration::from_secs));
    let mut config = Config::new();
    parameters.text("user")?.map(|user| config.user(user));
    parameters.bytes("password").map(|password| config.password(password));
    parameters.text("dbname")?.map(|name| config.dbname(name));
    parameters.text("options")?.map(|options| config.options(options));
    let application = parameters.text("application_name")?.or(parameters.text("fallback_application_name")?);
    config.application_name(application.unwrap_or("daybit"));

    config.connect_timeout(seconds("connect_timeout")?.unwrap_or(DEFAULT_CONNECT_TIMEOUT));
    positive("tcp_user_timeout")?.map(|millis| config.tcp_user_timeout(Duration::from_millis(millis)));
    config.keepalives(parameters.number::<i64>("keepalives")? != Some(0));
    seconds("keepalives_idle")?.map(|idle| config.keepalives_idle(idle));
    seconds("keepalives_interval")?.map(|interval| config.keepalives_interval(interval));
    parameters.number("keepalives_count")?.filter(|count| *count > 0).map(|count| config.keepalives_retries(count));

    config.channel_binding(match parameters.choice("channel_binding", &["disable", "prefer", "require"])? {
        Some("disable") => ChannelBinding::Disable,
        Some("require") => ChannelBinding::Require,
        _ => ChannelBinding::Prefer,
    });
    // The value is only checked. A standby would answer reads with stale data, so the primary is always used.
    let kinds = ["any", "read-write", "read-only", "primary", "standby", "prefer-standby"];
    parameters.choice("target_session_attrs", &kinds)?;
    Ok(config)
}
