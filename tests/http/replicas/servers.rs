//! PostgreSQL, PgBouncer, HAProxy and Caddy, each in a temporary folder and on a loopback port of its own.

use std::{
    fs::{self, File},
    os::unix::{fs::chown, process::CommandExt},
    path::PathBuf,
    process::{Child, Command},
};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;
use tokio::net::TcpSocket;

use super::dns::NameServer;
use crate::{app::eventually, database::execute};

pub const PASSWORD: &str = "correct-horse-battery";

/// PostgreSQL and PgBouncer refuse to run as root, so root runs them as `nobody`.
fn other_user() -> Option<u32> {
    geteuid().is_root().then_some(65_534)
}

/// It ends in a parameter, so that more can be added with `&`.
pub fn url(ports: &[u16]) -> String {
    let hosts: Vec<_> = ports.iter().map(|port| format!("127.0.0.1:{port}")).collect();
    format!("postgres://daybit:{PASSWORD}@{}/postgres?connect_timeout=5", hosts.join(","))
}

/// Bound and not listening, so that nothing else is given the port while its server is down. 0 takes a free one.
pub fn reserve(port: u16) -> TcpSocket {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(([127, 0, 0, 1], port).into()).unwrap();
    socket
}

pub struct Server {
    pub port: u16,
    command_line: &'static str,
    child: Option<Child>,
    folder: TempDir,
    _reservations: Vec<TcpSocket>,
}

impl Server {
    fn new(command_line: &'static str) -> Server {
        let (folder, socket) = (TempDir::new().unwrap(), reserve(0));
        chown(folder.path(), other_user(), other_user()).unwrap();
        Server {
            port: socket.local_addr().unwrap().port(),
            command_line,
            child: None,
            folder,
            _reservations: vec![socket],
        }
    }

    pub fn postgres() -> Server {
        Server::postgres_with(|_| {})
    }

    /// `prepare` runs before the first start.
    pub fn postgres_with(prepare: impl FnOnce(&Server)) -> Server {
        let mut server = Server::new("postgres -D data");
        server.write("password", PASSWORD);
        server.run("initdb -D data --username daybit --pwfile password --auth scram-sha-256 --no-sync --no-locale");
        // Only processes are crashed, so nothing needs a sync. daybit must overrule `synchronous_commit`.
        server.configure("listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nshared_buffers = 16MB");
        server.configure(&format!("port = {}\nfsync = off\nsynchronous_commit = off", server.port));
        server.configure("wal_keep_size = 256MB");
        prepare(&server);
        server.start();
        server
    }

    /// An asynchronous standby of this server.
    pub fn standby(&self) -> Server {
        let mut standby = Server::new(self.command_line);
        standby.run(&format!("pg_basebackup -D data -R --checkpoint fast --no-sync -d {}", self.url()));
        standby.configure(&format!("port = {}", standby.port));
        standby.start();
        standby
    }

    pub fn synchronous_standby(&self) -> Server {
        let standby = self.standby();
        self.sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
        self.sql("SELECT pg_reload_conf()");
        self.await_row("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'");
        standby
    }

    /// In transaction mode, with fewer connections to this server than the replicas have to it.
    pub fn pgbouncer(&self) -> Server {
        let mut pooler = Server::new("pgbouncer pgbouncer.ini");
        let (server_port, port) = (self.port, pooler.port);
        let settings = format!(
            "[databases]\npostgres = host=127.0.0.1 port={server_port}\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = scram-sha-256\nauth_file = users\n\
             pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
        );
        pooler.write("pgbouncer.ini", &settings);
        pooler.write("users", &format!("\"daybit\" \"{PASSWORD}\"\n"));
        pooler.start();
        pooler
    }

    /// The proxy of `compose.yaml`, with these ports for its replicas. Only the name server tells it their address.
    pub fn haproxy(ports: &[u16], names: &NameServer) -> Server {
        let mut proxy = Server::new("haproxy -f haproxy.cfg");
        // Nothing listens on the port of a replica that is left out.
        let absent = reserve(0);
        let port = |index| ports.get(index).copied().unwrap_or(absent.local_addr().unwrap().port());
        let mut settings = include_str!("../../../deploy/haproxy.cfg").to_string();
        for (deployed, here) in [
            ("daybit-1:8080", format!("daybit-1:{}", port(0))),
            ("daybit-2:8080", format!("daybit-2:{}", port(1))),
            ("daybit-3:8080", format!("daybit-3:{}", port(2))),
            ("bind :8080", format!("bind 127.0.0.1:{}", proxy.port)),
            ("bind :6379", "bind unix@redis.sock".into()),
            ("parse-resolv-conf", format!("nameserver test 127.0.0.1:{}", names.port)),
            ("last,libc,none", "none".into()),
        ] {
            assert!(settings.contains(deployed), "{deployed} is not there to replace");
            settings = settings.replace(deployed, &here);
        }
        proxy.write("haproxy.cfg", &settings);
        proxy._reservations.push(absent);
        proxy.spawn();
        proxy
    }

    /// It serves the daybit at `url` under `/daybit/`, and compresses even short replies.
    pub fn caddy(url: &str) -> Server {
        let mut proxy = Server::new("env HOME=. ./caddy run");
        // The user that it runs as may have no way to where it is installed.
        let path = std::env::var_os("PATH").unwrap();
        let program = std::env::split_paths(&path).map(|folder| folder.join("caddy")).find(|file| file.exists());
        fs::copy(program.expect("Caddy is on the PATH"), proxy.path("caddy")).unwrap();
        let site = format!(
            "{{\nadmin off\n}}\nhttp://:{} {{\nbind 127.0.0.1\nencode {{\nzstd\ngzip\nminimum_length 1\n}}\n\
             handle_path /daybit/* {{\nreverse_proxy {url}\n}}\n}}\n",
            proxy.port
        );
        proxy.write("Caddyfile", &site);
        proxy.spawn();
        proxy
    }

    pub fn url(&self) -> String {
        url(&[self.port])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
        chown(self.path(name), other_user(), other_user()).unwrap();
    }

    /// Adds to PostgreSQL's settings, for its next start.
    pub fn configure(&self, lines: &str) {
        let name = "data/postgresql.conf";
        self.write(name, &format!("{}{lines}\n", fs::read_to_string(self.path(name)).unwrap()));
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(&self.folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        if let Some(id) = other_user() {
            command.uid(id).gid(id);
        }
        command
    }

    /// Runs a program in the server's folder, as the server's user.
    #[track_caller]
    pub fn run(&self, line: &str) {
        let output = self.command(line).output().unwrap_or_else(|error| panic!("{line}: {error}"));
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn spawn(&mut self) {
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        let spawned = self.command(self.command_line).stderr(log).spawn();
        self.child = Some(spawned.unwrap_or_else(|error| panic!("{}: {error}", self.command_line)));
    }

    pub fn start(&mut self) {
        self.spawn();
        eventually("the server to start", || execute(&self.url(), "SELECT 1").ok());
    }

    /// Ends it at once. PostgreSQL writes nothing more, and recovers from its log at the next start.
    pub fn crash(&mut self) {
        if let Some(mut child) = self.child.take() {
            let signal = if self.command_line.starts_with("postgres") { Signal::QUIT } else { Signal::KILL };
            let _ = kill_process(Pid::from_child(&child), signal);
            let _ = child.wait();
        }
    }

    pub fn promote(&self) {
        assert_eq!(self.sql("SELECT pg_promote()"), ["t"]);
    }

    /// The first column of each row.
    #[track_caller]
    pub fn sql(&self, sql: &str) -> Vec<String> {
        execute(&self.url(), sql).unwrap()
    }

    #[track_caller]
    pub fn await_row(&self, sql: &str) {
        eventually(sql, || execute(&self.url(), sql).ok()?.pop());
    }

    /// The number of the journal's last batch.
    pub fn head(&self) -> u64 {
        self.sql("SELECT max(seq) FROM journal")[0].parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.crash();
        if std::thread::panicking() {
            let log = fs::read_to_string(self.path("log")).unwrap_or_default();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("`{}` last logged:\n{}", self.command_line, lines[lines.len().saturating_sub(20)..].join("\n"));
        }
    }
}
