//! A bare connection, for requests that are slow, unfinished or abandoned.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    time::Duration,
};

use ureq::http::{HeaderMap, HeaderName};

use crate::{app::eventually, client::Reply, prelude::*};

pub struct Wire {
    stream: BufReader<TcpStream>,
    request: String,
}

impl Wire {
    pub fn open(app: &TestApp) -> Wire {
        let stream = TcpStream::connect(app.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Wire { stream: BufReader::new(stream), request: String::new() }
    }

    /// Sends the head of a `request` such as `POST /v1/query`, and none of its body. `headers` end in a line break.
    pub fn head(app: &TestApp, request: &str, headers: &str) -> Wire {
        let mut wire = Wire { request: request.into(), ..Wire::open(app) };
        wire.send(format!("{request} HTTP/1.1\r\nhost: localhost\r\n{headers}\r\n"));
        wire
    }

    /// Declares a body of `length` bytes, and sends `body`, which may be less.
    pub fn begin(app: &TestApp, request: &str, length: usize, body: impl AsRef<[u8]>) -> Wire {
        let mut wire = Wire::head(app, request, &format!("content-length: {length}\r\n"));
        wire.send(body);
        wire
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    /// True once the service has dropped the connection. It sends an empty line to find out.
    pub fn is_cut_off(&mut self) -> bool {
        self.stream.get_mut().write_all(b"\r\n").is_err()
    }

    /// True if a reply or the connection's end has come. It does not wait.
    pub fn has_news(&self) -> bool {
        let stream = self.stream.get_ref();
        stream.set_nonblocking(true).unwrap();
        let has_news = stream.peek(&mut [0]).is_ok();
        stream.set_nonblocking(false).unwrap();
        has_news
    }

    /// Waits for the reply to start, and reads no more than that start.
    pub fn peek_status(&mut self) -> u16 {
        String::from_utf8_lossy(self.stream.fill_buf().unwrap()).split(' ').nth(1).unwrap().parse().unwrap()
    }

    pub fn reply(&mut self) -> Reply {
        let mut lines = self.stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let status = lines.next().expect("a reply").split(' ').nth(1).unwrap().parse().unwrap();
        let header = |line: String| {
            let (name, value) = line.split_once(": ").unwrap();
            (name.parse::<HeaderName>().unwrap(), value.parse().unwrap())
        };
        let headers: HeaderMap = lines.map(header).collect();
        let mut reply = Reply { request: self.request.clone(), status, headers, body: Vec::new() };
        reply.body.resize(reply.header("content-length").parse().unwrap_or(0), 0);
        self.stream.read_exact(&mut reply.body).unwrap();
        reply
    }

    /// Ends the request where it stands, and gives what comes before the service closes the connection.
    pub fn break_off(self) -> String {
        self.stream.get_ref().shutdown(Shutdown::Write).unwrap();
        self.rest()
    }

    /// What else comes before the service closes the connection.
    pub fn rest(self) -> String {
        std::io::read_to_string(self.stream).unwrap()
    }
}

/// Waits for one of the requests to be answered, and takes it out of the list.
#[track_caller]
pub fn first_reply(wires: &mut Vec<Wire>) -> Reply {
    let answered = eventually("a reply", || wires.iter().position(Wire::has_news));
    wires.remove(answered).reply()
}

/// Gives `sign` a year of history, and returns a body with a `set` that would take minutes to compute over it.
pub fn endless_set(app: &TestApp) -> String {
    app.upload("1", "2024-01-01", "2024-12-31");
    let days =
        |least| json!({"days": {"activity": "sign", "from": "2024-01-01", "to": "2024-12-31", "at_least": least}});
    let everybody = json!({"range": {"from": 0, "to": u32::MAX}});
    json!({"set": {"xor": Vec::from_iter((2..256).map(days).chain([everybody]))}}).to_string()
}

#[track_caller]
pub fn await_metric(app: &TestApp, name: &str, fits: impl Fn(f64) -> bool) {
    eventually(name, || fits(app.metric(name)).then_some(()));
}
