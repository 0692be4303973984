//! What a key leaves behind: its name in the audit trail, and its secret nowhere.

use super::{company, guarded_on};
use crate::{access::with_key, prelude::*, redis_port::connect_with_key};

#[test]
fn the_audit_trail_names_the_key_behind_small_and_large_writes_and_redis_commands() {
    let app = company().with(json!({"redis_views": [{"pattern": "day:{yyyyMMdd}", "backfill": true}]}));
    let key = app.make_key(json!({"name": "Payroll", "role": "admin"}));
    let writes: [(&str, &dyn Fn()); 5] = [
        ("correction", &|| _ = key.put("users/ana/days/2025-03-11", json!({})).json()),
        ("bulk", &|| _ = key.post("sign-ins", json!({"sign_ins": [{"user": "7", "day": "2025-03-02"}]})).json()),
        ("import", &|| _ = key.send("POST", "import", "user,day\nana,2025-03-04\n").json()),
        ("settings", &|| _ = key.put("", json!({"late_after": "09:00"})).json()),
        ("redis", &|| connect_with_key(&app, &key.secret).expect("SETBIT day:20250302 7 0 => 1")),
    ];
    for (index, (what, write)) in writes.into_iter().enumerate() {
        app.post("users/ana/days/today/notes", json!({"reason": format!("note {index}")})).json();
        write();
        assert_eq!(app.get("audit?limit=2").json()["entries"].column("actor"), json!(["Payroll", null]), "{what}");
    }
}

#[test]
fn a_secret_reaches_no_log_metric_audit_entry_backup_or_database_file() {
    let mut app = guarded_on(Database::sqlite(), &["--log-level=trace"]);
    let key = app.make_key(json!({"role": "admin"}));
    key.put("users/ana/days/2025-03-11", json!({})).json();
    connect_with_key(&app, &key.secret).expect(&format!("HELLO 2 AUTH default {} => […\nSET a b => OK", key.secret));
    // Somebody takes the secret for the key's id, and somebody for a parameter.
    let detail = app.delete(&format!("/v1/keys/{}", key.secret)).problem(404, "not_found");
    let _ = app.get(&format!("stats?key={}", key.secret));
    let mut traces = Vec::from(["/metrics", "audit", "/v1/keys", "/v1/backup"].map(|path| app.get(path).bytes()));
    let restored = guarded_on(Database::restored(&traces[3]), &[]);
    assert_eq!(restored.keys(), json!([]));
    with_key(&restored, &key.secret).get("stats").problem(401, "unauthorized");

    app.kill();
    app.log_line(&["DEBUG", "DELETE", "/v1/keys/"]);
    traces.extend([detail.into_bytes(), app.log().into_bytes()]);
    traces.push(crate::erasure::bytes_on_disk(&app));
    for (index, trace) in traces.iter().enumerate() {
        assert!(!String::from_utf8_lossy(trace).contains(&key.secret[4..]), "trace {index}");
    }
}
