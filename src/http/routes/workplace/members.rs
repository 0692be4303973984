//! Reading and changing the members of a roster.

use axum::response::Response;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Empty, Json, Path, Query, Reply, clearable},
        large_reply::as_json,
        problem::Problem,
        versions::{Conditions, with_etag},
    },
    ledger::{
        Day, DayRef, Label, Name, Refusal, UserId,
        core::precondition::Version,
        workplace::{
            badges::kept_ids,
            member::{self, MemberPatch},
            member_commands::{RemoveMember, SaveMembers},
            shifts::{Cycle, Schedule, Schedules},
            stints::Stint,
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Activity, routes!(save_members))
        .route(Scope::Read, Reach::User, routes!(get_member))
        .route(Scope::Admin, Reach::Activity, routes!(put_member))
        .route(Scope::Admin, Reach::Activity, routes!(delete_member));
}

#[derive(Serialize, ToSchema)]
pub struct Member {
    user: UserId,
    #[schema(value_type = Option<String>)]
    name: Option<CompactString>,
    /// The first day at work.
    joined: Option<Day>,
    /// The last day at work.
    left: Option<Day>,
    /// Such as a department or a class. This, `badges` and `holiday_list` are as last set, even for a day to come.
    group: Option<Label>,
    /// In the order of their days. Before the first, the activity's calendar holds.
    #[schema(value_type = Vec<Schedule>)]
    schedules: Schedules,
    /// The times at work before a rehire, from the oldest on.
    earlier_stints: Vec<Stint>,
    /// The ids under which terminals, kiosks and files know the member.
    badges: Vec<UserId>,
    /// One of the activity's `holiday_lists`, in place of its own holidays.
    holiday_list: Option<Label>,
}

impl Member {
    pub fn new(user: UserId, member: member::Member) -> Member {
        let (earlier_stints, badges) = (member.earlier_stints.to_vec(), kept_ids(&member.badges).cloned().collect());
        let member::Member { name, joined, left, group, schedules, holiday_list, .. } = member;
        Member { user, name, joined, left, group, schedules, earlier_stints, badges, holiday_list }
    }
}

async fn reply_with_etag(app: &App, user: UserId, member: member::Member) -> Result<Response, Problem> {
    Ok(with_etag(Version::of_member(&member), as_json(app, Member::new(user, member)).await?))
}

/// A field that is left out is kept. Null clears any but a list, which `[]` clears.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MemberUpdate {
    /// Needed in a list of members. With an id in the path, it must be the same.
    user: Option<UserId>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<String>)]
    name: Option<Option<CompactString>>,
    /// The first day at work. One after the member's `left` is a rehire, and one in an earlier stint takes that back.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    joined: Option<Option<Day>>,
    /// The last day at work.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    left: Option<Option<Day>>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Label>)]
    group: Option<Option<Label>>,
    /// Replaces all the member's schedules. Without `effective`, it must keep those that have begun.
    #[serde(default, deserialize_with = "bounded::schedules")]
    schedules: Option<Vec<ScheduleUpdate>>,
    /// Replaces all earlier stints.
    #[serde(default, deserialize_with = "bounded::stints")]
    earlier_stints: Option<Vec<Stint>>,
    /// Replaces the member's badges. One that another member has is passed on.
    #[serde(default, deserialize_with = "bounded::badges")]
    badges: Option<Vec<UserId>>,
    /// One of the activity's `holiday_lists`, or null for its own holidays.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Label>)]
    holiday_list: Option<Option<Label>>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EffectiveQuery {
    /// `group`, `badges`, `holiday_list` and `schedules` change from this day on, and earlier days stay as they were.
    effective: Option<DayRef>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ScheduleUpdate {
    /// It holds from this day until the next schedule.
    from: Day,
    /// The shift of each day from `from` on, which repeats. Null in it is a day off. With none, the activity's calendar holds.
    #[serde(default, deserialize_with = "bounded::cycle")]
    #[schema(value_type = Option<Vec<Option<String>>>)]
    cycle: Option<Cycle>,
    /// The cycle goes on through the activity's holidays. False if left out.
    works_holidays: Option<bool>,
}

impl TryFrom<MemberUpdate> for MemberPatch {
    type Error = Refusal;

    fn try_from(
        MemberUpdate { user: _, name, joined, left, group, schedules, earlier_stints, badges, holiday_list }: MemberUpdate,
    ) -> Result<MemberPatch, Refusal> {
        let schedule = |ScheduleUpdate { from, cycle, works_holidays }| Schedule {
            from,
            cycle,
            works_holidays: works_holidays.unwrap_or(false),
        };
        let schedules = schedules.map(|list| Schedules::new(list.into_iter().map(schedule).collect())).transpose()?;
        let (earlier_stints, badges) =
            (earlier_stints.map(FromIterator::from_iter), badges.map(FromIterator::from_iter));
        Ok(MemberPatch {
            name,
            joined,
            left,
            group,
            schedules,
            earlier_stints,
            badges,
            holiday_list,
            ..MemberPatch::default()
        })
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MembersUpdate {
    #[serde(deserialize_with = "bounded::rows")]
    members: Vec<MemberUpdate>,
}

#[derive(Serialize, ToSchema)]
struct Saved {
    /// Distinct members.
    saved: usize,
}

/// Add or change many members
///
/// All or nothing. Members who are not named stay as they are.
#[utoipa::path(post, path = "/v1/activities/{activity}/members", params(EffectiveQuery), request_body = MembersUpdate, responses((status = 200, body = Saved)))]
async fn save_members(
    app: App,
    Path(activity): Path<Name>,
    Query(EffectiveQuery { effective }): Query<EffectiveQuery>,
    Json(MembersUpdate { members }): Json<MembersUpdate>,
) -> Reply<Saved> {
    let with_user = |(index, mut update): (usize, MemberUpdate)| {
        let user = update.user.take().ok_or_else(|| refusal!(member_without_user at "user" => "missing field `user`"));
        user.and_then(|user| Ok((user, update.try_into()?))).map_err(|why| why.at(&format!("members[{index}]")))
    };
    let members = members.into_iter().enumerate().map(with_user).collect::<Result<_, _>>()?;
    let save = SaveMembers { activity, members, of_one: None, is_import: false, effective };
    Ok(Json(Saved { saved: app.engine.execute_large(save).await?.count }))
}

/// Read a member
#[utoipa::path(get, path = "/v1/activities/{activity}/members/{user}", responses((status = 200, body = Member, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn get_member(app: App, Path((activity, user)): Path<(Name, UserId)>) -> Result<Response, Problem> {
    let member = app.engine.read(|ledger, _| {
        ledger.history(&activity, &user)?.member.cloned().ok_or_else(|| Refusal::not_on_roster(&activity, &user))
    });
    let member = member.await?;
    reply_with_etag(&app, user, member).await
}

/// Add a member, or change the fields that are given
///
/// It takes the headers `If-Match` and `If-None-Match`, as an activity's `PUT` does.
// They are not described as parameters, since generated clients would put them before the optional body.
#[utoipa::path(put, path = "/v1/activities/{activity}/members/{user}", params(EffectiveQuery), request_body = MemberUpdate, responses((status = 200, body = Member, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn put_member(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    Query(EffectiveQuery { effective }): Query<EffectiveQuery>,
    conditions: Conditions,
    Json(update): Json<MemberUpdate>,
) -> Result<Response, Problem> {
    refuse_if!(update.user.as_ref().is_some_and(|given| *given != user), user_differs_from_path at "user" =>
        "`user` is not the one in the path"; value = update.user);
    let save = SaveMembers {
        activity,
        members: vec![(user.clone(), update.try_into()?)],
        of_one: Some(conditions.into()),
        is_import: false,
        effective,
    };
    reply_with_etag(&app, user, app.engine.execute_large(save).await?.first.unwrap_or_default()).await
}

/// Take a user off the roster
///
/// Their days stay. The reply is the member as they were, with nulls if they were none.
#[utoipa::path(delete, path = "/v1/activities/{activity}/members/{user}", responses((status = 200, body = Member)))]
async fn delete_member(app: App, Path((activity, user)): Path<(Name, UserId)>, _: Json<Empty>) -> Reply<Member> {
    let member = app.engine.execute(RemoveMember { activity, user: user.clone() }).await?;
    Ok(Json(Member::new(user, member.unwrap_or_default())))
}
