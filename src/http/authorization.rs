//! Decides whether a request may go ahead: its bearer key, and the checks that keep other sites' pages out.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName, Uri, header, uri::Authority};

use super::problem::Problem;
use crate::access::{Keys, Scope};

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
    /// The names, besides `localhost` and addresses, under which requests need no key. `None` allows any.
    pub keyless_hosts: Option<Vec<String>>,
}

/// A header that is present but not ASCII reads as empty, so that it fails the checks instead of skipping them.
fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl AccessPolicy {
    /// The scope of the request's key, if it has a valid one.
    fn scope_of_bearer_key(&self, headers: &HeaderMap) -> Option<Scope> {
        let (scheme, key) = header_text(headers, header::AUTHORIZATION)?.split_once(' ')?;
        if !scheme.eq_ignore_ascii_case("bearer") {
            return None;
        }
        self.keys.scope_of(key.trim().as_bytes())
    }

    /// What the caller may do on the JSON API.
    pub fn scope_of_caller(&self, headers: &HeaderMap) -> Scope {
        if self.keys.is_empty() { Scope::Admin } else { self.scope_of_bearer_key(headers).unwrap_or(Scope::Public) }
    }

    /// Refuses a request that may not call a route of this kind, which needs the scope `needed`.
    pub fn authorize(&self, headers: &HeaderMap, needed: Scope, kind: RouteKind) -> Result<(), Problem> {
        if needed == Scope::Public {
            return Ok(());
        }
        let is_classic = kind == RouteKind::Classic;
        let needs_no_key = self.keys.is_empty() || (self.keyless_classic && is_classic && needed < Scope::Admin);
        match self.scope_of_bearer_key(headers) {
            Some(scope) if scope >= needed => {}
            _ if needs_no_key => self.check_host(headers)?,
            Some(scope) => {
                return Err(Problem::forbidden(format!("a key of kind `{scope}` cannot do this: use `{needed}`")));
            }
            None => return Err(Problem::new(401, "unauthorized", "send a valid key as `Authorization: Bearer KEY`")),
        }
        if needed > Scope::Read && is_cross_site(headers, needs_no_key && is_classic) {
            return Err(Problem::forbidden("a page from another site cannot change anything"));
        }
        Ok(())
    }

    /// Guards keyless requests against DNS rebinding: a page can point its own site's name at this machine, and the
    /// browser then treats the service as that page's origin. The `Host` header still shows the foreign name.
    fn check_host(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let (Some(allowed), Some(host)) = (&self.keyless_hosts, header_text(headers, header::HOST)) else {
            return Ok(());
        };
        let name = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
        let is_local = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case("localhost"));
        if is_local || allowed.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        Err(Problem::forbidden(format!("the Host `{name:.100}` needs a key, or --allow-host")))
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
