//! `allow_from`, and whose word is taken for a caller's address.

use super::guarded;
use crate::{prelude::*, redis_port::connect};

#[test]
fn without_a_trusted_proxy_the_peer_counts_whatever_it_claims() {
    let app = guarded(&[]);
    let [near, far] =
        ["127.0.0.0/8", "192.0.2.7"].map(|range| app.make_key(json!({"role": "read", "allow_from": [range]})));
    near.with_header("x-forwarded-for", "192.0.2.7").get("/metrics").text();
    far.with_header("x-forwarded-for", "192.0.2.7").get("stats").problem(403, "forbidden");
    connect(&app)
        .expect(&format!("AUTH {} => NOPERM…\nDBSIZE => NOAUTH…\nAUTH {} => OK\nDBSIZE => 0", far.secret, near.secret));
}

#[test]
fn behind_a_trusted_proxy_the_last_untrusted_address_counts() {
    let app = guarded(&["--trusted-proxy=127.0.0.1", "--trusted-proxy=198.51.100.0/24"]);
    let key = app.make_key(json!({"role": "read", "allow_from": ["192.0.2.0/24", "2001:db8::/32"]}));
    for (list, status) in [
        ("192.0.2.7", 200),
        ("2001:db8::1", 200),
        ("203.0.113.1, 192.0.2.7, 198.51.100.1", 200),
        ("192.0.2.7, 203.0.113.1", 403),
        ("192.0.2.7, unknown", 403),
    ] {
        assert_eq!(key.with_header("x-forwarded-for", list).get("stats").status, status, "{list}");
    }
    key.get("stats").problem(403, "forbidden");
}
