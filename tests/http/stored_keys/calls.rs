//! The requests of the walk: every operation in `openapi.yaml`, aimed at each part of the data and at what is missing.

use super::world::Part::{self, *};
use crate::{
    client::{Client, Reply},
    prelude::*,
};

pub struct Call {
    pub operation: &'static str,
    pub method: String,
    pub path: String,
    pub body: String,
    /// The parts that the path names, or that would hold what it names.
    pub aims: Vec<Part>,
}

impl Call {
    pub fn send(&self, client: &Client) -> Reply {
        client.send(&self.method, &self.path, &self.body)
    }
}

/// The first of each list is inside the most keys' reach.
fn values_of(placeholder: &str, template: &str) -> &'static [(&'static str, Option<Part>)] {
    match placeholder {
        "{activity}" => {
            &[("sign", Some(Ana)), ("vault", Some(Vault)), ("%76ault", Some(Vault)), ("nowhere", Some(Vault))]
        }
        "{user}" if template.contains("{bitmap}") => &[("7", None), ("hidden", None)],
        "{user}" => &[
            ("ana", Some(Ana)),
            ("7", Some(Office)),
            ("nia", Some(Plant)),
            ("n%69a", Some(Plant)),
            ("ghost", Some(Plant)),
        ],
        "{userId}" => &[("7", Some(Office)), ("8", Some(Plant))],
        "{bitmap}" => &[
            ("shop:a", Some(ShopBitmaps)),
            ("shop:none", Some(ShopBitmaps)),
            ("vault:a", Some(VaultBitmaps)),
            ("vault%3Aa", Some(VaultBitmaps)),
            ("vault:none", Some(VaultBitmaps)),
            ("vault-day:20250312", Some(VaultBitmaps)),
        ],
        // Only a day without text ids can be read raw.
        "{day}" if template.ends_with("/raw") => &[("2025-01-15", None), ("2025-03-11", None)],
        "{day}" => &[("2025-03-11", None)],
        "{serial}" => &[("T1", Some(KeysAndTerminals)), ("T2", Some(KeysAndTerminals))],
        // An entry's id is a place in the whole service, so `undoing` aims at real ones.
        "{entry}" => &[("999999", None), ("soon", None)],
        "{workspace}" => &[("other", Some(KeysAndTerminals)), ("nowhere", Some(KeysAndTerminals))],
        "{issuer}" => &[("other", Some(KeysAndTerminals)), ("nobody", Some(KeysAndTerminals))],
        "{webhook}" => &[("1", None)],
        "{id}" => &[("1", Some(KeysAndTerminals))],
        _ => panic!("the walk has no values for {placeholder} in {template}"),
    }
}

/// Each is tried on every operation that has a parameter of that name.
const QUERIES: &[(&str, &[&str])] = &[
    (
        "segment",
        &[
            "segment=shop:a",
            "segment=vault:a",
            "segment=vault:no",
            "s%65gment=vault:a",
            "segment=shop:a&segment=vault:a",
        ],
    ),
    ("group", &["group=Office", "group=Plant", "group=No", "group=", "gr%6Fup=Plant", "group=Office&group=Plant", "&"]),
    ("return_to", &["return_to=sign", "return_to=vault", "return_to=nowhere", "return%5Fto=vault"]),
    (
        "users",
        &["users=ana", "users=ana%0Ania", "users=nia%0D%0Aana", "users=ghost", "users=ana&users=nia", "users=+nia"],
    ),
    ("user", &["user=ana", "user=nia", "user=ghost", "us%65r=nia", "user=ana&user=nia", "user="]),
    ("prefix", &["prefix=s", "prefix=shop", "prefix=shop:a", "prefix=vault", "prefix=none", "prefix=", "after=a"]),
    ("q", &["q=nia", "q=of"]),
    ("limit", &["limit=0", "limit=1"]),
    ("mark", &["mark=absent", "mark=late", "mark=pending"]),
    ("by", &["by=days"]),
    ("window", &["window=7"]),
    ("cohort", &["cohort=first"]),
    ("format", &["format=ndjson"]),
    ("dry_run", &["dry_run=true"]),
];

fn sets() -> Vec<Value> {
    let mut sets = Vec::from(["shop:a", "vault:a", "vault:none"].map(|name| json!({"bitmap": name})));
    for activity in ["sign", "vault", "nowhere"] {
        sets.extend(["days", "first_day", "roster"].map(|kind| json!({kind: {"activity": activity}})));
        sets.push(json!({"streak": {"activity": activity, "at_least": 1}}));
        sets.push(json!({"at_risk": {"activity": activity, "within_hours": 48}}));
    }
    let all = json!({"range": {"from": 0, "to": 99}});
    for operator in ["and", "or", "xor", "minus"] {
        let operands = [json!({"days": {"activity": "sign"}}), json!({"bitmap": "vault:a"})];
        sets.extend(operands.map(|operand| json!({operator: [all, {"or": [operand]}]})));
    }
    sets
}

/// The query that an operation needs, and its bodies. A new operation has to be named here.
fn inputs_of(operation: &str) -> (&'static str, Vec<String>) {
    let one = |body: Value| vec![body.to_string()];
    let per_set = |body: fn(Value) -> Value| sets().into_iter().map(|set| body(set).to_string()).collect();
    let per_user = |body: fn(&str) -> Value| ["ana", "nia", "ghost", "9"].map(|user| body(user).to_string()).into();
    let bodies = match operation {
        "find_bit" => return ("bit=1", vec![String::new()]),
        "withdraw_leave" => return ("from=2025-03-05&to=2025-03-05", vec![String::new()]),
        "query_users" => per_set(|set| json!({"set": set, "limit": 2})),
        "store_bitmap" => per_set(|set| json!({"set": set})),
        "record_earned" => per_set(|set| json!({"reward": "badge", "set": set})),
        "get_summaries" => per_user(|user| json!({"users": ["ana", user]})),
        "add_sign_ins" => per_user(|user| json!({"sign_ins": [{"user": "ana", "day": "2025-03-02"}, {"user": user, "day": "2025-03-02"}]})),
        "sign_in_many" => per_user(|user| json!({"sign_ins": [{"user": user}]})),
        "set_profiles" => per_user(|user| json!({"profiles": [{"user": user, "freezes": 1}]})),
        "save_members" => per_user(|user| json!({"members": [{"user": user, "name": "Saved"}]})),
        "put_activity" => {
            let starts = ["shop:day:", "vault-day:", "vault:", "free:"];
            let views = starts.map(|start| json!({"redis_views": [{"pattern": format!("{start}{{yyyyMMdd}}")}]}).to_string());
            let reward = |segment| json!({"name": "badge", "when": "streak", "reaches": 1, "segment": segment});
            let segments = ["vault:a", "vault:none"].map(|name| json!({"rewards": [reward(name), reward("vault:none")]}).to_string());
            [one(json!({"max_freezes": 4})), views.into(), segments.into()].concat()
        }
        "import_sign_ins" => ["'quoted", "nia"].map(|user| format!("user,day\n{user},2025-03-04\n")).into(),
        "import_roster" => vec!["user,name\n'quoted,Imported\n".into()],
        "import_holidays" => vec!["BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20250501\r\nSUMMARY:May Day\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n".into()],
        "add_day_raw" | "add_bitmap_raw" => vec!["@".into()],
        "move_workspace" => one(json!({"database": "main"})),
        "put_workspace" | "list_workspaces" | "delete_workspace" => vec![String::new()],
        "put_member" => one(json!({"name": "Renamed"})),
        "set_day_shift" => one(json!({"shift": "early"})),
        "correct_user_day" => one(json!({"status": "excused"})),
        "add_note" => one(json!({"reason": "a note"})),
        "add_freezes" => one(json!({"id": "order", "add": 1})),
        "record_leave" => [json!({"from": "2025-03-20", "to": "2025-03-20"}), json!({"from": "2025-03-07", "to": "2025-03-07", "kind": "sick"})].map(|body| body.to_string()).into(),
        "merge_user" => one(json!({"from": "9"})),
        "erase_users" => one(json!({"users": ["8", "9"]})),
        "make_up" => one(json!({"day": "2025-03-10"})),
        "set_bitmap_expiry" => one(json!({"ttl_seconds": 60})),
        "run_bit_fields" => one(json!({"operations": [{"op": "set", "type": "u1", "offset": 0, "value": 1}]})),
        "change_bitmap_users" => one(json!({"add": ["3"], "remove": ["9", "hidden"]})),
        "create_key" => one(json!({"name": "wider", "role": "admin"})),
        "put_token_issuer" => one(json!({"issuer": "x", "audience": "x", "activities": ["sign"], "secret": "x".repeat(32)})),
        "create_webhook" => one(json!({"url": "http://127.0.0.1:1/"})),
        "put_terminal" => one(json!({"activity": "sign", "allow_from": ["127.0.0.1"]})),
        "set_test_clock" => one(json!({"now": "2025-03-12T10:00:01Z"})),
        _ if WITHOUT_INPUT.split_whitespace().any(|known| known == operation) => vec![String::new()],
        _ => panic!("the walk does not know `{operation}`: give it inputs that aim inside and outside a key's reach"),
    };
    ("", bodies)
}

const WITHOUT_INPUT: &str = "
    check_alive check_ready get_metrics get_service get_backup erase_user list_keys delete_key list_terminals
    get_terminal delete_terminal list_rejected_lines classic_init classic_is_sign classic_sign classic_sign_all_month
    classic_sign_all_week classic_sign_in_week classic_today_count classic_user_year_sign list_activities get_activity
    delete_activity list_audit_entries get_day_counts get_day_raw export_sign_ins read_feed get_frequency list_groups
    get_leaderboard list_members get_member delete_member reset_day_shift get_retention verify_rollups get_sheet
    get_sheet_csv get_sheet_xlsx get_stats get_trend list_users get_user get_user_calendar get_user_day clear_user_day
    list_grants get_user_rank preview_rewards sign_in list_bitmaps get_bitmap delete_bitmap get_bitmap_raw
    list_bitmap_users get_bit set_bit clear_bit list_exceptions undo_change get_user_data list_token_issuers
    delete_token_issuer list_webhooks delete_webhook";

/// Each placeholder takes each of its values, while the others keep their first.
fn paths_of(template: &str) -> Vec<(String, Vec<Part>)> {
    let places = Vec::from_iter(template.split('/').filter(|part| part.starts_with('{')));
    let path_with = |changed: &str, index: usize| {
        let mut path = (template.to_string(), Vec::new());
        for place in &places {
            let (value, part) = values_of(place, template)[if *place == changed { index } else { 0 }];
            path.0 = path.0.replace(place, value);
            path.1.extend(part);
        }
        path
    };
    let others =
        places.iter().flat_map(|place| (1..values_of(place, template).len()).map(|index| path_with(place, index)));
    [path_with("", 0)].into_iter().chain(others).collect()
}

/// Each operation's method, path, and lines.
fn described() -> Vec<(String, &'static str, Vec<&'static str>)> {
    let (mut operations, mut template) = (Vec::new(), "");
    let paths = include_str!("../../../openapi.yaml").lines().skip_while(|line| *line != "paths:").skip(1);
    for line in paths.take_while(|line| line.is_empty() || line.starts_with(' ')) {
        if line.starts_with("  /") || line.starts_with("  \"/") {
            template = line.trim_matches([' ', '"', ':']);
        } else if let Some(method @ ("get:" | "put:" | "post:" | "patch:" | "delete:")) = line.strip_prefix("    ") {
            operations.push((method.trim_end_matches(':').to_uppercase(), template, Vec::new()));
        } else if let Some((_, _, lines)) = operations.last_mut() {
            lines.push(line.trim_start_matches([' ', '-']));
        }
    }
    assert_eq!(operations.len(), crate::access::operations().len());
    operations
}

/// Reads come first, and what destroys most comes last.
pub fn all() -> Vec<Call> {
    let mut calls = Vec::new();
    for (method, template, lines) in described() {
        let field = |name| lines.iter().filter_map(move |line| Some(line.strip_prefix(name)?.trim_matches('"')));
        let operation = field("operationId: ").next().unwrap();
        let ((query, bodies), paths) = (inputs_of(operation), paths_of(template));
        let mut add = |(path, aims): &(String, Vec<Part>), query: &str, body: &String| {
            let path = if query.is_empty() { path.clone() } else { format!("{path}?{query}") };
            calls.push(Call { operation, method: method.clone(), path, body: body.clone(), aims: aims.clone() });
        };
        paths[1..].iter().for_each(|path| add(path, query, &bodies[0]));
        let taken = QUERIES.iter().filter(|(name, _)| field("name: ").any(|taken| taken == *name));
        taken.flat_map(|(_, queries)| *queries).for_each(|query| add(&paths[0], query, &bodies[0]));
        bodies.iter().for_each(|body| add(&paths[0], query, body));
    }
    let last = [
        "classic_init",
        "delete_member",
        "delete_bitmap",
        "merge_user",
        "erase_user",
        "erase_users",
        "delete_workspace",
        "delete_activity",
    ];
    calls.sort_by_key(|call| {
        (last.iter().position(|name| *name == call.operation), call.method != "GET", call.method == "DELETE")
    });
    calls
}
