//! A page from another site cannot make a browser change anything, nor read a keyless service under its own name.

use crate::{
    access::{Kind, operations, with_key},
    client::Client,
    prelude::*,
};

const NOW: &str = "2025-03-12T10:00:00Z";

fn with_headers(client: &Client, headers: &[(&str, &str)]) -> Client {
    headers.iter().fold(client.clone(), |client, (name, value)| client.with_header(name, value))
}

#[test]
fn every_write_from_another_site_is_refused_with_or_without_a_key() {
    let foreign = [
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("origin", "https://other.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
    ];
    for flags in [&[][..], &["--admin-key=k"]] {
        let app = TestApp::start(Database::fresh(), Some(NOW), flags);
        let admin = with_key(&app, "k");
        let before = admin.get("/v1/backup").bytes();
        for (method, path, _) in operations().into_iter().filter(|(.., needed)| *needed > Kind::Read) {
            for (name, value) in foreign {
                let reply = admin.with_header(name, value).send(&method, &path, "");
                assert!(reply.problem(403, "forbidden").contains("another site"));
            }
        }
        assert!(admin.get("/v1/backup").bytes() == before);
    }
}

#[test]
fn an_image_or_a_link_cannot_sign_anyone_in_by_a_classic_get() {
    // Over plain HTTP to a name, a browser sends no `Sec-Fetch-Site`, and a page can turn `Referer` off.
    let browser = [("user-agent", "Mozilla/5.0"), ("accept-language", "en")];
    for flags in [&[][..], &["--admin-key=k", "--keyless-classic"]] {
        let app = TestApp::start(Database::fresh(), Some(NOW), flags);
        for headers in [&[("sec-fetch-site", "cross-site")][..], &[("referer", "http://other.example/")], &browser] {
            with_headers(&app, headers).get("/redis/bit/sign/1").problem(403, "forbidden");
            assert!([401, 403].contains(&with_headers(&app, headers).get("/redis/bit/init").status));
        }
        with_key(&app, "k").get("users?from=2025-01-01").has(json!({"count": 0}));
        let typed_into_the_address_bar = with_headers(&app, &browser).with_header("sec-fetch-site", "none");
        assert_eq!(typed_into_the_address_bar.get("/redis/bit/sign/1").text(), "签到成功");
    }
}

#[test]
fn the_services_own_pages_may_write() {
    let app = TestApp::at(NOW);
    for (user, header) in [("sec-fetch-site", "same-origin"), ("origin", &app.url)].into_iter().enumerate() {
        with_headers(&app, &[header]).post(&format!("users/{user}/sign-in"), json!({})).has(json!({"first": true}));
    }
}

#[test]
fn no_reply_lets_another_site_read_it() {
    let app = TestApp::at(NOW);
    let page = app.with_header("origin", "https://other.example").with_header("access-control-request-method", "PUT");
    for reply in [page.get("stats"), page.send("OPTIONS", "", "")] {
        assert_eq!(reply.header("access-control-allow-origin"), "");
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
    }
}

#[test]
fn a_keyless_service_refuses_a_foreign_host_on_every_operation() {
    let app = TestApp::at(NOW);
    let rebound = with_headers(&app, &[("host", "other.example:8080"), ("sec-fetch-site", "same-origin")]);
    for (method, path, _) in operations().into_iter().filter(|(.., needed)| *needed > Kind::None) {
        assert!(rebound.send(&method, &path, "").problem(403, "forbidden").contains("--allow-host"));
    }
    for host in ["localhost.other.example", "127.0.0.1.other.example", "notlocalhost"] {
        app.with_header("host", host).get("stats").problem(403, "forbidden");
    }
    for host in ["localhost", "LOCALHOST:8080", "app.localhost:80", "127.0.0.1", "[::1]", "[::1]:8080"] {
        app.with_header("host", host).get("stats").json();
    }
}

#[test]
fn a_key_or_allow_host_admits_another_host() {
    let flags = ["--read-key=k", "--keyless-classic", "--allow-host=a.example,b.example"];
    let app = TestApp::start(Database::fresh(), Some(NOW), &flags);
    app.with_header("host", "B.example:8080").get("/redis/bit/todayCount").text();
    let other = app.with_header("host", "c.example");
    other.get("/redis/bit/todayCount").problem(403, "forbidden");
    with_key(&other, "k").get("/redis/bit/todayCount").text();
}
