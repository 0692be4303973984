//! `--extra-database NAME=URL`.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result, ensure};

use crate::{
    ledger::WorkspaceName,
    store::{self, Host},
    workspaces::MAIN_DATABASE,
};

/// By name. They are read here, since clap would quote a bad one in its error, with its password.
pub fn extra_hosts(given: &[String], main: &str) -> Result<BTreeMap<String, Arc<dyn Host>>> {
    let mut hosts = BTreeMap::new();
    for one in given.iter().filter(|one| !one.is_empty()) {
        let named =
            one.split_once('=').filter(|(name, target)| name.parse::<WorkspaceName>().is_ok() && !target.is_empty());
        let (name, target) = named.context("--extra-database takes NAME=URL, with a name of a-z 0-9 -")?;
        ensure!(name != MAIN_DATABASE, "--extra-database: `main` is the name of --database");
        ensure!(
            store::is_url(target) || !store::is_url(main),
            "--extra-database {name}: replicas cannot share a folder, so give a postgres:// URL"
        );
        let host = store::extra_host(target).with_context(|| format!("--extra-database {name}"))?;
        ensure!(hosts.insert(name.into(), host).is_none(), "--extra-database: `{name}` is given twice");
    }
    Ok(hosts)
}
