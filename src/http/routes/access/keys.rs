//! Keys that are stored in the database.

use std::sync::Arc;

use chrono::SubsecRound;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope, Secret},
    engine::{EngineError, ReadContext},
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Empty, Json, Path, Query, Reply},
        large_reply::{LargeReply, LazyList, report_as_json},
        paging::{PageQuery, not_a_cursor},
        search::Search,
    },
    ledger::{
        GivenTimestamp, Label, Name, Refusal, Timestamp, UserId,
        access::{
            addresses::AddressRange,
            key_commands::{CreateKey, DeleteKey},
            stored_key::{KeyId, Restrictions, Role, StoredKey},
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Everything, routes!(create_key))
        .route(Scope::Admin, Reach::Everything, routes!(list_keys))
        .route(Scope::Admin, Reach::Everything, routes!(delete_key));
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct KeyRequest {
    /// The audit trail shows it as the `actor`.
    name: String,
    role: Role,
    /// The key reaches these activities, and no bitmap unless it has a prefix too. `punch` and `group` need exactly one.
    #[serde(default, deserialize_with = "bounded::activities")]
    activities: Option<Vec<Name>>,
    /// It reaches the bitmaps and plain Redis keys whose names start with this, and no activity unless it lists some.
    bitmap_prefix: Option<String>,
    /// For `read` and `manage`: it reaches only the members of this group.
    group: Option<Label>,
    /// For `punch`: it reaches only this user, whose days it may then also read and make up.
    user: Option<UserId>,
    /// It reaches nothing from any other address.
    #[serde(default, deserialize_with = "bounded::addresses")]
    allow_from: Option<Vec<AddressRange>>,
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<GivenTimestamp>,
}

/// A restriction that the key does not have is null.
#[derive(Serialize, ToSchema)]
#[schema(as = ApiKey)]
pub struct Key {
    id: KeyId,
    name: String,
    /// `read`, `write`, `admin`, `punch`, `manage`, `backup` or `metrics`. Later releases may add others.
    #[schema(value_type = String, example = "punch")]
    role: Role,
    activities: Option<Vec<Name>>,
    bitmap_prefix: Option<String>,
    group: Option<Label>,
    user: Option<UserId>,
    allow_from: Option<Vec<AddressRange>>,
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
}

impl Key {
    pub fn new(id: KeyId, key: &StoredKey) -> Key {
        let StoredKey { name, role, restrictions, expires_at, digest: _ } = key.clone();
        let Restrictions { activities, bitmap_prefix, group, user, allow_from } = restrictions;
        Key { id, name, role, activities, bitmap_prefix, group, user, allow_from, expires_at }
    }
}

#[derive(Serialize, ToSchema)]
struct NewKey {
    #[serde(flatten)]
    key: Key,
    /// Only its hash is stored, so it is shown this once.
    secret: String,
}

pub fn check_has_admin_key(app: &App) -> Result<(), Refusal> {
    refuse_if!(!app.service.access.keys.has_admin_key(), NoAdminKey::no_admin_key =>
        "stored keys and token issuers need an admin key to look after them: start the service with --admin-key");
    Ok(())
}

/// Make a key
///
/// 409 `no_admin_key` unless the service was started with an admin key. Only that makes a `metrics` key of `default`.
#[utoipa::path(post, path = "/v1/keys", request_body = KeyRequest, responses((status = 200, body = NewKey)))]
async fn create_key(app: App, caller: Caller, Json(request): Json<KeyRequest>) -> Reply<NewKey> {
    check_has_admin_key(&app)?;
    if request.role == Role::Metrics && app.engine.workspace.is_default() {
        caller.check_is_operator()?;
    }
    let secret = Secret::new(&app.engine.workspace).map_err(EngineError::from)?;
    let KeyRequest { name, role, mut activities, bitmap_prefix, group, user, allow_from, expires_at } = request;
    activities.iter_mut().for_each(|names| {
        let mut seen = hashbrown::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
    });
    let key = Arc::new(StoredKey {
        name,
        role,
        restrictions: Restrictions { activities, bitmap_prefix, group, user, allow_from },
        expires_at: expires_at.map(|GivenTimestamp(end)| end.trunc_subsecs(3)),
        digest: secret.digest(),
    });
    let id = app.engine.execute(CreateKey { key: key.clone(), random: fastrand::u16(..) }).await?;
    Ok(Json(NewKey { key: Key::new(id, &key), secret: secret.reveal() }))
}

#[derive(Serialize, ToSchema)]
struct KeyList {
    /// From the oldest on, with those that have expired.
    #[schema(value_type = Vec<Key>)]
    keys: LazyList<Option<Key>>,
    next: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct KeyQuery {
    /// Only the keys that have each of these words in their name, their group, or their user's id or name.
    q: Option<String>,
}

fn is_found(key: &StoredKey, search: &Search, context: &ReadContext) -> bool {
    let Restrictions { activities, group, user, .. } = &key.restrictions;
    let member = || {
        let activity = context.ledger.activities.get(activities.as_ref()?.first()?).ok()?;
        activity.roster.get(context.numbers(&[user.clone()?])[0]?)?.name.as_deref()
    };
    let (group, id) = (group.as_ref().map(ToString::to_string), user.as_ref().map(ToString::to_string));
    search.finds(&[Some(&key.name), group.as_deref(), id.as_deref(), member()])
}

/// List the stored keys
#[utoipa::path(get, path = "/v1/keys", params(PageQuery, KeyQuery), responses((status = 200, body = KeyList)))]
async fn list_keys(app: App, Query(page): Query<PageQuery>, Query(KeyQuery { q }): Query<KeyQuery>) -> LargeReply {
    let search = Search::new(q)?;
    let after = page.after.as_deref().filter(|after| !after.is_empty()).map(str::parse).transpose();
    let first = after.map_err(|_| not_a_cursor(page.after.as_deref()))?.unwrap_or(KeyId(0));
    let list = report_as_json(&app, move |context| {
        let access = context.ledger.access.clone();
        let found = access.keys_from(first).filter(|(_, key)| search.finds_all() || is_found(key, &search, context));
        let mut ids: Vec<u64> = found.map(|(id, _)| id.0).take(page.limit()? + 1).collect();
        let next = page.truncate(&mut ids, |id| *id)?;
        Ok(KeyList {
            keys: LazyList::new(ids, move |id| access.key(KeyId(id)).map(|key| Key::new(KeyId(id), key))),
            next,
        })
    });
    list.await
}

/// Delete a key
///
/// From the reply on, every replica refuses it, on open Redis connections too.
#[utoipa::path(delete, path = "/v1/keys/{id}", responses((status = 200, body = Empty)))]
async fn delete_key(app: App, Path(id): Path<String>, _: Json<Empty>) -> Reply<Empty> {
    // What was given is not repeated, since it may be a secret.
    let id = id.parse()?;
    app.engine.execute(DeleteKey(id)).await?;
    Ok(Json(Empty {}))
}
