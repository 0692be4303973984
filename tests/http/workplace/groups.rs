//! Groups, searching the roster, and the sheet of a pay period.

use super::*;

#[test]
fn groups_are_listed_while_they_have_members() {
    let app = company();
    app.put("members/bo", json!({"group": "Plant"})).json();
    app.put("members/bo", json!({"name": "Bo"})).has(json!({"group": "Plant"}));
    app.get("groups").has(json!({"groups": [{"name": "Office", "members": 1}, {"name": "Plant", "members": 2}]}));
    app.put("members/ana", json!({"group": null})).json();
    app.get("groups").has(json!({"groups": [{"name": "Plant", "members": 2}]}));
}

#[test]
fn a_group_narrows_every_report_as_a_segment_of_its_members_does() {
    let app = company();
    app.upload("ana", &sep(20), &sep(29));
    app.upload("nia", &sep(25), &sep(28));
    app.put("/v1/bitmaps/plant/users/nia", json!({})).json();
    for route in ["users", "days", "trend", "retention", "frequency", "leaderboard", "users/nia/rank", "sheet"] {
        let [of_group, of_segment, of_all] =
            ["?group=Plant", "?segment=plant", ""].map(|query| app.get(&format!("{route}{query}")).json());
        let figures = |reply: &Value| reply.get("rows").unwrap_or(reply).clone();
        assert_eq!(figures(&of_group), figures(&of_segment), "{route}");
        assert_ne!(figures(&of_group), figures(&of_all), "{route}");
    }
    app.get("users?group=Office&segment=plant").has(json!({"users": []}));
    app.get("members?group=Nobody").has(json!({"count": 0, "members": []}));
}

#[test]
fn members_are_found_by_any_part_of_their_id_or_name_in_either_case() {
    let app = company();
    app.put("members/1042", json!({"name": "Émile Straße", "group": "Plant"})).json();
    for (query, found) in [("04", "1042"), ("%C3%A9MI", "1042"), ("STRASSE", "1042"), ("N&group=Plant", "nia")] {
        assert_eq!(app.get(&format!("members?q={query}")).json()["members"].column("user"), json!([found]));
    }
}

#[test]
fn a_sheet_takes_a_pay_period_in_place_of_a_month() {
    let app = company();
    app.get("sheet?from=2025-08-26&to=2025-09-25").has(json!({"month": "2025-08"}));
    app.sheet_rows("from=2025-08-26&to=2025-09-25&group=Office")[0].has(json!({"required": 19, "group": "Office"}));
    app.get("sheet?from=2025-08-26").invalid("to");
    app.get("sheet?month=2025-08&from=2025-08-26&to=2025-09-25").invalid("month");
}

#[test]
fn a_new_work_week_leaves_the_earlier_days_alone() {
    let earlier = json!([{"until": sep(14), "workdays": MON_TO_FRI}]);
    let app = company().with(json!({"workdays": ["sat"], "earlier_workdays": earlier}));
    app.september("ana").has(json!({"required": 12}));
    assert_eq!([app.marked("absent", 12), app.marked("absent", 15)], [json!(["ana", "nia"]), json!(["nia"])]);
}
