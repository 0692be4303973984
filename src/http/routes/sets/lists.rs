//! Lists of users: by the days that they came, and by any set expression.

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::counting::ReportQuery;
use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Json, Path, Query},
        large_reply::{LargeReply, report_on_as_json},
        paging::{PageQuery, UserList},
        problem::Problem,
    },
    ledger::{
        DayRef, Label, Name, Refusal,
        sets::expression::{Attendance, Quorum, SetExpr},
    },
    limits,
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, routes!(list_users)).route(
        Scope::Read,
        Reach::AskedByHandler,
        routes!(query_users),
    );
}

/// On any of the range's calendar days, or on all of them.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = DayMatch)]
enum Match {
    Any,
    All,
}

fn at_least_one(at_least: u32) -> Result<u32, Refusal> {
    if at_least == 0 {
        Err(refusal!(bad_at_least at "at_least" => "`at_least` must be 1 or more"; value = 0))
    } else {
        Ok(at_least)
    }
}

fn quorum(matching: Option<Match>, at_least: Option<u32>) -> Result<Quorum, Refusal> {
    match (matching, at_least) {
        (Some(_), Some(_)) => Err(refusal!(match_and_at_least at "at_least" => "give `match` or `at_least`, not both")),
        (Some(Match::All), None) => Ok(Quorum::All),
        (_, at_least) => at_least_one(at_least.unwrap_or(1)).map(Quorum::AtLeast),
    }
}

/// A set of users: exactly one of these fields. Null and `[]` count as absent.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = UserSet)]
pub struct Set {
    days: Option<DaysSet>,
    streak: Option<StreakSet>,
    at_risk: Option<AtRiskSet>,
    first_day: Option<FirstDaySet>,
    roster: Option<RosterSet>,
    /// A named bitmap. A missing one is a 404, so that a typo cannot pass for zero.
    bitmap: Option<Name>,
    range: Option<RangeSet>,
    #[serde(default, deserialize_with = "bounded::inner_sets")]
    #[schema(no_recursion)]
    and: Option<Vec<Set>>,
    #[serde(default, deserialize_with = "bounded::inner_sets")]
    #[schema(no_recursion)]
    or: Option<Vec<Set>>,
    /// In an odd number of the sets.
    #[serde(default, deserialize_with = "bounded::inner_sets")]
    #[schema(no_recursion)]
    xor: Option<Vec<Set>>,
    /// In the first set, and in no other.
    #[serde(default, deserialize_with = "bounded::inner_sets")]
    #[schema(no_recursion)]
    minus: Option<Vec<Set>>,
}

/// Users with a mark on some days of a range. `to` defaults to today, and `from` to 29 days before `to`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DaysSet {
    activity: Name,
    from: Option<DayRef>,
    to: Option<DayRef>,
    r#match: Option<Match>,
    /// On at least this many days. Not together with `match`.
    at_least: Option<u32>,
    mark: Option<Attendance>,
}

/// Users whose current streak is at least this long.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StreakSet {
    activity: Name,
    at_least: u32,
}

/// Users whose streak ends within this many hours unless they sign in, each by their own day. Freezes are not counted.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AtRiskSet {
    activity: Name,
    within_hours: u32,
    /// The shortest streak that counts: 1 if left out.
    at_least: Option<u32>,
}

/// Users whose first sign-in ever is in a range.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct FirstDaySet {
    activity: Name,
    from: Option<DayRef>,
    to: Option<DayRef>,
}

/// The members whose roster dates hold a day, which defaults to today.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RosterSet {
    activity: Name,
    day: Option<DayRef>,
    /// Only the members of this group.
    group: Option<Label>,
}

/// The numeric ids from `from` to `to`, both included.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RangeSet {
    #[schema(format = Int64)]
    from: u32,
    #[schema(format = Int64)]
    to: u32,
}

impl Set {
    /// Checks the set against the limits, the rule of one field and the caller's reach, and gives it in the ledger's terms.
    pub fn into_expression(self, caller: &Caller, app: &App) -> Result<SetExpr, Problem> {
        Ok(caller.narrow_set(self.convert("set", 1)?, &app.engine)?)
    }

    /// `json_path` says where this set is in the request, for errors. The nodes were counted by the parser.
    fn convert(self, json_path: &str, depth: usize) -> Result<SetExpr, Refusal> {
        check_limit!(set_too_deep at json_path => "levels in a set expression", depth, limits::SET_DEPTH)?;
        let in_field = |field: &'static str| move |why: Refusal| why.at(&format!("{json_path}.{field}"));
        let mut given = Vec::new();
        if let Some(DaysSet { activity, from, to, r#match, at_least, mark }) = self.days {
            let (quorum, mark) = (quorum(r#match, at_least).map_err(in_field("days"))?, mark.unwrap_or_default());
            given.push(SetExpr::Days { activity, from, to, quorum, mark });
        }
        if let Some(StreakSet { activity, at_least }) = self.streak {
            given.push(SetExpr::Streak { activity, at_least: at_least_one(at_least).map_err(in_field("streak"))? });
        }
        if let Some(AtRiskSet { activity, within_hours, at_least }) = self.at_risk {
            check_limit!(within_hours_too_long at "within_hours" => "as `within_hours`", within_hours as usize,
                limits::AT_RISK_HOURS as usize)
            .map_err(in_field("at_risk"))?;
            let at_least = at_least_one(at_least.unwrap_or(1)).map_err(in_field("at_risk"))?;
            given.push(SetExpr::AtRisk { activity, within_hours, at_least });
        }
        if let Some(RosterSet { activity, day, group }) = self.roster {
            let day = day.unwrap_or(DayRef::Today);
            given.push(SetExpr::Roster { activity: activity.clone(), from: day, to: day }.in_group(&activity, group));
        }
        if let Some(RangeSet { from, to }) = self.range {
            if from > to {
                return Err(in_field("range")(
                    refusal!(from_above_to at "from" => "`from`, {from}, is above `to`, {to}", from, to),
                ));
            }
            given.push(SetExpr::Range { from, to });
        }
        given.extend(self.first_day.map(|FirstDaySet { activity, from, to }| SetExpr::FirstDay { activity, from, to }));
        given.extend(self.bitmap.map(SetExpr::Bitmap));
        let operators: [(_, _, fn(_) -> _); 4] = [
            ("and", self.and, SetExpr::And),
            ("or", self.or, SetExpr::Or),
            ("xor", self.xor, SetExpr::Xor),
            ("minus", self.minus, SetExpr::Minus),
        ];
        for (field, sets, operator) in operators {
            let inner = |(index, set): (usize, Set)| set.convert(&format!("{json_path}.{field}[{index}]"), depth + 1);
            let operands = sets.into_iter().flatten().enumerate().map(inner).collect::<Result<Vec<_>, _>>()?;
            given.extend((!operands.is_empty()).then(|| operator(operands)));
        }
        <[SetExpr; 1]>::try_from(given).map(|[only]| only).map_err(|given| {
            let fields = "days, streak, at_risk, first_day, roster, bitmap, range, and, or, xor, minus";
            refusal!(not_one_set => "a set has exactly one of {fields}; this has {count}", fields, count = given.len())
                .at(json_path)
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MarkQuery {
    /// `any` if left out.
    #[param(inline)]
    r#match: Option<Match>,
    /// On at least this many days. Not together with `match`.
    at_least: Option<u32>,
    /// `signed` if left out. `pending` for today is who has yet to come.
    #[param(inline)]
    mark: Option<Attendance>,
}

/// List the users who signed in, were late, or were absent in a range of days
#[utoipa::path(get, path = "/v1/activities/{activity}/users", params(ReportQuery, MarkQuery, PageQuery), responses((status = 200, body = UserList)))]
async fn list_users(
    app: App,
    Path(activity): Path<Name>,
    Query(ReportQuery { from, to, segment, group, .. }): Query<ReportQuery>,
    Query(query): Query<MarkQuery>,
    Query(page): Query<PageQuery>,
) -> LargeReply {
    let (quorum, mark) = (quorum(query.r#match, query.at_least)?, query.mark.unwrap_or_default());
    let set =
        SetExpr::Days { activity: activity.clone(), from, to, quorum, mark }.within(segment).in_group(&activity, group);
    report_on_as_json(&app, &set.judged_activities(), move |context| Ok(page.list_users(&set, "", context)?)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct UserQuery {
    set: Set,
    /// The most users to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone.
    limit: Option<usize>,
    /// The `next` of the page before.
    after: Option<String>,
}

/// List the users in a set expression
///
/// Days, streaks, rosters and named bitmaps combine with `and`, `or`, `xor` and `minus`.
#[utoipa::path(post, path = "/v1/query", request_body = UserQuery, responses((status = 200, body = UserList)))]
async fn query_users(app: App, caller: Caller, Json(UserQuery { set, limit, after }): Json<UserQuery>) -> LargeReply {
    let (set, page) = (set.into_expression(&caller, &app)?, PageQuery { limit, after });
    report_on_as_json(&app, &set.judged_activities(), move |context| Ok(page.list_users(&set, "set", context)?)).await
}
