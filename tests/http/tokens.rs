//! A user's own token. `tests/apps` has those that another library makes, and key sets.

use jsonwebtoken::{EncodingKey, Header};

use crate::{access::with_key, client::Client, prelude::*, stored_keys::guarded_on, workspaces::within};

const SECRET: &str = "a secret of thirty-two bytes or more";
const ISSUER: &str = "/v1/token-issuers/login";
/// An hour after the service's clock starts.
const EXPIRY: i64 = 1_741_777_200;

fn issuer() -> Value {
    json!({"issuer": "https://login.test", "audience": "game", "activities": ["sign"], "secret": SECRET})
}

pub fn trust(admin: &Client) {
    admin.put(ISSUER, issuer()).json();
}

fn with(mut base: Value, changes: Value) -> Value {
    let fields = base.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    base
}

pub fn token(claims: Value) -> String {
    let claims = with(json!({"iss": "https://login.test", "aud": "game", "sub": "ana", "exp": EXPIRY}), claims);
    jsonwebtoken::encode(&Header::default(), &claims, &EncodingKey::from_secret(SECRET.as_bytes()).unwrap()).unwrap()
}

fn service() -> TestApp {
    let app = guarded_on(Database::fresh(), &[]);
    trust(&app);
    app
}

fn holder(app: &TestApp, secret: &str) -> Client {
    with_key(&Client::new(&app.url), secret)
}

#[test]
fn a_token_signs_its_user_in_across_restarts_until_it_expires() {
    let (mut app, ana) = (service(), token(json!({})));
    holder(&app, &ana).post("users/ana/sign-in", json!({"time_zone": "Asia/Tokyo"})).has(json!({"first": true}));
    app.across_restarts(|app| holder(app, &ana).get("users/ana").has(json!({"total_days": 1})));
    holder(&app, "secret-a").put("/v1/test-clock", json!({"now": "2025-03-12T11:00:00Z"})).json();
    assert!(holder(&app, &ana).get("users/ana").problem(401, "unauthorized").contains("expired"));
}

#[test]
fn a_token_that_lacks_a_claim_or_has_a_wrong_one_is_refused() {
    let app = service();
    let wrong = json!([
        {"iss": null}, {"aud": null}, {"exp": null}, {"sub": null}, {"iss": "https://login.test/"}, {"aud": ["other"]},
        {"exp": "never"}, {"nbf": EXPIRY - 60}, {"sub": ["ana"]}, {"sub": ""},
    ]);
    for claims in wrong.as_array().unwrap() {
        holder(&app, &token(claims.clone())).get("users/ana").problem(401, "unauthorized");
    }
    let [ana, bo] = ["ana", "bo"].map(|user| token(json!({"sub": user, "aud": ["other", "game"]})));
    let forged = format!("{}.{}", ana.rsplit_once('.').unwrap().0, bo.rsplit_once('.').unwrap().1);
    holder(&app, &ana).get("users/ana").json();
    holder(&app, &forged).get("users/ana").problem(401, "unauthorized");
}

#[test]
fn a_token_that_was_seen_ends_with_its_issuers_secret_its_issuer_or_its_activity() {
    let app = service();
    let ana = holder(&app, &token(json!({})));
    let endings: [&dyn Fn() -> Value; 3] = [
        &|| app.put(ISSUER, with(issuer(), json!({"secret": SECRET.to_uppercase()}))).json(),
        &|| app.delete(ISSUER).json(),
        &|| app.delete("").json(),
    ];
    for end in endings {
        trust(&app);
        ana.get("users/ana").json();
        end();
        app.put("", json!({})).json();
        ana.get("users/ana").problem(401, "unauthorized");
    }
}

#[test]
fn a_token_counts_only_in_the_workspace_that_trusts_its_issuer() {
    let app = guarded_on(Database::fresh(), &[]);
    ["chess", "farm"].iter().for_each(|name| drop(app.put(&format!("/v1/workspaces/{name}"), json!({})).json()));
    trust(&within(&app, "chess"));
    let ana = holder(&app, &token(json!({})));
    within(&ana, "chess").get("users/ana").json();
    let refusals =
        ["default", "farm", "nowhere"].map(|name| within(&ana, name).get("users/ana").problem(401, "unauthorized"));
    assert!(refusals.iter().all(|refusal| *refusal == refusals[0]), "{refusals:?}");
}

#[test]
fn a_bad_issuer_is_refused_and_a_secret_is_never_shown() {
    let app = service();
    let before = app.get("/v1/token-issuers").text();
    for (changes, cause) in [
        (json!({"secret": "short"}), "32"),
        (json!({"secret": null}), "either"),
        (json!({"activities": []}), "empty"),
        (json!({"audience": ""}), "audience"),
        (json!({"secret": null, "jwks_url": "https://127.0.0.1:1/keys"}), "loopback"),
    ] {
        app.put(ISSUER, with(issuer(), changes)).invalid(cause);
    }
    assert_eq!(app.get("/v1/token-issuers").text(), before);
    assert!(before.contains("login.test") && !before.contains(SECRET));
    assert!(!app.get("/v1/backup").bytes().windows(SECRET.len()).any(|bytes| bytes == SECRET.as_bytes()));
}

#[test]
fn one_users_tokens_share_one_rate_that_slows_nobody_else() {
    let app = service();
    let tokens = [1, 2].map(|id| holder(&app, &token(json!({"jti": id}))));
    let replies = tokens.iter().cycle().take(20_000).map(|ana| ana.get("users/ana"));
    let (served, refusal) = replies.enumerate().find(|(_, reply)| reply.status != 200).unwrap();
    refusal.problem(429, "too_many_requests");
    assert!(served >= 600 && refusal.header("retry-after") == "1", "{served}");
    holder(&app, &token(json!({"sub": "bo"}))).get("users/bo").json();
    app.get("users/ana").json();
}

#[test]
fn another_origin_may_read_only_what_one_users_token_or_key_gets() {
    let app = service();
    let [own, door] = [json!("ana"), Value::Null]
        .map(|user| app.make_key(json!({"role": "punch", "activities": ["sign"], "user": user})).secret);
    let expired = token(json!({"exp": 1}));
    for (secret, status, allowed) in [
        (&*token(json!({})), 200, "*"),
        (&own, 200, "*"),
        (&expired, 401, "*"),
        (&door, 403, ""),
        ("secret-a", 403, ""),
    ] {
        let page =
            holder(&app, secret).with_header("origin", "https://game.test").with_header("sec-fetch-site", "cross-site");
        let reply = page.post("users/ana/sign-in", json!({}));
        assert_eq!((reply.status, reply.header("access-control-allow-origin")), (status, allowed), "{secret}");
    }
}
