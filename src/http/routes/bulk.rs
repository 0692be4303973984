//! Many sign-ins in one request.

use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, bounded,
        extract::{Json, Path, Reply},
    },
    ledger::{
        Day, DayRef, Dictionary, GivenTimestamp, MergeCounts, Name, Punch, PunchCollector, Refusal, Settings, UserId,
        commands::MergePunches,
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, routes!(add_sign_ins));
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
    fn punch(&self, settings: &Settings, today: Day) -> Result<(Day, Punch), Refusal> {
        let (day, punch) = match (self.day, self.at) {
            (Some(day), None) => (day.resolve(today), Punch::Untimed),
            (None, Some(GivenTimestamp(at))) => settings.punch_at(at, None),
            _ => return Err(Refusal::Invalid("give either `day` or `at`".into())),
        };
        if day > today { Err(Refusal::FutureDay { day, today }) } else { Ok((day, punch)) }
    }
}

/// Record many sign-ins
///
/// All or nothing, safe to repeat, and no reward. Corrected days are left alone.
#[utoipa::path(post, path = "/v1/activities/{activity}/sign-ins", request_body = BulkSignIns, responses((status = 200, body = MergeCounts)))]
async fn add_sign_ins(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Json(BulkSignIns { sign_ins }): Json<BulkSignIns>,
) -> Reply<MergeCounts> {
    let merge = app.engine.report(move |context| {
        let (found, today) = context.activity(&activity)?;
        let (mut ids, mut book) = (Dictionary::default(), PunchCollector::default());
        for (index, row) in sign_ins.iter().enumerate() {
            let (day, punch) =
                row.punch(&found.settings, today).map_err(|why| why.at(&format!("sign_ins[{index}]")))?;
            book.add(&mut ids, &row.user, day, punch);
        }
        Ok(MergePunches { activity, punches: book.finish(&ids), only_without_history: false })
    });
    Ok(Json(app.engine.execute_large(merge.await?).await?))
}
