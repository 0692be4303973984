//! Stored keys: their roles, their restrictions, and how they end.
//!
//! `walk` makes every call in `calls` and `commands` with every kind of key, on the services that `world` fills.

mod calls;
mod commands;
mod world;

mod addresses;
mod crossing;
mod dates;
mod endings;
mod making;
mod reach;
mod roles;
mod traces;
mod undoing;
mod walk;

use crate::{access::with_key, client::Client, prelude::*, redis_port::serve_on};

const NOW: &str = "2025-03-12T10:00:00Z";
const ADMIN_KEY: &str = "secret-a";

/// A service with a Redis port, whose own client has the admin key.
pub fn guarded_on(database: Database, flags: &[&str]) -> TestApp {
    serve_on(database, Some(NOW), &[&["--admin-key", ADMIN_KEY], flags].concat()).using_key(ADMIN_KEY)
}

fn guarded(flags: &[&str]) -> TestApp {
    guarded_on(Database::fresh(), flags)
}

/// Ana works in the office, and Nia in the plant.
fn company() -> TestApp {
    let app = guarded(&[]).with(json!({"make_up": {"window_days": 7, "per_month": 1}, "feed_days": 7}));
    app.put("members/ana", json!({"name": "Ana Lima", "joined": "2025-03-01", "group": "Office"})).json();
    app.put("members/nia", json!({"name": "Nia Obi", "joined": "2025-03-01", "group": "Plant"})).json();
    app
}

/// It derefs to a client that sends it.
pub struct Key {
    client: Client,
    pub secret: String,
    /// Where it is deleted.
    pub path: String,
}

impl std::ops::Deref for Key {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl TestApp {
    /// Its name is `door`, unless the fields give one.
    #[track_caller]
    pub fn make_key(&self, mut fields: Value) -> Key {
        fields.as_object_mut().unwrap().entry("name").or_insert("door".into());
        let made = self.post("/v1/keys", fields).json();
        let [id, secret] = ["id", "secret"].map(|field| made[field].as_str().unwrap());
        Key { client: with_key(self, secret), secret: secret.into(), path: format!("/v1/keys/{id}") }
    }

    fn keys(&self) -> Value {
        self.get("/v1/keys").json()["keys"].take()
    }
}
