//! Two services that differ only in what lies outside a key's reach give that key the same replies, and nothing outside
//! changes. Only the parts that a key reaches are stated here, and none of the rules that narrow a route.

use std::{
    collections::BTreeSet,
    io::{Cursor, read_to_string},
};

use super::{
    calls::{self, Call},
    commands,
    world::{EVERYTHING, Part, Part::*, service_with},
};
use crate::{
    access::with_key,
    client::{Client, Reply},
    prelude::*,
    redis_port::connect,
    tokens,
};

const SIGN: &[Part] = &[Ana, Office, Plant];

/// The text of a reply, with a workbook unpacked.
fn text_of(reply: &Reply) -> String {
    let Ok(mut parts) = zip::ZipArchive::new(Cursor::new(&reply.body)) else {
        return reply.body.escape_ascii().to_string();
    };
    let names =
        Vec::from_iter(parts.file_names().map(|name| name.unwrap().to_string()).filter(|name| name.starts_with("xl/")));
    names.iter().map(|name| read_to_string(parts.by_name(name).unwrap()).unwrap()).collect()
}

/// All that a call shows, with its further pages and its `HEAD`.
pub fn shown_by(client: &Client, call: &Call) -> (u16, String) {
    let reply = call.send(client);
    let mut shown = ["content-type", "content-disposition", "etag"].map(|name| reply.header(name)).join(" ");
    match serde_json::from_slice::<Value>(&reply.body) {
        Ok(mut page @ Value::Object(_)) => loop {
            // A cursor is a place in the whole service, so what is compared is the count in it, and where it leads.
            let next = page.as_object_mut().unwrap().remove("next").and_then(|next| next.as_str().map(String::from));
            let count = next.as_ref().filter(|_| page["users"].is_array()).map(|next| next.split('-').nth(1));
            // So is the id of an audit entry.
            page.as_object_mut().unwrap().remove("audit_id");
            let entries = page.get_mut("entries").and_then(Value::as_array_mut).into_iter().flatten();
            entries.for_each(|entry| _ = entry.as_object_mut().unwrap().remove("id"));
            shown += &format!("{page} {count:?} {}", next.is_some());
            let Some(next) = next.filter(|_| call.path.ends_with("limit=1") && page["entries"] != json!([])) else {
                break;
            };
            page = client.get(&format!("{}&after={next}", call.path)).json();
        },
        _ => shown += &text_of(&reply),
    }
    if call.method == "GET" && !call.path.contains('?') {
        let head = client.send("HEAD", &call.path, "");
        assert_eq!(head.status == 403, reply.status == 403, "HEAD {}", call.path);
        shown += &format!(" HEAD {} {}", head.status, head.header("etag"));
    }
    (reply.status, shown)
}

/// Gives the operations that the key got an answer from.
fn walk(fields: Value, inside: &[Part]) -> BTreeSet<&'static str> {
    walk_as(&fields, |app| app.make_key(fields.clone()).secret, inside)
}

fn walk_as(fields: &Value, make_secret: impl Fn(&TestApp) -> String, inside: &[Part]) -> BTreeSet<&'static str> {
    let apps = [inside, EVERYTHING].map(|parts| service_with(parts, &[]));
    let secrets = apps.each_ref().map(make_secret);
    let keys = [0, 1].map(|index| with_key(&apps[index], &secrets[index]));
    let outside =
        || Vec::from_iter(EVERYTHING.iter().filter(|part| !inside.contains(part)).map(|part| part.state(&apps[1])));
    let (before, mut answered, mut faults) = (outside(), BTreeSet::new(), Vec::new());
    let (last, first): (Vec<_>, Vec<_>) =
        calls::all().into_iter().partition(|call| call.method != "GET" || call.operation == "classic_init");
    let mut compare = |calls: Vec<Call>, faults: &mut Vec<String>| {
        for call in calls {
            let [bare, full] = keys.each_ref().map(|key| shown_by(key, &call));
            let aims_outside = call.aims.iter().any(|part| !inside.contains(part));
            if bare != full || aims_outside && full.0 != 403 || full.0 >= 500 {
                faults.push(format!(
                    "{} {} {}\n  {:.900}\n  {:.900}",
                    call.method,
                    call.path,
                    call.body,
                    format!("{bare:?}"),
                    format!("{full:?}")
                ));
            }
            answered.extend((full.0 == 200).then_some(call.operation));
        }
    };
    compare(first, &mut faults);
    let commands = commands::all(&apps[1]);
    let [bare, full] = [0, 1].map(|index| {
        let mut connection = connect(&apps[index]);
        connection.run(&format!("AUTH {}", secrets[index]));
        connection.pipeline(commands.clone())
    });
    for ((command, bare), full) in commands.iter().zip(bare).zip(full) {
        faults.extend((bare != full).then(|| format!("{command}\n  {bare}\n  {full}")));
    }
    compare(last, &mut faults);
    assert!(faults.is_empty(), "{fields} sees outside its reach:\n{}", faults.join("\n"));
    assert_eq!(before, outside(), "{fields} changed something outside its reach");
    answered
}

fn walk_with_each_list(role: &str) {
    let by_activity = walk(json!({"role": role, "activities": ["sign"]}), SIGN);
    assert!(by_activity.contains("get_sheet_xlsx") && by_activity.contains("classic_today_count"));
    assert!(walk(json!({"role": role, "bitmap_prefix": "shop:"}), &[ShopBitmaps]).contains("get_bit"));
    let both =
        walk(json!({"role": role, "activities": ["sign"], "bitmap_prefix": "shop:"}), &[SIGN, &[ShopBitmaps]].concat());
    for closed in [
        "merge_user",
        "erase_user",
        "erase_users",
        "get_user_data",
        "get_backup",
        "get_metrics",
        "create_key",
        "list_keys",
        "set_test_clock",
        "list_terminals",
        "put_token_issuer",
        "list_token_issuers",
    ] {
        assert!(!both.contains(closed), "{role}: {closed}");
    }
}

#[test]
fn a_restricted_read_key_meets_nothing_outside_its_reach() {
    walk_with_each_list("read");
}

#[test]
fn a_restricted_write_key_meets_nothing_outside_its_reach() {
    walk_with_each_list("write");
}

#[test]
fn a_restricted_manage_key_meets_nothing_outside_its_reach() {
    walk_with_each_list("manage");
}

#[test]
fn a_restricted_admin_key_meets_nothing_outside_its_reach() {
    walk_with_each_list("admin");
}

#[test]
fn a_groups_key_meets_nobody_outside_the_group() {
    for role in ["read", "manage"] {
        let mut fields = json!({"role": role, "activities": ["sign"], "group": "Office"});
        let answered = walk(fields.clone(), &[Ana, Office]);
        for narrowed in
            ["list_users", "get_sheet_xlsx", "get_retention", "export_sign_ins", "list_exceptions", "query_users"]
        {
            assert!(answered.contains(narrowed), "{narrowed}");
        }
        assert!(!answered.contains("read_feed") && !answered.contains("get_day_raw"));
        assert_eq!(answered.contains("list_audit_entries"), role == "manage");
        fields["bitmap_prefix"] = "shop:".into();
        walk(fields, &[Ana, Office, ShopBitmaps]);
    }
}

/// The operations that need no key, or any key, and these.
fn with_the_open_ones(operations: &'static str) -> BTreeSet<&'static str> {
    operations.split_whitespace().chain(["check_alive", "check_ready", "get_service"]).collect()
}

#[test]
fn a_punch_key_signs_in_and_with_a_user_also_reads_and_makes_up_that_users_days() {
    assert_eq!(walk(json!({"role": "punch", "activities": ["sign"]}), SIGN), with_the_open_ones("sign_in"));
    assert_eq!(
        walk(json!({"role": "punch", "activities": ["sign"], "user": "ana"}), &[Ana]),
        with_the_open_ones("sign_in make_up get_user get_user_calendar get_user_day list_grants preview_rewards")
    );
}

#[test]
fn a_token_reaches_what_its_users_punch_key_does() {
    let token = |app: &TestApp| {
        tokens::trust(app);
        tokens::token(json!({"sub": "ana"}))
    };
    assert_eq!(
        walk_as(&json!("a token"), token, &[Ana]),
        with_the_open_ones("sign_in make_up get_user get_user_calendar get_user_day list_grants preview_rewards")
    );
}

/// The operations that are not refused for want of a right, and the commands that are.
fn allowed(fields: Option<Value>, flags: &[&str]) -> (BTreeSet<&'static str>, Vec<String>) {
    let app = service_with(EVERYTHING, flags);
    let secret = fields.map_or("secret-flag".into(), |fields| app.make_key(fields).secret);
    let (client, commands, mut connection) = (with_key(&app, &secret), commands::all(&app), connect(&app));
    let is_allowed = |call: &Call| ![401, 403].contains(&call.send(&client).status);
    let operations = calls::all().into_iter().filter(is_allowed).map(|call| call.operation).collect();
    connection.run(&format!("AUTH {secret}"));
    let replies = connection.pipeline(commands.clone()).into_iter().map(|reply| reply.to_string());
    let refused = commands
        .into_iter()
        .zip(replies)
        .filter(|(_, reply)| reply.starts_with("NOPERM") || reply.starts_with("NOAUTH"));
    (operations, refused.map(|(command, _)| command).collect())
}

#[test]
fn an_unrestricted_stored_key_may_do_what_a_flags_key_of_its_role_may_within_its_workspace() {
    for role in ["read", "write", "admin"] {
        let mut of_flag = allowed(None, &[&format!("--{role}-key=secret-flag")]);
        of_flag.0.retain(|operation| !operation.contains("workspace"));
        assert_eq!(allowed(Some(json!({"role": role})), &[]), of_flag);
        assert_eq!(allowed(Some(json!({"role": role, "allow_from": ["127.0.0.1"]})), &[]), of_flag);
    }
}

#[test]
fn manage_adds_the_care_of_days_to_read_and_backup_and_metrics_do_one_thing() {
    let [read, manage, backup] = ["read", "manage", "backup"].map(|role| allowed(Some(json!({"role": role})), &[]));
    let added = "correct_user_day clear_user_day record_leave withdraw_leave add_note set_day_shift reset_day_shift \
                 add_sign_ins list_audit_entries undo_change";
    assert_eq!(manage, (&read.0 | &with_the_open_ones(added), read.1));
    assert_eq!(allowed(Some(json!({"role": "metrics"})), &[]), (with_the_open_ones("get_metrics"), backup.1.clone()));
    assert_eq!(backup.0, with_the_open_ones("get_backup"));
    assert!(backup.1.contains(&"get shop:a".into()) && backup.1.contains(&"dbsize".into()));
}

#[test]
fn the_service_lists_the_operations_that_the_guard_lets_a_key_call() {
    let roles = ["read", "write", "manage", "admin", "backup", "metrics"].map(|role| json!({"role": role}));
    let restricted = [
        json!({"role": "admin", "activities": ["sign"]}),
        json!({"role": "admin", "bitmap_prefix": "shop:"}),
        json!({"role": "write", "activities": ["vault"], "bitmap_prefix": "shop:"}),
        json!({"role": "manage", "activities": ["sign"], "group": "Office"}),
        json!({"role": "punch", "activities": ["sign"]}),
        json!({"role": "punch", "activities": ["sign"], "user": "ana"}),
    ];
    let keys = roles.into_iter().chain(restricted).map(|fields| (fields, &[][..]));
    for (fields, flags) in keys.chain([(json!({"role": "backup"}), &["--keyless-classic"][..])]) {
        let app = service_with(EVERYTHING, flags);
        let key = app.make_key(fields.clone());
        let service = key.get("/v1/service").json();
        let listed = BTreeSet::from_iter(service["operations"].as_array().unwrap().iter().flat_map(Value::as_str));
        let mut called = BTreeSet::new();
        // Whom a write key may give leave is up to the handler.
        let is_let_in = |reply: Reply| {
            ![401, 403].contains(&reply.status)
                || reply.status == 403 && reply.problem_field("cause") == "pause_of_member"
        };
        for call in calls::all() {
            if !called.contains(call.operation) && is_let_in(call.send(&key)) {
                called.insert(call.operation);
            }
        }
        assert_eq!(Vec::from_iter(&listed ^ &called), [""; 0], "{fields} is told of {listed:?}");
    }
}

#[test]
fn from_another_address_a_key_of_any_role_reaches_nothing() {
    let no_key = allowed(None, &[]);
    assert_eq!(no_key.0, BTreeSet::from(["check_alive", "check_ready"]));
    for role in ["read", "write", "admin", "manage", "backup", "metrics", "punch"] {
        let activities = (role == "punch").then_some(["sign"]);
        assert_eq!(
            allowed(Some(json!({"role": role, "activities": activities, "allow_from": ["192.0.2.0/24"]})), &[]),
            no_key
        );
    }
}

#[test]
fn the_walks_requests_are_good_enough_for_every_operation_to_answer_one() {
    let (app, calls) = (service_with(EVERYTHING, &["--allow-private-urls"]), calls::all());
    let mut unanswered = BTreeSet::from_iter(calls.iter().map(|call| call.operation));
    for call in calls.iter().filter(|call| call.send(&app).status == 200) {
        unanswered.remove(call.operation);
    }
    // The id of a key, a webhook or an audit entry is not known beforehand, and the demo's history goes only where there is none.
    assert_eq!(unanswered, BTreeSet::from(["classic_init", "delete_key", "delete_webhook", "undo_change"]));
}

#[test]
fn with_keyless_classic_a_restricted_key_gets_what_anybody_gets_from_classic_routes() {
    let apps = [(); 2].map(|()| service_with(EVERYTHING, &["--keyless-classic"]));
    let (key, anybody) =
        (apps[0].make_key(json!({"role": "admin", "activities": ["vault"]})), Client::new(&apps[1].url));
    for call in calls::all().iter().filter(|call| call.operation.starts_with("classic_")) {
        match call.operation {
            "classic_init" => _ = key.get(&call.path).problem(403, "forbidden"),
            _ => assert_eq!(key.get(&call.path).text(), anybody.get(&call.path).text()),
        }
    }
    key.get("stats").problem(403, "forbidden");
}
