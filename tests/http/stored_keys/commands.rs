//! The commands of the walk: every one that the Redis port lists, aimed at plain keys and views, present and missing.

use super::ADMIN_KEY;
use crate::{prelude::*, redis_port::connect_with_key};

const KEYS: [&str; 9] = [
    "shop:a",
    "shop:none",
    "vault:a",
    "vault:text",
    "vault:none",
    "sign-day:20250312",
    "sign-of:8:2025",
    "vault-day:20250312",
    "vault-of:9:2025",
];

/// `@` stands for a key. A new command has to be named here.
fn arguments_of(command: &str) -> &'static [&'static str] {
    match command {
        "get" | "strlen" | "type" | "ttl" | "pttl" | "persist" | "bitcount" | "expiretime" | "pexpiretime"
        | "getdel" => &["@"],
        "rename" | "renamenx" | "copy" => &["@ shop:moved", "shop:b @"],
        "setnx" | "getset" => &["@ x"],
        "mset" | "msetnx" => &["shop:new x @ y"],
        "getex" => &["@ PERSIST", "@ EXAT 1"],
        "mget" | "exists" | "del" | "unlink" => &["shop:none @"],
        "getbit" | "append" => &["@ 9"],
        "setbit" => &["@ 71 1"],
        "bitpos" => &["@ 1"],
        "bitfield" => &["@ GET u16 0", "@ SET u1 70 1"],
        "bitfield_ro" => &["@ GET u16 0"],
        "bitop" => &["OR shop:copy shop:a @", "NOT @ shop:a"],
        "set" => &["@ x GET", "@ x NX"],
        "setex" | "psetex" => &["@ 9000 x"],
        "getrange" | "setrange" => &["@ 0 9"],
        "expire" | "pexpire" => &["@ 9000"],
        "expireat" | "pexpireat" => &["@ 4000000000000", "@ 1 XX"],
        "keys" => &["*", "vault*", "@", "*-of:9:*"],
        "scan" => &["0", "0 COUNT 1", "0 MATCH vault* COUNT 2"],
        "info" => &["keyspace"],
        "config" => &["GET *"],
        "client" => &["GETNAME"],
        "command" => &["COUNT"],
        "function" => &["FLUSH"],
        "select" | "echo" | "auth" => &["0"],
        "hello" => &["4"],
        "dbsize" | "ping" | "flushdb" | "flushall" | "exec" | "discard" | "time" | "role" => &[""],
        // The walk sends these around the others.
        "multi" | "quit" => &[],
        _ => panic!("the walk does not know the command `{command}`: give it arguments"),
    }
}

/// Each alone, and then in a transaction. Those that delete come last.
pub fn all(app: &TestApp) -> Vec<String> {
    let mut names =
        Vec::from_iter(connect_with_key(app, ADMIN_KEY).run("COMMAND LIST").list().into_iter().map(|name| name.text()));
    assert!(names.len() > 40);
    names.sort_by_key(|name| {
        (name.starts_with("flush"), ["del", "unlink", "getdel", "getex", "rename", "renamenx"].contains(&&**name))
    });
    let mut commands = Vec::new();
    for name in names {
        for arguments in arguments_of(&name) {
            for key in &KEYS[..if arguments.contains('@') { KEYS.len() } else { 1 }] {
                let command = format!("{name} {}", arguments.replace('@', key)).trim().to_string();
                commands.extend([command.clone(), "MULTI".into(), command, "EXEC".into()]);
            }
        }
    }
    commands.push("QUIT".into());
    commands
}
