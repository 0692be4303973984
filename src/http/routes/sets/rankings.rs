//! Leaderboards, and one user's place in them.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::counting::ReportQuery;
use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach,
        extract::{Path, Query},
        large_reply::{LargeReply, report_on_as_json},
        paging,
        problem::Problem,
    },
    ledger::{History, Name, UserId},
    reports::{self, Leader, Rank},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, routes!(get_leaderboard)).route(
        Scope::Read,
        Reach::Group,
        routes!(get_user_rank),
    );
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Ranking {
    #[default]
    Streak,
    Days,
}

impl Ranking {
    /// The activity if streaks are ranked, since those have to wait for the freezes that are due.
    fn judged(self, activity: &Name, query: &ReportQuery) -> Result<Vec<Name>, Problem> {
        refuse_if!(self == Ranking::Streak && query.from.or(query.to).is_some(),
            streak_with_range at if query.from.is_some() { "from" } else { "to" } =>
            "`from` and `to` go with `by=days`: a streak is always the current one");
        Ok(Vec::from_iter((self == Ranking::Streak).then(|| activity.clone())))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RankingQuery {
    /// The current streak, which is the default, or the days signed from `from` to `to`.
    #[serde(default)]
    #[param(inline)]
    by: Ranking,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct LeadersQuery {
    /// 10 if left out.
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct Leaderboard {
    /// Highest first, ties in the order of lists, and no zeros.
    leaders: Vec<Leader>,
}

/// List the users with the longest streaks or the most days
#[utoipa::path(get, path = "/v1/activities/{activity}/leaderboard", params(RankingQuery, LeadersQuery, ReportQuery), responses((status = 200, body = Leaderboard)))]
async fn get_leaderboard(
    app: App,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(RankingQuery { by }): Query<RankingQuery>,
    Query(LeadersQuery { limit }): Query<LeadersQuery>,
) -> LargeReply {
    let (limit, judged) = (paging::limit(limit, 10)?, by.judged(&name, &query)?);
    let leaderboard = report_on_as_json(&app, &judged, move |context| {
        let (input, range) = query.input(context, &name, by == Ranking::Streak)?;
        let _reservation = context.engine.reserve((limit * paging::ENTRY_BYTES) as u64)?;
        let leaders = match by {
            Ranking::Streak => reports::leaders_by_streak(input, limit),
            Ranking::Days => reports::leaders_by_days(input, range, limit),
        };
        Ok(Leaderboard { leaders })
    });
    leaderboard.await
}

/// Read a user's place in a leaderboard
#[utoipa::path(get, path = "/v1/activities/{activity}/users/{user}/rank", params(RankingQuery, ReportQuery), responses((status = 200, body = Rank)))]
async fn get_user_rank(
    app: App,
    Path((name, user)): Path<(Name, UserId)>,
    Query(query): Query<ReportQuery>,
    Query(RankingQuery { by }): Query<RankingQuery>,
) -> LargeReply {
    let judged = by.judged(&name, &query)?;
    let rank = report_on_as_json(&app, &judged, move |context| {
        let (input, range) = query.input(context, &name, by == Ranking::Streak)?;
        let history = History::new(input.activity, &user, context.numbers(std::slice::from_ref(&user))[0]);
        Ok(match by {
            Ranking::Streak => reports::rank_by_streak(input, &history),
            Ranking::Days => reports::rank_by_days(input, range, &history),
        })
    });
    rank.await
}
