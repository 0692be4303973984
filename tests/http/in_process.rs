//! A service on threads of the test binary.

use std::{io::Write, sync::Once};

use anyhow::Result;
use tokio::{runtime::Runtime, sync::oneshot, task::JoinHandle};

/// It ends with its test.
pub struct InProcess(Option<Running>);

struct Running {
    runtime: Runtime,
    sigterm: oneshot::Sender<()>,
    served: JoinHandle<Result<()>>,
    give_up_database: Box<dyn FnOnce() + Send + Sync>,
}

impl InProcess {
    /// Returns when the service is ready, with its greeting.
    pub fn start(flags: &[&str]) -> (InProcess, String) {
        static PREPARE: Once = Once::new();
        PREPARE.call_once(prepare_test_process);
        let mut command_line = Vec::from_iter(["daybit"].iter().chain(flags).map(ToString::to_string));
        if !flags.iter().any(|flag| flag.starts_with("--time-zone")) {
            command_line.push("--time-zone=UTC".into());
        }
        let ((sigterm, signalled), (ready, is_ready)) = (oneshot::channel(), oneshot::channel());
        let on_ready = |greeting, give_up_database| drop(ready.send((greeting, give_up_database)));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let served = runtime.spawn(daybit::serve_in_process(command_line, signalled, on_ready));
        let Ok((greeting, give_up_database)) = is_ready.blocking_recv() else {
            panic!("daybit did not start: {:?}", runtime.block_on(served))
        };
        (InProcess(Some(Running { runtime, sigterm, served, give_up_database })), greeting)
    }

    /// Shuts it down as SIGTERM would.
    pub fn terminate(&mut self) {
        let Running { runtime, sigterm, served, give_up_database } = self.0.take().expect("it is running");
        sigterm.send(()).unwrap();
        runtime.block_on(served).unwrap().unwrap();
        drop(runtime);
        give_up_database();
    }

    /// Ends it with no shutdown and no checkpoint.
    pub fn kill(&mut self) {
        if let Some(running) = self.0.take() {
            drop(running.runtime);
            (running.give_up_database)();
        }
    }
}

impl Drop for InProcess {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Does for the test binary what `daybit::main` does for its process.
fn prepare_test_process() {
    #[expect(deprecated, reason = "it is the provider that daybit is built with")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Threads inherit their test's captured output, so a test that fails shows its own service's log.
    tracing_subscriber::fmt().with_env_filter("off,daybit=info").with_ansi(false).with_test_writer().init();
    // The engine outlives a panic on one of its threads, so that is shown even if the test passes.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if let Some(thread) = std::thread::current().name().filter(|name| !name.contains("::")) {
            let _ = writeln!(std::io::stderr(), "thread '{thread}' {panic}");
        }
        usual_hook(panic);
    }));
}
