//! An import's doubts that depend on what the activity has: its roster, its days and its settings.

use crate::prelude::*;

const NOW: &str = "2025-03-10T12:00:00Z";
const ABSENCES: &str =
    "user,day,status\nana,2025-03-03,Absent\nbo,2025-03-03,A\ncy,2025-03-03,Absent\ndi,2025-03-03,P\n";

fn signed_users(app: &TestApp) -> Vec<String> {
    let export = app.get("export").text();
    let mut users = Vec::from_iter(export.lines().skip(1).map(|line| line.split(',').next().unwrap().to_string()));
    users.sort();
    users
}

fn undo(app: &TestApp, reply: &Value) {
    app.send("POST", &format!("audit/{}/undo", reply["audit_id"].as_str().unwrap()), "").json();
}

/// Ana has signed in herself, Bo was imported, and Cy was corrected by hand.
fn with_three_ways_in(keep_times: bool) -> TestApp {
    let app = TestApp::at("2025-03-03T09:00:00Z").with(json!({"keep_times": keep_times}));
    app.send("POST", "users/ana/sign-in", "").json();
    app.set_clock(NOW);
    app.send("POST", "import", "user,timestamp\nbo,2025-03-03 08:00\n").json();
    app.correct("cy", "2025-03-03", json!({}));
    app
}

#[test]
fn absences_clear_signed_days_only_when_asked_to_and_that_can_be_undone() {
    for keep_times in [false, true] {
        let mut app = with_three_ways_in(keep_times);
        let before = app.get("export").text();
        assert!(app.send("POST", "import", ABSENCES).problem(422, "conflicting_days").contains("has 2 of"));
        app.send("POST", "import?conflicts=absent&dry_run=true", ABSENCES).has(json!({"cleared": 2, "warnings": []}));
        assert_eq!(app.get("export").text(), before);

        let kept = app.send("POST", "import?conflicts=signed", ABSENCES).json();
        assert_eq!(signed_users(&app), ["ana", "bo", "cy", "di"]);
        undo(&app, &kept);
        let cleared = app.send("POST", "import?conflicts=absent", ABSENCES).json();
        cleared.has(json!({"added": 1, "cleared": 2}));
        app.across_restarts(|app| assert_eq!(signed_users(app), ["cy", "di"]));
        undo(&app, &cleared);
        assert_eq!(app.get("export").text(), before);
    }
}

#[test]
fn a_day_that_an_import_cleared_is_signed_by_a_later_one() {
    for keep_times in [false, true] {
        let app = with_three_ways_in(keep_times);
        app.send("POST", "import?conflicts=absent", ABSENCES).json();
        app.send("POST", "import", ABSENCES).has(json!({"cleared": 0, "already": 1, "warnings": []}));
        let mended = app.send("POST", "import", "user,day\nana,2025-03-03\nbo,2025-03-03\n").json();
        assert_eq!(signed_users(&app), ["ana", "bo", "cy", "di"]);
        undo(&app, &mended);
        assert_eq!(signed_users(&app), ["cy", "di"]);
    }
}

#[test]
fn absences_clear_no_locked_day() {
    for keep_times in [false, true] {
        let app = with_three_ways_in(keep_times).with(json!({"locked_through": "2025-03-03"}));
        app.send("POST", "import?conflicts=absent", ABSENCES).has(json!({"cleared": 0, "locked": 3}));
        assert_eq!(signed_users(&app), ["ana", "bo", "cy"]);
    }
}

#[test]
fn members_and_their_badges_are_known_and_other_ids_are_asked_about() {
    let app = TestApp::at(NOW);
    app.send("POST", "roster/import?badge_column=card", "user,joined,card\nana,2025-03-01,71\nbo,2025-03-01,\n").json();
    app.send("POST", "import", "user,day\n71,2025-03-03\nbo,2025-03-03\n").has(json!({"added": 2}));
    let by_badge = "user,day,status\n71,2025-03-03,absent\n";
    app.send("POST", "import", by_badge).problem(422, "conflicting_days");
    app.send("POST", "import?conflicts=absent", by_badge).has(json!({"cleared": 1}));

    let file = "user,day\nbo,2025-03-04\n72,2025-03-04\n";
    assert!(app.send("POST", "import", file).problem(422, "unknown_users").contains("1 of the file's 2 ids"));
    assert_eq!(signed_users(&app), ["bo"]);
    app.send("POST", "import?allow_unknown_users=true", file).has(json!({"added": 2}));
}

#[test]
fn a_dry_run_lists_every_doubt_and_their_answers_together_import_the_file() {
    let app = TestApp::at(NOW).with(json!({"keep_days": 7}));
    app.send("POST", "roster/import", "user\nana\n").json();
    let file = "user,day,status,in,out\nana,2025-03-01,P,,\nana,2025-03-05,P,08:00,17:00\nana,2025-03-05,A,,\n\
                bo,2025-03-06,P,,\nana,2025-03-07,QZ,,\n";
    let doubts = app.send("POST", "import?dry_run=true", file).json()["warnings"].clone();
    let fields = ["statuses", "allow_unknown_users", "since", "conflicts", "time_out_column"];
    assert_eq!(doubts.column("field"), json!(fields));
    assert!(app.send("POST", "import", file).problem(422, "unknown_statuses").contains("all 5 doubts"));
    let answers = "statuses=QZ:excused&allow_unknown_users=true&since=2025-03-04&conflicts=signed&time_out_column=none";
    app.send("POST", &format!("import?{answers}"), file).has(json!({"added": 3, "warnings": []}));
}

#[test]
fn leave_of_a_range_spares_the_weekend() {
    let app = TestApp::at(NOW).with(json!({"workdays": ["mon", "tue", "wed", "thu", "fri"]}));
    let file = "user,Leave type,From,To\nana,Annual,2025-03-14,2025-03-17\n";
    assert_eq!(app.send("POST", "import", file).json()["preview"].column("day"), json!(["2025-03-14", "2025-03-17"]));
}

#[test]
fn a_roster_tells_who_changes_and_a_refusal_names_the_line_and_the_person() {
    let app = TestApp::at(NOW);
    app.send("POST", "roster/import", "user,name,joined\n7,Desk,2025-03-03\n8,Yard,2025-03-03\n").json();
    let file = "user,name\n7,Front desk\n8,Yard\n9,Gate\n";
    assert_eq!(
        app.send("POST", "roster/import?dry_run=true", file).json()["changes"],
        json!([
            {"user": "7", "added": false, "before": {"name": "Desk"}, "after": {"name": "Front desk"}},
            {"user": "9", "added": true, "before": {"name": null}, "after": {"name": "Gate"}},
        ])
    );
    let unreadable = app.send("POST", "roster/import", "user,left\n7,\n8,soon\n");
    assert!(unreadable.problem(422, "bad_rows").contains("line 3: member `8`"));
    let too_early = app.send("POST", "roster/import", "user,left\n7,\n8,2025-03-01\n");
    assert!(too_early.problem(400, "invalid_request").starts_with("line 3: member `8`"));
}

#[test]
fn each_time_of_a_row_is_stored_on_the_date_that_the_file_gives_it() {
    for (columns, cells, last_at, minutes) in [
        ("In date,In time,Out date,Out time", "16:00,2025-03-04,01:00", "2025-03-04T01:00:00Z", 540),
        ("In date,In time,Out date,Out time", "02:00,2025-03-04,02:30", "2025-03-04T02:30:00Z", 1470),
        ("Date,In,Out", "16:00,01:00+1", "2025-03-04T01:00:00Z", 540),
        ("Date,In,Out", "16:00,01:00 (+1)", "2025-03-04T01:00:00Z", 540),
        ("Date,In,Out", "16:00,24:00", "2025-03-04T00:00:00Z", 480),
        ("日期,上班时间,下班时间", "16:00,次日01:00", "2025-03-04T01:00:00Z", 540),
        ("Date,In,Out", "16:00,25:30", "2025-03-04T01:30:00Z", 570),
        ("Date,In,Lunch out,Lunch in,Out", "08:55,12:00,12:30,17:05", "2025-03-03T17:05:00Z", 460),
        ("Date,In,Break,Out", "08:55,00:30,17:05", "2025-03-03T17:05:00Z", 490),
    ] {
        let app = TestApp::at(NOW).with(json!({"keep_times": true}));
        app.send("POST", "import", format!("user,{columns}\nana,2025-03-03,{cells}\n")).has(json!({"warnings": []}));
        let days = ["2025-03-03", "2025-03-04"].map(|day| app.day("ana", day)["punches"].column("at"));
        let times = Vec::from_iter(days.iter().flat_map(|times| times.as_array().unwrap()));
        let instants = times.iter().map(|at| chrono::DateTime::parse_from_rfc3339(at.as_str().unwrap()).unwrap());
        let paired: i64 = Vec::from_iter(instants).chunks(2).map(|pair| (pair[1] - pair[0]).num_minutes()).sum();
        assert_eq!((times[times.len() - 1], paired), (&json!(last_at), minutes), "{columns}: {cells}");
    }
}
