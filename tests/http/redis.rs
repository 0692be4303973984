//! A real `redis-server` of the test's own, on a free loopback port. A test that uses it has `redis` in its path.

use std::{
    net::TcpListener,
    process::{Child, Command, Stdio},
};

use redis::{Connection, FromRedisValue, ToRedisArgs};
use tempfile::TempDir;

use crate::app::eventually;

pub struct Redis {
    pub url: String,
    connection: Connection,
    _server: Server,
}

struct Server {
    child: Child,
    _folder: TempDir,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Redis {
    pub fn start() -> Redis {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log");
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--port", &port, "--save", "", "--logfile"]).arg(&log);
        let child = command.current_dir(&folder).stdin(Stdio::null()).spawn().expect("redis-server is installed");
        let mut server = Server { child, _folder: folder };
        // Its own word that it listens, since something else may have taken the port meanwhile.
        eventually("Redis to listen", || {
            let said = std::fs::read_to_string(&log).unwrap_or_default();
            assert!(server.child.try_wait().unwrap().is_none(), "Redis ended: {said}");
            said.contains("Ready to accept connections").then_some(())
        });
        let url = format!("redis://127.0.0.1:{port}");
        let connection = redis::Client::open(url.as_str()).unwrap().get_connection().unwrap();
        Redis { url, connection, _server: server }
    }

    /// Runs a command whose words are separated by spaces.
    #[track_caller]
    pub fn run<T: FromRedisValue>(&mut self, command: &str) -> T {
        self.run_with(Vec::from_iter(command.split(' ')))
    }

    /// Runs a command given as a list or a tuple, which may hold bytes.
    #[track_caller]
    pub fn run_with<T: FromRedisValue>(&mut self, words: impl ToRedisArgs) -> T {
        redis::Cmd::new().arg(words).query(&mut self.connection).unwrap()
    }
}
