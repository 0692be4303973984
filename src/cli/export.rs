//! `daybit export`: writes an activity's days from a running service to standard output.

use std::io;

use anyhow::{Context, Result};
use clap::Args;

use super::client::Client;
use crate::ledger::{DayRef, Name};

#[derive(Args)]
pub struct Export {
    /// The activity to export
    #[arg(long, value_name = "NAME", default_value = "sign")]
    activity: Name,
    /// The first day: YYYY-MM-DD, or today [default: the earliest]
    #[arg(long, value_name = "DAY")]
    from: Option<DayRef>,
    /// The last day: YYYY-MM-DD, or today [default: the latest]
    #[arg(long, value_name = "DAY")]
    to: Option<DayRef>,
    /// With ndjson, each row is a JSON object
    #[arg(long, value_name = "FORMAT", value_parser = ["csv", "ndjson"])]
    format: Option<String>,
    #[command(flatten)]
    client: Client,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let ends = [("from", self.from), ("to", self.to)];
        let ends = ends.into_iter().filter_map(|(name, day)| Some((name, day?.to_string())));
        let query = Vec::from_iter(ends.chain(self.format.map(|format| ("format", format))));
        let mut body = self.client.get(&format!("/v1/activities/{}/export", self.activity), &query)?.into_reader();
        match io::copy(&mut body, &mut io::stdout().lock()) {
            // A reader such as `head` closes the pipe when it has enough, which is no failure.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            copied => copied.map(drop).context("the export broke off"),
        }
    }
}
