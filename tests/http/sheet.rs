//! The attendance sheet, as JSON, CSV and xlsx.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

use crate::prelude::*;

const TOTALS: [&str; 7] = ["required", "signed", "signed_off_days", "late", "excused", "absent", "pending"];
const FORMULA: &str = "=SUM(1,\"2\")";

/// Each row's id, the initials of its statuses, and its totals. February 2025 starts on a Saturday.
const ROWS: [(&str, &str, [u32; 7]); 3] = [
    ("1", "sosssoeeeaapppoopppppooppppp", [20, 4, 1, 1, 2, 2, 13]),
    ("007", "ooooooooosapppoopooooooooooo", [6, 1, 0, 0, 0, 1, 4]),
    ("guest", "ooosoooooooooooooooooooooooo", [0, 1, 1, 0, 0, 0, 0]),
];

/// An office on Wednesday the 12th, with a holiday on Thursday the 6th that Saturday the 8th makes up for.
fn office() -> TestApp {
    let app = TestApp::at("2025-02-12T10:00:00Z")
        .with(json!({"workdays": MON_TO_FRI, "holidays": ["2025-02-06"], "extra_workdays": ["2025-02-08"]}));
    let members = json!([
        {"user": 1, "name": "张三"},
        {"user": "007", "name": FORMULA, "joined": "2025-02-10", "left": "2025-02-17"},
        {"user": "gone", "left": "2025-01-31"},
        {"user": "coming", "joined": "2025-03-01"},
    ]);
    app.post("members", json!({"members": members})).json();
    app.upload("1", "2025-01-31", "2025-02-01");
    app.upload("1", "2025-02-03", "2025-02-04");
    app.correct("1", "2025-02-05", json!({"late": true}));
    for day in days("2025-02-07", "2025-02-09") {
        app.excuse("1", &day);
    }
    app.upload("007", "2025-02-10", "2025-02-10");
    app.upload("guest", "2025-02-04", "2025-02-04");
    app
}

fn initials<'a>(statuses: impl Iterator<Item = &'a str>) -> String {
    statuses.map(|status| &status[..1]).collect()
}

#[test]
fn it_has_a_row_for_each_member_of_the_month_and_each_guest() {
    let sheet = office().get("sheet?month=2025-02").json();
    sheet.has(json!({"month": "2025-02", "days": days("2025-02-01", "2025-02-28"), "next": null}));
    assert_eq!(sheet["rows"].column("name"), json!(["张三", FORMULA, null]));
    for (row, (user, statuses, totals)) in sheet["rows"].as_array().unwrap().iter().zip(ROWS) {
        assert_eq!(row["user"], user);
        assert_eq!(initials(row["statuses"].as_array().unwrap().iter().filter_map(Value::as_str)), statuses);
        assert_eq!(json!(TOTALS.map(|total| &row[total])), json!(totals), "{user}");
    }
}

#[test]
fn it_comes_in_pages_and_a_segment_narrows_it() {
    let app = office();
    let first = app.get("sheet?month=2025-02&limit=2").json();
    let second = app.get(&format!("sheet?month=2025-02&after={}", first["next"].as_str().unwrap())).json();
    assert_eq!([first["rows"].column("user"), second["rows"].column("user")], [json!(["1", "007"]), json!(["guest"])]);
    app.send("PUT", "/v1/bitmaps/sales/raw", [0b0110_0000]).json();
    assert_eq!(app.get("sheet?month=2025-02&segment=sales").json()["rows"].column("user"), json!(["1"]));
}

#[test]
fn a_bad_month_or_segment_is_a_problem_in_every_format() {
    let app = office();
    for route in ["sheet", "sheet.csv", "sheet.xlsx"] {
        app.get(&format!("{route}?month=2025-13")).invalid("month");
        app.get(&format!("{route}?month=2025-02&segment=slaes")).problem(404, "unknown_bitmap");
    }
}

#[test]
fn the_csv_has_a_bom_the_same_rows_and_no_formula() {
    let text = office().get("sheet.csv?month=2025-02").text();
    let mut csv = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    assert_eq!(csv.headers().unwrap().iter().skip(30).collect::<Vec<_>>(), TOTALS);
    let rows: Vec<_> = csv.records().map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[1])), ["张三", &format!("'{FORMULA}"), ""]);
    for (row, (user, statuses, totals)) in rows.iter().zip(ROWS) {
        assert_eq!((&row[0], &*initials(row.iter().skip(2).take(28))), (user, statuses));
        assert_eq!(row.iter().skip(30).map(|total| total.parse().unwrap()).collect::<Vec<u32>>(), totals);
    }
}

#[test]
fn the_workbook_has_a_frozen_header_text_ids_numeric_totals_and_no_formula() {
    let file = office().get("sheet.xlsx?month=2025-02").bytes();
    let mut workbook = Xlsx::new(Cursor::new(&file)).unwrap();
    assert!(workbook.worksheet_formula("2025-02").unwrap().is_empty());
    let cells = workbook.worksheet_range("2025-02").unwrap();
    let rows: Vec<_> = cells.rows().skip_while(|row| row[0] != "User").skip(1).collect();
    let marks = |row: &[Data]| row[2..30].iter().map(Data::to_string).collect::<String>();
    assert!(marks(rows[0]).starts_with("✓–✓✓L–EEEAA·"), "{}", marks(rows[0]));
    assert_eq!([rows[0][1].to_string(), rows[1][1].to_string()], ["张三", FORMULA]);
    let numbers = |totals: [u32; 7]| totals.map(|total| Data::Float(total.into()));
    for (row, (user, _, totals)) in rows.iter().zip(ROWS) {
        assert_eq!((&row[0], &row[30..]), (&Data::String(user.into()), &numbers(totals)[..]));
    }
    let sums = std::array::from_fn(|column| ROWS.iter().map(|(.., totals)| totals[column]).sum());
    assert_eq!((rows.len(), &rows[3][30..]), (4, &numbers(sums)[..]));

    let mut parts = zip::ZipArchive::new(Cursor::new(&file)).unwrap();
    let page = std::io::read_to_string(parts.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
    assert!(page.contains(r#"state="frozen""#));
}
