//! Health, the caller's own key, and the test clock.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Query, Reply},
        openapi::Operation,
    },
    ledger::{GivenTimestamp, Timestamp, WorkspaceName, access::stored_key::Restrictions},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Public, Reach::Everything, routes!(check_alive))
        .route(Scope::Public, Reach::Everything, routes!(check_ready))
        .route(Scope::AnyKey, Reach::AskedByHandler, routes!(get_service))
        .route(Scope::Admin, Reach::Clock, routes!(set_test_clock));
}

/// Check that the process is alive
#[utoipa::path(get, path = "/healthz", responses((status = 200, body = Empty)))]
async fn check_alive() -> Json<Empty> {
    Json(Empty {})
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReadyQuery {
    /// Ask only about the workspace `default`.
    default_only: Option<bool>,
}

/// Check that the data is loaded and the database answers
///
/// While the main database is down, it also succeeds if a workspace on another one is open and can be served.
#[utoipa::path(get, path = "/readyz", params(ReadyQuery), responses((status = 200, body = Empty)))]
async fn check_ready(app: App, Query(query): Query<ReadyQuery>) -> Reply<Empty> {
    refuse_if!(app.service.draining.is_cancelled(), StorageUnavailable::draining => "the service is about to shut down");
    match query.default_only {
        Some(true) => app.engine.ready().await?,
        _ => app.check_replica_is_ready().await?,
    }
    Ok(Json(Empty {}))
}

#[derive(Serialize, ToSchema)]
struct ServiceInfo {
    #[schema(example = "0.3.0")]
    version: &'static str,
    /// The role of the caller's key: `read`, `write`, `admin`, `punch`, `manage`, `backup` or `metrics`. With no keys set, it is `admin`.
    #[schema(example = "admin")]
    scope: String,
    /// The service's clock.
    #[schema(value_type = String, format = DateTime, example = "2025-01-15T09:30:00Z")]
    now: Timestamp,
    restrictions: Restrictions,
    /// The `operationId` of each operation that the key may call, on what its restrictions reach.
    operations: Vec<&'static str>,
    /// The one that this request reached.
    workspace: WorkspaceName,
    /// Of the workspace's newest backup in `--backup-dir`. Null if there is none, and for a restricted key.
    #[schema(value_type = Option<String>, format = DateTime)]
    last_backup_at: Option<Timestamp>,
}

/// Read the version, the time, and what the caller's key may do
#[utoipa::path(get, path = "/v1/service", responses((status = 200, body = ServiceInfo)))]
async fn get_service(app: App, caller: Caller) -> Json<ServiceInfo> {
    static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(|| super::all(None).operations);
    let (scope, restrictions) = (caller.role().to_string(), caller.restrictions().clone());
    let allowed = OPERATIONS.iter().filter(|operation| operation.demands.are_met_by(&caller, &operation.path, &app));
    let (operations, now) = (allowed.map(|operation| operation.id.as_str()).collect(), app.engine.clock.now());
    Json(ServiceInfo {
        version: env!("CARGO_PKG_VERSION"),
        scope,
        now,
        restrictions,
        operations,
        workspace: app.engine.workspace.clone(),
        last_backup_at: app
            .last_backup_at()
            .filter(|_| caller.check_unrestricted().is_ok())
            .and_then(|seconds| Timestamp::from_timestamp_secs(seconds as i64)),
    })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TestClock {
    #[schema(value_type = String, format = DateTime, example = "2025-01-16T09:00:00Z")]
    now: GivenTimestamp,
}

/// Move the test clock, forward or back
///
/// It exists only with `--test-clock`, and each replica has its own. The daily job has run when this returns.
#[utoipa::path(put, path = "/v1/test-clock", request_body = TestClock, responses((status = 200, body = Empty)))]
async fn set_test_clock(app: App, caller: Caller, Json(TestClock { now }): Json<TestClock>) -> Reply<Empty> {
    app.set_clock(&caller, now.0).await?;
    Ok(Json(Empty {}))
}
