//! The data of the walk, in parts, so that a service can be filled with only what one key reaches.

use super::guarded;
use crate::{prelude::*, redis_port::connect_with_key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// The settings of `sign`, and its member Ana, of the office.
    Ana,
    /// The rest of the office.
    Office,
    /// Everybody else in `sign`.
    Plant,
    /// The activity `vault`.
    Vault,
    /// Bitmaps that start with `shop:`.
    ShopBitmaps,
    /// Bitmaps that start with `vault:`.
    VaultBitmaps,
    /// Other keys, and terminals.
    KeysAndTerminals,
}

use Part::*;

/// In the order in which they are filled.
pub const EVERYTHING: &[Part] = &[Vault, VaultBitmaps, Ana, Plant, Office, ShopBitmaps, KeysAndTerminals];

fn add_activity(app: &TestApp, name: &str) {
    let settings = json!({
        "keep_times": true, "late_after": "09:00", "leave_kinds": ["sick"], "feed_days": 7, "max_freezes": 3,
        "shifts": [{"name": "early", "starts": "06:00", "ends": "14:00"}],
        "make_up": {"window_days": 7, "per_month": 3},
        "rewards": [{"name": "badge", "when": "total_days", "reaches": 2, "once": true}],
        "redis_views": [{"pattern": format!("{name}-day:{{yyyyMMdd}}")}, {"pattern": format!("{name}-of:{{user}}:{{yyyy}}"), "first_offset": 0}],
    });
    app.put(&format!("/v1/activities/{name}"), settings).json();
}

/// Gives them a little of everything that is recorded of a user.
fn add_member(app: &TestApp, activity: &str, user: &str, group: &str) {
    let [member, days] = ["members", "users"].map(|list| format!("/v1/activities/{activity}/{list}/{user}"));
    app.put(&member, json!({"name": format!("{user} of {group}"), "joined": "2025-03-01", "group": group})).json();
    app.put(&format!("{days}/days/2025-03-03"), json!({"late": true, "reason": format!("{user} rang")})).json();
    app.post(&format!("{days}/sign-in"), json!({})).json();
    app.post(&format!("{days}/make-up"), json!({"day": "2025-03-11"})).json();
    app.post(&format!("{days}/leave"), json!({"from": "2025-03-05", "to": "2025-03-05", "kind": "sick"})).json();
    let single_punch = json!({"sign_ins": [{"user": user, "at": "2025-03-04T08:55:00Z"}]});
    app.post(&format!("/v1/activities/{activity}/sign-ins"), single_punch).json();
    app.put(&format!("{member}/shifts/2025-03-06"), json!({"shift": "early"})).json();
}

impl Part {
    fn fill(self, app: &TestApp) {
        match self {
            Ana => {
                add_activity(app, "sign");
                add_member(app, "sign", "ana", "Office");
            }
            Office => ["7", "bo"].iter().for_each(|user| add_member(app, "sign", user, "Office")),
            Plant => {
                ["nia", "8"].iter().for_each(|user| add_member(app, "sign", user, "Plant"));
                app.upload("visitor", "2025-02-01", "2025-03-12");
            }
            Vault => {
                add_activity(app, "vault");
                ["ana", "9", "'quoted"].iter().for_each(|user| add_member(app, "vault", user, "Office"));
            }
            ShopBitmaps => {
                app.post("/v1/bitmaps/shop:a/users", json!({"add": ["7", "8"]})).json();
                app.post("/v1/bitmaps/shop:b/users", json!({"add": ["7", "ana"]})).json();
            }
            VaultBitmaps => {
                app.post("/v1/bitmaps/vault:a/users", json!({"add": ["7", "9"]})).json();
                app.post("/v1/bitmaps/shop/users", json!({"add": ["hidden"]})).json();
                let own = app.make_key(json!({"role": "write"}));
                connect_with_key(app, &own.secret).expect("SETEX vault:text 900 hidden => OK");
                app.delete(&own.path).json();
            }
            KeysAndTerminals => {
                app.put("/v1/activities/gate", json!({})).json();
                app.put("/v1/terminals/T1", json!({"activity": "gate", "allow_from": ["127.0.0.1"]})).json();
                app.make_key(json!({"name": "other", "role": "read"}));
            }
        }
    }

    /// What the admin sees of it.
    pub fn state(self, app: &TestApp) -> Vec<String> {
        let of_user = |user| {
            [
                format!("members?users={user}"),
                format!("users/{user}/days?from=2025-02-01"),
                format!("audit?user={user}"),
            ]
        };
        let paths = match self {
            Ana => [&of_user("ana")[..], &[String::new()]].concat(),
            Office => ["7", "bo"].map(of_user).concat(),
            Plant => ["nia", "8", "visitor", "ghost"].map(of_user).concat(),
            Vault => ["", "/export", "/members", "/audit"].map(|rest| format!("/v1/activities/vault{rest}")).into(),
            ShopBitmaps => vec!["/v1/bitmaps?prefix=shop:".into(), "/v1/bitmaps/shop:a/users".into()],
            VaultBitmaps => {
                ["?prefix=vault", "/vault:a/users", "/shop/users"].map(|rest| format!("/v1/bitmaps{rest}")).into()
            }
            KeysAndTerminals => vec!["/v1/terminals".into(), "/v1/keys?limit=1".into()],
        };
        // A cursor may name the walking key, which goes with its activity.
        paths.iter().map(|path| app.get(path).text().split("\"next\"").next().unwrap().into()).collect()
    }
}

pub fn service_with(parts: &[Part], flags: &[&str]) -> TestApp {
    let app = guarded(flags);
    EVERYTHING.iter().filter(|part| parts.contains(part)).for_each(|part| part.fill(&app));
    app
}

/// Fills another workspace, through the service's own client.
pub fn fill_workspace(app: &mut TestApp, name: &str, parts: &[Part]) {
    app.put(&format!("/v1/workspaces/{name}"), json!({})).json();
    app.client = crate::workspaces::within(app, name);
    parts.iter().for_each(|part| part.fill(app));
}
