//! Calls to URLs that came in a request. They must not reach into the network that the service stands in.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, LazyLock, OnceLock},
    time::Duration,
};

use futures_util::{FutureExt, future::BoxFuture};
use ipnet::IpNet;
use reqwest::{Client, Method, RequestBuilder, Url, dns, redirect};

use crate::{
    ledger::{Refusal, WorkspaceName},
    limits,
};

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(3);
const PRIVATE: &str = "it leads to a loopback, link-local or private address";

type Lookup = Arc<dyn Fn(String) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> + Send + Sync>;

fn is_public(address: IpAddr) -> bool {
    static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
        // Of IPv6, all that is not global, and the two tunnels that can carry any IPv4 address.
        "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 \
         198.18.0.0/15 224.0.0.0/3 ::/3 4000::/2 8000::/1 2001::/32 2002::/16"
            .split(' ')
            .map(|range| range.parse().expect("it is a range"))
            .collect()
    });
    match address.to_canonical() {
        // A network with only IPv6 reaches IPv4 through this prefix.
        IpAddr::V6(address) if address.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            is_public(Ipv4Addr::from(address.to_bits() as u32).into())
        }
        address => !NOT_PUBLIC.iter().any(|range| range.contains(&address)),
    }
}

fn address_in(url: &Url) -> Option<IpAddr> {
    url.host_str()?.trim_matches(['[', ']']).parse().ok()
}

/// The client connects to the very addresses that were judged, so a name cannot change its answer in between.
struct Resolver {
    lookup: Lookup,
    allows_private: bool,
}

impl dns::Resolve for Resolver {
    fn resolve(&self, name: dns::Name) -> dns::Resolving {
        let (found, allows_private) = ((self.lookup)(name.as_str().into()), self.allows_private);
        Box::pin(async move {
            let found = found.await?;
            if !allows_private && !found.iter().copied().all(is_public) {
                return Err(PRIVATE.into());
            }
            Ok(Box::new(found.into_iter().map(|address| SocketAddr::new(address, 0))) as dns::Addrs)
        })
    }
}

pub struct Outgoing {
    lookup: Lookup,
    /// `--allow-private-urls` was given.
    allows_private: bool,
    /// The guarded one, and the other. Each is made when it is first used, which reads the system's certificates.
    clients: [OnceLock<Result<Client, String>>; 2],
}

/// The innermost cause, which does not repeat the URL.
pub fn describe(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |cause| cause.source());
    if error.is_timeout() {
        "no answer in time".into()
    } else {
        causes.last().map(ToString::to_string).unwrap_or_default()
    }
}

impl Outgoing {
    pub fn new(allows_private: bool) -> Outgoing {
        let lookup = |name: String| {
            async { Ok(tokio::net::lookup_host((name, 0)).await?.map(|found| found.ip()).collect()) }.boxed()
        };
        Outgoing { lookup: Arc::new(lookup), allows_private, clients: Default::default() }
    }

    pub fn allows_private(&self, workspace: &WorkspaceName) -> bool {
        self.allows_private && workspace.is_default()
    }

    /// For a URL that is about to be stored. A name that does not resolve yet is taken.
    pub async fn check(&self, workspace: &WorkspaceName, text: &str) -> Result<Url, Refusal> {
        let is_usable = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
        };
        let Some(url) = text.parse().ok().filter(|url| is_usable(url) && text.len() <= limits::URL_BYTES) else {
            refuse!(bad_url => "give an http:// or https:// URL of at most {limit} bytes, with no user or password",
                limit = limits::URL_BYTES);
        };
        if self.allows_private(workspace) {
            return Ok(url);
        }
        let host = url.host_str().unwrap_or_default();
        let addresses = match address_in(&url) {
            Some(address) => vec![address],
            None => tokio::time::timeout(LOOKUP_TIMEOUT, (self.lookup)(host.into()))
                .await
                .ok()
                .and_then(Result::ok)
                .unwrap_or_default(),
        };
        refuse_if!(!addresses.into_iter().all(is_public), private_url =>
            "`{host}` is a loopback, link-local or private address, which only --allow-private-urls allows, and only \
             for the workspace `default`", host);
        Ok(url)
    }

    /// It follows no redirect, and goes through no proxy, which would resolve the name itself.
    pub fn request(&self, workspace: &WorkspaceName, method: Method, url: &str) -> Result<RequestBuilder, String> {
        let (url, allows_private) =
            (url.parse::<Url>().map_err(|error| error.to_string())?, self.allows_private(workspace));
        if !allows_private && address_in(&url).is_some_and(|address| !is_public(address)) {
            return Err(PRIVATE.into());
        }
        let client = self.clients[usize::from(allows_private)].get_or_init(|| {
            let resolver = Arc::new(Resolver { lookup: self.lookup.clone(), allows_private });
            let builder = Client::builder().dns_resolver(resolver).redirect(redirect::Policy::none()).no_proxy();
            builder.user_agent(concat!("daybit/", env!("CARGO_PKG_VERSION"))).build().map_err(|error| describe(&error))
        });
        Ok(client.clone()?.request(method, url))
    }
}

#[cfg(test)]
mod tests;
