//! What the port says of itself, in HELLO, INFO and CONFIG GET.

use std::sync::atomic::Ordering::Relaxed;

use super::{Port, output::Protocol, reply::Reply};
use crate::{engine::Engine, ledger::redis::glob, limits, memory};

/// Clients choose their commands by it. This is the first Redis with all of the BITOP operations.
const REDIS_VERSION: &str = "8.2.0";

pub fn hello(connection_id: u64, protocol: Protocol) -> Reply {
    Reply::Map(vec![
        ("server", "redis".into()),
        ("version", REDIS_VERSION.into()),
        ("proto", Reply::integer(if protocol == Protocol::Resp3 { 3 } else { 2 })),
        ("id", Reply::integer(connection_id as i64)),
        ("mode", "standalone".into()),
        ("role", "master".into()),
        ("modules", Reply::List(Vec::new())),
    ])
}

/// How much a caller is told.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Process,
    /// Nothing of other workspaces' memory or connections.
    Workspace,
    /// Nothing of other keys' data either.
    Restricted,
}

/// The sections that are named, or else all of them.
pub async fn sections(port: &Port, engine: &Engine, wanted: &[Vec<u8>], view: View) -> String {
    let used_memory = if view == View::Workspace { engine.data_bytes().await } else { memory::used_bytes() };
    let counts = engine.read_local(|ledger, _| Ok(ledger.bitmaps.counts())).ok();
    let keyspace = counts
        .filter(|(keys, _)| *keys > 0)
        .map(|(keys, expires)| format!("db0:keys={keys},expires={expires},avg_ttl=0"));
    let all = [
        (
            "Server",
            vec![
                format!("redis_version:{REDIS_VERSION}"),
                format!("daybit_version:{}", env!("CARGO_PKG_VERSION")),
                "redis_mode:standalone".into(),
                format!("process_id:{}", std::process::id()),
                format!("uptime_in_seconds:{}", port.started.elapsed().as_secs()),
            ],
        ),
        (
            "Clients",
            vec![
                format!("connected_clients:{}", port.connections_open.load(Relaxed)),
                format!("maxclients:{}", limits::CONNECTIONS),
            ],
        ),
        (
            "Memory",
            vec![
                format!("used_memory:{used_memory}"),
                format!("maxmemory:{}", engine.memory_budget.limit()),
                "maxmemory_policy:noeviction".into(),
            ],
        ),
        ("Persistence", vec![format!("loading:{}", u8::from(counts.is_none())), "aof_enabled:1".into()]),
        ("Stats", vec![format!("total_connections_received:{}", port.connections_accepted.load(Relaxed))]),
        ("Replication", vec!["role:master".into(), "connected_slaves:0".into()]),
        ("Cluster", vec!["cluster_enabled:0".into()]),
        ("Keyspace", Vec::from_iter(keyspace)),
    ];
    let is_wanted = |name: &str| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(name.as_bytes()));
    let wants_all = wanted.is_empty() || ["all", "default", "everything"].into_iter().any(is_wanted);
    let spell = |(name, lines): &(&str, Vec<String>)| {
        lines.iter().fold(format!("# {name}\r\n"), |text, line| text + line + "\r\n")
    };
    let is_shown = |name: &str| match name {
        "Clients" | "Stats" => view == View::Process,
        "Memory" | "Keyspace" => view != View::Restricted,
        _ => true,
    };
    all.iter()
        .filter(|(name, _)| is_shown(name) && (wants_all || is_wanted(name)))
        .map(spell)
        .collect::<Vec<_>>()
        .join("\r\n")
}

/// The settings of Redis that describe how daybit behaves. None can be changed.
pub fn configuration(engine: &Engine, globs: &[Vec<u8>]) -> Reply {
    let all = [
        ("appendfsync", "always".to_string()),
        ("appendonly", "yes".into()),
        ("databases", "1".into()),
        ("maxclients", limits::CONNECTIONS.to_string()),
        ("maxmemory", engine.memory_budget.limit().to_string()),
        ("maxmemory-policy", "noeviction".into()),
        ("notify-keyspace-events", String::new()),
        ("proto-max-bulk-len", limits::STRING_BYTES.to_string()),
        ("save", String::new()),
        ("timeout", "0".into()),
    ];
    let wanted = all.into_iter().filter(|(name, _)| globs.iter().any(|glob| glob::matches(glob, name.as_bytes())));
    Reply::Map(wanted.map(|(name, value)| (name, Reply::Bytes(value.into()))).collect())
}
