//! Webhooks on one replica. `tests/apps` verifies their signatures, and kills a replica that delivers.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU16, Ordering::Relaxed},
    },
    thread,
};

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
};
use parking_lot::Mutex;

use crate::{app::eventually, prelude::*};

#[derive(Clone, PartialEq, Debug)]
struct Message {
    id: String,
    users: Vec<String>,
    status: u16,
}

#[derive(Default)]
struct Receiver {
    status: AtomicU16,
    messages: Mutex<Vec<Message>>,
}

impl Receiver {
    /// Gives the webhook's path too.
    fn of(app: &TestApp, status: u16) -> (Arc<Receiver>, String) {
        let receiver = Arc::new(Receiver { status: status.into(), ..Receiver::default() });
        let (listener, shared) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), receiver.clone());
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let receive = async move |headers: HeaderMap, body: String| {
            let (body, status): (Value, _) = (serde_json::from_str(&body).unwrap(), shared.status.load(Relaxed));
            let users = serde_json::from_value(body["data"]["entries"].column("user")).unwrap();
            shared.messages.lock().push(Message { id: headers["webhook-id"].to_str().unwrap().into(), users, status });
            StatusCode::from_u16(status).unwrap()
        };
        listener.set_nonblocking(true).unwrap();
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(listener)?, Router::new().fallback(receive)).await };
        thread::spawn(|| tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve));
        let made = app.post("webhooks", json!({"url": url, "types": ["signed"]})).json();
        (receiver, format!("webhooks/{}", made["id"].as_str().unwrap()))
    }

    fn await_messages(&self, count: usize) -> Vec<Message> {
        eventually("messages", || Some(self.messages.lock().clone()).filter(|all| all.len() >= count))
    }

    /// The users of the messages that it has taken, once they end with this one.
    fn await_user(&self, last: &str) -> Vec<String> {
        eventually(last, || {
            let all = self.messages.lock().clone();
            let taken = Vec::from_iter(all.into_iter().filter(|one| one.status == 200).flat_map(|one| one.users));
            taken.last().is_some_and(|user| user == last).then_some(taken)
        })
    }
}

fn service() -> TestApp {
    TestApp::start(Database::fresh(), Some("2025-03-12T10:00:00Z"), &["--allow-private-urls"])
        .with(json!({"feed_days": 2}))
}

fn await_state(app: &TestApp, state: &str) -> Value {
    eventually(state, || Some(app.get("webhooks").json()["webhooks"][0].take()).filter(|one| one["state"] == state))
}

#[test]
fn it_gets_what_follows_its_making_in_order_and_in_messages_of_at_most_100() {
    let app = service();
    app.sign_in("before");
    let (receiver, _) = Receiver::of(&app, 200);
    let users = Vec::from_iter((0..777).map(|index| format!("user-{}", index * 7_919 % 1_000)));
    for some in users.chunks(259) {
        app.post("sign-ins/live", json!({"sign_ins": Vec::from_iter(some.iter().map(|user| json!({"user": user})))}))
            .json();
    }
    assert_eq!(receiver.await_user(&users[776]), users);
    assert!(receiver.await_messages(8).iter().all(|message| message.users.len() <= 100));
}

#[test]
fn a_message_that_failed_comes_again_unchanged_after_a_crash_and_more_entries() {
    let mut app = service();
    let (receiver, _) = Receiver::of(&app, 500);
    app.sign_in("ana");
    let first = receiver.await_messages(1).remove(0);
    app.sign_in("bo");
    let failing = await_state(&app, "failing");
    assert!(failing["behind"] == 2 && failing["last_error"].as_str().unwrap().contains("500"), "{failing}");
    app.restart();
    receiver.status.store(200, Relaxed);
    assert_eq!(receiver.await_user("bo"), ["ana", "bo"]);
    assert!(receiver.await_messages(3).contains(&Message { status: 200, ..first }));
    eventually("the place to be stored", || (await_state(&app, "active")["behind"] == 0).then_some(()));
}

#[test]
fn a_user_who_is_erased_meanwhile_is_left_out() {
    let app = service();
    let (receiver, _) = Receiver::of(&app, 500);
    app.sign_in("forget-me");
    receiver.await_messages(1);
    app.sign_in("bo");
    app.delete("/v1/users/forget-me").json();
    // A try that had begun before the erasure has ended by then.
    receiver.await_messages(receiver.await_messages(1).len() + 1);
    receiver.status.store(200, Relaxed);
    assert_eq!(receiver.await_user("bo"), ["bo"]);
}

#[test]
fn one_that_is_gone_or_deleted_gets_no_more() {
    let app = service();
    let [(gone, _), (deleted, path), (kept, _)] = [410, 200, 200].map(|status| Receiver::of(&app, status));
    app.sign_in("ana");
    await_state(&app, "gone");
    deleted.await_user("ana");
    app.delete(&path).json();
    app.delete(&path).problem(404, "not_found");
    for user in ["bo", "cy"] {
        app.sign_in(user);
        kept.await_user(user);
    }
    assert_eq!([gone, deleted].map(|receiver| receiver.await_messages(1).len()), [1, 1]);
}

#[test]
fn one_that_falls_behind_the_feed_stops_and_says_so() {
    let app = service();
    let (receiver, _) = Receiver::of(&app, 500);
    app.sign_in("ana");
    receiver.await_messages(1);
    app.advance_days(5);
    app.sign_in("bo");
    assert!(await_state(&app, "fell_behind")["last_error"].is_string());
}

#[test]
fn it_needs_a_feed_and_a_public_address_and_goes_with_its_activity() {
    let (open, guarded) = (service(), TestApp::at("2025-03-12T10:00:00Z").with(json!({"feed_days": 2})));
    for url in ["http://127.0.0.1:1/", "http://localhost:1/", "http://[::1]:1/", "http://2130706433:1/"] {
        guarded.post("webhooks", json!({"url": url})).invalid("loopback");
    }
    guarded.post("webhooks", json!({"url": "file:///hook"})).invalid("http");
    Receiver::of(&open, 200);
    open.delete("").json();
    open.put("", json!({"feed_days": 0})).json();
    open.post("webhooks", json!({"url": "http://127.0.0.1:1/"})).problem(409, "feed_off");
    open.get("webhooks").has(json!({"webhooks": []}));
}
