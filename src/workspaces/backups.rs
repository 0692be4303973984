//! `--backup-dir`: a checked backup of every workspace, on a schedule. The folder's own files say when one is due.

use std::{
    collections::BTreeMap,
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, BufReader, BufWriter, Seek, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use chrono::{DateTime, NaiveDateTime};

use super::Workspaces;
use crate::{
    engine::{Backup, ReadContext, real_seconds, threads},
    ledger::WorkspaceName,
    store::Store,
};

/// How often the folder is looked at, and a backup that has failed is tried again.
const LONGEST_TICK: Duration = Duration::from_secs(60);
const NAME_FORMAT: &str = "daybit-%Y%m%dT%H%M%SZ.backup";
/// No workspace has a name that starts with a dot.
const LOCK: &str = ".lock";
const PARTIAL: &str = ".partial";

pub struct BackupSchedule {
    pub folder: PathBuf,
    pub every: Duration,
    pub keep: usize,
}

#[derive(Default)]
pub(super) struct Newest {
    /// In seconds since 1970. `None` for a workspace that has none.
    of: BTreeMap<WorkspaceName, Option<u64>>,
    failures: u64,
    /// `None` without a schedule.
    started_at: Option<u64>,
}

pub fn measure_backup_age(newest_at: Option<u64>) {
    metrics::describe_gauge!("daybit_backup_age_seconds", "Of the newest backup. Among workspaces, the highest.");
    newest_at
        .into_iter()
        .for_each(|at| metrics::gauge!("daybit_backup_age_seconds").set(real_seconds().saturating_sub(at) as f64));
}

/// By their times. Any other file is left alone.
fn backups_in(folder: &Path) -> BTreeMap<u64, PathBuf> {
    let dated = folder.read_dir().into_iter().flatten().flatten().filter_map(|file| {
        let time = NaiveDateTime::parse_from_str(file.file_name().to_str()?, NAME_FORMAT).ok()?;
        Some((time.and_utc().timestamp().try_into().ok()?, file.path()))
    });
    dated.collect()
}

impl BackupSchedule {
    /// Makes the folder. `None` while another replica that shares it is at work.
    pub fn lock(&self) -> io::Result<Option<File>> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        let lock = File::options().create(true).append(true).mode(0o600).open(self.folder.join(LOCK))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(why)) => Err(why),
        }
    }

    /// One that a wrong clock has dated ahead must not put off the next.
    fn newest_of(&self, name: &WorkspaceName) -> Option<u64> {
        backups_in(&self.folder.join(name.as_str()))
            .into_keys()
            .rfind(|at| *at <= real_seconds() + LONGEST_TICK.as_secs())
    }

    /// An older one goes only once the new one is whole, checked and on disk.
    fn save(&self, context: &ReadContext, at: u64) -> io::Result<()> {
        let folder = self.folder.join(context.engine.workspace.as_str());
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        let partial = tempfile::TempPath::try_from_path(folder.join(PARTIAL))?;
        let mut file = File::options().read(true).write(true).create(true).truncate(true).mode(0o600).open(&partial)?;
        let (_reservation, mut out) = (context.engine.empty_reservation(), BufWriter::new(&file));
        context.engine.write_backup(context, &mut out).and_then(|()| out.flush())?;
        drop(out);
        file.sync_all().and_then(|()| file.rewind())?;
        Backup::check(BufReader::new(&file)).map_err(io::Error::other)?;
        let time = DateTime::from_timestamp_secs(at as i64).unwrap_or_default();
        partial.persist(folder.join(time.format(NAME_FORMAT).to_string()))?;
        [&folder, &self.folder].into_iter().try_for_each(|folder| File::open(folder)?.sync_all())?;
        let so_far = backups_in(&folder).into_iter().rev().filter(|(dated, _)| *dated <= at);
        so_far.skip(self.keep).try_for_each(|(_, path)| fs::remove_file(path))
    }
}

impl Workspaces {
    pub fn start_backups(&self, schedule: BackupSchedule) {
        self.backups.lock().started_at = Some(real_seconds());
        let (all, schedule) = (self.clone(), Arc::new(schedule));
        tokio::spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            loop {
                if let Err(error) = all.save_those_that_are_due(&schedule).await {
                    all.backups.lock().failures += 1;
                    tracing::error!(%error, "backups are not taken: see --backup-dir");
                }
                tokio::time::sleep(LONGEST_TICK.min(schedule.every / 4)).await;
            }
        }));
    }

    async fn save_those_that_are_due(&self, schedule: &Arc<BackupSchedule>) -> anyhow::Result<()> {
        let others = self.in_registry(Store::workspaces).await?.into_iter().map(|placement| placement.name);
        let (names, looked_at) = (Vec::from_iter([WorkspaceName::DEFAULT].into_iter().chain(others)), schedule.clone());
        let look = move || {
            (
                looked_at.lock(),
                BTreeMap::from_iter(names.into_iter().map(|name| (name.clone(), looked_at.newest_of(&name)))),
            )
        };
        let (lock, newest) = threads::spawn(look).await?;
        self.backups.lock().of = newest.clone();
        let Some(_lock) = lock? else { return Ok(()) };
        let is_due =
            |at: &Option<u64>| at.is_none_or(|at| real_seconds().saturating_sub(at) >= schedule.every.as_secs());
        for (name, _) in newest.into_iter().filter(|(_, at)| is_due(at)) {
            let (schedule, at) = (schedule.clone(), real_seconds());
            let saved = async {
                let Some(workspace) = self.enter_if_known(&name).await? else { return Ok(()) };
                let context = workspace.engine.read_context().await?;
                threads::spawn(move || schedule.save(&context, at)).await??;
                self.backups.lock().of.insert(name.clone(), Some(at));
                tracing::info!(workspace = %name, "backup saved");
                anyhow::Ok(())
            };
            if let Err(error) = saved.await {
                self.backups.lock().failures += 1;
                tracing::error!(workspace = %name, %error, "the backup has failed");
            }
        }
        Ok(())
    }

    /// In seconds since 1970.
    pub fn last_backup_of(&self, name: &WorkspaceName) -> Option<u64> {
        *self.backups.lock().of.get(name)?
    }

    /// A workspace that has no backup counts as having none since the start.
    pub(super) fn measure_backups(&self) {
        let newest = self.backups.lock();
        let Some(started_at) = newest.started_at else { return };
        measure_backup_age(newest.of.values().map(|at| at.unwrap_or(started_at)).min().or(Some(started_at)));
        metrics::describe_counter!("daybit_backup_failures_total", "Scheduled backups that have failed.");
        metrics::counter!("daybit_backup_failures_total").absolute(newest.failures);
    }
}
