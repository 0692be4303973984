//! The largest offsets, strings, operations, transactions and pipelines.

use std::io::Read;

use super::{connection::Reply, *};

#[test]
fn the_last_offset_costs_little_and_its_string_is_streamed() {
    let app = serve(&["--max-memory=64MiB"]);
    let mut port = connect(&app);
    port.expect(
        r"SETBIT k 4294967295 1 => 0
          STRLEN k => 536870912
          BITPOS k 1 => 4294967295
          GETRANGE k -2 -1 => '\x00\x01'
          APPEND k x => ERR string exceeds maximum allowed size…",
    );
    port.send("GET k\r\n");
    assert_eq!(port.line().unwrap(), "$536870912");
    connect(&app).expect("SET k changed => OK");
    assert!(app.metric("daybit_memory_bytes") < 16.0 * MIB as f64);
    let (mut piece, mut wanted) = (vec![0; MIB], vec![0; MIB]);
    for number in 1..=512 {
        port.0.read_exact(&mut piece).unwrap();
        wanted[MIB - 1] = u8::from(number == 512);
        assert!(piece == wanted, "piece {number}");
    }
    assert_eq!(port.line().unwrap(), "");
    port.expect("GET k => 'changed'");
}

#[test]
fn large_strings_are_set_combined_and_patched_byte_for_byte() {
    let mut app = serve(&[]);
    let (one, other, patch) = (noise(1, 3 * MIB), noise(2, 2 * MIB + 1), noise(3, 300_000));
    let mut port = connect(&app);
    port.run_bytes(&[b"SET", b"one", &one]);
    port.run_bytes(&[b"APPEND", b"other", &other]);
    port.expect("BITOP XOR mixed one other none => 3145728\nBITOP NOT mixed mixed => 3145728\nDEL one => 1");
    port.run_bytes(&[b"SETRANGE", b"mixed", b"131071", &patch]);
    let mut wanted =
        Vec::from_iter(one.iter().enumerate().map(|(index, byte)| !(byte ^ other.get(index).unwrap_or(&0))));
    wanted[131_071..][..patch.len()].copy_from_slice(&patch);
    app.across_restarts(|app| assert!(connect(app).run("GET mixed").bytes() == wanted));
}

#[test]
fn many_keys_that_expire_or_are_deleted_give_their_memory_back() {
    const KEYS: usize = 40_000;
    let mut app = serve(&[]).into_binary();
    let empty = app.metric("daybit_memory_bytes");
    for by_expiry in [false, true] {
        let key = |item| format!("likes:{item:0>100}");
        let writes = |item| [format!("SETBIT {} 7 1", key(item)), format!("EXPIRE {} 60", key(item))];
        connect(&app).pipeline((0..KEYS).flat_map(writes));
        app.terminate();
        app.restart();
        assert!(app.metric("daybit_memory_bytes") > empty + 4.0 * MIB as f64);
        if by_expiry {
            app.set_clock("2025-03-12T10:02:00Z");
        } else {
            connect(&app).pipeline((0..KEYS).map(|item| format!("DEL {}", key(item))));
        }
        crate::wire::await_metric(&app, "daybit_memory_bytes", |bytes| bytes < empty + 2.0 * MIB as f64);
    }
    app.across_restarts(|app| connect(app).expect("DBSIZE => 0"));
}

#[test]
fn bitop_takes_4096_inputs() {
    let mut app = serve(&[]);
    let mut port = connect(&app);
    port.pipeline((0..4_096).map(|number| format!("SETBIT k{number} {} 1", number * 3)));
    let keys = Vec::from_iter((0..4_096).map(|number| format!("k{number}"))).join(" ");
    port.expect(&format!("BITOP ONE all {keys} => 1536\nBITOP OR all {keys} more => ERR BITOP takes at most 4096…"));
    app.across_restarts(|app| connect(app).expect("BITCOUNT all => 4096"));
}

#[test]
fn a_transaction_of_50000_commands_runs_whole_while_others_sign_in() {
    let mut app = serve(&[]).with(json!({"redis_views": [{"pattern": "d:{yyyyMMdd}"}]}));
    let mut port = connect(&app);
    port.expect("MULTI => OK");
    port.pipeline((0..25_000).flat_map(|user| [format!("SETBIT d:20250312 {user} 1"), format!("SETBIT k {user} 1")]));
    port.send("EXEC\r\n");
    let mut others = 0;
    while connect(&app).run("EXISTS k") == Reply::Integer(0) && others < 2_000 {
        others += 1;
        app.sign_in(&format!("other{others}"));
    }
    let replies = port.reply().list();
    assert!(replies == vec![Reply::Integer(0); 50_000]);
    app.restart();
    connect(&app).expect("BITCOUNT k => 25000");
    app.stats().has(json!({"today": 25_000 + others}));
}

#[test]
fn a_pipeline_far_larger_than_the_sockets_buffers_is_sent_before_any_reply_is_read() {
    let (app, padding) = (serve(&[]), "x".repeat(2_000));
    let commands =
        (0..20_000).flat_map(|number| [format!("ECHO {number}{padding}"), format!("SETBIT k {} 1", number / 2)]);
    for (number, pair) in connect(&app).pipeline(commands).chunks(2).enumerate() {
        assert_eq!(pair, [Reply::Bytes(format!("{number}{padding}").into()), Reply::Integer(number as i64 % 2)]);
    }
}

#[test]
fn a_client_with_unread_replies_is_kept_while_it_sends_and_closed_once_it_stalls() {
    let (app, padding) = (serve(&["--body-timeout", "2"]).into_binary(), "x".repeat(2_000));
    let more_than_the_sockets_hold = format!("ECHO {padding}\r\n").repeat(10_000);
    let mut port = connect(&app);
    port.send(&more_than_the_sockets_hold);
    for offset in 0..100 {
        port.send(format!("SETBIT k {offset} 1\r\n"));
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    (0..10_000).for_each(|_| assert_eq!(port.reply(), Reply::Bytes(padding.clone().into())));
    (0..100).for_each(|_| assert_eq!(port.reply(), Reply::Integer(0)));

    port.send(&more_than_the_sockets_hold);
    crate::app::eventually("the connection to close", || (app.metric("daybit_redis_connections") == 0.0).then_some(()));
}

#[test]
fn the_complement_of_the_longest_string_and_a_field_at_its_end_last() {
    let mut app = serve(&[]);
    connect(&app).expect(
        "BITFIELD k SET u8 4294967288 129 => [0]
         BITFIELD k SET u8 0 1 SET u8 4294967289 1 => ERR …
         BITOP NOT rest k => 536870912",
    );
    app.across_restarts(|app| connect(app).expect("BITCOUNT rest => 4294967294\nBITPOS rest 0 => 4294967288"));
}

#[test]
fn costly_writes_lose_none_of_the_small_ones_that_come_meanwhile() {
    let (mut app, block) = (serve(&[]), noise(4, 100_000));
    connect(&app).run_bytes(&[b"SETRANGE", b"k", b"100", &noise(5, MIB)]);
    in_parallel(3, |index| {
        let mut port = connect(&app);
        match index {
            0 => (0..6).for_each(|_| _ = port.run_bytes(&[b"APPEND", b"k", &block])),
            1 => (0..6).for_each(|_| assert!(matches!(port.run("BITOP OR k k none"), Reply::Integer(_)))),
            _ => (1..=200).for_each(|count| port.expect(&format!("BITFIELD k INCRBY u16 0 1 => [{count}]"))),
        }
    });
    let wanted = [vec![0, 200], vec![0; 98], noise(5, MIB), block.repeat(6)].concat();
    app.across_restarts(|app| assert!(connect(app).run("GET k").bytes() == wanted));
}

#[test]
fn a_costly_transaction_that_copies_a_key_onto_itself_loses_no_write_to_it() {
    let app = serve(&[]);
    connect(&app).run_bytes(&[b"SETRANGE", b"k", b"100", &noise(5, MIB)]);
    in_parallel(2, |index| {
        let mut port = connect(&app);
        match index {
            0 => (0..6).for_each(|_| {
                port.expect("MULTI => OK\nBITOP NOT t k => QUEUED\nBITOP NOT k t => QUEUED\nEXEC => [1048676 1048676]")
            }),
            _ => (1..=200).for_each(|count| port.expect(&format!("BITFIELD k INCRBY u16 0 1 => [{count}]"))),
        }
    });
    connect(&app).expect("BITFIELD k GET u16 0 => [200]");
}
