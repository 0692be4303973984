//! Reads the zone rules in `TZDIR`, and says in the log which rules are in use.

use std::{
    io,
    path::{Path, PathBuf},
};

use jiff::tz::TimeZone;

use crate::ledger::Zone;

/// The folder that `TZDIR` names.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os("TZDIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Reads a file of compiled rules, as `zic` writes them.
pub fn read_file(path: &Path) -> io::Result<TimeZone> {
    // Reading a device or a pipe might never end.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    TimeZone::tzif(&path.to_string_lossy(), &std::fs::read(path)?).map_err(io::Error::other)
}

/// The IANA release of a folder of rules, if the folder names it.
fn release_in(folder: &Path) -> Option<String> {
    let first_line = |name| Some(std::fs::read_to_string(folder.join(name)).ok()?.lines().next()?.to_string());
    match first_line("tzdata.zi") {
        Some(line) => line.strip_prefix("# version ").map(String::from),
        None => first_line("+VERSION"),
    }
}

/// Where this process took its zone rules from.
#[derive(Default)]
pub struct RulesInUse {
    folder: Option<PathBuf>,
    zones_from_folder: usize,
    unusable_files: Vec<(Zone, io::Error)>,
}

impl RulesInUse {
    /// Gives each zone the rules that `TZDIR` has for it. A zone for which it has none keeps the bundled ones.
    pub fn load() -> RulesInUse {
        let Some(folder) = folder() else { return RulesInUse::default() };
        let (mut zones_from_folder, mut unusable_files) = (0, Vec::new());
        for zone in Zone::all() {
            match read_file(&folder.join(zone.name())) {
                Ok(rules) => {
                    zone.replace_rules(rules);
                    zones_from_folder += 1;
                }
                Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                Err(error) => unusable_files.push((zone, error)),
            }
        }
        RulesInUse { folder: Some(folder), zones_from_folder, unusable_files }
    }

    pub fn log(&self) {
        let bundled = Zone::bundled_release();
        let Some(path) = &self.folder else {
            return tracing::info!(release = bundled, "the time zone rules are the bundled ones");
        };
        let folder = path.display();
        for (zone, error) in &self.unusable_files {
            tracing::warn!(%folder, %zone, %error, "a file in TZDIR is unusable, so its zone keeps the bundled rules");
        }
        if self.zones_from_folder == 0 {
            return tracing::warn!(%folder, release = bundled, "TZDIR has no time zone rules, so the bundled ones are used");
        }
        let release = release_in(path);
        tracing::info!(
            %folder,
            release = release.as_deref().unwrap_or("unknown"),
            zones = self.zones_from_folder,
            zones_left_bundled = Zone::all().count() - self.zones_from_folder,
            bundled,
            "the time zone rules are those in TZDIR"
        );
        // A release is named by its year and a letter, so the names sort by age.
        if release.is_some_and(|release| release.as_str() < bundled) {
            tracing::warn!("the rules in TZDIR are older than the bundled ones: update them, or unset TZDIR");
        }
    }
}
