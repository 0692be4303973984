//! Listing and searching a roster, and its groups.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::members::Member;
use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach,
        extract::{Path, Query},
        large_reply::{LargeReply, LazyList, as_json, report_as_json},
        paging::PageQuery,
        search::Search,
    },
    ledger::{Activity, Day, Label, Name, TextIds, workplace::member},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, routes!(list_members)).route(Scope::Read, Reach::Group, routes!(list_groups));
}

#[derive(Serialize, ToSchema)]
struct MemberList {
    /// All the members that were asked for, on any page.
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
struct MemberQuery {
    /// User ids, one on each line (`%0A`). The reply is those of them who are members, in that order and on one page.
    users: Option<String>,
    /// Only those who are in this group today.
    group: Option<Label>,
    /// Only the members whose id or name holds each of these words. Case and accents do not count.
    q: Option<String>,
}

fn is_in(group: Option<&Label>, member: &member::Member, today: Day) -> bool {
    group.is_none() || member.groups().on(today) == group
}

/// List or search the roster
#[utoipa::path(get, path = "/v1/activities/{activity}/members", params(PageQuery, MemberQuery), responses((status = 200, body = MemberList)))]
async fn list_members(
    app: App,
    Path(name): Path<Name>,
    Query(page): Query<PageQuery>,
    Query(MemberQuery { users, group, q }): Query<MemberQuery>,
) -> LargeReply {
    let search = Search::new(q)?;
    if let Some(users) = users {
        let list = app.engine.read(|ledger, now| {
            let (activity, text_ids) = (ledger.activities.get(&name)?, ledger.dictionary.text_ids());
            let today = activity.settings.today(now, None);
            let is_wanted = |number: &u64| {
                activity.roster.get(*number).is_some_and(|member| {
                    is_in(group.as_ref(), member, today) && search.finds_member(*number, member, text_ids)
                })
            };
            let numbers = Vec::from_iter(
                users.lines().filter_map(|id| ledger.dictionary.number(&id.parse().ok()?)).filter(is_wanted),
            );
            Ok(MemberList { count: numbers.len(), members: members_numbered(numbers, activity, text_ids), next: None })
        });
        return as_json(&app, list.await?).await;
    }
    let list = report_as_json(&app, move |context| {
        let (activity, text_ids) = (context.ledger.activities.get(&name)?, &context.ledger.text_ids);
        let today = activity.settings.today(context.now, None);
        let wanted_from = |start| {
            let members = activity.roster.starting_at(start).take_while(|_| !context.stop.is_set());
            let members = members.filter(|(_, member)| is_in(group.as_ref(), member, today));
            members.filter(|(number, member)| search.finds_member(*number, member, text_ids)).map(|(number, _)| number)
        };
        let mut numbers: Vec<u64> = wanted_from(page.start()?.unwrap_or(0)).take(page.limit()? + 1).collect();
        let next = page.truncate(&mut numbers, |number| *number)?;
        let count = match (search.finds_all(), &group) {
            (false, _) => wanted_from(0).count(),
            (true, Some(group)) => activity.roster.groups.on(group, today).len() as usize,
            (true, None) => activity.roster.len(),
        };
        Ok(MemberList { count, members: members_numbered(numbers, activity, text_ids), next })
    });
    list.await
}

#[derive(Serialize, ToSchema)]
struct GroupList {
    /// In the order of their names.
    groups: Vec<Group>,
}

#[derive(Serialize, ToSchema)]
struct Group {
    name: Label,
    /// Who is in it today. Those who have left are counted too.
    members: u64,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GroupQuery {
    /// Only this group.
    pub group: Option<Label>,
}

/// List the groups that have members
#[utoipa::path(get, path = "/v1/activities/{activity}/groups", params(GroupQuery), responses((status = 200, body = GroupList)))]
async fn list_groups(app: App, Path(name): Path<Name>, Query(GroupQuery { group }): Query<GroupQuery>) -> LargeReply {
    let list = report_as_json(&app, move |context| {
        let (activity, today) = context.activity(&name)?;
        let all = &activity.roster.groups;
        let names = all.keys().filter(|name| group.as_ref().is_none_or(|only| only == *name));
        let groups = names.map(|name| Group { name: name.clone(), members: all.on(name, today).len() });
        Ok(GroupList { groups: groups.filter(|group| group.members > 0).collect() })
    });
    list.await
}
