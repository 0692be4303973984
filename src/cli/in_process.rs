//! `daybit serve` inside the calling process, for the HTTP tests. It has no signals, log or metrics of its own.

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};
use metrics_exporter_prometheus::PrometheusBuilder;

/// Reads no variable, and shuts down when `signalled` ends. `on_ready` gets the greeting, and a function that gives up
/// the database. That is called last, once the runtime is gone.
pub async fn serve_in_process(
    command_line: Vec<String>,
    signalled: impl Future,
    on_ready: impl FnOnce(String, Box<dyn FnOnce() + Send + Sync>),
) -> Result<()> {
    let flags = super::Cli::command().mut_args(|flag| flag.env(None)).try_get_matches_from(command_line)?;
    let (serve, metrics) = (super::Cli::from_arg_matches(&flags)?.serve, PrometheusBuilder::new().build_recorder());
    let on_ready = |all: crate::workspaces::Workspaces, text| on_ready(text, Box::new(move || all.abandon()));
    serve.serve(Default::default(), metrics.handle(), || Ok(signalled), on_ready).await
}
