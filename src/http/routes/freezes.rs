//! A user's streak freezes, and the freezes and zones that a migration brings.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Json, Path, Reply, clearable, on_json_thread},
    },
    ledger::{
        Name, UserId, Zone,
        freezes::{
            commands::{AddFreezes, FreezesHeld},
            profiles::{Profile, SetProfiles},
        },
        rewards::order::OrderId,
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Write, Reach::User, routes!(add_freezes)).route(
        Scope::Write,
        Reach::AskedByHandler,
        routes!(set_profiles),
    );
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct FreezeOrder {
    /// The caller's order number, of up to 256 bytes. The same one within 400 days adds nothing, and with another `add` it is 409 `order_conflict`.
    #[schema(value_type = String, example = "order-1")]
    id: OrderId,
    /// A negative number takes freezes back, down to none.
    #[schema(example = 1)]
    add: i32,
}

/// Give a user streak freezes, or take some back
///
/// If they would not all fit under `max_freezes`, none is added: 409 `freezes_full`.
#[utoipa::path(post, path = "/v1/activities/{activity}/users/{user}/freezes", request_body = FreezeOrder, responses((status = 200, body = FreezesHeld)))]
async fn add_freezes(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    Json(FreezeOrder { id, add }): Json<FreezeOrder>,
) -> Reply<FreezesHeld> {
    Ok(Json(app.engine.execute(AddFreezes { activity, user, order: id, add }).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Profiles {
    /// Up to 100,000.
    #[serde(deserialize_with = "bounded::rows")]
    profiles: Vec<UserProfile>,
}

/// A field that is left out is kept.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct UserProfile {
    user: UserId,
    /// Null forgets the user's own.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Zone>)]
    time_zone: Option<Option<Zone>>,
    /// How many they hold, up to `max_freezes`.
    freezes: Option<u8>,
}

#[derive(Serialize, ToSchema)]
struct ProfilesSaved {
    /// Distinct users.
    saved: u64,
}

/// Set users' zones and freezes, as in a migration
///
/// All or nothing, and safe to repeat. The limits on changes of zone do not apply.
#[utoipa::path(post, path = "/v1/activities/{activity}/profiles", request_body = Profiles, responses((status = 200, body = ProfilesSaved)))]
async fn set_profiles(
    app: App,
    Path(activity): Path<Name>,
    caller: Caller,
    Json(Profiles { profiles }): Json<Profiles>,
) -> Reply<ProfilesSaved> {
    let engine = app.engine.clone();
    let check = move || {
        caller.check_users(profiles.iter().map(|profile| &profile.user), &engine)?;
        Ok(Vec::from_iter(profiles.into_iter().map(|UserProfile { user, time_zone: zone, freezes }| Profile {
            user,
            zone,
            freezes,
        })))
    };
    let profiles = on_json_thread(check).await?;
    Ok(Json(ProfilesSaved { saved: app.engine.execute_large(SetProfiles { activity, profiles }).await? }))
}
