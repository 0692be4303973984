//! Webhooks, which post an activity's feed to a URL.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::feed::types_named;
use crate::{
    access::Scope,
    engine::FeedType,
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Reply},
    },
    ledger::{Name, Timestamp},
    webhooks::{self, Backlog, Stopped},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Activity, routes!(create_webhook))
        .route(Scope::Admin, Reach::Activity, routes!(list_webhooks))
        .route(Scope::Admin, Reach::Activity, routes!(delete_webhook));
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WebhookRequest {
    url: String,
    /// The types of the feed's entries that it gets. By default, all.
    types: Option<Vec<String>>,
}

#[derive(Serialize, ToSchema)]
struct Webhook {
    id: String,
    url: String,
    #[schema(value_type = Vec<String>)]
    types: Vec<FeedType>,
    /// `active`, `failing` while a message is tried again, `gone` after a 410, or `fell_behind` once the feed has dropped
    /// what it lacks. The last two are for good.
    state: &'static str,
    /// The entries that it has yet to get, counted up to 10,000.
    behind: usize,
    /// The time of the first of those.
    #[schema(value_type = Option<String>, format = DateTime)]
    behind_since: Option<Timestamp>,
    /// Null once a message has got through.
    last_error: Option<String>,
}

impl Webhook {
    fn new(webhooks::Webhook { id, setup, progress, .. }: webhooks::Webhook, backlog: Backlog) -> Webhook {
        let state = match progress.stopped {
            Some(Stopped::Gone) => "gone",
            Some(Stopped::FellBehind) => "fell_behind",
            None if progress.failures > 0 => "failing",
            None => "active",
        };
        let (id, behind, behind_since) = (format!("{id:016x}"), backlog.entries, backlog.oldest_at);
        Webhook { id, url: setup.url, types: setup.types, state, behind, behind_since, last_error: progress.last_error }
    }
}

#[derive(Serialize, ToSchema)]
struct WebhookWithSecret {
    #[serde(flatten)]
    webhook: Webhook,
    /// It signs the messages, and is shown this once.
    secret: String,
}

/// Have the feed's entries posted to a URL, from now on
///
/// It needs `feed_days`. Messages follow the Standard Webhooks specification, and come at least once and in order.
#[utoipa::path(post, path = "/v1/activities/{activity}/webhooks", request_body = WebhookRequest, responses((status = 200, body = WebhookWithSecret)))]
async fn create_webhook(
    app: App,
    Path(activity): Path<Name>,
    Json(request): Json<WebhookRequest>,
) -> Reply<WebhookWithSecret> {
    let named =
        request.types.map(|names| types_named(names.iter().map(String::as_str)).map_err(|why| why.in_field("types")));
    let types = named.transpose()?.unwrap_or(FeedType::ALL.into());
    refuse_if!(types.is_empty(), webhook_without_types at "types" => "`types` is empty: leave it out for all of them");
    let webhook = app.webhooks.add(activity, &request.url, types).await?;
    Ok(Json(WebhookWithSecret {
        secret: webhook.setup.secret.clone(),
        webhook: Webhook::new(webhook, Backlog::default()),
    }))
}

#[derive(Serialize, ToSchema)]
struct WebhookList {
    /// From the oldest on.
    webhooks: Vec<Webhook>,
}

/// List the webhooks, with how far behind each is
#[utoipa::path(get, path = "/v1/activities/{activity}/webhooks", responses((status = 200, body = WebhookList)))]
async fn list_webhooks(app: App, Path(activity): Path<Name>) -> Reply<WebhookList> {
    let listed = app.webhooks.list(&activity).await?;
    Ok(Json(WebhookList {
        webhooks: listed.into_iter().map(|(webhook, backlog)| Webhook::new(webhook, backlog)).collect(),
    }))
}

/// End a webhook
#[utoipa::path(delete, path = "/v1/activities/{activity}/webhooks/{webhook}", responses((status = 200, body = Empty)))]
async fn delete_webhook(app: App, Path((activity, id)): Path<(Name, String)>, _: Json<Empty>) -> Reply<Empty> {
    app.webhooks.delete(activity, &id).await?;
    Ok(Json(Empty {}))
}
