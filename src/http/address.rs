//! Whether a request came through a proxy, and the caller's address, which then is not the peer's.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, Version, header};

use crate::ledger::access::addresses::AddressRange;

/// The other end of a connection.
#[derive(Clone, Copy)]
pub struct Peer {
    pub address: IpAddr,
    /// The service has no key, and this is a program of another account on its machine.
    pub is_of_another_account: bool,
    /// Of the request at hand.
    pub version: Version,
}

/// What gives away a proxy, a tunnel or a CDN, if anything in the request does.
pub fn proxy_mark(peer: Option<Peer>, headers: &HeaderMap) -> Option<&str> {
    // A bare `proxy_pass` of nginx adds no header of its own, and puts the service's address in `Host`. But it speaks
    // HTTP/1.0, and asks to close, which that version does anyway. ApacheBench does not ask. Old devices do, from afar.
    let is_like_nginx = peer
        .is_some_and(|peer| peer.version == Version::HTTP_10 && peer.address.to_canonical().is_loopback())
        && headers.get(header::CONNECTION).is_some_and(|wish| !wish.as_bytes().eq_ignore_ascii_case(b"keep-alive"));
    proxy_header(headers).or(is_like_nginx.then_some("Connection: close in HTTP/1.0"))
}

fn proxy_header(headers: &HeaderMap) -> Option<&str> {
    // The endings cover each maker's own, such as `CF-Connecting-IP`, `True-Client-IP` and `X-Envoy-External-Address`.
    const ENDINGS: [&str; 6] =
        ["-real-ip", "-client-ip", "-clientip", "-connecting-ip", "-external-address", "-viewer-address"];
    headers.keys().map(|name| name.as_str()).find(|name| {
        matches!(*name, "via" | "cdn-loop" | "client-ip" | "forwarded" | "forwarded-for")
            || name.starts_with("x-forwarded")
            || name.starts_with("x-original-")
            || ENDINGS.iter().any(|ending| name.ends_with(ending))
    })
}

/// Each proxy adds its own peer to `X-Forwarded-For`, and a caller can write anything before that. So the caller is the
/// last address there that is not trusted. `None` if that cannot be read, or if the peer is a proxy that is not trusted
/// or does not send the header. Its own address must not pass for its callers'.
pub fn caller_address(peer: Peer, headers: &HeaderMap, trusted_proxies: &[AddressRange]) -> Option<IpAddr> {
    if proxy_mark(Some(peer), headers).is_some()
        && !(AddressRange::any_holds(trusted_proxies, peer.address) && headers.contains_key("x-forwarded-for"))
    {
        return None;
    }
    let lists = headers.get_all("x-forwarded-for").into_iter().map(|list| list.as_bytes());
    let (mut earlier, mut address) = (lists.flat_map(|list| list.split(|byte| *byte == b',')), peer.address);
    while AddressRange::any_holds(trusted_proxies, address)
        && let Some(text) = earlier.next_back()
    {
        let text = str::from_utf8(text).ok()?.trim();
        address = text.parse().or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok()?;
    }
    Some(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peer_at(address: &str, version: Version) -> Peer {
        Peer { address: address.parse().unwrap(), is_of_another_account: false, version }
    }

    fn address(peer: &str, lists: &[&str]) -> Option<String> {
        let mut headers = HeaderMap::new();
        lists.iter().for_each(|list| _ = headers.append("x-forwarded-for", list.parse().unwrap()));
        let peer = peer_at(peer, Version::HTTP_11);
        caller_address(peer, &headers, &["10.0.0.0/8".parse().unwrap()]).map(|found| found.to_string())
    }

    #[test]
    fn only_a_trusted_peer_is_believed() {
        assert_eq!(address("192.0.2.9", &["192.0.2.1"]), None);
        assert_eq!(address("192.0.2.9", &[]).unwrap(), "192.0.2.9");
        assert_eq!(address("10.0.0.1", &["192.0.2.1"]).unwrap(), "192.0.2.1");
        assert_eq!(address("::ffff:10.0.0.1", &["[2001:db8::1]:443"]).unwrap(), "2001:db8::1");
        assert_eq!(address("10.0.0.1", &[]).unwrap(), "10.0.0.1");
    }

    #[test]
    fn an_old_device_is_not_taken_for_nginx() {
        let headers = HeaderMap::from_iter([(header::CONNECTION, "close".parse().unwrap())]);
        let is_known = |peer: &str| caller_address(peer_at(peer, Version::HTTP_10), &headers, &[]).is_some();
        assert_eq!(["192.0.2.9", "127.0.0.1", "::ffff:127.0.0.1"].map(is_known), [true, false, false]);
    }

    #[test]
    fn what_the_caller_wrote_before_their_own_address_is_passed_over() {
        assert_eq!(address("10.0.0.1", &["junk, 192.0.2.7", "192.0.2.1, 10.0.0.2"]).unwrap(), "192.0.2.1");
        assert_eq!(address("10.0.0.1", &["192.0.2.1, unknown"]), None);
    }
}
