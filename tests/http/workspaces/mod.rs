//! Workspaces on one replica. `stored_keys/walk.rs` looks for data that crosses, and `replicas/` has two servers.

mod lasting;
mod managing;
mod selecting;
mod stored;

use crate::{access::with_key, client::Client, prelude::*, stored_keys::guarded_on};

/// A client that names this workspace.
pub fn within(client: &Client, workspace: &str) -> Client {
    client.without_header("daybit-workspace").with_header("daybit-workspace", workspace)
}

/// With `chess` and `farm`.
fn deployment_on(database: Database, flags: &[&str]) -> TestApp {
    let app = guarded_on(database, flags);
    ["chess", "farm"].iter().for_each(|name| drop(app.put(&format!("/v1/workspaces/{name}"), json!({})).json()));
    app
}

fn deployment(flags: &[&str]) -> TestApp {
    deployment_on(Database::fresh(), flags)
}

fn secret_of(app: &Client, workspace: &str, role: &str) -> String {
    let key = within(app, workspace).post("/v1/keys", json!({"name": "own", "role": role})).json();
    key["secret"].as_str().unwrap().into()
}

fn holder_of(app: &Client, secret: &str) -> Client {
    with_key(&Client::new(&app.url), secret)
}

fn sign_in(client: &Client, user: &str) -> Value {
    client.post(&format!("users/{user}/sign-in"), json!({})).json()
}
