//! The services whose tokens stand for their users.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::keys::check_has_admin_key;
use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Empty, Json, Path, Reply},
    },
    ledger::{
        Name,
        access::issuer::{Issuer, SetIssuer},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Everything, routes!(put_token_issuer))
        .route(Scope::Admin, Reach::Everything, routes!(list_token_issuers))
        .route(Scope::Admin, Reach::Everything, routes!(delete_token_issuer));
}

/// It replaces the issuer whole, and has either `jwks_url` or `secret`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TokenIssuerRequest {
    /// What its tokens have as `iss`.
    issuer: String,
    /// What they have as `aud`, or among it.
    audience: String,
    /// Those that its tokens reach.
    #[serde(deserialize_with = "bounded::activities")]
    #[schema(value_type = Vec<Name>, required = true)]
    activities: Option<Vec<Name>>,
    /// The claim that has the user's id. By default, `sub`.
    user_claim: Option<String>,
    /// Where it publishes its keys.
    jwks_url: Option<String>,
    /// For HS256, with at least 32 bytes. It is never shown again.
    secret: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct TokenIssuer {
    name: Name,
    issuer: String,
    audience: String,
    activities: Vec<Name>,
    user_claim: String,
    /// Null if it has a secret.
    jwks_url: Option<String>,
    /// Why this replica's last fetch of its keys has failed.
    last_error: Option<String>,
}

impl TokenIssuer {
    fn new(app: &App, name: Name, stored: &Issuer) -> TokenIssuer {
        let Issuer { issuer, audience, activities, user_claim, jwks_url, secret: _ } = stored.clone();
        let last_error =
            jwks_url.as_ref().and_then(|url| app.service.tokens.jwks(&app.engine.workspace, url).failure());
        TokenIssuer { name, issuer, audience, activities, user_claim, jwks_url, last_error }
    }
}

/// Let an issuer's tokens stand for its users
///
/// A JWT of that issuer is then a bearer key. It may do what a `punch` key with that `user` may, and give `time_zone`.
#[utoipa::path(put, path = "/v1/token-issuers/{issuer}", request_body = TokenIssuerRequest, responses((status = 200, body = TokenIssuer)))]
async fn put_token_issuer(
    app: App,
    Path(name): Path<Name>,
    Json(request): Json<TokenIssuerRequest>,
) -> Reply<TokenIssuer> {
    check_has_admin_key(&app)?;
    let TokenIssuerRequest { issuer, audience, activities, user_claim, jwks_url, secret } = request;
    let (workspace, outgoing) = (&app.engine.workspace, app.outgoing());
    if let Some(url) = &jwks_url {
        let url = outgoing.check(workspace, url).await.map_err(|why| why.at("jwks_url"))?;
        refuse_if!(url.scheme() != "https" && !outgoing.allows_private(workspace), jwks_needs_https at "jwks_url" =>
            "`jwks_url` needs https://, or whoever is on the way could sign in as anybody");
    }
    let (activities, user_claim) =
        (activities.into_iter().flatten().unique().collect(), user_claim.unwrap_or("sub".into()));
    let saved = Arc::new(Issuer { issuer, audience, activities, user_claim, jwks_url, secret });
    app.engine.execute(SetIssuer(name.clone(), Some(saved.clone()))).await?;
    if let Some(url) = &saved.jwks_url {
        // So that the reply tells of a wrong URL.
        app.service.tokens.jwks(workspace, url).fetch_again().await;
    }
    Ok(Json(TokenIssuer::new(&app, name, &saved)))
}

#[derive(Serialize, ToSchema)]
struct TokenIssuerList {
    issuers: Vec<TokenIssuer>,
}

/// List the token issuers, by name
#[utoipa::path(get, path = "/v1/token-issuers", responses((status = 200, body = TokenIssuerList)))]
async fn list_token_issuers(app: App) -> Reply<TokenIssuerList> {
    let stored = app.engine.read(|ledger, _| Ok(ledger.access.issuers.clone())).await?;
    Ok(Json(TokenIssuerList {
        issuers: stored.into_iter().map(|(name, one)| TokenIssuer::new(&app, name, &one)).collect(),
    }))
}

/// Delete a token issuer
///
/// Its tokens are refused from then on, by every replica.
#[utoipa::path(delete, path = "/v1/token-issuers/{issuer}", responses((status = 200, body = Empty)))]
async fn delete_token_issuer(app: App, Path(name): Path<Name>, _: Json<Empty>) -> Reply<Empty> {
    app.engine.execute(SetIssuer(name, None)).await?;
    Ok(Json(Empty {}))
}
