//! A user's own token: a JWT of one of the workspace's issuers.

use std::sync::Arc;

use base64::{Engine as _, engine::general_purpose::URL_SAFE_NO_PAD};
use jsonwebtoken::Validation;
use quick_cache::sync::Cache;
use serde_json::{Map, Value};

use super::{
    Caller, Denied,
    jwks::{Jwks, SigningKey, SigningKeys},
};
use crate::{
    engine::{Engine, EngineError, threads::Turns},
    ledger::{
        Name, Timestamp, UserId, WorkspaceName,
        access::{
            issuer::Issuer,
            stored_key::{KeyDigest, Restrictions, Role, StoredKey},
        },
    },
    limits,
    outgoing::Outgoing,
};

/// A signature is checked once for each of this many tokens.
const REMEMBERED_TOKENS: usize = 100_000;
const REMEMBERED_JWKS: usize = 16_384;
/// Anybody can make the service check a signature, so few threads do.
const CHECKING_THREADS: usize = 2;
/// An issuer's clock may be this far ahead when it makes a token.
const EARLY_SECONDS: f64 = 30.0;

pub struct PresentedToken {
    pub text: Vec<u8>,
    pub digest: KeyDigest,
}

/// What a token with a good signature says.
struct Checked {
    name: Name,
    issuer: Arc<Issuer>,
    /// With the keys that it had then.
    jwks: Option<(Arc<Jwks>, SigningKeys)>,
    /// In seconds since 1970.
    valid_from: f64,
    valid_until: f64,
    key: Arc<StoredKey>,
}

impl Checked {
    fn caller(&self, now: Timestamp) -> Result<Caller, Denied> {
        match now.timestamp_millis() as f64 / 1e3 {
            now if now >= self.valid_until => Err(Denied::BadToken("it has expired")),
            now if now + EARLY_SECONDS < self.valid_from => Err(Denied::BadToken("its `nbf` is yet to come")),
            _ => Ok(Caller::Token(self.key.clone())),
        }
    }
}

/// The header or the claims, which are not yet to be believed.
fn part_of(token: &[u8], index: usize) -> Option<Map<String, Value>> {
    serde_json::from_slice(&URL_SAFE_NO_PAD.decode(token.split(|byte| *byte == b'.').nth(index)?).ok()?).ok()
}

fn is_meant_for(issuer: &Issuer, claims: &Map<String, Value>) -> bool {
    let is_audience = |one: &Value| *one == *issuer.audience;
    claims.get("iss").is_some_and(|iss| *iss == *issuer.issuer)
        && claims
            .get("aud")
            .is_some_and(|aud| is_audience(aud) || aud.as_array().is_some_and(|all| all.iter().any(is_audience)))
}

/// The claims are checked apart, by the service's own clock.
fn is_signed_by(key: &SigningKey, token: &[u8]) -> bool {
    let mut only_signature = Validation::new(key.algorithm);
    (only_signature.validate_exp, only_signature.validate_aud) = (false, false);
    only_signature.required_spec_claims.clear();
    jsonwebtoken::decode::<Value>(token, &key.key, &only_signature).is_ok()
}

fn user_in(claim: &Value) -> Option<UserId> {
    claim.as_str().map(String::from).or_else(|| Some(claim.as_u64()?.to_string()))?.parse().ok()
}

pub struct Tokens {
    outgoing: Arc<Outgoing>,
    checked: Cache<(WorkspaceName, KeyDigest), Arc<Checked>>,
    jwks: Cache<(WorkspaceName, String), Arc<Jwks>>,
    checking: Turns,
}

impl Tokens {
    pub fn new(outgoing: Arc<Outgoing>) -> Tokens {
        let (checked, jwks) = (Cache::new(REMEMBERED_TOKENS), Cache::new(REMEMBERED_JWKS));
        Tokens { outgoing, checked, jwks, checking: Turns::new(CHECKING_THREADS) }
    }

    pub fn jwks(&self, workspace: &WorkspaceName, url: &str) -> Arc<Jwks> {
        let new = || Ok::<_, std::convert::Infallible>(Jwks::new(self.outgoing.clone(), workspace.clone(), url.into()));
        let Ok(jwks) = self.jwks.get_or_insert_with(&(workspace.clone(), url.into()), new);
        jwks
    }

    /// The engine has to be current, so that an issuer which was deleted on any replica is gone.
    pub async fn caller(&self, token: &PresentedToken, engine: &Engine) -> Result<Caller, Denied> {
        let id = (engine.workspace.clone(), token.digest);
        let (issuers, now) = engine.read_local(|ledger, now| Ok((ledger.access.issuers.clone(), now)))?;
        let still_holds = |checked: &Arc<Checked>| {
            issuers.get(&checked.name).is_some_and(|issuer| Arc::ptr_eq(issuer, &checked.issuer))
                && checked.jwks.as_ref().is_none_or(|(jwks, keys)| Arc::ptr_eq(&jwks.keys(), keys))
        };
        if let Some(checked) = self.checked.get(&id).filter(still_holds) {
            return checked.caller(now);
        }
        if token.text.len() > limits::TOKEN_BYTES {
            return Err(Denied::BadToken("it is longer than 16 KiB"));
        }
        let parts = [0, 1].map(|index| part_of(&token.text, index));
        let [Some(header), Some(claims)] = parts else { return Err(Denied::BadToken("it is not a JWT")) };
        let mut refusal = Denied::BadToken("no token issuer has its `iss` and `aud`");
        for (name, issuer) in Vec::from_iter(issuers.iter().filter(|(_, issuer)| is_meant_for(issuer, &claims))) {
            match Box::pin(self.check(token, [&header, &claims], (name, issuer), &engine.workspace)).await {
                Ok(checked) => {
                    let caller = checked.caller(now);
                    self.checked.insert(id, checked.into());
                    return caller;
                }
                Err(denied) => refusal = denied,
            }
        }
        Err(refusal)
    }

    async fn check(
        &self,
        token: &PresentedToken,
        [header, claims]: [&Map<String, Value>; 2],
        (name, issuer): (&Name, &Arc<Issuer>),
        workspace: &WorkspaceName,
    ) -> Result<Checked, Denied> {
        let valid_until = claims.get("exp").and_then(Value::as_f64).ok_or(Denied::BadToken("it has no `exp`"))?;
        let valid_from =
            claims.get("nbf").map_or(Some(0.0), Value::as_f64).ok_or(Denied::BadToken("its `nbf` is no time"))?;
        let user =
            claims.get(&issuer.user_claim).and_then(user_in).ok_or(Denied::BadToken("its user's claim is no id"))?;
        if header.contains_key("crit") {
            return Err(Denied::BadToken("its header has `crit`"));
        }
        let wanted = header.get("kid").and_then(Value::as_str).map(String::from);
        let fits = move |key: &SigningKey| key.id.is_none() || wanted.is_none() || key.id == wanted;
        let jwks = issuer.jwks_url.as_ref().map(|url| self.jwks(workspace, url));
        let keys = match jwks.as_ref().map(|jwks| (jwks, jwks.keys())) {
            Some((_, known)) if known.iter().any(&fits) => known,
            Some((jwks, _)) => jwks.fetch_again().await,
            None => issuer.secret.iter().filter_map(|secret| SigningKey::of_secret(secret)).collect(),
        };
        if !keys.iter().any(&fits) {
            return Err(Denied::BadToken("no key of its issuer is known by its `kid`"));
        }
        let (text, tried) = (token.text.clone(), keys.clone());
        let is_signed = self.checking.run(move || tried.iter().any(|key| fits(key) && is_signed_by(key, &text)));
        if !is_signed.await.map_err(EngineError::from)? {
            return Err(Denied::BadToken("its signature or its algorithm is wrong"));
        }
        let key = Arc::new(StoredKey {
            name: format!("token of {name}"),
            role: Role::Punch,
            restrictions: Restrictions {
                activities: Some(issuer.activities.clone()),
                user: Some(user),
                ..Restrictions::default()
            },
            expires_at: None,
            digest: token.digest,
        });
        Ok(Checked {
            name: name.clone(),
            issuer: issuer.clone(),
            jwks: jwks.map(|jwks| (jwks, keys)),
            valid_from,
            valid_until,
            key,
        })
    }
}
