//! The routes of the usual Spring and Redis sign-in controller, byte for byte.

use std::borrow::Cow;

use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App,
        extract::{Path, PlainText},
        prefetch::NotPrefetched,
        problem::Problem,
    },
    ledger::{
        Name, UserId,
        signing::{
            bulk::{MergePunches, UploadSource, demo_history},
            sign_in::SignIn,
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.classic_route(Scope::Write, routes!(classic_sign))
        .classic_route(Scope::Read, routes!(classic_is_sign))
        .classic_route(Scope::Read, routes!(classic_today_count))
        .classic_route(Scope::Read, routes!(classic_user_year_sign))
        .classic_route(Scope::Read, routes!(classic_sign_all_week))
        .classic_route(Scope::Read, routes!(classic_sign_in_week))
        .classic_route(Scope::Read, routes!(classic_sign_all_month))
        .classic_route(Scope::Admin, routes!(classic_init));
}

fn reply(reply: impl Into<Cow<'static, str>>) -> Result<PlainText, Problem> {
    Ok(PlainText(reply.into()))
}

/// Sign a user in
///
/// An id that is all digits is read as a number here: `007` is `7`. A browser's prefetch is 403.
#[utoipa::path(get, path = "/redis/bit/sign/{userId}", responses((status = 200, body = String)))]
async fn classic_sign(app: App, _: NotPrefetched, Path(user): Path<UserId>) -> Result<PlainText, Problem> {
    let user = user.without_leading_zeros();
    app.engine.sign_in(SignIn::new(Name::SIGN, user)).await?;
    reply("签到成功")
}

/// Say whether a user has signed in today
#[utoipa::path(get, path = "/redis/bit/isSign/{userId}", responses((status = 200, body = String)))]
async fn classic_is_sign(app: App, Path(user): Path<UserId>) -> Result<PlainText, Problem> {
    let user = user.without_leading_zeros();
    let signed = app.engine.read(|ledger, now| {
        let history = ledger.history(&Name::SIGN, &user)?;
        Ok(history.signed(history.today(now, None)))
    });
    let verdict = if signed.await? { "今日已签到" } else { "今日尚未签到，请签到" };
    reply(format!("用户【{user}】{verdict}"))
}

/// Count today's users
#[utoipa::path(get, path = "/redis/bit/todayCount", responses((status = 200, body = String)))]
async fn classic_today_count(app: App) -> Result<PlainText, Problem> {
    let count = app.engine.read(|ledger, now| {
        ledger.activities.get(&Name::SIGN).map(|sign| sign.signed(sign.settings.today(now, None)).len())
    });
    reply(format!("今日已签到人数: {}", count.await?))
}

/// Count a user's days from January 1 to today
#[utoipa::path(get, path = "/redis/bit/userYearSign/{userId}", responses((status = 200, body = String)))]
async fn classic_user_year_sign(app: App, Path(user): Path<UserId>) -> Result<PlainText, Problem> {
    let user = user.without_leading_zeros();
    let count = app.engine.read(|ledger, now| {
        let history = ledger.history(&Name::SIGN, &user)?;
        let today = history.today(now, None);
        Ok(history.count(today.year().first.through(today)))
    });
    reply(format!("本年已累计签到： {} 次", count.await?))
}

/// Count the users who signed in on each of the last 7 days
#[utoipa::path(get, path = "/redis/bit/signAllWeek", responses((status = 200, body = String)))]
async fn classic_sign_all_week(app: App) -> Result<PlainText, Problem> {
    reply(format!("近7天连续签到用户数：{}", app.engine.stats(&Name::SIGN).await?.all_7_days))
}

/// Count the users who signed in on any of the last 7 days
#[utoipa::path(get, path = "/redis/bit/signInWeek", responses((status = 200, body = String)))]
async fn classic_sign_in_week(app: App) -> Result<PlainText, Problem> {
    reply(format!("近7天有过签到的用户数：{}", app.engine.stats(&Name::SIGN).await?.any_7_days))
}

/// Count the users who signed in on each day from the 1st to today
#[utoipa::path(get, path = "/redis/bit/signAllMonth", responses((status = 200, body = String)))]
async fn classic_sign_all_month(app: App) -> Result<PlainText, Problem> {
    reply(format!("月全部签到过的用户数：{}", app.engine.stats(&Name::SIGN).await?.all_month))
}

/// Fill an empty history with demo data
///
/// From January 1 to yesterday: user 1 on every day, and users 2 to 5 on about half.
/// 409 `not_empty` if `sign` has any sign-in before today, or one of those five has signed in. A browser's prefetch is 403.
#[utoipa::path(get, path = "/redis/bit/init", responses((status = 200, body = String)))]
async fn classic_init(app: App, _: NotPrefetched) -> Result<PlainText, Problem> {
    let today = app.engine.read(|ledger, now| Ok(ledger.activities.get(&Name::SIGN)?.settings.today(now, None)));
    let punches = demo_history(today.await?);
    app.engine.execute_large(MergePunches { activity: Name::SIGN, punches, source: UploadSource::Demo }).await?;
    reply("")
}
