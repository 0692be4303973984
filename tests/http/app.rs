//! `TestApp`: the real binary, on a free loopback port and a database of its own.

use std::{
    io::{BufRead, BufReader},
    ops::Deref,
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    sync::Barrier,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

use crate::{client::Client, database::Database};

/// Only a hang takes this long, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

const PROGRAM: &str = env!("CARGO_BIN_EXE_daybit");

/// The binary, in UTC and without the developer's own `DAYBIT_` variables.
pub fn daybit(args: &[&str]) -> Command {
    command_of(PROGRAM, args)
}

fn command_of(program: &str, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"DAYBIT_")) {
        command.env_remove(name);
    }
    command.env_remove("TZDIR").env("TZ", "UTC").args(args).stdin(Stdio::null());
    command
}

/// Runs a command that must fail with one line on standard error and no output, and gives that line.
#[track_caller]
pub fn failure_line(command: &mut Command) -> String {
    let mut process = Process::spawn(command);
    assert_eq!(process.wait().code(), Some(1), "{}", process.log());
    assert_eq!(std::io::read_to_string(process.child.stdout.take().unwrap()).unwrap(), "");
    let line = process.log();
    assert!(line.starts_with("daybit: ") && line.lines().count() == 1, "not one line: {line}");
    line
}

/// Asks again and again until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// What is in a folder, sorted.
pub fn file_names(folder: &Path) -> Vec<String> {
    let mut names =
        Vec::from_iter(folder.read_dir().unwrap().map(|file| file.unwrap().file_name().display().to_string()));
    names.sort();
    names
}

/// Runs `work(0)` to `work(count - 1)` on threads that start together.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let start = Barrier::new(count);
    let run = |index| {
        start.wait();
        work(index)
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|index| scope.spawn(move || run(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// A child that does not outlive its test, and shows its log if the test fails.
struct Process {
    child: Child,
    log: NamedTempFile,
}

impl Process {
    fn spawn(command: &mut Command) -> Process {
        let log = NamedTempFile::new().unwrap();
        Process { child: command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap(), log }
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap()).into()
    }

    #[track_caller]
    fn wait(&mut self) -> ExitStatus {
        eventually("the process to end", || self.child.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("daybit's log:\n{}", self.log());
        }
    }
}

/// It derefs to its `Client`, and `story` gives it verbs.
pub struct TestApp {
    pub client: Client,
    /// Before `database`, so that it is dropped first.
    process: Process,
    pub database: Database,
    /// The process's `TMPDIR`.
    pub temporary_files: TempDir,
    /// What the process printed on standard output when it was ready.
    pub greeting: String,
    /// The flags of the next start, but for the address, the database and the clock.
    pub flags: Vec<String>,
    now: Mutex<Option<String>>,
}

impl Deref for TestApp {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl TestApp {
    /// In UTC, with the test clock at `now`.
    pub fn at(now: &str) -> TestApp {
        TestApp::start(Database::fresh(), Some(now), &[])
    }

    /// Without `now`, on the real clock. Replicas are started on clones of one database.
    pub fn start(database: Database, now: Option<&str>, flags: &[&str]) -> TestApp {
        TestApp::start_with_variables(database, now, flags, &[])
    }

    /// The environment variables hold for this start only.
    pub fn start_with_variables(
        database: Database,
        now: Option<&str>,
        flags: &[&str],
        variables: &[(&str, &str)],
    ) -> TestApp {
        TestApp::start_program(PROGRAM, database, now, flags, variables)
    }

    /// Starts another build of daybit. A restart goes back to this one.
    pub fn start_program(
        program: &str,
        database: Database,
        now: Option<&str>,
        flags: &[&str],
        variables: &[(&str, &str)],
    ) -> TestApp {
        let mut command = command_of(program, &["--listen", "127.0.0.1:0", "--database", &database.target()]);
        let temporary_files = TempDir::new().unwrap();
        command.env("TMPDIR", temporary_files.path()).envs(variables.iter().copied());
        let mut process = Process::spawn(command.args(flags).args(now.iter().flat_map(|now| ["--test-clock", now])));
        let (mut output, mut greeting) = (BufReader::new(process.child.stdout.take().unwrap()), String::new());
        if flags.contains(&"--log-format=json") {
            // The greeting is then a line of the log.
            let url = |line: &str| Some(serde_json::from_str::<Value>(line).ok()?["url"].as_str()?.to_string());
            greeting = eventually("daybit to start", || process.log().lines().find_map(url));
        }
        while !greeting.contains("curl") && !greeting.starts_with("http://") {
            assert_ne!(output.read_line(&mut greeting).unwrap(), 0, "daybit did not start");
        }
        let client = Client::new(greeting.split(' ').find(|word| word.starts_with("http://")).unwrap());
        let flags = flags.iter().map(ToString::to_string).collect();
        TestApp { client, process, database, temporary_files, greeting, flags, now: Mutex::new(now.map(String::from)) }
    }

    /// Its own client sends this key, until a restart.
    pub fn using_key(mut self, key: &str) -> TestApp {
        self.client = crate::access::with_key(&self.client, key);
        self
    }

    /// What this process has written to standard error.
    pub fn log(&self) -> String {
        self.process.log()
    }

    /// Waits for a line of the log that holds all of `words`.
    #[track_caller]
    pub fn log_line(&self, words: &[&str]) -> String {
        let fits = |line: &&str| words.iter().all(|word| line.contains(word));
        eventually(&format!("a log line with {words:?}"), || self.log().lines().find(fits).map(String::from))
    }

    /// Moves the test clock. A restart keeps it there.
    #[track_caller]
    pub fn set_clock(&self, now: &str) {
        self.put("/v1/test-clock", json!({"now": now})).json();
        *self.now.lock() = Some(now.into());
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process.child)
    }

    /// Sends a signal, and does not wait.
    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.process.child.kill().unwrap();
        self.process.wait();
    }

    /// SIGTERM, which must end the process with 0.
    #[track_caller]
    pub fn terminate(&mut self) {
        self.signal(Signal::TERM);
        assert_eq!(self.process.wait().code(), Some(0));
    }

    /// Kills the process if it still runs, and starts another on the same database, at a new port.
    pub fn restart(&mut self) {
        self.kill();
        let (now, flags) = (self.now.lock().clone(), Vec::from_iter(self.flags.iter().map(String::as_str)));
        *self = TestApp::start(self.database.clone(), now.as_deref(), &flags);
    }

    /// Runs `check` now, after a replay of the journal, and after a load of a checkpoint.
    pub fn across_restarts(&mut self, check: impl Fn(&TestApp)) {
        check(self);
        self.restart();
        check(self);
        self.terminate();
        self.restart();
        check(self);
    }

    /// A client command, aimed at this service.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = daybit(args);
        command.args(["--url", &self.url]);
        command
    }

    /// Runs a client command that must succeed, and gives its standard output.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "daybit {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}
