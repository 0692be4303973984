//! Named bitmaps as wholes: listing, counting, searching, storing a set, expiry and deletion.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Query, Reply, clearable},
        large_reply::{LargeReply, as_json, report_as_json},
        paging::{ENTRY_BYTES, PageQuery},
        problem::Problem,
        routes::sets::lists::Set,
    },
    ledger::{
        Name,
        bitmaps::{
            bit_commands::StoreSet,
            commands::{BitmapInfo, DeleteBitmap, SetExpiry},
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::AskedByHandler, routes!(list_bitmaps))
        .route(Scope::Read, Reach::Bitmap, routes!(get_bitmap))
        .route(Scope::Read, Reach::Bitmap, routes!(find_bit))
        .route(Scope::Write, Reach::Bitmap, routes!(store_bitmap))
        .route(Scope::Write, Reach::Bitmap, routes!(set_bitmap_expiry))
        .route(Scope::Write, Reach::Bitmap, routes!(delete_bitmap));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PrefixQuery {
    /// Only names that start with this.
    prefix: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct BitmapList {
    bitmaps: Vec<BitmapInfo>,
    next: Option<String>,
}

/// List the named bitmaps, by name (SCAN)
#[utoipa::path(get, path = "/v1/bitmaps", params(PrefixQuery, PageQuery), responses((status = 200, body = BitmapList)))]
async fn list_bitmaps(
    app: App,
    caller: Caller,
    Query(query): Query<PrefixQuery>,
    Query(page): Query<PageQuery>,
) -> LargeReply {
    let Some(prefix) = caller.narrow_prefix(query.prefix.unwrap_or_default())? else {
        return as_json(&app, BitmapList { bitmaps: Vec::new(), next: None }).await;
    };
    let list = report_as_json(&app, move |context| {
        let _reservation = context.engine.reserve((page.limit()? * ENTRY_BYTES) as u64)?;
        let mut listed = context.ledger.bitmaps.listed(&prefix, page.after.as_deref(), context.now);
        let bitmaps: Vec<_> =
            listed.by_ref().take(page.limit()?).map(|(name, named)| BitmapInfo::new(&name, Some(named))).collect();
        let next = listed.next().and(bitmaps.last()).map(|last| last.name.to_string());
        Ok(BitmapList { bitmaps, next })
    });
    list.await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OffsetsQuery {
    /// The first bit offset, 0 if left out.
    #[param(format = Int64)]
    from: Option<u32>,
    /// The last bit offset, 2^32-1 if left out.
    #[param(format = Int64)]
    to: Option<u32>,
}

impl OffsetsQuery {
    fn range(&self) -> Result<RangeInclusive<u64>, Problem> {
        let (from, to) = (self.from.unwrap_or(0), self.to.unwrap_or(u32::MAX));
        refuse_if!(from > to, from_above_to at "from" => "`from`, {from}, is above `to`, {to}", from, to);
        Ok(from.into()..=to.into())
    }
}

/// Read a bitmap's count and expiry (BITCOUNT, TTL)
///
/// With `from` or `to`, only numeric ids in that range count. A missing or expired bitmap is empty.
#[utoipa::path(get, path = "/v1/bitmaps/{bitmap}", params(OffsetsQuery), responses((status = 200, body = BitmapInfo)))]
async fn get_bitmap(app: App, Path(name): Path<Name>, Query(offsets): Query<OffsetsQuery>) -> Reply<BitmapInfo> {
    let range = offsets.from.or(offsets.to).map(|_| offsets.range()).transpose()?;
    let info = app.engine.read(|ledger, now| {
        if range.is_some() {
            ledger.dictionary.numeric_ids().check_are_offsets("counting a range")?;
        }
        let whole = BitmapInfo::new(&name, ledger.bitmaps.get(&name, now));
        let count = range.map_or(whole.count, |range| ledger.bitmaps.bits(&name, now).count_in(range));
        Ok(BitmapInfo { count, ..whole })
    });
    Ok(Json(info.await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct BitQuery {
    /// 0 or 1.
    #[param(maximum = 1)]
    bit: u8,
}

#[derive(Serialize, ToSchema)]
struct BitPosition {
    position: Option<u64>,
}

/// Find the first 0 or 1 (BITPOS)
#[utoipa::path(get, path = "/v1/bitmaps/{bitmap}/position", params(BitQuery, OffsetsQuery), responses((status = 200, body = BitPosition)))]
async fn find_bit(
    app: App,
    Path(name): Path<Name>,
    Query(BitQuery { bit }): Query<BitQuery>,
    Query(offsets): Query<OffsetsQuery>,
) -> Reply<BitPosition> {
    refuse_if!(bit > 1, bad_bit at "bit" => "`bit` is 0 or 1"; value = bit);
    let range = offsets.range()?;
    let found = app.engine.report(move |context| {
        context.ledger.numeric_ids.check_are_offsets("finding a bit")?;
        Ok(context.ledger.bitmaps.bits(&name, context.now).position(bit == 1, range))
    });
    Ok(Json(BitPosition { position: found.await? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BitmapContents {
    set: Set,
    /// If left out, the bitmap does not expire.
    ttl_seconds: Option<u64>,
}

/// Store a set expression as a bitmap (BITOP)
///
/// It replaces both the contents and the expiry.
#[utoipa::path(put, path = "/v1/bitmaps/{bitmap}", request_body = BitmapContents, responses((status = 200, body = BitmapInfo)))]
async fn store_bitmap(
    app: App,
    Path(bitmap): Path<Name>,
    caller: Caller,
    Json(BitmapContents { set, ttl_seconds }): Json<BitmapContents>,
) -> Reply<BitmapInfo> {
    let set = set.into_expression(&caller, &app)?;
    app.engine.close_days_of(&set.judged_activities()).await?;
    Ok(Json(app.engine.execute_large(StoreSet { bitmap, set, ttl_seconds }).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BitmapExpiry {
    /// Null makes the bitmap stay.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<u64>, required)]
    ttl_seconds: Option<Option<u64>>,
}

/// Set or clear a bitmap's expiry (EXPIRE, PERSIST)
#[utoipa::path(patch, path = "/v1/bitmaps/{bitmap}", request_body = BitmapExpiry, responses((status = 200, body = BitmapInfo)))]
async fn set_bitmap_expiry(app: App, Path(bitmap): Path<Name>, Json(expiry): Json<BitmapExpiry>) -> Reply<BitmapInfo> {
    let ttl_seconds = expiry
        .ttl_seconds
        .ok_or_else(|| refusal!(missing_ttl at "ttl_seconds" => "give `ttl_seconds`: a number, or null"))?;
    Ok(Json(app.engine.execute(SetExpiry { bitmap, ttl_seconds }).await?))
}

#[derive(Serialize, ToSchema)]
struct Existed {
    existed: bool,
}

/// Delete a bitmap (DEL)
#[utoipa::path(delete, path = "/v1/bitmaps/{bitmap}", responses((status = 200, body = Existed)))]
async fn delete_bitmap(app: App, Path(bitmap): Path<Name>, _: Json<Empty>) -> Reply<Existed> {
    Ok(Json(Existed { existed: app.engine.execute(DeleteBitmap(bitmap)).await? }))
}
