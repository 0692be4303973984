//! Workspaces on two servers, three replicas, HAProxy and PgBouncer.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{
    NOW,
    dns::NameServer,
    insist,
    load::Load,
    proxy::{KEY, await_ready, port_of},
    servers::{Server, reserve},
};
use crate::{access::with_key, app::eventually, client::Client, prelude::*, workspaces::within};

fn replica(main: &Server, east: &Server, port: u16) -> TestApp {
    let (extra, listen) = (format!("--extra-database=east={}", east.url()), format!("--listen=127.0.0.1:{port}"));
    let flags = ["--admin-key", KEY, "--trusted-proxy=127.0.0.0/8", &extra, &listen];
    TestApp::start(Database::at(&main.url()), Some(NOW), &flags).using_key(KEY)
}

fn schemas(server: &Server) -> Vec<String> {
    server.sql("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'daybit%'")
}

fn try_move(client: &Client, database: &str) -> bool {
    let reply = client.try_send("POST", "/v1/workspaces/chess/move", json!({"database": database}).to_string());
    reply.is_ok_and(|reply| {
        assert!([200, 502, 503].contains(&reply.status), "{}", String::from_utf8_lossy(&reply.body));
        reply.status == 200
    })
}

#[test]
#[ignore = "needs PostgreSQL, PgBouncer and HAProxy"]
fn each_part_is_killed_in_turn_while_a_workspace_moves_under_load() {
    let (mut main, mut east, names) = (Server::postgres(), Server::postgres(), NameServer::start());
    let mut pooler = east.pgbouncer();
    let mut apps = [(); 3].map(|()| replica(&main, &pooler, 0));
    let ports = apps.each_ref().map(port_of);
    let mut haproxy = Server::haproxy(&ports, &names);
    let proxy = await_ready(&haproxy);
    apps[0].put("/v1/workspaces/chess", json!({})).json();
    let admin = within(&apps[0], "chess");
    admin.put("", json!({"feed_days": 1})).json();
    let cursor = admin.get("feed").json()["next"].as_str().unwrap().to_string();
    let secret = admin.post("/v1/keys", json!({"name": "app", "role": "write"})).json()["secret"].take();
    let player = |client: &Client| with_key(&Client::new(&client.url), secret.as_str().unwrap());
    let load = Load::through(&[player(&proxy)]);

    for part in ["replica 0", "replica 1", "replica 2", "HAProxy", "PgBouncer", "east", "main"] {
        load.goes_on(&format!("before {part} is killed"));
        let (moves, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
        let index = part.strip_prefix("replica ").map(|index| index.parse::<usize>().unwrap());
        let mover = index.map_or(proxy.clone(), |index| apps[index].client.clone());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    moves.fetch_add(try_move(&mover, ["east", "main"][moves.load(Relaxed) % 2]).into(), Relaxed);
                }
            });
            let _stop = Setting(&is_over);
            eventually("two moves", || (moves.load(Relaxed) >= 2).then_some(()));
            // The mover spends nearly all its time inside a move, and this lands anywhere in it.
            std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(..300)));
            match (index, part) {
                (Some(index), _) => apps[index].kill(),
                (_, "HAProxy") => haproxy.crash(),
                (_, "PgBouncer") => pooler.crash(),
                (_, "east") => east.crash(),
                _ => main.crash(),
            }
        });
        match (index, part) {
            (Some(index), _) => {
                let _port = reserve(ports[index]);
                apps[index] = replica(&main, &pooler, ports[index]);
            }
            (_, "HAProxy") => haproxy.spawn(),
            (_, "PgBouncer") => pooler.start(),
            (_, "east") => east.start(),
            _ => main.start(),
        }
    }
    load.goes_on("at the end");
    load.verify_through(&apps.each_ref().map(|app| player(app)));
    let (mut told, mut after) = (0, cursor);
    loop {
        let page = insist(&player(&apps[1]), "GET", &format!("feed?limit=10000&after={after}"));
        let Some(entries) = Some(page["entries"].as_array().unwrap().len()).filter(|count| *count > 0) else { break };
        (told, after) = (told + entries, page["next"].as_str().unwrap().into());
    }
    insist(&player(&apps[2]), "GET", "stats").has(json!({"today": told}));
    eventually("the old copies to go", || (schemas(&main).len() + schemas(&east).len() == 1).then_some(()));
}

struct Setting<'a>(&'a AtomicBool);

impl Drop for Setting<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn reads_go_on_through_moves_on_every_replica_and_are_never_stale() {
    let (main, east) = (Server::postgres(), Server::postgres());
    let apps = [(); 2].map(|()| replica(&main, &east, 0));
    apps[0].put("/v1/workspaces/chess", json!({})).json();
    let (signed, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    std::thread::scope(|scope| {
        for app in &apps {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    let before = signed.load(Relaxed) as u64;
                    assert!(within(app, "chess").get("stats").json()["today"].as_u64() >= Some(before));
                }
            });
        }
        let _stop = Setting(&is_over);
        for (user, database) in ["east", "main", "east", "main"].into_iter().enumerate() {
            assert!(try_move(&apps[user % 2], database));
            within(&apps[user % 2], "chess").post(&format!("users/{user}/sign-in"), json!({})).json();
            signed.fetch_add(1, Relaxed);
        }
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_is_down_or_a_workspace_that_is_locked_or_damaged_stops_no_other() {
    let (mut main, mut east) = (Server::postgres(), Server::postgres());
    let app = replica(&main, &east, 0);
    let sign_in = |name: &str| within(&app, name).post(&format!("users/{}/sign-in", fastrand::u32(..)), json!({}));
    let places =
        [("chess", "east"), ("locked", "east"), ("damaged", "east"), ("farm", "main")].map(|(name, database)| {
            app.put(&format!("/v1/workspaces/{name}"), json!({"database": database})).json()["place"].take()
        });
    let [_, locked, damaged, _] = places.each_ref().map(|place| place.as_str().unwrap());
    east.sql(&format!("UPDATE {damaged}.journal SET hash = 7"));
    sign_in("damaged").problem(503, "storage_unavailable");
    sign_in("locked").json();
    std::thread::scope(|scope| {
        let lock = format!("BEGIN; LOCK {locked}.locks; SELECT pg_sleep(60)");
        scope.spawn(|| crate::database::execute(&east.url(), &{ lock }));
        east.await_row("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
        let waiting = scope.spawn(|| sign_in("locked").problem(503, "storage_unavailable"));
        while !waiting.is_finished() {
            sign_in("chess").json();
        }
        east.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    });

    main.crash();
    eventually("the outage to show", || (app.get("stats").status == 503).then_some(()));
    sign_in("chess").json();
    app.get("/readyz").json();
    app.get("/readyz?default_only=true").problem(503, "storage_unavailable");
    east.crash();
    sign_in("chess").problem(503, "storage_unavailable");
    eventually("no workspace to be left", || (app.get("/readyz").status == 503).then_some(()));
    main.start();
    insist(&within(&app, "farm"), "POST", "users/1/sign-in");
    let listed = insist(&app, "GET", "/v1/workspaces")["workspaces"].column("size_bytes");
    assert_eq!(Vec::from_iter(listed.as_array().unwrap().iter().map(Value::is_u64)), [true, false, false, true, false]);

    app.delete("/v1/workspaces/chess").problem(503, "storage_unavailable");
    within(&app, "chess").get("stats").problem(404, "unknown_workspace");
    east.start();
    eventually("its data to follow", || (schemas(&east).len() == 2).then_some(()));
}

#[test]
#[ignore = "needs PostgreSQL and HAProxy"]
fn the_proxy_keeps_a_workspace_on_two_replicas_by_its_header_or_its_key() {
    let (main, names) = (Server::postgres(), NameServer::start());
    let apps = [(); 3].map(|()| replica(&main, &main, 0));
    let haproxy = Server::haproxy(&apps.each_ref().map(port_of), &names);
    let proxy = await_ready(&haproxy);
    eventually("all replicas to be found", || {
        proxy.get("stats").json();
        apps.iter().all(|app| app.get("/metrics").text().contains("/stats")).then_some(())
    });
    let holders =
        |name| apps.each_ref().map(|app| app.get("/metrics").text().contains(&format!("workspace=\"{name}\"")));
    let pairs = ["chess", "farm", "shop", "gym"].map(|name| {
        proxy.put(&format!("/v1/workspaces/{name}"), json!({})).json();
        let key = eventually("the backend", || {
            Some(within(&proxy, name).post("/v1/keys", json!({"name": "app", "role": "read"})))
                .filter(|reply| reply.status == 200)
        })
        .json();
        for client in [within(&proxy, name), with_key(&Client::new(&proxy.url), key["secret"].as_str().unwrap())] {
            (0..20).for_each(|_| drop(client.get("stats").json()));
        }
        holders(name)
    });
    assert!(pairs.iter().all(|pair| pair.iter().filter(|holds| **holds).count() == 2), "{pairs:?}");
    assert_ne!(pairs, [pairs[0]; 4]);
}
