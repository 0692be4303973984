//! `--help` is a reference: nothing in it goes unexplained, and the operators' page agrees with it.

use crate::prelude::*;

fn help(command: &str) -> String {
    let output = daybit(&[command, "--help"]).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

pub fn commands() -> Vec<String> {
    let help = help("--help");
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = list.map_while(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(String::from).collect()
}

/// Each long flag, and the text beside it.
fn flags(help: &str) -> Vec<(&str, &str)> {
    let entries = help.split("\n      --").skip(1).map(|entry| entry.split_once("  ").unwrap_or((entry, "")));
    entries.map(|(flag, text)| (flag.split(' ').next().unwrap(), text.trim())).collect()
}

#[test]
fn every_command_and_flag_is_explained() {
    assert!(commands().len() >= 7, "{:?}", commands());
    for command in commands() {
        let help = help(&command);
        assert!(!help.starts_with("Usage:"), "{help}");
        for (flag, text) in flags(&help) {
            assert!(text.starts_with(char::is_alphabetic), "{command} --{flag}: {text}");
        }
    }
}

#[test]
fn every_flag_of_serve_is_a_variable_and_is_on_the_operators_page() {
    let (help, page) = (help("serve"), include_str!("../../docs/operations.md"));
    assert!(flags(&help).len() >= 10, "{help}");
    for (flag, text) in flags(&help) {
        assert!(text.contains(&format!("DAYBIT_{}", flag.to_uppercase().replace('-', "_"))), "--{flag}: {text}");
        assert!(page.contains(&format!("`--{flag}")), "--{flag} is not in docs/operations.md");
    }
}
