//! An activity's roster.

use std::sync::Arc;

use axum::extract::State;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, bounded,
        extract::{Empty, Json, Path, Query, Reply, clearable},
        large_reply::{LargeReply, LazyList, as_json, report_as_json},
        paging::PageQuery,
        problem::Problem,
    },
    ledger::{
        self, Activity, Day, MemberPatch, Name, Refusal, TextIds, UserId,
        commands::{RemoveMember, SaveMembers},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, routes!(list_members))
        .route(Scope::Admin, routes!(save_members))
        .route(Scope::Read, routes!(get_member))
        .route(Scope::Admin, routes!(put_member))
        .route(Scope::Admin, routes!(delete_member));
}

#[derive(Serialize, ToSchema)]
struct Member {
    user: UserId,
    #[schema(value_type = Option<String>)]
    name: Option<CompactString>,
    /// The first day at work.
    joined: Option<Day>,
    /// The last day at work.
    left: Option<Day>,
}

impl Member {
    fn new(user: UserId, ledger::Member { name, joined, left }: ledger::Member) -> Member {
        Member { user, name, joined, left }
    }
}

/// A field that is left out is kept, and null clears it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MemberUpdate {
    /// Needed in a list of members. With an id in the path, it must be the same.
    user: Option<UserId>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<String>)]
    name: Option<Option<CompactString>>,
    /// The first day at work.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    joined: Option<Option<Day>>,
    /// The last day at work.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    left: Option<Option<Day>>,
}

impl From<MemberUpdate> for MemberPatch {
    fn from(MemberUpdate { name, joined, left, .. }: MemberUpdate) -> MemberPatch {
        MemberPatch { name, joined, left }
    }
}

#[derive(Serialize, ToSchema)]
struct MemberList {
    count: usize,
    #[schema(value_type = Vec<Member>)]
    members: LazyList<Member>,
    next: Option<String>,
}

/// The members with these numbers, all of which are on the activity's roster.
fn members_numbered(numbers: Vec<u64>, activity: &Arc<Activity>, text_ids: &TextIds) -> LazyList<Member> {
    let (activity, text_ids) = (activity.clone(), text_ids.clone());
    LazyList::new(numbers, move |number| {
        Member::new(text_ids.id(number), activity.roster.get(number).cloned().unwrap_or_default())
    })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ChosenUsersQuery {
    /// User ids, one on each line (`%0A`). The reply is those of them who are members, in that order and on one page.
    users: Option<String>,
}

/// List the roster
#[utoipa::path(get, path = "/v1/activities/{activity}/members", params(PageQuery, ChosenUsersQuery), responses((status = 200, body = MemberList)))]
async fn list_members(
    State(app): State<App>,
    Path(name): Path<Name>,
    Query(page): Query<PageQuery>,
    Query(chosen): Query<ChosenUsersQuery>,
) -> LargeReply {
    if let Some(users) = chosen.users {
        let list = app.engine.read(|ledger, _| {
            let activity = ledger.activities.get(&name)?;
            let numbers = users.lines().filter_map(|id| ledger.dictionary.number(&id.parse().ok()?));
            let numbers = Vec::from_iter(numbers.filter(|number| activity.roster.get(*number).is_some()));
            let count = numbers.len();
            Ok(MemberList {
                count,
                members: members_numbered(numbers, activity, ledger.dictionary.text_ids()),
                next: None,
            })
        });
        return as_json(app, list.await?).await;
    }
    let list = report_as_json(app, move |context| {
        let activity = context.ledger.activities.get(&name)?;
        let members = activity.roster.starting_at(page.start()?.unwrap_or(0)).take(page.limit()? + 1);
        let mut numbers: Vec<u64> = members.map(|(number, _)| number).collect();
        let next = page.truncate(&mut numbers, |number| *number)?;
        let members = members_numbered(numbers, activity, &context.ledger.text_ids);
        Ok(MemberList { count: activity.roster.len(), members, next })
    });
    list.await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MembersUpdate {
    #[serde(deserialize_with = "bounded::rows")]
    members: Vec<MemberUpdate>,
}

#[derive(Serialize, ToSchema)]
pub struct Saved {
    /// Distinct members.
    pub saved: usize,
}

/// Add or change many members
///
/// All or nothing. Members who are not named stay as they are.
#[utoipa::path(post, path = "/v1/activities/{activity}/members", request_body = MembersUpdate, responses((status = 200, body = Saved)))]
async fn save_members(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Json(MembersUpdate { members }): Json<MembersUpdate>,
) -> Reply<Saved> {
    let with_user = |(index, mut update): (usize, MemberUpdate)| {
        let user =
            update.user.take().ok_or_else(|| Problem::invalid(format!("members[{index}]: missing field `user`")));
        user.map(|user| (user, update.into()))
    };
    let members = members.into_iter().enumerate().map(with_user).collect::<Result<_, _>>()?;
    Ok(Json(Saved { saved: app.engine.execute_large(SaveMembers { activity, members }).await?.count }))
}

/// Read a member
#[utoipa::path(get, path = "/v1/activities/{activity}/members/{user}", responses((status = 200, body = Member)))]
async fn get_member(State(app): State<App>, Path((activity, user)): Path<(Name, UserId)>) -> Reply<Member> {
    let member = app.engine.read(|ledger, _| {
        let roster = &ledger.activities.get(&activity)?.roster;
        let member = ledger.dictionary.number(&user).and_then(|number| roster.get(number)).cloned();
        member.ok_or_else(|| Refusal::NotFound(format!("`{user}` is not on the roster of `{activity}`")))
    });
    let member = member.await?;
    Ok(Json(Member::new(user, member)))
}

/// Add a member, or change the fields that are given
#[utoipa::path(put, path = "/v1/activities/{activity}/members/{user}", request_body = Option<MemberUpdate>, responses((status = 200, body = Member)))]
async fn put_member(
    State(app): State<App>,
    Path((activity, user)): Path<(Name, UserId)>,
    Json(update): Json<MemberUpdate>,
) -> Reply<Member> {
    if update.user.as_ref().is_some_and(|given| *given != user) {
        return Err(Problem::invalid("`user` is not the one in the path"));
    }
    let saved =
        app.engine.execute_large(SaveMembers { activity, members: vec![(user.clone(), update.into())] }).await?;
    Ok(Json(Member::new(user, saved.first.unwrap_or_default())))
}

/// Take a user off the roster
///
/// Their days stay. The reply is the member as they were, with nulls if they were none.
#[utoipa::path(delete, path = "/v1/activities/{activity}/members/{user}", responses((status = 200, body = Member)))]
async fn delete_member(
    State(app): State<App>,
    Path((activity, user)): Path<(Name, UserId)>,
    _: Json<Empty>,
) -> Reply<Member> {
    let member = app.engine.execute(RemoveMember { activity, user: user.clone() }).await?;
    Ok(Json(Member::new(user, member.unwrap_or_default())))
}
