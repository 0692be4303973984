//! Secrets that come from files, as containers are given them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::serve_flags::Serve;

#[derive(Args, Default)]
pub struct SecretFiles {
    /// A file that holds admin keys, one on each line
    #[arg(long, env = "DAYBIT_ADMIN_KEY_FILE", value_name = "FILE")]
    admin_key_file: Option<PathBuf>,
    /// The same for write keys
    #[arg(long, env = "DAYBIT_WRITE_KEY_FILE", value_name = "FILE")]
    write_key_file: Option<PathBuf>,
    /// The same for read keys
    #[arg(long, env = "DAYBIT_READ_KEY_FILE", value_name = "FILE")]
    read_key_file: Option<PathBuf>,
    /// A file that holds the URL, which counts in place of --database
    #[arg(long, env = "DAYBIT_DATABASE_FILE", value_name = "FILE")]
    database_file: Option<PathBuf>,
    /// A file with a line NAME=URL for each extra database
    #[arg(long, env = "DAYBIT_EXTRA_DATABASE_FILE", value_name = "FILE")]
    extra_database_file: Option<PathBuf>,
}

/// An empty one is refused, or a secret that failed to arrive would leave the service open.
fn lines_of(path: &Path) -> Result<Vec<String>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    let lines = Vec::from_iter(lines.map(String::from));
    ensure!(!lines.is_empty(), "{} is empty", path.display());
    Ok(lines)
}

pub fn database_in(path: &Path) -> Result<String> {
    let mut lines = lines_of(path)?;
    ensure!(lines.len() == 1, "{} has more than the one line of a database's URL", path.display());
    Ok(lines.remove(0))
}

impl Serve {
    pub fn read_secret_files(&mut self) -> Result<()> {
        let files = std::mem::take(&mut self.files);
        let lists = [
            (files.admin_key_file, &mut self.admin_key),
            (files.write_key_file, &mut self.write_key),
            (files.read_key_file, &mut self.read_key),
            (files.extra_database_file, &mut self.extra_database),
        ];
        for (path, list) in lists {
            list.extend(path.as_deref().map(lines_of).transpose()?.into_iter().flatten());
        }
        if let Some(path) = files.database_file {
            self.database = database_in(&path)?;
        }
        Ok(())
    }
}
