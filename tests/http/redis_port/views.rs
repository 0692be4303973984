//! Keys that are views of an activity: what reading and writing them does.

use std::collections::BTreeSet;

use super::*;
use crate::app::eventually;

fn four_layouts() -> Value {
    json!({"redis_views": [
        {"pattern": "day:{yyyy-M-d}"},
        {"pattern": "month:{user}:{yyyyMM}", "first_offset": 0, "backfill": true},
        {"pattern": "year:{user}:{yyyy}", "first_offset": 1},
        {"pattern": "seen_{user}", "first_offset": 0, "epoch": "2025-03-01"},
    ]})
}

fn with_views() -> TestApp {
    serve(&[]).with(four_layouts())
}

/// The key as Java's default serializer writes it.
fn from_java(key: &str) -> Vec<u8> {
    [b"\xac\xed\x00\x05t\x00", &[key.len() as u8][..], key.as_bytes()].concat()
}

#[test]
fn a_bit_set_in_one_layout_is_in_all_four_and_is_a_sign_in() {
    let mut app = with_views();
    connect(&app).expect(
        "SETBIT day:2025-3-12 1 1 => 0
         SETBIT month:2:202503 11 1 => 0
         SETBIT year:3:2025 71 1 => 0
         SETBIT seen_4 11 1 => 0
         SETBIT seen_ana 11 1 => 0
         SETBIT month:1:202503 11 1 => 1",
    );
    app.sign_in("5");
    app.across_restarts(|app| {
        app.get("users?from=today").has(json!({"users": ["1", "2", "3", "4", "5", "ana"]}));
        app.stats().has(json!({"today": 6}));
        let mut port = connect(app);
        port.expect("GET day:2025-3-12 => '|'\nBITCOUNT day:2025-3-12 => 6\nBITCOUNT day:2025-3-12 0 -1 => 5");
        for user in ["1", "2", "3", "4", "5", "ana"] {
            port.expect(&format!(
                r"GET month:{user}:202503 => '\x00\x10'
                  BITPOS year:{user}:2025 1 => 71
                  BITFIELD seen_{user} GET u12 0 => [1]"
            ));
        }
    });
}

#[test]
fn a_view_reads_as_a_plain_key_with_the_same_bits() {
    let (app, mut random) = (with_views(), fastrand::Rng::with_seed(5));
    let mut port = connect(&app);
    for (view, offsets) in
        [("day:2025-3-1", 0..90), ("month:ana:202502", 0..28), ("year:bo:2024", 1..367), ("seen_cy", 0..12)]
    {
        let offsets = Vec::from_iter((0..9).map(|_| random.u32(offsets.clone())));
        let mut run_on = |key: &str| {
            let writes = offsets.iter().map(|offset| format!("SETBIT @ {offset} 1"));
            let reads = "GET @,STRLEN @,TYPE @,EXISTS @ @,MGET @ none,TTL @,GETRANGE @ 1 -1,BITCOUNT @ 3 -5 BIT,BITPOS @ 0,\
                BITPOS @ 1 -1,GETBIT @ 9,GETBIT @ 4000,BITFIELD_RO @ GET i13 2,BITOP NOT out @,GET out,DEL @,GET @";
            port.pipeline(writes.chain(reads.split(',').map(String::from)).map(|command| command.replace('@', key)))
        };
        assert_eq!(run_on(view), run_on("plain"), "{view}");
    }
}

#[test]
fn a_view_ends_at_its_last_1_and_exists_only_while_it_has_one() {
    connect(&with_views()).expect(
        "SETBIT month:ana:202503 9 0 => 0
         EXISTS month:ana:202503 => 0
         SETBIT month:ana:202503 1 1 => 0
         SETBIT month:ana:202503 9 1 => 0
         SETBIT month:ana:202503 9 0 => 1
         GET month:ana:202503 => '@'
         SETBIT month:ana:202503 1 0 => 1
         TYPE month:ana:202503 => none
         TTL month:ana:202503 => -2",
    );
}

#[test]
fn the_header_of_javas_serializer_is_stripped_and_other_spellings_are_plain_keys() {
    let app = with_views();
    let mut port = connect(&app);
    assert_eq!(port.run_bytes(&[b"SETBIT", &from_java("month:ana:202503"), b"11", b"1"]).to_string(), "0");
    assert_eq!(port.run_bytes(&[b"BITCOUNT", &from_java("day:2025-3-12")]).to_string(), "1");
    for key in ["day:2025-03-12", "day:2025-2-30", "month:bo:20253", "month::202503", "Day:2025-3-12"] {
        port.expect(&format!("SETBIT {key} 11 1 => 0\nAPPEND {key} x => 3"));
    }
    app.get("users").has(json!({"users": ["ana"]}));
}

#[test]
fn today_is_marked_late_and_an_earlier_day_is_not() {
    let app = with_views().with(json!({"late_after": "10:30"}));
    let mut port = connect(&app);
    port.expect("SETBIT seen_ana 11 1 => 0");
    app.set_clock("2025-03-12T10:30:01Z");
    port.expect("SETBIT seen_ana 11 1 => 1\nSETBIT seen_bo 11 1 => 0\nSETBIT seen_cy 10 1 => 0");
    app.get("users?mark=late").has(json!({"users": ["bo"]}));
}

#[test]
fn today_is_the_activitys_own() {
    let app = with_views().with(json!({"time_zone": "Pacific/Kiritimati"}));
    connect(&app).expect("SETBIT seen_ana 12 1 => 0");
    app.summary("ana").has(json!({"signed_today": true}));
    assert_eq!(app.get("audit?user=ana").json()["entries"], json!([]));
}

#[test]
fn a_reward_is_earned_once_even_after_unsigning_and_never_by_a_backfill() {
    let rewards = json!([{"name": "pair", "when": "streak", "reaches": 2}]);
    let mut app = with_views().with(json!({"rewards": rewards, "make_up": {"window_days": 7, "per_month": 1}}));
    connect(&app).expect(
        "SETBIT seen_ana 10 1 => 0
         SETBIT seen_ana 11 1 => 0
         SETBIT seen_bo 11 1 => 0
         SETBIT seen_bo 10 1 => 0",
    );
    let grants = app.sign_in("ana")["rewards"].clone();
    assert_eq!(grants.column("name"), json!(["pair"]));
    app.sign_in("bo").has(json!({"streak": 2, "rewards": []}));
    app.summary("bo").has(json!({"make_ups_left": 1}));

    connect(&app).expect("SETBIT seen_ana 11 0 => 1\nSETBIT seen_ana 11 1 => 0\nDEL day:2025-3-12 => 1");
    app.restart();
    let again = app.sign_in("ana");
    again.has(json!({"first": true, "streak": 2}));
    assert!(
        again["rewards"].as_array().unwrap().iter().all(|grant| grants.as_array().unwrap().contains(grant)),
        "{again}"
    );
}

#[test]
fn two_days_ahead_can_be_signed_but_no_later_day_and_no_offset_that_is_no_day() {
    let app = with_views();
    connect(&app).expect(
        "SETBIT seen_ana 13 1 => 0
         SETBIT seen_ana 14 1 => ERR …
         SETBIT seen_ana 14 0 => 0
         SETBIT seen_ana 4294967295 1 => ERR …
         SETBIT day:2025-3-15 1 1 => ERR …
         SETBIT month:ana:202502 28 1 => ERR offset 28 of this key is no day
         SETBIT month:ana:202502 28 0 => 0
         SETBIT year:ana:2025 0 1 => ERR offset 0 of this key is no day
         BITCOUNT year:ana:2025 => 1",
    );
    app.advance_days(2);
    app.summary("ana").has(json!({"signed_today": true, "streak": 1, "total_days": 1}));
    app.stats().has(json!({"today": 1}));
}

#[test]
fn a_write_key_only_signs_today_unless_the_pattern_has_backfill() {
    let app = serve(&KEYS);
    app.with_header("authorization", "Bearer secret-a").put("", four_layouts()).json();
    connect_with_key(&app, "secret-w").expect(
        "SETBIT seen_ana 11 1 => 0
         SETBIT seen_ana 10 1 => NOPERM …
         SETBIT seen_ana 12 1 => NOPERM …
         SETBIT seen_ana 11 0 => NOPERM …
         SETBIT seen_ana 10 0 => 0
         SETBIT month:ana:202503 10 1 => 0
         SETBIT seen_ana 10 1 => 1
         SETBIT month:ana:202503 11 0 => 1
         SET plain x => OK
         DEL plain month:ana:202503 => NOPERM …
         EXISTS plain month:ana:202503 => 2",
    );
    connect_with_key(&app, "secret-a").expect("SETBIT seen_ana 2 1 => 0\nDEL seen_ana => 1\nEXISTS year:ana:2025 => 0");
}

#[test]
fn backfills_and_unsignings_are_audited_but_hold_no_sign_in_off() {
    let mut app = with_views();
    connect(&app).expect(
        "SETBIT seen_ana 11 1 => 0
         SETBIT seen_ana 3 1 => 0
         SETBIT seen_ana 3 1 => 1
         SETBIT seen_ana 11 0 => 1",
    );
    app.across_restarts(|app| {
        let entries = &app.get("audit?user=ana").json()["entries"];
        assert_eq!(entries.column("action"), json!(["clear", "sign"]));
        assert_eq!(entries.column("day"), json!(["2025-03-12", "2025-03-04"]));
    });
    app.post("sign-ins", json!({"sign_ins": [{"user": "ana", "day": "2025-03-12"}]})).has(json!({"added": 1}));
}

#[test]
fn del_unsigns_the_days_of_the_view_and_no_others() {
    let mut app = with_views();
    for user in ["1", "2", "ana"] {
        app.upload(user, "2025-02-27", "2025-03-12");
    }
    connect(&app).expect("DEL month:1:202503 month:1:202503 month:9:202503 => 1\nUNLINK day:2025-3-10 => 1");
    app.across_restarts(|app| {
        app.summary("1").has(json!({"total_days": 2, "streak": 0}));
        app.summary("ana").has(json!({"total_days": 13, "streak": 2, "longest_streak": 11}));
        app.stats().has(json!({"today": 2}));
    });
}

#[test]
fn expiry_and_flushes_spare_a_view_and_other_writes_are_refused() {
    let app = with_views();
    let mut port = connect(&app);
    port.expect(
        "EXPIRE seen_ana 60 => 0
         SETBIT seen_ana 11 1 => 0
         EXPIRE seen_ana 60 => 1
         PEXPIRE seen_ana 1 => 1
         TTL seen_ana => -1
         FLUSHDB => OK
         FLUSHALL => OK",
    );
    for write in ["SET @ x", "SETEX @ 9 x", "APPEND @ x", "SETRANGE @ 0 x", "BITFIELD @ SET u1 0 1", "BITOP OR @ a"] {
        port.expect(&format!("{} => ERR this key is a view of the activity `sign`…", write.replace('@', "seen_ana")));
    }
    app.advance_days(1);
    port.expect(r"GET seen_ana => '\x00\x10'");
}

#[test]
fn a_glob_that_names_no_user_lists_only_views_without_one() {
    let app = with_views();
    app.upload("ana", "2025-03-09", "2025-03-10");
    let mut port = connect(&app);
    port.expect("SET plain x => OK\nDBSIZE => 3\nKEYS *-9 => ['day:2025-3-9']\nKEYS seen* => []");
    assert_eq!(port.scan("COUNT 1"), ["day:2025-3-10", "day:2025-3-9", "plain"]);
}

#[test]
fn a_day_that_keep_days_has_dropped_is_gone_from_the_view_and_locked() {
    let app = with_views();
    app.upload("ana", "2025-03-01", "2025-03-12");
    app.put("", json!({"keep_days": 4})).json();
    eventually("the days are dropped", || (app.summary("ana")["year_days"] == 4).then_some(()));
    connect(&app).expect(
        r"GET month:ana:202503 => '\x00\xf0'
          SETBIT month:ana:202503 2 1 => ERR 2025-03-03 cannot be changed…
          SETBIT month:ana:202503 2 0 => 0
          DBSIZE => 4",
    );
}

#[test]
fn a_transaction_sees_its_own_sign_ins_of_new_users() {
    let mut app = with_views();
    connect(&app).expect(
        "MULTI => OK
         SETBIT seen_ana 11 1 => QUEUED
         SETBIT seen_bo 10 1 => QUEUED
         BITOP OR both day:2025-3-11 day:2025-3-12 => QUEUED
         BITCOUNT both => QUEUED
         DEL seen_ana => QUEUED
         SETBIT seen_bo 11 1 => QUEUED
         BITCOUNT year:bo:2025 => QUEUED
         EXEC => [0 0 0 2 1 0 2]",
    );
    app.across_restarts(|app| {
        app.get("/v1/bitmaps/both/users").has(json!({"users": ["ana", "bo"]}));
        app.get("users?from=today").has(json!({"users": ["bo"]}));
        assert_eq!(app.get("audit?limit=2").json()["entries"].column("user"), json!(["ana", "bo"]));
    });
}

#[test]
fn of_many_connections_that_set_one_bit_just_one_is_first() {
    let app = with_views();
    let sign_all = |_| connect(&app).pipeline((0..100).map(|user| format!("SETBIT seen_user{user} 11 1")));
    let replies = in_parallel(8, sign_all).concat();
    assert_eq!(replies.iter().filter(|reply| reply.to_string() == "0").count(), 100);
    app.stats().has(json!({"today": 100}));
}

#[test]
fn random_writes_through_all_layouts_keep_every_figure_true() {
    let (mut app, mut random) = (with_views(), fastrand::Rng::with_seed(3));
    let (mut port, mut signed) = (connect(&app), BTreeSet::new());
    for today in 12..24 {
        let mut steps = Vec::new();
        for _ in 0..60 {
            let (user, day, value) = (random.u32(..5), random.u32(today - 8..=today + 2), random.u8(..3) > 0);
            let places = [
                format!("day:2025-3-{day} {user}"),
                format!("month:{user}:202503 {}", day - 1),
                format!("year:{user}:2025 {}", 59 + day),
                format!("seen_{user} {}", day - 1),
            ];
            let was_set = if value { !signed.insert((user, day)) } else { signed.remove(&(user, day)) };
            steps.push(format!("SETBIT {} {} => {}", places[random.usize(..4)], u8::from(value), u8::from(was_set)));
        }
        let (cleared, count) = (random.u32(today - 3..=today + 2), signed.len());
        signed.retain(|(_, day)| *day != cleared);
        steps.push(format!("DEL day:2025-3-{cleared} => {}", u8::from(signed.len() < count)));
        port.expect(&steps.join("\n"));
        app.stats().has(json!({"today": signed.iter().filter(|(_, day)| *day == today).count()}));
        for user in 0..5 {
            let last = if signed.contains(&(user, today)) { today } else { today - 1 };
            let streak = (1..=last).rev().take_while(|day| signed.contains(&(user, *day))).count();
            app.summary(&user.to_string()).has(json!({"streak": streak}));
        }
        app.advance_days(1);
    }
    let figures =
        |app: &TestApp| (app.get("export").text(), app.get("leaderboard").json(), app.stats()["any_7_days"].clone());
    let before = figures(&app);
    app.across_restarts(|app| assert_eq!(figures(app), before));
}

#[test]
fn a_bit_that_was_set_reads_as_1_even_on_a_corrected_day() {
    let mut app = with_views();
    for day in ["2025-03-11", "2025-03-12"] {
        app.excuse("ana", day);
        app.upload("bo", day, day);
        app.clear("bo", day);
    }
    for user in ["ana", "bo"] {
        connect(&app).expect(&format!("SETBIT seen_{user} 10 1 => 0\nSETBIT seen_{user} 11 1 => 0"));
    }
    app.across_restarts(|app| {
        connect(app).expect("BITCOUNT seen_ana => 2\nBITCOUNT seen_bo => 2");
        app.get("users?mark=excused").has(json!({"users": []}));
        app.stats().has(json!({"today": 2}));
    });
}

#[test]
fn a_view_can_be_copied_from_but_is_never_renamed_or_replaced_whole() {
    let app = with_views();
    let mut port = connect(&app);
    port.expect(
        "SETBIT day:2025-3-12 1 1 => 0
         COPY day:2025-3-12 kept => 1
         GET kept => '@'
         GETEX day:2025-3-12 => '@'
         EXPIRETIME day:2025-3-12 => -1",
    );
    let before = app.get("export").text();
    for command in
        ["RENAME @ other", "RENAMENX @ other", "RENAME kept @", "COPY kept @ REPLACE", "MSET new x @ y", "GETSET @ y"]
    {
        let reply = port.run(&command.replace('@', "day:2025-3-12")).to_string();
        assert!(reply.starts_with("ERR"), "{command}: {reply}");
    }
    port.expect("EXISTS new other => 0");
    assert_eq!(app.get("export").text(), before);
}

#[test]
fn a_bit_that_is_set_after_an_upload_of_its_day_outlasts_the_undo() {
    for keep_times in [false, true] {
        let mut app = with_views().with(json!({"keep_times": keep_times}));
        let upload = app.upload("7", "2025-03-10", "2025-03-12");
        connect(&app).expect("SETBIT month:7:202503 9 1 => 1\nSETBIT month:7:202503 11 1 => 1");
        app.send("POST", &format!("audit/{}/undo", upload["audit_id"].as_str().unwrap()), "").json();
        app.across_restarts(|app| connect(app).expect("BITFIELD month:7:202503 GET u3 9 => [5]"));
    }
}
