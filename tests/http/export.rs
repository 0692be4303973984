//! An activity's days as CSV, by the route and by the command.

use crate::prelude::*;

const NOW: &str = "2025-03-12T10:00:00Z";
const HEADER: &str = "user,day,status,late,made_up\n";

fn app_with_marks() -> TestApp {
    let app = TestApp::at(NOW)
        .with(json!({"late_after": "09:00", "keep_times": false, "make_up": {"window_days": 3, "per_month": 1}}));
    app.upload("7", "1970-01-01", "1970-01-01");
    app.upload("7", "2025-03-10", "2025-03-10");
    app.clear("7", "2025-03-10");
    app.make_up("007", "2025-03-11").json();
    app.sign_in("ana");
    app.excuse("7", "2199-12-31");
    app
}

const ROWS: [&str; 4] = [
    "7,1970-01-01,signed,false,false\n",
    "007,2025-03-11,signed,false,true\n",
    "ana,2025-03-12,signed,true,false\n",
    "7,2199-12-31,excused,false,false\n",
];

fn csv(rows: &[&str]) -> String {
    format!("{HEADER}{}", rows.concat())
}

#[test]
fn every_signed_or_excused_day_has_a_row_with_its_marks() {
    let reply = app_with_marks().get("export");
    assert_eq!(reply.text(), csv(&ROWS));
    assert_eq!(reply.header("content-type"), "text/csv; charset=utf-8");
    assert_eq!(reply.header("content-disposition"), "attachment; filename=\"sign.csv\"");
}

#[test]
fn a_range_holds_both_its_ends_and_either_may_be_left_out() {
    let app = app_with_marks();
    assert_eq!(app.get("export?from=2025-03-11&to=today").text(), csv(&ROWS[1..3]));
    assert_eq!(app.get("export?from=20250312").text(), csv(&ROWS[2..]));
    assert_eq!(app.get("export?to=2025-03-11").text(), csv(&ROWS[..2]));
    assert_eq!(app.get("export?from=2025-03-10&to=2025-03-10").text(), HEADER);
}

#[test]
fn a_bad_request_is_a_problem_and_not_a_file() {
    let app = TestApp::at(NOW);
    app.get("export?from=2025-03-12&to=2025-03-11").invalid("from");
    app.get("export?to=2025-02-30").invalid("to");
    app.get("export?month=2025-03").invalid("month");
    app.get("/v1/activities/gym/export").problem(404, "unknown_activity");
}

#[test]
fn ids_that_a_spreadsheet_would_run_or_split_stay_text() {
    let app = TestApp::at(NOW);
    let ids = ["=1+1", "+49", "-1", "@ana", "'ana", "1E+16", "a,b", "say \"hi\"", "张三"];
    let cells = ["'=1+1", "'+49", "'-1", "'@ana", "''ana", "'1E+16", "\"a,b\"", "\"say \"\"hi\"\"\"", "张三"];
    for id in ids {
        app.sign_in(id);
    }
    let rows = cells.map(|cell| format!("{cell},2025-03-12,signed,false,false\n"));
    assert_eq!(app.get("export").text(), csv(&[&rows.concat()]));
    imported_from(&app).get("users").has(json!({"users": ids}));
}

fn imported_from(app: &TestApp) -> TestApp {
    let copy = TestApp::at(NOW);
    copy.send("POST", "import", app.get("export").bytes()).json();
    copy
}

#[test]
fn import_reads_an_export_back_exactly() {
    assert_eq!(imported_from(&app_with_marks()).get("export").text(), csv(&ROWS));
}

#[test]
fn an_export_of_many_chunks_arrives_whole() {
    let app = TestApp::at(NOW);
    app.send("PUT", "days/today/raw", [255; 5_000]).json();
    let rows = Vec::from_iter((0..40_000).map(|user| format!("{user},2025-03-12,signed,false,false\n")));
    assert!(app.run(&["export"]) == csv(&[&rows.concat()]));
}

#[test]
fn the_command_takes_an_activity_and_a_range() {
    let app = app_with_marks();
    assert_eq!(app.run(&["export"]), csv(&ROWS));
    assert_eq!(app.run(&["export", "--from", "2025-03-11", "--to", "today"]), csv(&ROWS[1..3]));
    assert!(failure_line(&mut app.command(&["export", "--activity", "gym"])).contains("unknown_activity"));
    app.put("/v1/activities/gym", json!({})).json();
    assert_eq!(app.run(&["export", "--activity", "gym"]), HEADER);
}

#[test]
fn ndjson_has_each_id_exactly_and_gzip_changes_no_byte() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    let users = ["007", "=1+1", "18446744073709551615", "a\"b,c", "'zoë"];
    let rows = users.map(|user| json!({"user": user, "day": "2025-03-01"}));
    app.post("sign-ins", json!({"sign_ins": rows})).json();
    let reply = app.get("export?format=ndjson");
    assert_eq!(reply.header("content-type"), "application/x-ndjson");
    let rows = Vec::from_iter(reply.text().lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert!(rows.len() == 5 && rows.iter().all(|row| row["day"] == "2025-03-01"), "{rows:?}");
    assert!(users.iter().all(|user| rows.iter().any(|row| row["user"] == *user)), "{rows:?}");
    for path in ["export", "export?format=ndjson"] {
        let packed = app.with_header("accept-encoding", "gzip").get(path);
        assert_eq!(packed.header("content-encoding"), "gzip");
        assert_eq!(
            std::io::read_to_string(flate2::read::GzDecoder::new(&packed.body[..])).unwrap(),
            app.get(path).text()
        );
    }
}
