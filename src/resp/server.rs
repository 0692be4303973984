//! Accepts the connections of the Redis port, and holds what they share.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use metrics::Counter;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{commands::COMMANDS, connection};
use crate::{access::Keys, engine::Engine, listen};

pub struct Port {
    pub(super) engine: Engine,
    pub(super) keys: Keys,
    /// How long a connection may take to authenticate.
    pub(super) auth_timeout: Duration,
    /// How long a client with unread replies may neither read nor send.
    pub(super) reply_timeout: Duration,
    pub(super) started: Instant,
    pub(super) connections_accepted: AtomicU64,
    pub(super) connections_open: AtomicU64,
    /// One for each of `COMMANDS`, since looking a counter up would cost more than a GETBIT does.
    pub(super) command_counters: Vec<Counter>,
}

impl Port {
    pub fn new(engine: Engine, keys: Keys, auth_timeout: Duration, reply_timeout: Duration) -> Port {
        metrics::describe_counter!("daybit_redis_commands_total", "Commands that the Redis port received, by name.");
        metrics::describe_counter!(
            "daybit_redis_errors_total",
            "Errors that the Redis port sent, by their first word."
        );
        metrics::describe_gauge!("daybit_redis_connections", "Open connections of the Redis port.");
        // A series that exists before its first change lets Prometheus see that change.
        metrics::counter!("daybit_redis_errors_total", "kind" => "ERR").increment(0);
        metrics::gauge!("daybit_redis_connections").set(0);
        let counters =
            COMMANDS.iter().map(|spec| metrics::counter!("daybit_redis_commands_total", "command" => spec.name));
        Port {
            engine,
            keys,
            auth_timeout,
            reply_timeout,
            started: Instant::now(),
            connections_accepted: AtomicU64::new(0),
            connections_open: AtomicU64::new(0),
            command_counters: counters.collect(),
        }
    }
}

/// Counts a connection as open until it is dropped.
struct Open(&'static Port);

impl Open {
    fn new(port: &'static Port) -> Open {
        port.connections_open.fetch_add(1, Relaxed);
        metrics::gauge!("daybit_redis_connections").increment(1);
        Open(port)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.0.connections_open.fetch_sub(1, Relaxed);
        metrics::gauge!("daybit_redis_connections").decrement(1);
    }
}

/// Serves until `stop` is cancelled, and then answers the commands that have been read.
pub async fn serve(listener: TcpListener, port: Port, stop: CancellationToken) {
    let port: &'static Port = Box::leak(Box::new(port));
    let serve_one = |stream, stop| async move {
        let (_open, id) = (Open::new(port), port.connections_accepted.fetch_add(1, Relaxed) + 1);
        connection::serve(stream, port, id, stop).await;
    };
    listen::accept_until_stopped(listener, stop, serve_one).await;
}
