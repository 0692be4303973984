//! Calls a running service.

use std::{net::IpAddr, path::PathBuf, sync::OnceLock, time::Duration};

use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Deserialize;
use ureq::{
    Agent, AsSendBody, Body,
    http::{Method, Request, Uri},
    tls::{RootCerts, TlsConfig},
};

use crate::{access::shown_url, ledger::WorkspaceName};

/// The body of an error reply. A caller that acts on the cause finds it with `anyhow::Error::downcast_ref`.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{detail} ({code})")]
pub struct ServiceProblem {
    code: String,
    detail: String,
    #[serde(default)]
    pub bad_rows: Vec<serde_json::Value>,
}

impl ServiceProblem {
    /// True if a set was asked for in a raw format, and holds ids that are not numbers.
    pub fn is_not_numeric(&self) -> bool {
        self.code == "not_numeric"
    }
}

#[derive(Args)]
pub struct Client {
    /// The service to call
    #[arg(long, env = "DAYBIT_URL", default_value = "http://127.0.0.1:8080", hide_env_values = true)]
    url: String,
    /// A file that holds the key. The variable DAYBIT_KEY may hold it instead
    #[arg(long, env = "DAYBIT_KEY_FILE", value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// The workspace, for an admin key of the flags or with no keys set. A stored key selects its own
    #[arg(long, env = "DAYBIT_WORKSPACE", value_name = "NAME")]
    workspace: Option<WorkspaceName>,
    #[arg(skip)]
    agent: OnceLock<Agent>,
}

fn is_local(url: &str) -> bool {
    let Ok(url) = url.parse::<Uri>() else { return false };
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

impl Client {
    fn key(&self) -> Result<Option<String>> {
        let read =
            |path: &PathBuf| std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
        let key = self.key_file.as_ref().map(read).transpose()?.or_else(|| std::env::var("DAYBIT_KEY").ok());
        Ok(key.map(|key| key.trim_start_matches('\u{feff}').trim().to_string()).filter(|key| !key.is_empty()))
    }

    fn agent(&self) -> &Agent {
        self.agent.get_or_init(|| {
            let config = Agent::config_builder().http_status_as_error(false).max_redirects(0);
            let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
            // A proxy that the environment names is for the outside world, and could not reach this machine's service.
            let proxy = ureq::Proxy::try_from_env().filter(|_| !is_local(&self.url));
            config.timeout_connect(Some(Duration::from_secs(10))).tls_config(tls).proxy(proxy).build().into()
        })
    }

    /// `/readyz` takes no workspace.
    pub fn check_health(&self) -> Result<()> {
        self.get(if self.workspace.is_some() { "/v1/service" } else { "/readyz" }, &[]).map(drop)
    }

    pub fn get(&self, path: &str, query: &[(&str, String)]) -> Result<Body> {
        self.send(Method::GET, path, query, ())
    }

    /// The reply's body. Any status but 200 is an error, which is a `ServiceProblem` if the service explained it.
    pub fn send(&self, method: Method, path: &str, query: &[(&str, String)], body: impl AsSendBody) -> Result<Body> {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
        let url = format!("{}{path}?{query}", self.url.trim_end_matches('/'));
        let mut request = Request::builder().method(method).uri(url.trim_end_matches('?'));
        if let Some(key) = self.key()? {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        if let Some(workspace) = &self.workspace {
            request = request.header("daybit-workspace", workspace.as_str());
        }
        let request = request.body(body).context("--url or the key is malformed")?;
        let reply =
            self.agent().run(request).with_context(|| format!("no answer from daybit at {}", shown_url(&self.url)))?;
        let (status, mut body) = (reply.status(), reply.into_body());
        if status == 200 {
            return Ok(body);
        }
        match body.read_json::<ServiceProblem>() {
            Ok(problem) => Err(problem.into()),
            Err(_) => bail!("{} answered {status}", shown_url(&self.url)),
        }
    }
}
