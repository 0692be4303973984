//! The port and a real Redis 8 get the same commands, and give the same replies.

use super::{
    connection::{Connection, Reply, frame},
    random_commands::{Commands, Words, least_value_to_set},
    *,
};
use crate::redis::Redis;

fn redis_address(redis: &Redis) -> &str {
    redis.url.trim_start_matches("redis://")
}

fn spelled(words: &Words) -> String {
    Vec::from_iter(words.iter().map(|word| format!("{:.40}", word.escape_ascii().to_string()))).join(" ")
}

/// Keys come in any order, and the two clocks are read at different moments.
fn agree(command: &Words, ours: &Reply, theirs: &Reply) -> bool {
    fn sorted(reply: &Reply) -> Reply {
        let Reply::List(parts) = reply else { return reply.clone() };
        let mut parts = Vec::from_iter(parts.iter().map(sorted));
        parts.sort();
        Reply::List(parts)
    }
    match (&command[0][..], ours, theirs) {
        (b"KEYS" | b"SCAN", ..) => sorted(ours) == sorted(theirs),
        (b"TTL" | b"EXPIRETIME", Reply::Integer(one @ 1..), Reply::Integer(other @ 1..)) => one.abs_diff(*other) < 100,
        (b"PTTL" | b"PEXPIRETIME", Reply::Integer(one @ 1..), Reply::Integer(other @ 1..)) => {
            one.abs_diff(*other) < 100_000
        }
        _ => ours == theirs,
    }
}

struct Pair {
    ours: Connection,
    theirs: Connection,
    /// What the next EXEC will answer for.
    queued: Vec<Words>,
    differences: Vec<String>,
}

impl Pair {
    fn open(app: &TestApp, redis: &Redis, protocol: u8) -> Pair {
        let mut both = [connect(app), Connection::open(redis_address(redis))];
        for connection in &mut both {
            connection.run(&format!("HELLO {protocol}"));
            connection.expect("FLUSHALL => OK");
        }
        let [ours, theirs] = both;
        Pair { ours, theirs, queued: Vec::new(), differences: Vec::new() }
    }

    fn compare(&mut self, command: &Words, ours: Reply, theirs: Reply) {
        match (&command[0][..], ours, theirs) {
            (b"EXEC", Reply::List(ours), Reply::List(theirs)) if ours.len() == theirs.len() => {
                for ((command, ours), theirs) in std::mem::take(&mut self.queued).iter().zip(ours).zip(theirs) {
                    self.compare(command, ours, theirs);
                }
            }
            (name, ours, theirs) => {
                match &theirs {
                    Reply::Status(status) if status == "QUEUED" => self.queued.push(command.clone()),
                    Reply::Status(_) if name == b"MULTI" => self.queued.clear(),
                    _ => {}
                }
                if !agree(command, &ours, &theirs) {
                    let (command, ours, theirs) = (spelled(command), ours.to_string(), theirs.to_string());
                    self.differences.push(format!("{command}\n  daybit: {ours:.300}\n  Redis:  {theirs:.300}"));
                }
            }
        }
    }

    /// Sends the commands to both as one pipeline.
    fn run(&mut self, commands: &[Words]) {
        let bytes = Vec::from_iter(commands.iter().map(|words| frame(words))).concat();
        self.ours.send(&bytes);
        self.theirs.send(&bytes);
        for command in commands {
            let (ours, theirs) = (self.ours.reply(), self.theirs.reply());
            self.compare(command, ours, theirs);
        }
    }

    /// Commands are separated by `;` or a line end, and `''` is an empty word.
    fn run_text(&mut self, text: &str) {
        let words = |command: &str| command.split_whitespace().map(|word| word.replace("''", "").into()).collect();
        self.run(&Vec::from_iter(text.split([';', '\n']).map(words)));
    }

    #[track_caller]
    fn assert_no_difference(&self, when: &str) {
        assert!(self.differences.is_empty(), "{when}:\n{}", self.differences.join("\n"));
    }
}

const ALL_CONTENTS: &str = "MGET a b c sign:7 '' 键; TTL a; TTL b; TTL c; TTL sign:7; KEYS *";

fn random_commands_agree(protocol: u8) {
    let (mut app, redis) = (serve_on(Database::fresh(), None, &[]), Redis::start());
    let rounds = std::env::var("DAYBIT_TEST_ROUNDS").map_or(1_500, |rounds| rounds.parse().unwrap());
    let (mut pair, mut commands) =
        (Pair::open(&app, &redis, protocol), Commands(fastrand::Rng::with_seed(protocol.into())));
    for round in 1..=rounds {
        pair.run(&commands.round());
        if round % 500 == 0 {
            // The journal has to give what the commands did.
            app.restart();
            pair.ours = connect(&app);
            pair.ours.run(&format!("HELLO {protocol}"));
        }
        if round % 10 == 0 {
            pair.run_text(ALL_CONTENTS);
        }
        pair.assert_no_difference(&format!("round {round}"));
    }
}

#[test]
#[ignore = "needs Redis 8"]
fn random_commands_pipelines_and_transactions_agree_in_resp2() {
    random_commands_agree(2);
}

#[test]
#[ignore = "needs Redis 8"]
fn random_commands_pipelines_and_transactions_agree_in_resp3() {
    random_commands_agree(3);
}

#[test]
#[ignore = "needs Redis 8"]
fn every_range_of_a_short_string_agrees() {
    let (app, redis) = (serve(&[]), Redis::start());
    let mut pair = Pair::open(&app, &redis, 2);
    pair.run_text("SET empty ''; SETBIT zeros 15 0; BITFIELD ones SET i16 0 -1; BITFIELD mixed SET u24 0 8454656");
    let indices =
        [i64::MIN, -100, -25, -24, -17, -9, -4, -3, -2, -1, 0, 1, 2, 3, 7, 8, 15, 16, 23, 24, 1 << 61, i64::MAX];
    for key in ["missing", "empty", "zeros", "ones", "mixed"] {
        for start in indices {
            pair.run_text(&format!("BITPOS {key} 0 {start}; BITPOS {key} 1 {start}"));
            for range in indices.map(|end| format!("{start} {end}")) {
                let with_units = [format!("BITCOUNT {key}"), format!("BITPOS {key} 0"), format!("BITPOS {key} 1")]
                    .map(|command| format!("{command} {range}; {command} {range} BIT"));
                pair.run_text(&format!("GETRANGE {key} {range}; {}", with_units.join(";")));
            }
        }
    }
    pair.assert_no_difference("ranges");
}

#[test]
#[ignore = "needs Redis 8"]
fn every_overflow_of_a_field_agrees() {
    let (app, redis) = (serve(&[]), Redis::start());
    let mut pair = Pair::open(&app, &redis, 3);
    let values = [i64::MIN, i64::MIN + 1, -129, -128, -1, 0, 1, 127, 128, 255, 256, i64::MAX - 1, i64::MAX];
    for (sign, width) in [('u', 1), ('i', 1), ('u', 8), ('i', 8), ('u', 63), ('i', 63), ('i', 64)] {
        let (kind, least) = (format!("{sign}{width}"), least_value_to_set(sign == 'i', width));
        for mode in ["WRAP", "SAT", "FAIL"] {
            for old in values {
                let step = |new: i64| {
                    let start = format!("BITFIELD k SET {kind} 3 {old} OVERFLOW {mode}");
                    let set = format!("SET {kind} 3 {}", new.max(least));
                    format!("{start} INCRBY {kind} 3 {new} GET {kind} 3; {start} {set} GET {kind} 3")
                };
                pair.run_text(&values.map(step).join(";"));
            }
        }
    }
    pair.assert_no_difference("overflows");
}

#[test]
#[ignore = "needs Redis 8"]
fn edges_and_errors_agree() {
    let (app, redis) = (serve_on(Database::fresh(), None, &[]), Redis::start());
    for protocol in [2, 3] {
        let mut pair = Pair::open(&app, &redis, protocol);
        include_str!("edges.txt").lines().filter(|line| !line.starts_with('#')).for_each(|line| pair.run_text(line));
        pair.assert_no_difference("edges.txt");
    }
}

#[test]
#[ignore = "needs Redis 8"]
fn inline_commands_and_malformed_frames_agree() {
    let (app, redis) = (serve(&[]), Redis::start());
    for request in [
        "PING\n\r\n  echo   'a b'\r\nECHO \"\\x41\\n\\q\"\r\nECHO a\"b c\"\r\nECHO ''\r\n",
        "*0\r\n*-1\r\nPING\r\n",
        "SET k 1\r\nECHO \"a\r\n",
        "ECHO 'a'b\r\n",
        "*x\r\n",
        "*\r\n",
        "*+1\r\n",
        "*99999999999\r\n",
        "*1\r\n:1\r\n",
        "*1\r\n\r\n",
        "*1\r\n$-1\r\n",
        "*1\r\n$\r\n",
        "*1\r\n$536870913\r\n",
        "*1\r\n$0\r\n\r\n",
        "*1\r\n$4\r\nPINGxx",
        "$4\r\nPING\r\n",
        "POST / HTTP/1.1\r\n",
    ] {
        let [ours, theirs] = [address(&app), redis_address(&redis)].map(|address| {
            let mut connection = Connection::open(address);
            connection.send(format!("{request}QUIT\r\n"));
            connection.rest()
        });
        assert_eq!(ours, theirs, "{request:?}");
    }
}
