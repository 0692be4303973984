//! What all connections of the port share.

use std::{
    sync::atomic::AtomicU64,
    time::{Duration, Instant},
};

use metrics::Counter;

use super::commands::COMMANDS;
use crate::{access::Keys, ledger::access::addresses::AddressRange, workspaces::Workspaces};

pub struct Port {
    pub(super) workspaces: Workspaces,
    pub(super) keys: Keys,
    /// The protocol has no way to tell who is behind a proxy, so a connection from one of these has no known address.
    pub(super) proxies: Vec<AddressRange>,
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
    pub fn new(
        workspaces: Workspaces,
        keys: Keys,
        proxies: Vec<AddressRange>,
        auth_timeout: Duration,
        reply_timeout: Duration,
    ) -> Port {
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
            workspaces,
            keys,
            proxies,
            auth_timeout,
            reply_timeout,
            started: Instant::now(),
            connections_accepted: AtomicU64::new(0),
            connections_open: AtomicU64::new(0),
            command_counters: counters.collect(),
        }
    }
}
