//! Many sign-ins in one request.

use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Json, Path, Reply},
    },
    ledger::{
        Day, DayRef, Dictionary, GivenTimestamp, History, Name, Refusal, UserId,
        punches::placing::PlacedPunch,
        signing::{
            bulk::{MergePunches, UploadSource},
            upload::MergeCounts,
            upload_collector::PunchCollector,
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Manage, Reach::AskedByHandler, routes!(add_sign_ins));
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BulkSignIns {
    #[serde(deserialize_with = "bounded::rows")]
    sign_ins: Vec<BulkSignIn>,
}

/// A user, and either a day or the instant of a punch.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BulkSignIn {
    user: UserId,
    day: Option<DayRef>,
    #[schema(value_type = Option<String>, format = DateTime)]
    at: Option<GivenTimestamp>,
}

impl BulkSignIn {
    fn place(&self, history: &History, today: Day) -> Result<PlacedPunch, Refusal> {
        let placed = match (self.day, self.at) {
            (Some(day), None) => PlacedPunch::untimed(day.resolve(today)),
            (None, Some(GivenTimestamp(at))) => history.place_punch(at, None),
            _ => refuse!(day_or_instant => "give either `day` or `at`"),
        };
        let field = if self.at.is_some() { "at" } else { "day" };
        if placed.made_on > today {
            Err(Refusal::future_day(placed.made_on, today).in_field(field))
        } else {
            Ok(placed)
        }
    }
}

/// Record many sign-ins
///
/// All or nothing, safe to repeat, and no reward. Corrections stand, and no locked day changes. Undo it by its `audit_id`.
#[utoipa::path(post, path = "/v1/activities/{activity}/sign-ins", request_body = BulkSignIns, responses((status = 200, body = MergeCounts)))]
async fn add_sign_ins(
    app: App,
    Path(activity): Path<Name>,
    caller: Caller,
    Json(BulkSignIns { sign_ins }): Json<BulkSignIns>,
) -> Reply<MergeCounts> {
    let merge = app.engine.report(move |context| {
        let (found, today) = context.activity(&activity)?;
        let (mut ids, mut punches) = (Dictionary::default(), PunchCollector::default());
        // Only a schedule, a swap or the key's group makes it matter who a user is.
        let users =
            sign_ins.iter().filter(|_| found.has_own_days() || caller.group().is_some()).map(|row| row.user.clone());
        let mut numbers = context.numbers(&Vec::from_iter(users)).into_iter();
        for (index, row) in sign_ins.iter().enumerate() {
            let named = row.day.map_or(today, |day| day.resolve(today));
            let day = row.at.map_or(named, |GivenTimestamp(at)| found.settings.today(at, None));
            let number = numbers.next().flatten();
            let history = History::new(found, &row.user, found.roster.badge_owner(&row.user, day).or(number));
            caller.check_row(&history, today)?;
            let placed = row.place(&history, today).map_err(|why| why.at(&format!("sign_ins[{index}]")))?;
            caller.check_day(&history, placed.day)?;
            punches.add_placed(&mut ids, &row.user, placed);
        }
        Ok(MergePunches { activity, punches: punches.finish(&ids), source: UploadSource::Upload })
    });
    Ok(Json(app.engine.execute_large(merge.await?).await?))
}
