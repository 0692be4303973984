//! `TestApp`: the service, on a free loopback port and a database of its own.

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

use crate::{client::Client, database::Database, in_process::InProcess};

/// Only a hang takes this long, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

const PROGRAM: &str = env!("CARGO_BIN_EXE_daybit");

/// The starts of the flags that act on a whole process.
const PROCESS_FLAGS: [&str; 3] = ["--max-memory", "--log-", "--http-threads"];

/// The binary, in UTC and without the developer's own `DAYBIT_` variables.
pub fn daybit(args: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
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

    /// Waits until the service is ready. With a JSON log, the greeting is only the URL from a line of the log.
    fn greeting(&mut self, is_log_json: bool) -> String {
        if is_log_json {
            let url = |line: &str| Some(serde_json::from_str::<Value>(line).ok()?["url"].as_str()?.to_string());
            return eventually("daybit to start", || self.log().lines().find_map(url));
        }
        let (mut output, mut greeting) = (BufReader::new(self.child.stdout.take().unwrap()), String::new());
        while !greeting.contains("curl") {
            assert_ne!(output.read_line(&mut greeting).unwrap(), 0, "daybit did not start");
        }
        greeting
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

enum Service {
    InProcess(InProcess),
    Binary(Process),
}

/// It derefs to its `Client`, and `story` gives it verbs.
///
/// The service runs inside the test binary, unless the test is about what a process has only one of: signals, the log,
/// metrics, memory, variables or temporary files. Such a test starts with `binary` or `binary_at`.
pub struct TestApp {
    pub client: Client,
    /// Before `database`, so that it is dropped first.
    service: Service,
    pub database: Database,
    /// The binary's `TMPDIR`.
    pub temporary_files: TempDir,
    /// What the service printed on standard output when it was ready.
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
    ///
    /// It runs the binary for flags that act on a whole process, and for a database that the test handles itself.
    pub fn start(database: Database, now: Option<&str>, flags: &[&str]) -> TestApp {
        let is_for_process = |flag: &&str| PROCESS_FLAGS.iter().any(|start| flag.starts_with(start));
        if database.is_handled_by_test() || flags.iter().any(is_for_process) {
            return TestApp::binary(database, now, flags);
        }
        TestApp::launch(database, now, flags, |flags, _| {
            let (service, greeting) = InProcess::start(flags);
            (Service::InProcess(service), greeting)
        })
    }

    /// Like `at`, with the real binary.
    pub fn binary_at(now: &str) -> TestApp {
        TestApp::binary(Database::fresh(), Some(now), &[])
    }

    /// Like `start`, with the real binary.
    pub fn binary(database: Database, now: Option<&str>, flags: &[&str]) -> TestApp {
        TestApp::start_with_variables(database, now, flags, &[])
    }

    /// Moves a service that a shared helper has set up to the real binary.
    pub fn into_binary(mut self) -> TestApp {
        let mut client = self.client.clone();
        self.restart();
        client.url = self.url.clone();
        TestApp { client, ..self }
    }

    /// The real binary. The environment variables hold for this start only.
    pub fn start_with_variables(
        database: Database,
        now: Option<&str>,
        flags: &[&str],
        variables: &[(&str, &str)],
    ) -> TestApp {
        TestApp::launch(database, now, flags, |flags, temporary_files| {
            let mut command = daybit(flags);
            let mut process = Process::spawn(command.env("TMPDIR", temporary_files).envs(variables.iter().copied()));
            let greeting = process.greeting(flags.contains(&"--log-format=json"));
            (Service::Binary(process), greeting)
        })
    }

    /// `run` takes all the flags and a temporary folder, and gives the service and its greeting.
    fn launch(
        database: Database,
        now: Option<&str>,
        flags: &[&str],
        run: impl FnOnce(&[&str], &Path) -> (Service, String),
    ) -> TestApp {
        let (target, temporary_files) = (database.target(), TempDir::new().unwrap());
        let mut all_flags = [&["--database", &target], flags].concat();
        if !flags.iter().any(|flag| flag.starts_with("--listen=")) {
            all_flags.push("--listen=127.0.0.1:0");
        }
        all_flags.extend(now.iter().flat_map(|now| ["--test-clock", now]));
        let cache = temporary_files.path().join("cache");
        if target.starts_with("postgres") && !flags.iter().any(|flag| flag.starts_with("--cache-dir")) {
            all_flags.extend(["--cache-dir", cache.to_str().unwrap()]);
        }
        if std::env::var_os("DAYBIT_TEST_COLD").is_some() && !flags.contains(&"--test-cold-days") {
            all_flags.push("--test-cold-days");
        }
        let (service, greeting) = run(&all_flags, temporary_files.path());
        let client = Client::new(greeting.split(' ').find(|word| word.starts_with("http://")).unwrap());
        let flags = flags.iter().map(ToString::to_string).collect();
        TestApp { client, service, database, temporary_files, greeting, flags, now: Mutex::new(now.map(String::from)) }
    }

    #[track_caller]
    fn process(&self) -> &Process {
        let Service::Binary(process) = &self.service else {
            panic!("this needs the real binary: use `TestApp::binary`, `binary_at` or `into_binary`")
        };
        process
    }

    /// Its own client sends this key, until a restart.
    pub fn using_key(mut self, key: &str) -> TestApp {
        self.client = crate::access::with_key(&self.client, key);
        self
    }

    /// What this process has written to standard error.
    #[track_caller]
    pub fn log(&self) -> String {
        self.process().log()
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

    #[track_caller]
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process().child)
    }

    /// Sends a signal, and does not wait.
    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// `kill -9`. Inside the test binary, it is an end with no shutdown and no checkpoint.
    pub fn kill(&mut self) {
        match &mut self.service {
            Service::InProcess(service) => service.kill(),
            Service::Binary(process) => {
                process.child.kill().unwrap();
                process.wait();
            }
        }
    }

    /// SIGTERM, which must end the process with 0.
    #[track_caller]
    pub fn terminate(&mut self) {
        match &mut self.service {
            Service::InProcess(service) => service.terminate(),
            Service::Binary(process) => {
                kill_process(Pid::from_child(&process.child), Signal::TERM).unwrap();
                assert_eq!(process.wait().code(), Some(0));
            }
        }
    }

    /// Kills the service if it still runs, and starts the real binary on the same database, at a new port.
    pub fn restart(&mut self) {
        self.kill();
        let (now, flags) = (self.now.lock().clone(), Vec::from_iter(self.flags.iter().map(String::as_str)));
        *self = TestApp::binary(self.database.clone(), now.as_deref(), &flags);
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
