//! `daybit serve`: opens the database, serves, and shuts down on a signal.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    io::{IsTerminal, Write},
    net::SocketAddr,
    panic::PanicHookInfo,
    pin::pin,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use futures_util::future::{OptionFuture, select};
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::{
    net::{TcpListener, TcpSocket},
    runtime::{Builder, Handle},
    signal::unix::{SignalKind, signal},
    sync::Semaphore,
};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use super::{
    databases,
    serve_flags::{LogFormat, Serve},
    system_zone,
    zone_rules::RulesInUse,
};
use crate::{
    access::{Tokens, UserRate, shown_url},
    engine::{self, Clock, Engine},
    http,
    ledger::{Name, Zone, activities::settings::DefaultZone},
    limits, memory,
    outgoing::Outgoing,
    resp,
    store::{self, Store},
    workspaces::{BackupSchedule, MAIN_DATABASE, Workspaces},
};

/// A thread for blocking work keeps the memory that it has freed until it ends, so it is not left idle for long.
const IDLE_THREAD_LIFE: Duration = Duration::from_millis(200);
/// Writers run on those threads too, so no other work may use them up. Each kind of work has a far lower limit of its own.
const MOST_THREADS: usize = 8_192;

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

/// It lasts as long as the process.
fn start_runtime(threads: usize) -> Result<&'static Handle> {
    let mut builder = if threads == 1 { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    builder
        .worker_threads(threads)
        .on_thread_park(memory::release_cached_memory_if_asked)
        .thread_keep_alive(IDLE_THREAD_LIFE)
        .max_blocking_threads(MOST_THREADS)
        .enable_all();
    let runtime = Box::leak(Box::new(builder.build()?));
    if threads == 1 {
        engine::threads::relay::start(runtime)?;
    }
    Ok(runtime.handle())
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
        let runtime = start_runtime(threads)?;
        let on_ready = |workspaces: Workspaces, greeting: String| {
            workspaces.default.engine.start_releasing_memory();
            let _ = std::io::stdout().write_all(greeting.as_bytes());
        };
        runtime.block_on(self.serve(RulesInUse::load(), http::install_metrics_recorder(), watch_signals, on_ready))
    }

    /// Serves until the future of `watch_signals` ends. The parameters are what a process has only one of.
    pub(super) async fn serve<Signalled: Future>(
        mut self,
        zone_rules: RulesInUse,
        metrics: PrometheusHandle,
        watch_signals: impl FnOnce() -> Result<Signalled>,
        on_ready: impl FnOnce(Workspaces, String),
    ) -> Result<()> {
        self.read_secret_files()?;
        let address = resolve(&self.listen).await?;
        let redis_address = OptionFuture::from(self.redis_listen.as_deref().map(resolve)).await.transpose()?;
        let access = self.access(address, redis_address)?;
        let mut hosts = databases::extra_hosts(&self.extra_database, &self.database)?;
        let (every, keep) = (self.backup_every, self.backup_keep.into());
        let backups = self.backup_dir.clone().map(|folder| BackupSchedule { folder, every, keep });
        if let Some(schedule) = &backups {
            schedule.lock().with_context(|| format!("cannot write backups to {}", schedule.folder.display()))?;
        }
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
        let database = self.database.clone();
        let (store, main) =
            tokio::task::spawn_blocking(move || Store::open(&database)).await?.with_context(unopened)?;
        hosts.insert(MAIN_DATABASE.into(), main);
        let clock = self.test_clock.map_or(Clock::Real, |now| Clock::frozen_at(now.0));
        let max_memory_bytes = self.max_memory.map_or_else(default_max_memory, |size| Ok(size.0))?;
        let usual_cache = if store.is_shared() { "daybit-cache".into() } else { format!("{}-cache", self.database) };
        let (cache_dir, cools_eagerly) = (self.cache_dir.clone().unwrap_or(usual_cache.into()), self.test_cold_days);
        let options = engine::Options {
            clock,
            default_zone,
            max_memory_bytes,
            numeric_ids: self.numeric_ids,
            cache_dir: cache_dir.clone(),
            cools_eagerly,
        };
        let engine = Engine::new(store, options);
        let outgoing = Arc::new(Outgoing::new(self.allow_private_urls));
        let workspaces = Workspaces::new(engine.clone(), hosts, cache_dir, outgoing.clone());
        let [header_timeout, body_timeout] = [self.header_timeout, self.body_timeout].map(Duration::from_secs);
        let redis_port = redis_listener.map(|listener| {
            (
                listener,
                resp::Port::new(
                    workspaces.clone(),
                    access.keys.clone(),
                    access.trusted_proxies.clone(),
                    header_timeout,
                    body_timeout,
                ),
            )
        });
        let (draining, stop) = (CancellationToken::new(), CancellationToken::new());
        let service = http::Service {
            access,
            tokens: Tokens::new(outgoing),
            user_rate: UserRate::default(),
            metrics,
            header_timeout,
            body_timeout,
            transfers: Semaphore::new(limits::ALL_TRANSFERS),
            draining: draining.clone(),
            stop: stop.clone(),
        };

        let mut signalled = pin!(watch_signals()?);
        // The health routes answer while the data loads.
        let server = tokio::spawn(http::serve(listener, http::Root::new(service, workspaces.clone())));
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
        workspaces.start_upkeep().await;
        backups.into_iter().for_each(|schedule| workspaces.start_backups(schedule));
        let zone = engine.read_local(|ledger, _| Ok(ledger.activities.get(&Name::SIGN)?.settings.time_zone))?;
        on_ready(workspaces.clone(), self.greeting(address, redis_address, !keys.is_empty(), zone));

        signalled.await;
        tracing::info!("shutting down");
        draining.cancel();
        tokio::time::sleep(Duration::from_secs(self.drain_seconds)).await;
        stop.cancel();
        server.await?;
        OptionFuture::from(redis_server).await.transpose()?;
        if let Err(error) = workspaces.close().await {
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
