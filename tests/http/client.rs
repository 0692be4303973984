//! Requests, and assertions on their replies.

use std::time::Duration;

use serde_json::Value;
use ureq::{
    Agent,
    http::{HeaderMap, Request},
};

/// A path that does not start with `/` is under `/v1/activities/sign`, so `""` is that activity itself.
#[derive(Clone)]
pub struct Client {
    pub url: String,
    agent: Agent,
    headers: Vec<(String, String)>,
}

impl Client {
    pub fn new(url: &str) -> Client {
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.timeout_global(Some(Duration::from_secs(120))).build().into();
        Client { url: url.into(), agent, headers: Vec::new() }
    }

    /// A client that sends this header too.
    pub fn with_header(&self, name: &str, value: &str) -> Client {
        let mut client = self.clone();
        client.headers.push((name.into(), value.into()));
        client
    }

    pub fn without_header(&self, name: &str) -> Client {
        let mut client = self.clone();
        client.headers.retain(|(sent, _)| sent != name);
        client
    }

    /// Fails only if no reply comes.
    pub fn try_send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Result<Reply, ureq::Error> {
        let path = match path.chars().next() {
            Some('/') => path.into(),
            Some(_) => format!("/v1/activities/sign/{path}"),
            None => "/v1/activities/sign".into(),
        };
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let response = match body.as_ref() {
            [] if !matches!(method, "POST" | "PUT" | "PATCH") => self.agent.run(request.body(())?),
            bytes => self.agent.run(request.body(bytes)?),
        };
        let (head, body) = response?.into_parts();
        let body = body.into_with_config().read_to_vec()?;
        Ok(Reply { request: format!("{method} {path}"), status: head.status.as_u16(), headers: head.headers, body })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        match self.try_send(method, path, body) {
            Ok(reply) => reply,
            Err(error) => panic!("no reply to {method} {path}: {error}"),
        }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    #[track_caller]
    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.send("PUT", path, body.to_string())
    }
}

#[must_use = "a reply that nobody looks at hides a failure"]
pub struct Reply {
    pub request: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    #[track_caller]
    fn expect_status(&self, status: u16) {
        assert_eq!(self.status, status, "{} answered {:.2000}", self.request, String::from_utf8_lossy(&self.body));
    }

    /// The header's value, or nothing.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The body of a 200.
    #[track_caller]
    pub fn bytes(&self) -> Vec<u8> {
        self.expect_status(200);
        self.body.clone()
    }

    #[track_caller]
    pub fn text(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes()).unwrap()
    }

    /// Asserts a 200 with these fields.
    #[track_caller]
    pub fn has(&self, fields: Value) {
        self.json().has(fields);
    }

    /// Asserts a well-formed problem, and gives its detail.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> String {
        self.expect_status(status);
        assert_eq!(self.header("content-type"), "application/problem+json", "{}", self.request);
        let problem: Value = serde_json::from_slice(&self.body).unwrap();
        problem.has(serde_json::json!({"status": status, "code": code}));
        assert!(problem["title"].is_string(), "{problem}");
        problem["detail"].as_str().unwrap().into()
    }

    /// A further field of a problem.
    pub fn problem_field(&self, name: &str) -> Value {
        serde_json::from_slice::<Value>(&self.body).unwrap()[name].take()
    }

    /// Asserts a 400 whose detail names `cause`.
    #[track_caller]
    pub fn invalid(&self, cause: &str) {
        let detail = self.problem(400, "invalid_request");
        assert!(detail.contains(cause), "{}: `{cause}` is not named in: {detail}", self.request);
    }
}

pub trait Fields {
    /// Asserts that the object has each of these fields, with exactly this value.
    fn has(&self, fields: Value);
    /// One field of each object in a list, as a list.
    fn column(&self, field: &str) -> Value;
}

impl Fields for Value {
    #[track_caller]
    fn has(&self, fields: Value) {
        for (name, wanted) in fields.as_object().unwrap() {
            assert_eq!(self.get(name), Some(wanted), "`{name}` of {:.2000}", self.to_string());
        }
    }

    #[track_caller]
    fn column(&self, field: &str) -> Value {
        self.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
    }
}
