//! Everything that is held about one user.

use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    engine::{AuditEntry, AuditFilter, EngineError, FeedEntry, ReadContext},
    http::{
        ApiBuilder, App, Reach,
        extract::Path,
        large_reply::{LargeReply, as_json},
        routes::{access::keys::Key, workplace::members::Member},
    },
    ledger::{
        DayRange, History, Name, Timestamp, UserId,
        access::terminal::Serial,
        punches::exceptions::Exception,
        rewards::grants::DatedGrant,
        signing::{history::Summary, user_day::DayRow},
        users::held::{Held, KeptOrder, SentLine},
    },
};

/// Audit entries that are read between two checks of the memory.
const AUDIT_PAGE: usize = 128;

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Everything, routes!(get_user_data));
}

#[derive(Serialize, ToSchema)]
struct UserData {
    user: UserId,
    /// The ids that were merged into this one.
    merged_ids: Vec<UserId>,
    /// Those that hold anything about the user.
    activities: Vec<UserActivity>,
    /// The names of the bitmaps and the plain Redis keys in which the user's bit is set.
    bitmaps: Vec<String>,
    keys: Vec<Key>,
    /// The lines that terminals have sent under the user's id, or under a badge while it was theirs.
    sent_lines: Vec<SentLine>,
    rejected_lines: Vec<UserRejectedLine>,
}

#[derive(Serialize, ToSchema)]
struct UserActivity {
    activity: Name,
    summary: Summary,
    member: Option<Member>,
    /// Each day on which anything is recorded.
    days: Vec<DayRow>,
    /// Among them are the punches that are held, and so on no day.
    exceptions: Vec<Exception>,
    grants: Vec<DatedGrant>,
    orders: Vec<KeptOrder>,
    /// Newest first.
    audit: Vec<AuditEntry>,
    feed: Vec<FeedEntry>,
}

#[derive(Serialize, ToSchema)]
struct UserRejectedLine {
    terminal: Serial,
    line: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    received_at: Option<Timestamp>,
    reason: String,
}

/// Get everything that is held about a user
///
/// It is what erasing them would take, with the entries of the ids that were merged into them. The lists are empty for
/// an unknown id. It reads each feed through, so it can take as long as a report.
#[utoipa::path(get, path = "/v1/users/{user}", responses((status = 200, body = UserData)))]
async fn get_user_data(app: App, Path(user): Path<UserId>) -> LargeReply {
    let names = app.engine.read(|ledger, _| Ok(Vec::from_iter(ledger.activities.iter().map(|one| one.name.clone()))));
    let names = names.await?;
    let found = app.engine.report_on(&names, move |context| Ok(without_audit(context, user)));
    let (mut data, ids, holders) = found.await??;
    let _reservation = app.engine.empty_reservation();
    for one in &mut data.activities {
        for id in &ids {
            one.audit.extend(audit_of(&app, &one.activity, id).await?);
        }
        one.audit.sort_by_key(|entry| std::cmp::Reverse((entry.key.seq, entry.key.place)));
    }
    data.activities.retain(|one| holders.contains(&one.activity) || !one.audit.is_empty() || !one.feed.is_empty());
    as_json(&app, data).await
}

/// It lists every activity. With it come the ids whose entries are the user's, and the activities that hold their data.
fn without_audit(context: &ReadContext, user: UserId) -> Result<(UserData, Vec<UserId>, Vec<Name>), EngineError> {
    let (ledger, now) = (&context.ledger, context.now);
    let number = context.numbers(std::slice::from_ref(&user))[0];
    let Held { erasure, merged_ids, activities: holders, bitmaps, sent_lines } =
        context.in_background(|background| Held::about(&user, number, background));
    let mut activities = Vec::<UserActivity>::new();
    for activity in ledger.activities.iter() {
        context.engine.check_memory_after(activities.iter().map(|one| one.days.len() + one.feed.len()).sum())?;
        let history = History::new(activity, &user, number);
        let (summary, days) = (history.summary(now, None), history.recorded_days());
        let has_feed = activity.settings.feed_days > 0;
        let feed = has_feed.then(|| context.engine.feed_entries_of(context, &activity.name, &erasure.users));
        activities.push(UserActivity {
            activity: activity.name.clone(),
            member: history.member.map(|member| Member::new(user.clone(), member.clone())),
            days: days.iter().map(|day| history.row(*day, summary.today)).collect(),
            exceptions: days.iter().flat_map(|day| history.exceptions_on(*day, now)).collect(),
            grants: history.grants_in(&context.engine.workspace, DayRange::ALL).collect(),
            orders: history.kept_orders(),
            audit: Vec::new(),
            feed: feed.transpose()?.unwrap_or_default(),
            summary,
        });
    }
    let mut rejected_lines = Vec::new();
    for (serial, _) in ledger.access.terminals() {
        let lines = ledger.access.rejected.of(serial).filter(|(_, line)| erasure.takes_rejected(serial, line));
        rejected_lines.extend(lines.map(|(_, kept)| UserRejectedLine {
            terminal: serial.clone(),
            line: kept.line.clone(),
            received_at: kept.received_at,
            reason: kept.reason.clone(),
        }));
    }
    let keys = erasure.keys.iter().filter_map(|id| Some(Key::new(*id, ledger.access.key(*id)?))).collect();
    let bitmaps = bitmaps.iter().map(|key| String::from_utf8_lossy(key.as_ref()).into_owned()).collect();
    let ids = erasure.users.iter().map(|number| ledger.text_ids.id(number)).collect();
    Ok((UserData { user, merged_ids, activities, bitmaps, keys, sent_lines, rejected_lines }, ids, holders))
}

async fn audit_of(app: &App, activity: &Name, user: &UserId) -> Result<Vec<AuditEntry>, EngineError> {
    let (mut entries, mut through) = (Vec::new(), None);
    loop {
        app.engine.check_memory_after(entries.len())?;
        let filter = AuditFilter { user: Some(user.clone()), ..AuditFilter::default() };
        let (page, next) = app.engine.audit(activity.clone(), filter, through, AUDIT_PAGE).await?;
        entries.extend(page);
        if next.is_none() {
            return Ok(entries);
        }
        through = next;
    }
}
