//! A backup of a whole workspace.

use axum::response::Response;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{ApiBuilder, App, Reach, download::download, problem::Problem, transfer::File},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Backup, Reach::Everything, routes!(get_backup));
}

/// Download a backup of everything in the workspace
///
/// It is consistent while writes go on. `daybit restore` reads it.
#[utoipa::path(get, path = "/v1/backup", responses((status = 200, body = File, content_type = "application/octet-stream")))]
async fn get_backup(app: App) -> Result<Response, Problem> {
    let context = app.engine.read_context().await?;
    let file_name = format!("daybit-{}.backup", context.now.date_naive());
    let engine = app.engine.clone();
    download(&app, "application/octet-stream", file_name, move |out| engine.write_backup(&context, out)).await
}
