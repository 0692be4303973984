//! The flags of `daybit serve`, and who they let in.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::{Result, bail};
use bytesize::ByteSize;
use clap::{Args, ValueEnum, builder::BoolishValueParser};

use super::secret_files::SecretFiles;
use crate::{
    access::{FlagKey, Keys},
    http::AccessPolicy,
    ledger::{
        GivenTimestamp, NumericIds, Zone,
        access::{addresses::AddressRange, stored_key::Role},
    },
    limits,
};

pub const EXAMPLES: &str = "\
Examples:
  daybit                                                 # on loopback, with no key, in ./daybit.db
  DAYBIT_ADMIN_KEY=KEY daybit --listen 0.0.0.0:8080      # for other machines
  daybit --database postgres://daybit@db/daybit          # one of several replicas

Give keys as variables, since other users of the machine can see flags.
A running service describes its routes at /docs.";

#[derive(Args)]
pub struct Serve {
    /// The address to listen on. Any but a loopback one needs a key, or --no-auth
    #[arg(long, env = "DAYBIT_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    pub listen: String,
    /// Also speak Redis's protocol on this address, such as 127.0.0.1:6379. It needs a key as --listen does
    #[arg(long, env = "DAYBIT_REDIS_LISTEN", value_name = "ADDR")]
    pub redis_listen: Option<String>,
    /// A SQLite file, or a postgres:// URL that replicas share
    #[arg(long, env = "DAYBIT_DATABASE", value_name = "TARGET", default_value = "daybit.db", hide_env_values = true)]
    pub database: String,
    /// Another database for workspaces: a postgres:// URL, or beside SQLite a folder. Repeat it, or separate several by spaces
    #[arg(long, env = "DAYBIT_EXTRA_DATABASE", value_name = "NAME=URL", value_delimiter = ' ', hide_env_values = true)]
    pub extra_database: Vec<String>,
    /// The zone of activities for which nobody has chosen one, such as Asia/Shanghai [default: the system's]
    #[arg(long, env = "DAYBIT_TIME_ZONE", value_name = "ZONE")]
    pub time_zone: Option<Zone>,
    /// For a new database: dense if numeric ids count up, or scattered if they are random [default: as it was made, or dense]
    #[arg(long, env = "DAYBIT_NUMERIC_IDS", value_name = "KIND")]
    pub numeric_ids: Option<NumericIds>,
    /// Freeze the clock at an instant, such as 2025-01-15T09:00:00Z, and enable PUT /v1/test-clock
    #[arg(long, env = "DAYBIT_TEST_CLOCK", value_name = "INSTANT")]
    pub test_clock: Option<GivenTimestamp>,
    /// Keys that can do everything, separated by commas
    #[arg(long, env = "DAYBIT_ADMIN_KEY", value_name = "KEYS", hide_env_values = true)]
    pub admin_key: Vec<String>,
    /// Keys that can read, sign in, make up and change named bitmaps, separated by commas
    #[arg(long, env = "DAYBIT_WRITE_KEY", value_name = "KEYS", hide_env_values = true)]
    pub write_key: Vec<String>,
    /// Keys that can read, query and export, separated by commas
    #[arg(long, env = "DAYBIT_READ_KEY", value_name = "KEYS", hide_env_values = true)]
    pub read_key: Vec<String>,
    #[command(flatten)]
    pub files: SecretFiles,
    /// Let webhooks and token issuers of the workspace `default` have loopback and private addresses
    #[arg(long, env = "DAYBIT_ALLOW_PRIVATE_URLS", value_parser = BoolishValueParser::new())]
    pub allow_private_urls: bool,
    /// Save a checked backup of every workspace in this folder, on a schedule
    #[arg(long, env = "DAYBIT_BACKUP_DIR", value_name = "DIR")]
    pub backup_dir: Option<PathBuf>,
    /// How often, such as 6h
    #[arg(long, env = "DAYBIT_BACKUP_EVERY", value_name = "TIME", default_value = "24h", value_parser = period)]
    pub backup_every: Duration,
    /// How many of each workspace are kept
    #[arg(long, env = "DAYBIT_BACKUP_KEEP", value_name = "COUNT", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    pub backup_keep: u16,
    /// After SIGTERM, how long /readyz fails while requests are still served
    #[arg(long, env = "DAYBIT_DRAIN_SECONDS", value_name = "SECONDS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=3_600))]
    pub drain_seconds: u64,
    /// Let proxies, other accounts and other machines in with no key, or open a database that holds stored keys although there is no admin key
    #[arg(long, env = "DAYBIT_NO_AUTH", value_parser = BoolishValueParser::new())]
    pub no_auth: bool,
    /// Let old clients use the classic routes, but for /init, with no key
    #[arg(long, env = "DAYBIT_KEYLESS_CLASSIC", value_parser = BoolishValueParser::new())]
    pub keyless_classic: bool,
    /// Host names, besides localhost, under which requests with no key are answered, even if they come through a proxy, separated by commas
    #[arg(long, env = "DAYBIT_ALLOW_HOST", value_name = "NAMES", value_delimiter = ',')]
    pub allow_host: Vec<String>,
    /// Proxies whose X-Forwarded-For tells the caller's address: addresses or CIDR ranges, separated by commas
    #[arg(long, env = "DAYBIT_TRUSTED_PROXY", value_name = "RANGES", value_delimiter = ',')]
    pub trusted_proxy: Vec<AddressRange>,
    /// Past this, such as 4GiB, writes that add data are refused [default: 80% of what the process may use]
    #[arg(long, env = "DAYBIT_MAX_MEMORY", value_name = "SIZE")]
    pub max_memory: Option<ByteSize>,
    /// A folder for the old days that do not fit in memory. It can be deleted at any time [default: beside a SQLite file, or ./daybit-cache]
    #[arg(long, env = "DAYBIT_CACHE_DIR", value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// For daybit's own tests: every day before today goes to that folder at once
    #[arg(long, hide = true)]
    pub test_cold_days: bool,
    /// Threads that read requests and write replies [default: one less than the cores, and at least 1]
    #[arg(long, env = "DAYBIT_HTTP_THREADS", value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    pub http_threads: Option<u16>,
    /// How long a connection may take to send a request's headers, or idle between requests
    #[arg(long, env = "DAYBIT_HEADER_TIMEOUT", value_name = "SECONDS", default_value_t = limits::HEADER_SECONDS, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub header_timeout: u64,
    /// How long a JSON body may take to arrive, and how long an upload or a reply may stall
    #[arg(long, env = "DAYBIT_BODY_TIMEOUT", value_name = "SECONDS", default_value_t = limits::BODY_SECONDS, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub body_timeout: u64,
    /// The form of the log, which goes to standard error
    #[arg(long, env = "DAYBIT_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    /// The least level that is logged: error, warn, info, or debug, which logs every request
    #[arg(long, env = "DAYBIT_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    pub log_level: tracing::Level,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

fn period(text: &str) -> Result<Duration, &'static str> {
    let period = humantime::parse_duration(text).ok().filter(|period| period.as_secs() > 0);
    period.ok_or("give a time of at least a second, with its unit, such as 24h or 30m")
}

impl Serve {
    /// Keys are checked here, since clap would quote a bad one in its error.
    pub fn access(&self, address: SocketAddr, redis_address: Option<SocketAddr>) -> Result<AccessPolicy> {
        let mut keys = Vec::new();
        for (role, lists) in
            [(Role::Admin, &self.admin_key), (Role::Write, &self.write_key), (Role::Read, &self.read_key)]
        {
            for key in lists.iter().flat_map(|list| list.split(',')) {
                keys.push((key.parse::<FlagKey>().map_err(|why| anyhow::anyhow!("--{role}-key: {why}"))?, role));
            }
        }
        let is_loopback = |address: &SocketAddr| address.ip().to_canonical().is_loopback();
        let public = [address].into_iter().chain(redis_address).find(|address| !is_loopback(address));
        if let Some(address) = public.filter(|_| keys.is_empty() && !self.no_auth) {
            bail!("anyone who reaches {address} could change the data: set --admin-key, or --no-auth to allow that");
        }
        // A variable that is set and empty names no host, and must not let a proxy's callers in.
        let hosts =
            Vec::from_iter(self.allow_host.iter().map(|name| name.trim().to_string()).filter(|name| !name.is_empty()));
        let keyless_hosts = (is_loopback(&address) || !hosts.is_empty()).then_some(hosts);
        Ok(AccessPolicy {
            keys: Keys::new(keys, self.no_auth),
            keyless_classic: self.keyless_classic,
            keyless_hosts,
            trusted_proxies: self.trusted_proxy.clone(),
        })
    }
}
