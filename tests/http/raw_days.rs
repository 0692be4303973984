//! A whole day in and out, as a Redis string or a portable roaring bitmap.

use roaring::RoaringBitmap;

use crate::prelude::*;

const NOW: &str = "2025-03-12T10:00:00Z";

#[test]
fn bit_0_is_the_highest_of_byte_0_and_the_string_ends_at_its_last_1() {
    let app = TestApp::at(NOW);
    assert!(app.get("days/today/raw").bytes().is_empty());
    app.sign_in("0");
    app.send("PUT", "days/today/raw", [0b0000_0001, 0, 0b0100_0000, 0, 0]).has(json!({"count": 3}));
    assert_eq!(app.get("days/2025-03-12/raw").bytes(), [0b1000_0001, 0, 0b0100_0000]);
    app.summary("17").has(json!({"signed_today": true}));
    app.stats().has(json!({"today": 3, "any_month": 3}));
}

#[test]
fn another_roaring_library_reads_back_what_it_wrote() {
    let mut app = TestApp::at(NOW);
    let users: RoaringBitmap = (0..20_000).step_by(3).chain(1_048_000..1_049_000).chain([u32::MAX]).collect();
    let mut file = Vec::new();
    users.serialize_into(&mut file).unwrap();
    app.send("PUT", "days/2025-03-10/raw?format=roaring", file).has(json!({"count": users.len()}));
    app.across_restarts(|app| {
        let file = app.get("days/2025-03-10/raw?format=roaring").bytes();
        assert_eq!(RoaringBitmap::deserialize_from(&file[..]).unwrap(), users);
    });
}

#[test]
fn a_day_with_other_ids_has_no_raw_form() {
    let app = TestApp::at(NOW);
    app.sign_in("4294967296");
    app.get("days/today/raw").problem(422, "not_numeric");
    app.get("days/today/raw?format=roaring").problem(422, "not_numeric");
}

#[test]
fn a_bad_upload_changes_nothing() {
    let app = TestApp::at(NOW);
    app.send("PUT", "days/today/raw?format=roaring", "not a bitmap").invalid("roaring");
    app.send("PUT", "days/today/raw?format=png", [255]).invalid("format");
    app.send("PUT", "days/2025-03-13/raw", [255]).problem(409, "future_day");
    app.advance_days(1);
    app.stats().has(json!({"any_7_days": 0}));
}
