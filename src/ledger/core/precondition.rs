//! What a write expects to find, so that two admins cannot overwrite each other unawares.

use std::sync::Arc;

use crate::ledger::{
    Member, Record, Refusal, Settings,
    access::terminal::Terminal,
    format,
    signing::user_day::{DayRow, Status},
};

/// Tells one state of some settings, a member, a terminal or a user's day from the others. Every replica gives a state the same version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version(pub u64);

impl Version {
    fn of(record: Record) -> Version {
        Version(xxhash_rust::xxh3::xxh3_64(&format::encode(&record)))
    }

    pub fn of_settings(settings: &Arc<Settings>) -> Version {
        Version::of(Record::Activity(settings.clone()))
    }

    pub fn of_member(member: &Member) -> Version {
        Version::of(Record::Members(vec![(0, Member { changes: Default::default(), ..member.clone() })]))
    }

    /// Whether an unsigned day is over depends on the zone that is asked about, and is no change of it.
    pub fn of_day(row: &DayRow) -> Version {
        let mut fields = serde_json::json!(row);
        if row.status == Status::Pending {
            fields["status"] = serde_json::json!(Status::Absent);
        }
        Version(xxhash_rust::xxh3::xxh3_64(fields.to_string().as_bytes()))
    }

    /// Only its set-up counts, since its status changes with each punch.
    pub fn of_terminal(terminal: &Terminal) -> Version {
        Version::of(Record::Terminal(Arc::new(Terminal { status: Default::default(), ..terminal.clone() })))
    }
}

#[derive(Clone, Debug)]
pub enum Versions {
    Any,
    Listed(Vec<Version>),
}

#[derive(Clone, Debug, Default)]
pub struct Precondition {
    /// It must exist, in one of these versions.
    pub one_of: Option<Versions>,
    /// It must not exist in any of these.
    pub none_of: Option<Versions>,
}

impl Precondition {
    /// True if it holds only for a caller who has read the present state. `*` holds for any.
    pub fn names_a_version(&self) -> bool {
        matches!(self.one_of, Some(Versions::Listed(_)))
    }

    /// `current` gives the version of `what`, if that exists.
    pub fn check(&self, what: &str, current: impl Fn() -> Option<Version>) -> Result<(), Refusal> {
        let is_among = |versions: &Versions| match versions {
            Versions::Any => current().is_some(),
            Versions::Listed(listed) => current().is_some_and(|version| listed.contains(&version)),
        };
        refuse_if!(self.one_of.as_ref().is_some_and(|versions| !is_among(versions)),
            PreconditionFailed::changed_since_read => "{what} has changed since it was read: read it again", what);
        refuse_if!(self.none_of.as_ref().is_some_and(is_among), PreconditionFailed::exists_already =>
            "{what} exists already", what);
        Ok(())
    }
}
