//! The bits of a named bitmap: single users, lists of users, and packed integers.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Empty, Json, Path, Query, Reply},
        large_reply::{LargeReply, as_json, report_as_json},
        paging::{PageQuery, UserList},
    },
    ledger::{
        self, Name, UserId,
        bitmaps::{
            bit_commands::{ChangeBits, SetBit},
            fields::{FieldAction, FieldType, Overflow, RunBitFields},
        },
        sets::expression::SetExpr,
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Bitmap, routes!(get_bit))
        .route(Scope::Write, Reach::Bitmap, routes!(set_bit))
        .route(Scope::Write, Reach::Bitmap, routes!(clear_bit))
        .route(Scope::Read, Reach::Bitmap, routes!(list_bitmap_users))
        .route(Scope::Write, Reach::Bitmap, routes!(change_bitmap_users))
        .route(Scope::Write, Reach::Bitmap, routes!(run_bit_fields));
}

#[derive(Serialize, ToSchema)]
struct Bit {
    value: bool,
}

#[derive(Serialize, ToSchema)]
struct PreviousBit {
    previous: bool,
}

/// Say whether a bitmap holds a user (GETBIT)
#[utoipa::path(get, path = "/v1/bitmaps/{bitmap}/users/{user}", responses((status = 200, body = Bit)))]
async fn get_bit(app: App, Path((name, user)): Path<(Name, UserId)>) -> Reply<Bit> {
    let value = app.engine.read(|ledger, now| {
        Ok(ledger.dictionary.number(&user).is_some_and(|number| ledger.bitmaps.bits(&name, now).contains(number)))
    });
    Ok(Json(Bit { value: value.await? }))
}

/// Add a user to a bitmap (SETBIT 1)
#[utoipa::path(put, path = "/v1/bitmaps/{bitmap}/users/{user}", responses((status = 200, body = PreviousBit)))]
async fn set_bit(app: App, Path((name, user)): Path<(Name, UserId)>, _: Json<Empty>) -> Reply<PreviousBit> {
    Ok(Json(PreviousBit { previous: app.engine.execute(SetBit { bitmap: name, user, value: true }).await? }))
}

/// Remove a user from a bitmap (SETBIT 0)
#[utoipa::path(delete, path = "/v1/bitmaps/{bitmap}/users/{user}", responses((status = 200, body = PreviousBit)))]
async fn clear_bit(app: App, Path((name, user)): Path<(Name, UserId)>, _: Json<Empty>) -> Reply<PreviousBit> {
    Ok(Json(PreviousBit { previous: app.engine.execute(SetBit { bitmap: name, user, value: false }).await? }))
}

/// List a bitmap's users
#[utoipa::path(get, path = "/v1/bitmaps/{bitmap}/users", params(PageQuery), responses((status = 200, body = UserList)))]
async fn list_bitmap_users(app: App, Path(name): Path<Name>, Query(page): Query<PageQuery>) -> LargeReply {
    let list = report_as_json(&app, move |context| {
        let exists = context.ledger.bitmaps.get(&name, context.now).is_some();
        Ok(page.list_users(&if exists { SetExpr::Bitmap(name) } else { SetExpr::Or(Vec::new()) }, "", context)?)
    });
    list.await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BitChanges {
    #[serde(default, deserialize_with = "bounded::optional_rows")]
    add: Option<Vec<UserId>>,
    #[serde(default, deserialize_with = "bounded::optional_rows")]
    remove: Option<Vec<UserId>>,
}

/// The users whose bit changed.
#[derive(Serialize, ToSchema)]
struct BitsChanged {
    added: usize,
    removed: usize,
}

/// Add and remove many users, all or nothing
#[utoipa::path(post, path = "/v1/bitmaps/{bitmap}/users", request_body = BitChanges, responses((status = 200, body = BitsChanged)))]
async fn change_bitmap_users(
    app: App,
    Path(name): Path<Name>,
    Json(BitChanges { add, remove }): Json<BitChanges>,
) -> Reply<BitsChanged> {
    let command = ChangeBits { bitmap: name, add: add.unwrap_or_default(), remove: remove.unwrap_or_default() };
    let (added, removed) = app.engine.execute_large(command).await?;
    Ok(Json(BitsChanged { added: added as usize, removed: removed as usize }))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum FieldOp {
    Get,
    Set,
    Incrby,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct FieldOperation {
    op: FieldOp,
    r#type: FieldType,
    /// The offset of the field's highest bit.
    #[schema(format = Int64)]
    offset: u32,
    /// What `set` writes, or `incrby` adds.
    value: Option<i64>,
    overflow: Option<Overflow>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct FieldOperations {
    #[serde(deserialize_with = "bounded::rows")]
    operations: Vec<FieldOperation>,
}

#[derive(Serialize, ToSchema)]
struct FieldResults {
    /// The value for `get`, the old value for `set`, the new one for `incrby`, and null where `fail` stopped a write.
    results: Vec<Option<i64>>,
}

/// Read and write integers packed into a bitmap, as one step (BITFIELD)
#[utoipa::path(post, path = "/v1/bitmaps/{bitmap}/fields", request_body = FieldOperations, responses((status = 200, body = FieldResults)))]
async fn run_bit_fields(
    app: App,
    Path(bitmap): Path<Name>,
    Json(FieldOperations { operations }): Json<FieldOperations>,
) -> LargeReply {
    let to_command = |(index, FieldOperation { op, r#type: kind, offset, value, overflow })| {
        let action = match (op, value) {
            (FieldOp::Get, _) => FieldAction::Get,
            (FieldOp::Set, Some(value)) => FieldAction::Set(value),
            (FieldOp::Incrby, Some(value)) => FieldAction::Add(value),
            (_, None) => {
                let why = refusal!(operation_without_value at "value" => "`set` and `incrby` need a `value`");
                return Err(why.at(&format!("operations[{index}]")));
            }
        };
        Ok(ledger::bitmaps::fields::FieldOperation { action, kind, offset, overflow: overflow.unwrap_or_default() })
    };
    let operations = operations.into_iter().enumerate().map(to_command).collect::<Result<_, _>>()?;
    as_json(&app, FieldResults { results: app.engine.execute_large(RunBitFields { bitmap, operations }).await? }).await
}
