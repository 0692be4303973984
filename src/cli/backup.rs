//! `daybit backup` and `daybit restore`.

use std::{
    fs::File,
    io::{BufReader, Seek},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::Args;

use super::{client::Client, secret_files::database_in};
use crate::{
    engine::Backup,
    ledger::{NumericIds, WorkspaceName},
    store::{self, Store},
    workspaces,
};

#[derive(Args)]
pub struct Save {
    /// Where to save it. Only an empty file or an earlier backup is replaced, and only by a whole backup
    file: PathBuf,
    #[command(flatten)]
    client: Client,
}

impl Save {
    pub fn run(self) -> Result<()> {
        let unwritable = || format!("cannot write {}", self.file.display());
        // A rename would replace a symbolic link itself, and leave the backup that it leads to as it was.
        let file = if self.file.is_symlink() { self.file.canonicalize() } else { std::path::absolute(&self.file) };
        let file = file.with_context(unwritable)?;
        check_replaceable(&file).with_context(unwritable)?;
        let folder = file.parent().with_context(unwritable)?;
        let mut partial = tempfile::NamedTempFile::new_in(folder).with_context(unwritable)?;
        let mut body = self.client.get("/v1/backup", &[])?.into_reader();
        let bytes = std::io::copy(&mut body, &mut partial).context("the backup broke off")?;
        partial.rewind()?;
        Backup::check(BufReader::new(&partial)).context("the backup that arrived is unusable")?;
        partial.as_file().sync_all().with_context(unwritable)?;
        // A download can take long enough for something else to be put there.
        check_replaceable(&file).with_context(unwritable)?;
        partial.persist(&file).with_context(unwritable)?;
        File::open(folder).and_then(|folder| folder.sync_all()).with_context(unwritable)?;
        println!("saved {} ({})", self.file.display(), ByteSize(bytes));
        Ok(())
    }
}

fn check_replaceable(file: &Path) -> Result<()> {
    store::check_not_a_side_file(file)?;
    if file.try_exists()? {
        ensure!(file.is_file(), "it is not a plain file");
        ensure!(
            file.metadata()?.len() == 0 || Backup::open(File::open(file)?).is_ok(),
            "a file is there that is not a daybit backup: give the name to save the backup under"
        );
    }
    Ok(())
}

#[derive(Args)]
pub struct Restore {
    /// A file that `daybit backup` saved
    file: PathBuf,
    /// A new SQLite file, or the postgres:// URL of a database that daybit has never served
    #[arg(
        long,
        env = "DAYBIT_DATABASE",
        value_name = "TARGET",
        hide_env_values = true,
        required_unless_present = "database_file"
    )]
    database: Option<String>,
    /// A file that holds that URL, in its place
    #[arg(long, env = "DAYBIT_DATABASE_FILE", value_name = "FILE")]
    database_file: Option<PathBuf>,
    /// How the new database keeps numeric ids: dense or scattered [default: as the backup does]
    #[arg(long, env = "DAYBIT_NUMERIC_IDS", value_name = "KIND")]
    numeric_ids: Option<NumericIds>,
    /// Make this workspace of it, beside those that the database has
    #[arg(long, env = "DAYBIT_WORKSPACE", value_name = "NAME", default_value = "default")]
    workspace: WorkspaceName,
}

impl Restore {
    pub fn run(self) -> Result<()> {
        let target = self.database_file.as_deref().map(database_in).transpose()?.or(self.database).unwrap_or_default();
        let (file, database) = (self.file.display(), store::describe(&target));
        let mut input = File::open(&self.file).with_context(|| format!("cannot read {file}"))?;
        let unusable = || format!("cannot restore {file}");
        // A pipe can be read only once. Damage in it is found as it is restored, which then leaves the database empty.
        if input.metadata()?.is_file() {
            Backup::check(BufReader::new(&input)).with_context(unusable)?;
            input.rewind()?;
        }
        let backup = Backup::open(BufReader::new(input)).with_context(unusable)?;
        let (store, host) = Store::open(&target).with_context(|| format!("cannot open the database {database}"))?;
        let (name, unwritable) = (&self.workspace, || format!("cannot write the database {database}"));
        if !name.is_default() {
            let is_made =
                workspaces::restore(backup, (&store, &*host), name, self.numeric_ids).with_context(unwritable)?;
            ensure!(is_made, "{database} has a workspace `{name}`: restore makes a new one, and overwrites nothing");
            println!("restored {file} into the workspace {name} of {database}");
            return Ok(());
        }
        let restored = backup.restore(&store, self.numeric_ids).with_context(unwritable)?;
        ensure!(restored, "the database {database} is not empty: restore fills a new one, and overwrites nothing");
        println!("restored {file} into {database}");
        Ok(())
    }
}
