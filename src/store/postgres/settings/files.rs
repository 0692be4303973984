//! libpq's service file and password file.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use super::{Environment, parameters::Parameters};
use crate::store::{Result, StoreError};

/// A file in the home folder, if it exists.
pub fn in_home(environment: Environment, name: &str) -> Option<PathBuf> {
    Some(Path::new(&environment("HOME")?).join(name)).filter(|path| path.exists())
}

/// The parameters of a service, from the user's file or else the system's.
pub fn service(name: &str, environment: Environment) -> Result<Parameters> {
    let own = environment("PGSERVICEFILE").map(PathBuf::from).or_else(|| in_home(environment, ".pg_service.conf"));
    let system = environment("PGSYSCONFDIR").map(|folder| Path::new(&folder).join("pg_service.conf"));
    for path in own.into_iter().chain(system.filter(|path| path.exists())) {
        let unusable = |why: String| StoreError::Unavailable(format!("`service`: {}: {why}", path.display()));
        let text = fs::read_to_string(&path).map_err(|error| unusable(error.to_string()))?;
        let mut lines = (1..).zip(text.lines().map(str::trim));
        if !lines.any(|(_, line)| line == format!("[{name}]")) {
            continue;
        }
        let mut parameters = Parameters::default();
        let section = lines.take_while(|(_, line)| !line.starts_with('['));
        for (number, line) in section.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
            let known = line.split_once('=').filter(|(name, _)| Parameters::is_known(name));
            let (name, value) = known.ok_or_else(|| unusable(format!("line {number} sets no known parameter")))?;
            // As in libpq, the first line for a parameter counts.
            if !parameters.has(name) {
                parameters.set(name, value.into())?;
            }
        }
        return Ok(parameters);
    }
    Err(StoreError::Unavailable(format!("`service`: no service file defines `{name}`")))
}

/// The password on the first line that fits `wanted`: a host, a port, a database and a user.
pub fn password(file: &Path, wanted: [&str; 4]) -> Option<String> {
    if fs::metadata(file).ok()?.permissions().mode() & 0o077 != 0 {
        tracing::warn!(file = %file.display(), "the password file is ignored, since others have access to it");
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    let fits = |fields: &Vec<String>| fields.iter().zip(wanted).all(|(field, wanted)| field == "*" || field == wanted);
    let entries = text.lines().filter(|line| !line.starts_with('#')).map(split_fields);
    entries.filter(fits).find_map(|fields| fields.into_iter().nth(wanted.len()))
}

/// Colons part the fields, and a backslash makes the next character plain.
fn split_fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}
