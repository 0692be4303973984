//! The name of a workspace, or of a database that holds some.

use std::{fmt, str::FromStr};

use compact_str::CompactString;

use crate::{ledger::Refusal, limits};

/// It is safe in a file's name, and between double quotes in SQL.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WorkspaceName(CompactString);

impl WorkspaceName {
    pub const DEFAULT: WorkspaceName = WorkspaceName(CompactString::const_new("default"));

    pub fn is_default(&self) -> bool {
        self.as_str() == "default"
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for WorkspaceName {
    fn default() -> WorkspaceName {
        WorkspaceName::DEFAULT
    }
}

impl FromStr for WorkspaceName {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<WorkspaceName, Refusal> {
        let is_valid = (1..=limits::WORKSPACE_NAME_CHARS).contains(&text.len())
            && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        refuse_if!(!is_valid, bad_workspace_name => "`{value:.80}` is not a name: use 1 to {limit} of a-z 0-9 -",
            value = text, limit = limits::WORKSPACE_NAME_CHARS);
        Ok(WorkspaceName(text.into()))
    }
}

impl fmt::Display for WorkspaceName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

serde_as_text!(WorkspaceName);
