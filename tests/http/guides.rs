//! Runs the commands in the guides, and compares what they print with what the guides show.
//!
//! Only `console` blocks are run. In them, `$ ` starts a command, which goes on past a line that ends in `\` or inside
//! single quotes, and the lines up to the next command are its output: equal as JSON, or else as text.
//! `daybit --FLAG…` starts a service on a fresh database, which then stands in for `127.0.0.1:8080`, and its Redis port for 6379.
//! A command that is only `NAME=value` holds for those that follow.

use std::{path::Path, process::Command};

use crate::{prelude::*, redis_port};

const SHOWN_URL: &str = "http://127.0.0.1:8080";

#[derive(Default)]
struct Step {
    command: String,
    shown: String,
}

impl Step {
    fn is_unfinished(&self) -> bool {
        self.command.ends_with("\\\n") || self.command.matches('\'').count() % 2 == 1
    }

    fn is_assignment(&self) -> bool {
        self.command.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
    }
}

fn steps(guide: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for block in guide.split("```console\n").skip(1) {
        for line in block.split_inclusive('\n').take_while(|line| !line.starts_with("```")) {
            match (line.strip_prefix("$ "), steps.last_mut()) {
                (Some(command), _) => steps.push(Step { command: command.into(), ..Step::default() }),
                (None, Some(step)) if step.is_unfinished() => step.command.push_str(line),
                (None, step) => step.expect("a block starts with a command").shown.push_str(line),
            }
        }
    }
    steps
}

/// Runs the script with the binary on its `PATH`, and with no proxy or configuration of the developer's.
fn shell(app: &TestApp, folder: &Path, script: &str) -> String {
    assert!(!script.replace(SHOWN_URL, "").contains(":8080"), "write the service's URL as {SHOWN_URL}: {script}");
    let binaries = Path::new(env!("CARGO_BIN_EXE_daybit")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let script = match script.contains("-p 6379") {
        true => script.replace("-p 6379", &format!("-u redis://{}", redis_port::address(app))),
        false => script.into(),
    };
    let mut bash = Command::new("bash");
    bash.args(["-euo", "pipefail", "-c", &script.replace(SHOWN_URL, &app.url)]).current_dir(folder);
    let output = bash.env_clear().env("PATH", path).env("HOME", folder).env("DAYBIT_URL", &app.url).output().unwrap();
    assert!(output.status.success(), "{script}{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn agrees(printed: &str, shown: &str) -> bool {
    match (serde_json::from_str::<Value>(printed), serde_json::from_str::<Value>(shown)) {
        (Ok(printed), Ok(shown)) => printed == shown,
        _ => printed.trim_start_matches('\u{feff}').lines().eq(shown.lines()),
    }
}

#[track_caller]
fn follow(guide: &str) {
    let steps = steps(guide);
    assert!(steps.iter().any(|step| !step.shown.is_empty()), "the guide shows no output");
    let (folder, mut app, mut variables) = (tempfile::tempdir().unwrap(), None, String::new());
    let mut differences = String::new();
    for step @ Step { command, shown } in &steps {
        if command.starts_with("daybit --") {
            let command = command.replace(":6379", ":0");
            let flags: Vec<_> = command.split_whitespace().skip(1).collect();
            app = Some(TestApp::binary(Database::fresh(), None, &flags));
        } else if step.is_assignment() {
            variables.push_str(command);
        } else {
            let app = app.as_ref().expect("the guide starts the service first");
            let printed = shell(app, folder.path(), &format!("{variables}{command}"));
            if !agrees(&printed, shown) {
                differences += &format!("\n$ {command}The guide shows:\n{shown}It printed:\n{printed}\n");
            }
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
#[ignore = "needs bash and curl"]
fn the_concepts_guide_is_true() {
    follow(include_str!("../../docs/concepts.md"));
}

#[test]
#[ignore = "needs bash, curl and python3"]
fn the_rewards_guide_is_true() {
    follow(include_str!("../../docs/rewards.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_attendance_guide_is_true() {
    follow(include_str!("../../docs/attendance.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_devices_guide_is_true() {
    follow(include_str!("../../docs/devices.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_workspaces_guide_is_true() {
    follow(include_str!("../../docs/workspaces.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_check_in_screen_guide_is_true() {
    follow(include_str!("../../docs/check-in-screen.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_reports_guide_is_true() {
    follow(include_str!("../../docs/reports.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_bitmaps_guide_is_true() {
    follow(include_str!("../../docs/bitmaps.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_import_guide_is_true() {
    follow(include_str!("../../docs/import.md"));
}

#[test]
#[ignore = "needs bash and curl"]
fn the_data_guide_is_true() {
    follow(include_str!("../../docs/data.md"));
}

#[test]
#[ignore = "needs bash, curl and redis-cli"]
fn the_redis_guide_is_true() {
    follow(include_str!("../../docs/redis.md"));
}
