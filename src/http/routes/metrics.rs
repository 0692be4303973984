//! The metrics: those of the process for whoever runs it, and a workspace's own for its keys.

use std::time::Duration;

use axum::{http::header, response::IntoResponse};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{ApiBuilder, App, Reach},
    workspaces::{Workspaces, measure_backup_age},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Metrics, Reach::Everything, routes!(get_metrics));
}

/// Installs the recorder that `/metrics` reads.
pub fn install_metrics_recorder() -> PrometheusHandle {
    let seconds = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0];
    let commands = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 1024.0];
    let handle = PrometheusBuilder::new()
        .set_buckets(&seconds)
        .and_then(|builder| builder.set_buckets_for_metric(Matcher::Suffix("_commands".into()), &commands))
        .and_then(PrometheusBuilder::install_recorder)
        .expect("the buckets are not empty, and there is no other recorder");
    metrics::describe_counter!("daybit_requests_total", "Requests answered, by method, route template and status.");
    metrics::describe_histogram!("daybit_request_seconds", "Time from a request's headers to its reply's.");
    metrics::describe_histogram!("daybit_commit_seconds", "Time to append a batch to the journal and sync it.");
    metrics::describe_histogram!("daybit_batch_commands", "Commands that shared one commit.");
    metrics::describe_counter!(
        "daybit_webhook_failures_total",
        "Messages of webhooks that got no 2xx, and are tried again."
    );
    metrics::counter!("daybit_webhook_failures_total").increment(0);
    let upkeep = handle.clone();
    // The recorder keeps every sample until its upkeep folds them into buckets, so memory would grow without this.
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_millis(250));
            upkeep.run_upkeep();
        }
    });
    handle
}

/// What `measure` records, and nothing else.
fn rendered_apart(measure: impl FnOnce()) -> String {
    let recorder = PrometheusBuilder::new().build_recorder();
    metrics::with_local_recorder(&recorder, measure);
    recorder.handle().render()
}

/// Read the metrics, for Prometheus
///
/// Once there is a second workspace, a stored key gets only those of its own, unless it is a `metrics` key of `default`.
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = String, content_type = "text/plain")))]
async fn get_metrics(app: App, caller: Caller) -> impl IntoResponse {
    let (engine, all) = (&app.engine, app.all_to_measure(&caller));
    let text = if all.is_some() || engine.workspace.is_default() && app.is_alone() {
        engine.measure_process();
        engine.measure(None);
        app.service.metrics.render()
            + &rendered_apart(|| all.map_or_else(|| measure_backup_age(app.last_backup_at()), Workspaces::measure))
    } else {
        let memory_bytes = engine.data_bytes().await;
        rendered_apart(|| {
            engine.measure(Some(memory_bytes));
            app.measure();
            measure_backup_age(app.last_backup_at());
        })
    };
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
