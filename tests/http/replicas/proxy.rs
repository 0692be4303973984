//! The proxy's configuration in `deploy/`, on a real HAProxy.

use super::{
    dns::NameServer,
    servers::{Server, reserve},
};
use crate::{access::with_key, app::eventually, client::Client, prelude::*, terminals::simulator::Simulator};

pub const KEY: &str = "secret-a";

/// With a key and a trusted proxy, as in `compose.yaml`.
fn replica(database: Database) -> TestApp {
    TestApp::start(database, Some(super::NOW), &["--admin-key", KEY, "--trusted-proxy=127.0.0.0/8"]).using_key(KEY)
}

pub fn port_of(app: &TestApp) -> u16 {
    app.url.rsplit(':').next().unwrap().parse().unwrap()
}

pub fn await_ready(haproxy: &Server) -> Client {
    let proxy = Client::new(&format!("http://127.0.0.1:{}", haproxy.port));
    eventually("the proxy to start", || proxy.try_send("GET", "/readyz", "").ok()?.status.eq(&200).then_some(()));
    with_key(&proxy, KEY)
}

#[test]
#[ignore = "needs HAProxy"]
fn the_proxy_reaches_a_replica_whose_name_has_an_ipv6_address_too() {
    let (app, names) = (replica(Database::fresh()), NameServer::start());
    let haproxy = Server::haproxy(&[port_of(&app); 3], &names);
    await_ready(&haproxy).send("POST", "users/1/sign-in", "").has(json!({"first": true}));
}

#[test]
#[ignore = "needs HAProxy"]
fn the_proxy_tells_its_peers_address_but_not_that_of_a_proxy_before_it() {
    let (app, names) = (replica(Database::fresh()), NameServer::start());
    let haproxy = Server::haproxy(&[port_of(&app); 3], &names);
    let key = app.make_key(json!({"role": "read", "allow_from": ["127.0.0.1", "192.0.2.7"]}));
    let proxy = await_ready(&haproxy);
    with_key(&proxy, &key.secret).get("stats").json();
    for name in ["x-forwarded-for", "forwarded", "x-real-ip", "via"] {
        proxy.with_header(name, "192.0.2.7").get("stats").json();
        with_key(&proxy, &key.secret).with_header(name, "192.0.2.7").get("stats").problem(403, "forbidden");
    }
}

#[test]
#[ignore = "needs HAProxy"]
fn a_terminal_behind_the_proxy_sets_its_clock() {
    let (app, names) = (replica(Database::fresh()), NameServer::start());
    let haproxy = Server::haproxy(&[port_of(&app); 3], &names);
    app.put("/v1/terminals/GATE", json!({"activity": "sign", "allow_from": ["127.0.0.1"], "time_zone": "UTC"})).json();
    let mut terminal = Simulator::new("GATE");
    terminal.shake_hands(&await_ready(&haproxy));
    assert_eq!(terminal.clock, app.now().naive_utc());
}

#[test]
#[ignore = "needs PostgreSQL and HAProxy"]
fn the_proxy_serves_while_any_replica_does_and_then_answers_as_one_would() {
    let (postgres, names) = (Server::postgres(), NameServer::start());
    let mut apps = [(); 2].map(|()| replica(Database::at(&postgres.url())));
    let ports = apps.each_ref().map(port_of);
    let haproxy = Server::haproxy(&ports, &names);
    let proxy = await_ready(&haproxy);
    let has_served = |app: &TestApp| app.get("/metrics").text().contains("/stats");
    eventually("both replicas to be found", || {
        proxy.get("stats").json();
        apps.iter().all(has_served).then_some(())
    });
    let sign_in = |user: usize| proxy.send("POST", &format!("users/{user}/sign-in"), "");

    (1..=20).for_each(|user| sign_in(user).has(json!({"rank": user})));
    assert!(apps.iter().all(|app| app.get("/metrics").text().contains("/sign-in")), "a replica got no request");

    apps[0].terminate();
    let _first = reserve(ports[0]);
    (21..=40).for_each(|user| sign_in(user).has(json!({"rank": user})));

    apps[1].terminate();
    let _second = reserve(ports[1]);
    let refusal = sign_in(41);
    refusal.problem(503, "storage_unavailable");
    assert_eq!(refusal.header("retry-after"), "1");
}
