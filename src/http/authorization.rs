//! Decides whether a request may go ahead: its bearer key, and the checks that keep out other sites' pages and
//! a proxy's callers.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName, Uri, header, uri::Authority};

use super::{
    address::{caller_address, proxy_mark},
    problem::Problem,
    request_scope,
};
use crate::{
    access::{Caller, Denied, Keys, Presented, Scope},
    engine::Engine,
    ledger::{
        WorkspaceName,
        access::{addresses::AddressRange, stored_key::Role},
    },
};

/// Which conventions a route follows.
#[derive(Clone, Copy, PartialEq)]
pub enum RouteKind {
    /// It changes nothing on a `GET`, and refuses query parameters that it does not describe.
    Standard,
    /// It copies a route of the usual Redis sign-in controller. It may write on a `GET`, it ignores its query, and
    /// `--keyless-classic` opens it unless it needs an admin key.
    Classic,
}

/// Who may call the routes.
pub struct AccessPolicy {
    pub keys: Keys,
    /// Whether classic routes may be called without a key although keys are set.
    pub keyless_classic: bool,
    /// The names, besides `localhost` and loopback addresses, under which requests need no key. `None` allows any.
    pub keyless_hosts: Option<Vec<String>>,
    /// The peers whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<AddressRange>,
}

/// A header that is present but not ASCII reads as empty, so that it fails the checks instead of skipping them.
fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl AccessPolicy {
    pub fn presented_key(&self, headers: &HeaderMap) -> Presented {
        let credentials = header_text(headers, header::AUTHORIZATION).and_then(|text| text.split_once(' '));
        let bearer = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        bearer.map_or(Presented::Unknown, |(_, key)| self.keys.recognize(key.trim().as_bytes()))
    }

    /// `None` if it cannot be told.
    pub fn caller_address(&self, headers: &HeaderMap) -> Option<IpAddr> {
        caller_address(request_scope::peer()?, headers, &self.trusted_proxies)
    }

    /// True if anybody may call such a route, whatever key they send.
    pub fn is_open_to_old_clients(&self, needed: Scope, kind: RouteKind, workspace: &WorkspaceName) -> bool {
        self.keyless_classic && workspace.is_default() && kind == RouteKind::Classic && needed != Scope::Admin
    }

    /// Refuses a request that may not call a route of this kind, which needs the scope `needed`. `caller` is `None`
    /// without a valid key.
    pub fn authorize(
        &self,
        caller: Option<Caller>,
        headers: &HeaderMap,
        needed: Scope,
        kind: RouteKind,
        engine: &Engine,
    ) -> Result<Caller, Problem> {
        let is_open = self.is_open_to_old_clients(needed, kind, &engine.workspace);
        let (caller, needs_no_key) = match caller.map(|caller| caller.check_scope(needed).map(|()| caller)) {
            Some(Ok(caller)) => (caller, is_open),
            Some(Err(denied)) if !is_open => return Err(denied.into()),
            None if !is_open && !self.keys.are_not_needed(engine) => return Err(Denied::UnknownKey.into()),
            _ => self.check_keyless(headers).map(|()| (Caller::Unrestricted(Role::Admin), true))?,
        };
        let is_for_pages = caller.restrictions().user.is_some();
        if needed.least_role() > Some(Role::Read)
            && !is_for_pages
            && is_cross_site(headers, needs_no_key && kind == RouteKind::Classic)
        {
            refuse!(Forbidden::cross_site => "a page from another site cannot change anything");
        }
        Ok(caller)
    }

    /// Refuses a request with no key that may be a stranger's. A proxy brings those to a loopback address too, so its
    /// requests pass only if a flag says that keyless callers from elsewhere are expected.
    pub fn check_keyless(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let expects_proxy =
            self.keys.allows_no_key() || self.keyless_hosts.as_ref().is_some_and(|names| !names.is_empty());
        if !expects_proxy && let Some(name) = proxy_mark(request_scope::peer(), headers) {
            let remedy = if self.keys.is_empty() { "set --admin-key" } else { "send one" };
            let why = refusal!(Forbidden::proxy_needs_key =>
                "`{header:.100}` shows that this request came through a proxy, so it needs a key", header = name);
            let ways_in = "To let the proxy's callers in without one, set --allow-host or --no-auth";
            return Err(why.reworded(|why| format!("{why}: {remedy}. {ways_in}")).into());
        }
        if !expects_proxy && request_scope::peer().is_some_and(|peer| peer.is_of_another_account) {
            refuse!(Forbidden::account_needs_key =>
                "with no key set, the service answers only programs of its own account, and this request is of \
                 another, such as a proxy's: set --admin-key, or --no-auth to let everybody in");
        }
        self.check_host(headers, expects_proxy)
    }

    /// Guards keyless requests against DNS rebinding: a page can point its own site's name at this machine, and the
    /// browser then treats the service as that page's origin. The `Host` header still shows the foreign name.
    /// An address that is not a loopback one shows a proxy that passes `Host` on and adds nothing, as HAProxy does.
    fn check_host(&self, headers: &HeaderMap, expects_proxy: bool) -> Result<(), Problem> {
        let (Some(allowed), Some(host)) = (&self.keyless_hosts, header_text(headers, header::HOST)) else {
            return Ok(());
        };
        let name = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>().map(|address| address.to_canonical());
        let is_local = address.is_ok_and(|address| expects_proxy || address.is_loopback() || address.is_unspecified())
            || name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case("localhost"));
        if is_local || allowed.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        refuse!(Forbidden::host_needs_key => "the Host `{host:.100}` needs a key, or --allow-host", host = name)
    }
}

/// True if a browser sent this request for a page of another origin.
/// `may_come_from_link` says that the route writes on a keyless `GET`, so a mere link or image could call it.
fn is_cross_site(headers: &HeaderMap, may_come_from_link: bool) -> bool {
    if let Some(site) = header_text(headers, HeaderName::from_static("sec-fetch-site")) {
        return !matches!(site, "same-origin" | "none");
    }
    // Browsers send `Sec-Fetch-Site` only to HTTPS and loopback addresses, so elsewhere the older headers decide.
    let source = header_text(headers, header::ORIGIN)
        .or_else(|| header_text(headers, header::REFERER).filter(|_| may_come_from_link));
    match source {
        Some(source) => {
            let source = source.parse::<Uri>().ok().and_then(|uri| uri.into_parts().authority);
            source.is_none()
                || source != header_text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok())
        }
        // A page can hide where a `GET` comes from, but not that a browser sent it.
        None => {
            may_come_from_link
                && headers.contains_key(header::ACCEPT_LANGUAGE)
                && header_text(headers, header::USER_AGENT).is_some_and(|agent| agent.starts_with("Mozilla/"))
        }
    }
}
