//! Making, listing, moving and deleting workspaces.

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::{Caller, Denied, Scope},
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Reply, clearable},
        large_reply::{LargeReply, as_json},
        problem::Problem,
    },
    ledger::WorkspaceName,
    workspaces::{Listed, Workspaces, unknown_workspace},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::AllWorkspaces, routes!(put_workspace))
        .route(Scope::Admin, Reach::AllWorkspaces, routes!(list_workspaces))
        .route(Scope::Admin, Reach::AllWorkspaces, routes!(move_workspace))
        .route(Scope::Admin, Reach::AllWorkspaces, routes!(delete_workspace));
}

#[derive(Serialize, ToSchema)]
struct Workspace {
    name: WorkspaceName,
    /// `main`, or a name from `--extra-database`.
    database: String,
    /// The name of its schema, or of its file without `.db`. Null for `default`.
    place: Option<String>,
    max_memory_bytes: u64,
    /// An estimate. Null unless this replica has it open.
    memory_bytes: Option<u64>,
    /// On disk. Only the list has it, and only for a database that answers.
    size_bytes: Option<u64>,
}

impl From<Listed> for Workspace {
    fn from(Listed { name, database, place, max_memory_bytes, size_bytes, memory_bytes }: Listed) -> Workspace {
        Workspace { name, database, place, max_memory_bytes, memory_bytes, size_bytes }
    }
}

/// On a service with no key, one that holds keys is as closed to this as it is to reading.
async fn to_change<'a>(app: &'a App, caller: &Caller, name: &WorkspaceName) -> Result<&'a Workspaces, Problem> {
    let (all, keys) = (app.all_workspaces(caller)?, &app.service.access.keys);
    if keys.is_empty()
        && !keys.allows_no_key()
        && all.enter_if_known(name).await?.is_some_and(|target| !keys.are_not_needed(&target.engine))
    {
        return Err(Denied::UnknownKey.into());
    }
    Ok(all)
}

async fn reply_with(all: &Workspaces, name: &WorkspaceName) -> Reply<Workspace> {
    Ok(Json(all.list(Some(name)).await?.pop().ok_or_else(|| unknown_workspace(name.as_str()))?.into()))
}

/// A field that is left out is kept.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WorkspaceUpdate {
    /// For a new one: `main`, which is the default, or a name from `--extra-database`.
    database: Option<String>,
    /// Such as `512MiB`. With null, or at first, it is a quarter of `--max-memory`.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<String>)]
    max_memory: Option<Option<String>>,
}

/// Make a workspace, or change it
///
/// These routes need an admin key of the flags.
#[utoipa::path(put, path = "/v1/workspaces/{workspace}", request_body = WorkspaceUpdate, responses((status = 200, body = Workspace)))]
async fn put_workspace(
    app: App,
    caller: Caller,
    Path(name): Path<WorkspaceName>,
    Json(WorkspaceUpdate { database, max_memory }): Json<WorkspaceUpdate>,
) -> Reply<Workspace> {
    let bytes = |text: String| {
        let unreadable =
            |_| refusal!(bad_size at "max_memory" => "`{value:.80}` is not a size, such as 512MiB", value = text);
        text.parse().map(|size: ByteSize| size.0).map_err(unreadable)
    };
    let all = to_change(&app, &caller, &name).await?;
    all.save(&name, database, max_memory.map(|given| given.map(bytes).transpose()).transpose()?).await?;
    reply_with(all, &name).await
}

#[derive(Serialize, ToSchema)]
struct WorkspaceList {
    /// `default` first, and then by name.
    workspaces: Vec<Workspace>,
}

/// List the workspaces
#[utoipa::path(get, path = "/v1/workspaces", responses((status = 200, body = WorkspaceList)))]
async fn list_workspaces(app: App, caller: Caller) -> LargeReply {
    let listed = app.all_workspaces(&caller)?.list(None).await?;
    as_json(&app, WorkspaceList { workspaces: listed.into_iter().map(Workspace::from).collect() }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WorkspaceMove {
    database: String,
}

/// Move a workspace to another database
///
/// Its writes get 503 while it is copied, and reads go on. Keys and feed cursors stay valid. It is safe to repeat.
#[utoipa::path(post, path = "/v1/workspaces/{workspace}/move", request_body = WorkspaceMove, responses((status = 200, body = Workspace)))]
async fn move_workspace(
    app: App,
    caller: Caller,
    Path(name): Path<WorkspaceName>,
    Json(WorkspaceMove { database }): Json<WorkspaceMove>,
) -> Reply<Workspace> {
    let all = to_change(&app, &caller, &name).await?;
    all.move_to(&name, database).await?;
    reply_with(all, &name).await
}

/// Delete a workspace, with all its data and keys
///
/// That cannot be undone. `default` stays.
#[utoipa::path(delete, path = "/v1/workspaces/{workspace}", responses((status = 200, body = Empty)))]
async fn delete_workspace(app: App, caller: Caller, Path(name): Path<WorkspaceName>, _: Json<Empty>) -> Reply<Empty> {
    to_change(&app, &caller, &name).await?.delete(&name).await?;
    Ok(Json(Empty {}))
}
