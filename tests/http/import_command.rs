//! `daybit import`.

use tempfile::NamedTempFile;

use crate::prelude::*;

const NOW: &str = "2025-03-10T12:00:00Z";

fn saved(bytes: impl AsRef<[u8]>) -> (NamedTempFile, String) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let path = file.path().to_str().unwrap().into();
    (file, path)
}

#[test]
fn the_flags_are_the_import_parameters() {
    let (app, (_file, path)) = (TestApp::at(NOW), saved(b"Wer & wo;Wann\nRen\xE9;1/2/2025\n;1/2/2025\n"));
    app.put("/v1/activities/gym", json!({})).json();
    let flags = "--activity gym --time-column 2 --date-order dmy --encoding latin1 --skip-bad-rows";
    let mut args = vec!["import", &path, "--user-column", "Wer & wo"];
    args.extend(flags.split(' '));

    let preview = app.run(&[&args[..], &["--dry-run"]].concat());
    assert!(preview.contains("2 rows, 1 skipped") && preview.contains("nothing was written"), "{preview}");
    assert!(app.run(&args).contains("1 user-days added"));
    app.get("/v1/activities/gym/users?from=2025-02-01&to=2025-02-01").has(json!({"users": ["René"]}));
}

#[test]
fn a_roster_can_come_from_standard_input() {
    let (app, (file, _)) = (TestApp::at(NOW), saved("user,name\n1,Reception\n"));
    let output = app.command(&["import", "-", "--roster"]).stdin(file.reopen().unwrap()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    app.get("members/1").has(json!({"name": "Reception"}));
}

#[test]
fn a_refusal_is_one_line_that_names_the_flag() {
    let (app, (_file, path)) = (TestApp::at(NOW), saved("user,day\nana,1/2/2025\n"));
    assert!(failure_line(&mut app.command(&["import", &path])).contains("--date-order"));
    assert!(failure_line(&mut app.command(&["import", "no-such.csv"])).contains("cannot read no-such.csv"));
}

#[test]
fn a_wrong_key_or_activity_is_named_however_long_the_file() {
    let app = TestApp::start(
        Database::fresh(),
        Some(NOW),
        &["--admin-key", "admin-key-0123456789", "--write-key", "write-key-0123456789"],
    );
    let (_file, path) = saved("ana,2025-03-03\n".repeat(2_000_000));
    let failure =
        |key, activity| failure_line(app.command(&["import", &path, "--activity", activity]).env("DAYBIT_KEY", key));
    assert!(failure("write-key-0123456789", "sign").contains("forbidden"));
    assert!(failure("admin-key-0123456789", "sing").contains("unknown_activity"));
}
