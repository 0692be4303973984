//! A day or a named bitmap as a whole, in Redis's or the roaring format.

use std::io::{self, Write};

use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    bits::Bits,
    files::{
        ReserveMemory,
        redis::raw::{self, RawFormat, RawSet},
    },
    http::{
        ApiBuilder, App, Reach,
        download::download,
        extract::{Json, Path, Query, Reply},
        problem::Problem,
        transfer::{File, Upload},
    },
    ledger::{
        DayRef, Name, Refusal,
        bitmaps::bit_commands::AddBits,
        signing::{
            bulk::{MergePunches, UploadSource},
            upload::Punches,
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Activity, routes!(get_day_raw))
        .route(Scope::Admin, Reach::Activity, routes!(add_day_raw))
        .route(Scope::Read, Reach::Bitmap, routes!(get_bitmap_raw))
        .route(Scope::Write, Reach::Bitmap, routes!(add_bitmap_raw));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FormatQuery {
    #[serde(default)]
    #[param(inline)]
    format: RawFormat,
}

/// The same query as `FormatQuery`, for an upload, where it matters whether the format was named.
#[derive(Deserialize)]
struct UploadQuery {
    format: Option<RawFormat>,
}

#[derive(Serialize, ToSchema)]
struct Count {
    /// The users in the set afterwards.
    count: u64,
}

async fn read_set(upload: Upload, format: Option<RawFormat>) -> Result<Bits, Problem> {
    let read = move |input: Upload, reserve: ReserveMemory| match format {
        Some(format) => raw::read(format, input, reserve),
        None => raw::read_unnamed(input, reserve),
    };
    upload.read_with(read).await
}

async fn download_set(app: &App, name: String, set: RawSet, format: RawFormat) -> Result<Response, Problem> {
    let engine = app.engine.clone();
    let write = move |out: &mut (dyn Write + Send)| {
        let mut reservation = engine.reserve(set.bytes_to_write(format)).map_err(io::Error::other)?;
        set.write(format, out, || reservation.shrink_to(0))
    };
    download(app, "application/octet-stream", format!("{name}.bin"), write).await
}

/// Download who signed in on a day
///
/// 422 `not_numeric` if any of them has an id that is not a number below 2^32.
#[utoipa::path(get, path = "/v1/activities/{activity}/days/{day}/raw", params(FormatQuery), responses((status = 200, body = File, content_type = "application/octet-stream")))]
async fn get_day_raw(
    app: App,
    Path((name, day)): Path<(Name, DayRef)>,
    Query(FormatQuery { format }): Query<FormatQuery>,
) -> Result<Response, Problem> {
    let set = app.engine.read(|ledger, now| {
        let activity = ledger.activities.get(&name)?;
        ledger.dictionary.numeric_ids().check_are_offsets("a raw download")?;
        RawSet::new(activity.signed(day.resolve(activity.settings.today(now, None))))
    });
    download_set(&app, format!("{name}-{day}"), set.await?, format).await
}

/// Add a whole set of numeric ids to a day
///
/// Corrected days are left alone.
#[utoipa::path(put, path = "/v1/activities/{activity}/days/{day}/raw", params(FormatQuery), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = Count)))]
async fn add_day_raw(
    app: App,
    Path((activity, day)): Path<(Name, DayRef)>,
    Query(UploadQuery { format }): Query<UploadQuery>,
    upload: Upload,
) -> Reply<Count> {
    let today = app.engine.read(|ledger, now| Ok(ledger.activities.get(&activity)?.settings.today(now, None))).await?;
    let day = day.resolve(today);
    if day > today {
        return Err(Refusal::future_day(day, today).into());
    }
    let punches = Punches::of_day(day, read_set(upload, format).await?);
    app.engine
        .execute_large(MergePunches { activity: activity.clone(), punches, source: UploadSource::Import })
        .await?;
    Ok(Json(Count {
        count: app.engine.read_local(|ledger, _| Ok(ledger.activities.get(&activity)?.signed(day).len()))?,
    }))
}

/// Download a named bitmap
///
/// A Redis string ends at its last 1. 422 `not_numeric` if the bitmap holds an id that is not a number below 2^32.
#[utoipa::path(get, path = "/v1/bitmaps/{bitmap}/raw", params(FormatQuery), responses((status = 200, body = File, content_type = "application/octet-stream")))]
async fn get_bitmap_raw(
    app: App,
    Path(name): Path<Name>,
    Query(FormatQuery { format }): Query<FormatQuery>,
) -> Result<Response, Problem> {
    let set = app.engine.read(|ledger, now| {
        ledger.dictionary.numeric_ids().check_are_offsets("a raw download")?;
        RawSet::new(&ledger.bitmaps.bits(&name, now))
    });
    download_set(&app, name.to_string(), set.await?, format).await
}

/// Add a whole set of numeric ids to a named bitmap
#[utoipa::path(put, path = "/v1/bitmaps/{bitmap}/raw", params(FormatQuery), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = Count)))]
async fn add_bitmap_raw(
    app: App,
    Path(bitmap): Path<Name>,
    Query(UploadQuery { format }): Query<UploadQuery>,
    upload: Upload,
) -> Reply<Count> {
    let bits = read_set(upload, format).await?;
    Ok(Json(Count { count: app.engine.execute_large(AddBits { bitmap, bits }).await? }))
}
