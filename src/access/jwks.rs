//! The keys that check an issuer's tokens, and fetching them.

use std::{
    num::NonZeroU32,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use governor::{DefaultDirectRateLimiter, Quota};
use jsonwebtoken::{Algorithm, DecodingKey};
use parking_lot::Mutex;
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    ledger::WorkspaceName,
    limits,
    outgoing::{Outgoing, describe},
};

/// A key that the issuer withdraws is still believed for about this long.
const FRESH_FOR: Duration = Duration::from_secs(300);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);
/// Anybody can send an unknown `kid`, so after a few fetches there is only one in this time.
const FETCH_PERIOD: Duration = Duration::from_secs(10);
const FETCHES_AT_ONCE: NonZeroU32 = NonZeroU32::new(3).unwrap();
/// The length in base64 of a modulus of 2,048 bits.
const LEAST_RSA_CHARS: usize = 342;

pub struct SigningKey {
    pub id: Option<String>,
    pub algorithm: Algorithm,
    pub key: DecodingKey,
}

impl SigningKey {
    pub fn of_secret(secret: &str) -> Option<SigningKey> {
        Some(SigningKey {
            id: None,
            algorithm: Algorithm::HS256,
            key: DecodingKey::from_secret(secret.as_bytes()).ok()?,
        })
    }

    /// `None` for one that is not a public key for signatures. What is published is never a secret for HMAC.
    fn of_jwk(jwk: &Value) -> Option<SigningKey> {
        use Algorithm::*;
        let text = |name: &str| jwk[name].as_str();
        let possible: &[Algorithm] = match (text("kty")?, text("crv")) {
            ("RSA", _) if text("n")?.len() >= LEAST_RSA_CHARS => &[RS256, RS384, RS512, PS256, PS384, PS512],
            ("EC", Some("P-256")) => &[ES256],
            ("EC", Some("P-384")) => &[ES384],
            ("OKP", Some("Ed25519")) => &[EdDSA],
            _ => return None,
        };
        let algorithm = text("alg").map_or(Some(possible[0]), |name| name.parse().ok())?;
        let key = DecodingKey::from_jwk(&Deserialize::deserialize(jwk).ok()?).ok()?;
        (possible.contains(&algorithm) && text("use").is_none_or(|purpose| purpose == "sig")).then(|| SigningKey {
            id: text("kid").map(String::from),
            algorithm,
            key,
        })
    }
}

pub type SigningKeys = Arc<[SigningKey]>;

#[derive(Default)]
struct State {
    keys: SigningKeys,
    /// What they were read from. While it stays the same, so do the keys, and no token has to be checked again.
    published: Vec<u8>,
    fetched_at: Option<Instant>,
    failure: Option<String>,
    fetching: Option<Shared<BoxFuture<'static, ()>>>,
}

/// One workspace's view of one URL.
pub struct Jwks {
    outgoing: Arc<Outgoing>,
    workspace: WorkspaceName,
    url: String,
    fetches: DefaultDirectRateLimiter,
    state: Mutex<State>,
}

impl Jwks {
    pub fn new(outgoing: Arc<Outgoing>, workspace: WorkspaceName, url: String) -> Arc<Jwks> {
        let quota = Quota::with_period(FETCH_PERIOD).expect("it is not zero").allow_burst(FETCHES_AT_ONCE);
        Arc::new(Jwks {
            outgoing,
            workspace,
            url,
            fetches: DefaultDirectRateLimiter::direct(quota),
            state: Mutex::default(),
        })
    }

    /// Those that are known. If they are old, newer ones are fetched meanwhile.
    pub fn keys(self: &Arc<Self>) -> SigningKeys {
        let mut state = self.state.lock();
        if state.fetched_at.is_none_or(|then| then.elapsed() > FRESH_FOR) {
            self.start_fetching(&mut state);
        }
        state.keys.clone()
    }

    /// Waits for a fetch, unless there have been too many.
    pub async fn fetch_again(self: &Arc<Self>) -> SigningKeys {
        let fetching = self.start_fetching(&mut self.state.lock());
        futures_util::future::OptionFuture::from(fetching).await;
        self.state.lock().keys.clone()
    }

    /// Why the last fetch has failed.
    pub fn failure(&self) -> Option<String> {
        self.state.lock().failure.clone()
    }

    fn start_fetching(self: &Arc<Self>, state: &mut State) -> Option<Shared<BoxFuture<'static, ()>>> {
        if state.fetching.is_none() && self.fetches.check().is_ok() {
            let jwks = self.clone();
            state.fetching =
                Some(tokio::spawn(async move { jwks.take(jwks.download().await) }).map(drop).boxed().shared());
        }
        state.fetching.clone()
    }

    async fn download(&self) -> Result<Vec<u8>, String> {
        let request = self.outgoing.request(&self.workspace, Method::GET, &self.url)?.timeout(FETCH_TIMEOUT);
        let (mut reply, mut body) = (request.send().await.map_err(|error| describe(&error))?, Vec::new());
        if !reply.status().is_success() {
            return Err(format!("it answered {}", reply.status()));
        }
        while let Some(chunk) = reply.chunk().await.map_err(|error| describe(&error))? {
            body.extend(chunk);
            if body.len() > limits::JWKS_BYTES {
                return Err(format!("it has more than {} bytes", limits::JWKS_BYTES));
            }
        }
        Ok(body)
    }

    /// After a failure the keys that are known stay.
    fn take(&self, downloaded: Result<Vec<u8>, String>) {
        #[derive(Deserialize)]
        struct Published {
            keys: Vec<Value>,
        }
        let read = downloaded.and_then(|body| {
            let Published { keys } = serde_json::from_slice(&body).map_err(|_| "it is not a JWKS")?;
            Ok((keys.iter().filter_map(SigningKey::of_jwk).take(limits::JWKS_KEYS).collect(), body))
        });
        let mut state = self.state.lock();
        let had_failed = std::mem::replace(&mut state.failure, read.as_ref().err().cloned()).is_some();
        state.fetching = None;
        match read {
            Ok((_, published)) if published == state.published => state.fetched_at = Some(Instant::now()),
            Ok((keys, published)) => {
                (state.keys, state.published, state.fetched_at) = (keys, published, Some(Instant::now()))
            }
            Err(why) if !had_failed => {
                tracing::warn!(workspace = %self.workspace, why, "a token issuer's keys are not fetched")
            }
            Err(_) => {}
        }
    }
}
