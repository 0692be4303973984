//! `daybit serve`: checks the flags, opens the database, serves, and shuts down on a signal.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    io::{IsTerminal, Write},
    net::SocketAddr,
    panic::PanicHookInfo,
    path::PathBuf,
    pin::pin,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use clap::{Args, ValueEnum, builder::BoolishValueParser};
use futures_util::future::{OptionFuture, select};
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::{
    net::{TcpListener, TcpSocket},
    signal::unix::{SignalKind, signal},
    sync::Semaphore,
};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use super::{system_zone, zone_rules::RulesInUse};
use crate::{
    access::{FlagKey, Keys, shown_url},
    engine::{self, Clock, Engine},
    http::{self, AccessPolicy},
    ledger::{
        GivenTimestamp, Name, NumericIds, Zone,
        access::{addresses::AddressRange, stored_key::Role},
        activities::settings::DefaultZone,
    },
    limits, memory, resp,
    store::{self, Store},
};

/// A thread for blocking work keeps the memory that it has freed until it ends, so it is not left idle for long.
const IDLE_THREAD_LIFE: Duration = Duration::from_millis(200);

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
    listen: String,
    /// Also speak Redis's protocol on this address, such as 127.0.0.1:6379. It needs a key as --listen does
    #[arg(long, env = "DAYBIT_REDIS_LISTEN", value_name = "ADDR")]
    redis_listen: Option<String>,
    /// A SQLite file, or a postgres:// URL that replicas share
    #[arg(long, env = "DAYBIT_DATABASE", value_name = "TARGET", default_value = "daybit.db", hide_env_values = true)]
    database: String,
    /// The zone of activities for which nobody has chosen one, such as Asia/Shanghai [default: the system's]
    #[arg(long, env = "DAYBIT_TIME_ZONE", value_name = "ZONE")]
    time_zone: Option<Zone>,
    /// For a new database: dense if numeric ids count up, or scattered if they are random [default: as it was made, or dense]
    #[arg(long, env = "DAYBIT_NUMERIC_IDS", value_name = "KIND")]
    numeric_ids: Option<NumericIds>,
    /// Freeze the clock at an instant, such as 2025-01-15T09:00:00Z, and enable PUT /v1/test-clock
    #[arg(long, env = "DAYBIT_TEST_CLOCK", value_name = "INSTANT")]
    test_clock: Option<GivenTimestamp>,
    /// Keys that can do everything, separated by commas
    #[arg(long, env = "DAYBIT_ADMIN_KEY", value_name = "KEYS", hide_env_values = true)]
    admin_key: Vec<String>,
    /// Keys that can read, sign in, make up and change named bitmaps, separated by commas
    #[arg(long, env = "DAYBIT_WRITE_KEY", value_name = "KEYS", hide_env_values = true)]
    write_key: Vec<String>,
    /// Keys that can read, query and export, separated by commas
    #[arg(long, env = "DAYBIT_READ_KEY", value_name = "KEYS", hide_env_values = true)]
    read_key: Vec<String>,
    /// Let proxies, other accounts and other machines in with no key, or open a database that holds stored keys although there is no admin key
    #[arg(long, env = "DAYBIT_NO_AUTH", value_parser = BoolishValueParser::new())]
    no_auth: bool,
    /// Let old clients use the classic routes, but for /init, with no key
    #[arg(long, env = "DAYBIT_KEYLESS_CLASSIC", value_parser = BoolishValueParser::new())]
    keyless_classic: bool,
    /// Host names, besides localhost, under which requests with no key are answered, even if they come through a proxy, separated by commas
    #[arg(long, env = "DAYBIT_ALLOW_HOST", value_name = "NAMES", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Proxies whose X-Forwarded-For tells the caller's address: addresses or CIDR ranges, separated by commas
    #[arg(long, env = "DAYBIT_TRUSTED_PROXY", value_name = "RANGES", value_delimiter = ',')]
    trusted_proxy: Vec<AddressRange>,
    /// Past this, such as 4GiB, writes that add data are refused [default: 80% of what the process may use]
    #[arg(long, env = "DAYBIT_MAX_MEMORY", value_name = "SIZE")]
    max_memory: Option<ByteSize>,
    /// A folder for the old days that do not fit in memory. It can be deleted at any time [default: beside a SQLite file, or ./daybit-cache]
    #[arg(long, env = "DAYBIT_CACHE_DIR", value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// For daybit's own tests: every day before today goes to that folder at once
    #[arg(long, hide = true)]
    test_cold_days: bool,
    /// Threads that read requests and write replies [default: one less than the cores, and at least 1]
    #[arg(long, env = "DAYBIT_HTTP_THREADS", value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    http_threads: Option<u16>,
    /// How long a connection may take to send a request's headers, or idle between requests
    #[arg(long, env = "DAYBIT_HEADER_TIMEOUT", value_name = "SECONDS", default_value_t = limits::HEADER_SECONDS, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    header_timeout: u64,
    /// How long a JSON body may take to arrive, and how long an upload or a reply may stall
    #[arg(long, env = "DAYBIT_BODY_TIMEOUT", value_name = "SECONDS", default_value_t = limits::BODY_SECONDS, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    body_timeout: u64,
    /// The form of the log, which goes to standard error
    #[arg(long, env = "DAYBIT_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// The least level that is logged: error, warn, info, or debug, which logs every request
    #[arg(long, env = "DAYBIT_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// 80% of the machine's memory, or of the limit of the process's container or control group.
fn default_max_memory() -> Result<u64> {
    let mut system = sysinfo::System::new().context("the machine's memory is unknown, so give --max-memory")?;
    system.refresh_memory();
    let pid = sysinfo::Pid::from_u32(std::process::id());
    let _ = system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), false);
    let cgroups = [system.cgroup_limits(), system.process(pid).and_then(sysinfo::Process::cgroup_limits)];
    Ok(cgroups.into_iter().flatten().map(|limits| limits.total_memory).fold(system.total_memory(), u64::min) / 5 * 4)
}

/// The usual hook writes lines of its own, which would break a JSON log.
fn log_panic(panic: &PanicHookInfo) {
    let backtrace = Some(Backtrace::capture()).filter(|backtrace| backtrace.status() == BacktraceStatus::Captured);
    tracing::error!(
        thread = std::thread::current().name(),
        at = panic.location().map(tracing::field::display),
        cause = panic.payload_as_str(),
        backtrace = backtrace.map(tracing::field::display),
        "panic"
    );
}

async fn resolve(address: &str) -> Result<SocketAddr> {
    let unusable = || format!("cannot listen on {address}");
    tokio::net::lookup_host(address)
        .await
        .with_context(unusable)?
        .min_by_key(SocketAddr::is_ipv6)
        .with_context(unusable)
}

fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    use rustix::process::{Resource, getrlimit, setrlimit};
    // Each connection is an open file, and the usual soft limit is 1,024.
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, rustix::process::Rlimit { current: files.maximum, ..files });
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(4_096)
}

/// Takes over the process's signals, and gives a future that ends at SIGTERM or SIGINT.
fn watch_signals() -> Result<impl Future> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // With a handler, a file that meets its size limit is a failed write and not the end of the process. Tokio never
    // removes a handler.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    Ok(async move { _ = select(pin!(terminate.recv()), pin!(interrupt.recv())).await })
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let filter = EnvFilter::new(format!("off,daybit={}", self.log_level));
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_target(false);
        match self.log_format {
            LogFormat::Text => log.with_ansi(std::io::stderr().is_terminal()).log_internal_errors(false).init(),
            LogFormat::Json => log.json().flatten_event(true).log_internal_errors(false).init(),
        }
        std::panic::set_hook(Box::new(log_panic));
        engine::start_report_threads();
        // One core is left for the writer. Every sign-in waits for it, so it must run as soon as its sync returns.
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let threads = self.http_threads.map_or(spare_cores, usize::from);
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(threads)
            .on_thread_park(memory::release_cached_memory_if_asked)
            .thread_keep_alive(IDLE_THREAD_LIFE)
            .enable_all()
            .build()?;
        let on_ready = |engine: Engine, greeting: String| {
            engine.start_releasing_memory();
            let _ = std::io::stdout().write_all(greeting.as_bytes());
        };
        let served =
            runtime.block_on(self.serve(RulesInUse::load(), http::install_metrics_recorder(), watch_signals, on_ready));
        runtime.shutdown_background();
        served
    }

    /// Keys are checked here, since clap would quote a bad one in its error.
    fn access(&self, address: SocketAddr, redis_address: Option<SocketAddr>) -> Result<AccessPolicy> {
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

    /// Serves until the future of `watch_signals` ends. The parameters are what a process has only one of.
    pub(super) async fn serve<Signalled: Future>(
        self,
        zone_rules: RulesInUse,
        metrics: PrometheusHandle,
        watch_signals: impl FnOnce() -> Result<Signalled>,
        on_ready: impl FnOnce(Engine, String),
    ) -> Result<()> {
        let address = resolve(&self.listen).await?;
        let redis_address = OptionFuture::from(self.redis_listen.as_deref().map(resolve)).await.transpose()?;
        let access = self.access(address, redis_address)?;
        let (zone, zone_warning) = match self.time_zone {
            Some(zone) => (zone, None),
            None => system_zone::find()?,
        };
        let default_zone = DefaultZone { zone, is_chosen: self.time_zone.is_some() };
        let listen_on = |address| bind(address).with_context(|| format!("cannot listen on {address}"));
        let (listener, redis_listener) = (listen_on(address)?, redis_address.map(listen_on).transpose()?);
        let redis_address = redis_listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let (address, keys) = (listener.local_addr()?, access.keys.clone());

        let unopened = || format!("cannot open the database {}", store::describe(&self.database));
        let store = tokio::task::block_in_place(|| Store::open(&self.database)).with_context(unopened)?;
        let clock = self.test_clock.map_or(Clock::Real, |now| Clock::frozen_at(now.0));
        let max_memory_bytes = self.max_memory.map_or_else(default_max_memory, |size| Ok(size.0))?;
        let usual_cache = if store.is_shared() { "daybit-cache".into() } else { format!("{}-cache", self.database) };
        let (cache_dir, cools_eagerly) = (self.cache_dir.clone().unwrap_or(usual_cache.into()), self.test_cold_days);
        let options = engine::Options {
            clock,
            default_zone,
            max_memory_bytes,
            numeric_ids: self.numeric_ids,
            cache_dir,
            cools_eagerly,
        };
        let engine = Engine::new(store, options);
        let [header_timeout, body_timeout] = [self.header_timeout, self.body_timeout].map(Duration::from_secs);
        let redis_port = redis_listener.map(|listener| {
            (
                listener,
                resp::Port::new(
                    engine.clone(),
                    access.keys.clone(),
                    access.trusted_proxies.clone(),
                    header_timeout,
                    body_timeout,
                ),
            )
        });
        let stop = CancellationToken::new();
        let service = http::AppState {
            engine: engine.clone(),
            access,
            metrics,
            header_timeout,
            body_timeout,
            body_budget: Semaphore::new(limits::BODY_BYTES_IN_FLIGHT as usize),
            transfer_slots: Semaphore::new(limits::TRANSFERS),
            stop: stop.clone(),
        };

        let mut signalled = pin!(watch_signals()?);
        // The health routes answer while the data loads.
        let server = tokio::spawn(http::serve(listener, service));
        let redis_server = redis_port.map(|(listener, port)| tokio::spawn(resp::serve(listener, port, stop.clone())));
        tokio::select! {
            opened = engine.open() => opened.with_context(unopened)?,
            // No write is acknowledged while the data loads, so a signal can end the process at once.
            _ = &mut signalled => return Ok(()),
        }
        if !keys.are_enough_for_stored_keys(&engine) {
            bail!(
                "the database holds keys, which need an admin key beside them: set --admin-key, or --no-auth to do without"
            );
        }
        // These are logged only now, so that a start that fails prints nothing but its reason.
        engine.log_load();
        zone_rules.log();
        if let Some(warning) = zone_warning {
            tracing::warn!("{warning}");
        }
        engine.follow_zone_flag().await;
        engine.start_background_jobs();
        let zone = engine.read_local(|ledger, _| Ok(ledger.activities.get(&Name::SIGN)?.settings.time_zone))?;
        on_ready(engine.clone(), self.greeting(address, redis_address, !keys.is_empty(), zone));

        signalled.await;
        tracing::info!("shutting down");
        stop.cancel();
        server.await?;
        OptionFuture::from(redis_server).await.transpose()?;
        if let Err(error) = engine.close().await {
            tracing::warn!(%error, "no last checkpoint was taken; the journal has everything");
        }
        Ok(())
    }

    /// Says that the service is ready, and where. With a JSON log, that is a line of the log and the text is empty.
    fn greeting(&self, mut address: SocketAddr, redis: Option<SocketAddr>, has_keys: bool, zone: Zone) -> String {
        if let Some(flag) = self.time_zone.filter(|flag| *flag != zone) {
            tracing::warn!(
                "--time-zone is {flag}, but `sign` keeps its stored zone {zone}: PUT /v1/activities/sign changes it"
            );
        }
        if address.ip().is_unspecified() {
            address.set_ip([127, 0, 0, 1].into());
        }
        let (url, database) = (format!("http://{address}"), shown_url(&store::describe(&self.database)));
        if matches!(self.log_format, LogFormat::Json) {
            tracing::info!(url, redis = redis.map(tracing::field::display), database, %zone, "ready");
            return String::new();
        }
        let redis = redis.map(|address| format!("  redis:     {address}\n")).unwrap_or_default();
        let key = if has_keys { " -H \"Authorization: Bearer $DAYBIT_KEY\"" } else { "" };
        format!(
            "daybit is ready at {url} (API reference: {url}/docs)\n  dashboard: {url}/\n{redis}  database:  {database}\n  \
             time zone: {zone}\n  try:       curl -X POST{key} {url}/v1/activities/sign/users/42/sign-in\n"
        )
    }
}
