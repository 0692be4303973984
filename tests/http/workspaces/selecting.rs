//! Which workspace a key, a header or a terminal reaches.

use super::{deployment, holder_of, secret_of, sign_in, within};
use crate::{
    client::Client,
    prelude::*,
    redis_port::{connect, connect_with_key},
    terminals::simulator::Simulator,
};

fn reached_by(client: &Client) -> Value {
    client.get("/v1/service").json()["workspace"].take()
}

#[test]
fn a_stored_key_selects_its_own_and_only_the_flags_admin_key_names_another() {
    let app = deployment(&["--write-key=writer"]);
    let secret = secret_of(&app, "chess", "admin");
    assert!(secret.starts_with("dbk_chess_"));
    let (own, writer) = (holder_of(&app, &secret), holder_of(&app, "writer"));
    assert_eq!([&own, &within(&own, "chess"), &within(&app, "chess")].map(reached_by), ["chess"; 3]);
    assert_eq!([&writer, &within(&writer, "default"), &app].map(reached_by), ["default"; 3]);
    for (client, name) in
        [(&own, "farm"), (&own, "default"), (&own, "nowhere"), (&writer, "chess"), (&writer, "nowhere")]
    {
        within(client, name).get("stats").problem(403, "forbidden");
    }
    for name in ["nowhere", "Chess", "", "../chess"] {
        within(&app, name).get("stats").problem(404, "unknown_workspace");
    }
    within(&app, "chess").with_header("daybit-workspace", "farm").get("stats").problem(404, "unknown_workspace");
    for forged in ["dbk_farm_", "dbk_nowhere_", "dbk_default_", "dbk_"].map(|start| secret.replace("dbk_chess_", start))
    {
        holder_of(&app, &forged).get("stats").problem(401, "unauthorized");
    }
    for name in ["chess", "nowhere"] {
        within(&Client::new(&app.url), name).get("stats").problem(401, "unauthorized");
    }
}

#[test]
fn with_no_keys_the_header_selects_one_and_keyless_classic_opens_only_default() {
    let open = TestApp::at("2025-03-12T10:00:00Z");
    open.put("/v1/workspaces/chess", json!({})).json();
    sign_in(&within(&open, "chess"), "ana");
    open.stats().has(json!({"today": 0}));
    within(&open, "chess").with_header("via", "a proxy").get("stats").problem(403, "forbidden");

    let app = deployment(&["--keyless-classic"]);
    within(&Client::new(&app.url), "chess").get("/redis/bit/sign/1").problem(401, "unauthorized");
    holder_of(&app, &secret_of(&app, "chess", "read")).get("/redis/bit/sign/1").problem(403, "forbidden");
    holder_of(&app, &secret_of(&app, "chess", "write")).get("/redis/bit/sign/1").text();
    assert_eq!(["default", "chess"].map(|name| within(&app, name).get("stats").json()["today"].take()), [0, 1]);
}

#[test]
fn a_connection_follows_the_last_key_that_it_gave_and_ends_with_its_workspace() {
    let app = deployment(&[]);
    let [chess, farm] = ["chess", "farm"].map(|name| secret_of(&app, name, "admin"));
    let mut connection = connect(&app);
    let commands =
        [&format!("AUTH {chess}"), "SET a 1", &format!("AUTH {farm}"), "GET a", "AUTH dbk_chess_0", "SET a 2"];
    let replies = Vec::from_iter(connection.pipeline(commands.map(String::from)).iter().map(ToString::to_string));
    assert!(replies[3] != "1" && replies[4].starts_with("WRONGPASS"), "{replies:?}");
    assert_eq!([&chess, &farm].map(|key| connect_with_key(&app, key).run("GET a").text()), ["1", "2"]);
    app.delete("/v1/workspaces/farm").json();
    assert!(connection.run("SET a 3").to_string().starts_with("NOAUTH"));
    app.get("/v1/bitmaps").has(json!({"bitmaps": []}));
}

#[test]
fn grant_ids_differ_between_workspaces_and_agree_within_each() {
    let app = deployment(&[]);
    let ids = ["default", "chess", "farm"].map(|name| {
        let client = within(&app, name);
        client.put("", json!({"feed_days": 1, "rewards": [{"name": "hi", "when": "streak", "reaches": 1}]})).json();
        let id = sign_in(&client, "ana")["rewards"][0]["id"].take();
        assert_eq!(client.get("feed?type=granted").json()["entries"][0]["grant"]["id"], id);
        assert_eq!(client.get("users/ana/grants").json()["grants"][0]["id"], id);
        assert_eq!(client.get("/v1/users/ana").json()["activities"][0]["grants"][0]["id"], id);
        id.as_str().unwrap().to_string()
    });
    assert_eq!(std::collections::BTreeSet::from(ids).len(), 3);
}

#[test]
fn a_serial_selects_its_workspace_and_only_the_operator_gives_it_one() {
    let app = deployment(&[]);
    let (own, setup) =
        (holder_of(&app, &secret_of(&app, "chess", "admin")), json!({"activity": "sign", "allow_from": ["127.0.0.1"]}));
    own.put("/v1/terminals/GATE", setup.clone()).problem(403, "forbidden");
    within(&app, "chess").put("/v1/terminals/GATE", setup.clone()).json();
    own.put("/v1/terminals/GATE", setup.clone()).json();
    for other in ["farm", "default"] {
        within(&app, other).put("/v1/terminals/GATE", setup.clone()).problem(409, "not_empty");
    }
    let punch = |user: &str| {
        let mut terminal = Simulator::new("GATE");
        terminal.shake_hands(&app);
        terminal.punch(user);
        terminal.send_all(&app);
    };
    punch("7");
    own.delete("/v1/terminals/GATE").json();
    within(&app, "farm").put("/v1/terminals/GATE", setup).json();
    punch("8");
    let signed = ["default", "chess", "farm"].map(|name| within(&app, name).get("users").json()["users"].take());
    assert_eq!(signed, [json!([]), json!(["7"]), json!(["8"])]);
}

#[test]
fn a_workspaces_key_sees_only_its_own_figures_and_cannot_move_the_clock() {
    let app = deployment(&["--max-memory=1GiB"]);
    let secrets = ["chess", "default"].map(|name| secret_of(&app, name, "admin"));
    within(&app, "farm").send("PUT", "/v1/bitmaps/big/raw", vec![0x55; 4 * MIB]).json();
    let all = app.get("/metrics").text();
    assert!(all.contains("daybit_workspace_requests_total{workspace=\"farm\"} 1") && all.contains("/raw"), "{all}");
    for secret in &secrets {
        let (metrics, info) =
            (holder_of(&app, secret).get("/metrics").text(), connect_with_key(&app, secret).run("INFO").text());
        assert!(
            !metrics.contains("farm") && !metrics.contains("/raw") && !info.contains("connected_clients"),
            "{metrics}"
        );
        for (text, name) in [(&metrics, "daybit_memory_bytes "), (&info, "used_memory:")] {
            let bytes: usize = text.lines().find_map(|line| line.strip_prefix(name)).unwrap().parse().unwrap();
            assert!((1..MIB).contains(&bytes), "{name}{bytes}");
        }
    }
    let (own, tomorrow) = (holder_of(&app, &secrets[0]), json!({"now": "2025-03-13T10:00:00Z"}));
    own.put("/v1/test-clock", tomorrow.clone()).problem(403, "forbidden");
    app.put("/v1/test-clock", tomorrow).json();
    sign_in(&own, "ana").has(json!({"day": "2025-03-13"}));
}
