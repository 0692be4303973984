//! What is known of one user's day: each punch as it came, and what people decided.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{
    change_numbers::ChangeNo,
    decisions::{DayDecision, Decided},
    old_times::OldTimes,
    times::{DaySecond, Times},
};
use crate::{ledger::UserId, limits};

/// What a row or a sign-in says of a day, where no time is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// Signed, at a time that is unknown or that no rule judges.
    Untimed,
    OnTime,
    Late,
    MadeUp,
    Excused,
}

impl Verdict {
    pub const ALL: [Verdict; 5] = [Self::Untimed, Self::OnTime, Self::Late, Self::MadeUp, Self::Excused];

    pub fn of_lateness(is_late: Option<bool>) -> Verdict {
        is_late.map_or(Verdict::Untimed, |is_late| if is_late { Verdict::Late } else { Verdict::OnTime })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    At(DaySecond),
    /// A row that names only the day.
    Day(Verdict),
}

/// The wall clock that a punch is judged by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum WallClock {
    #[default]
    Activity,
    /// The activity's too, but a file gave only what that clock showed, which is this many seconds past the instant in
    /// UTC. The instant moves if the zone is put right.
    Written(i32),
    /// The user's own, this many minutes ahead of UTC.
    Own(i16),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum WayIn {
    /// A correction's `first_at` or `last_at`. It is there as long as that stands.
    Corrected,
    /// Its id was accepted when it came, as in a user's own sign-in.
    #[default]
    Accepted,
    /// Under `members_only`, it is held until a member has its id.
    Uploaded,
}

/// What many punches have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    pub way_in: WayIn,
    pub clock: WallClock,
    /// It was given for its day, so no rule places it.
    pub stays: bool,
    /// What its file said, which stands over the hours while it is the day's arrival.
    pub says_late: Option<bool>,
    pub change: ChangeNo,
    /// A terminal's serial, a key's name, or the kind of upload.
    pub source: CompactString,
}

/// A punch that several uploads have brought is there once for each, so that it goes only with the last of them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Punch {
    pub when: When,
    pub origin: Origin,
    /// The id that it came under, if that is not the user's own.
    pub badge: Option<UserId>,
    /// This and the next are derived, and kept so that reading a day takes no rule.
    pub is_void: bool,
    /// It came after its day was locked, or its id is nobody's.
    pub is_held: bool,
}

impl Punch {
    /// It is held until its day is derived.
    pub fn new(when: When, origin: Origin) -> Punch {
        Punch { when, origin, badge: None, is_void: false, is_held: true }
    }

    pub fn at(&self) -> Option<DaySecond> {
        if let When::At(at) = self.when { Some(at) } else { None }
    }

    pub fn counts(&self) -> bool {
        !self.is_void && !self.is_held
    }

    pub fn is_corrected(&self) -> bool {
        self.origin.way_in == WayIn::Corrected
    }

    /// True if only the change and the source tell them apart.
    fn is_copy_of(&self, other: &Punch) -> bool {
        let said = |Origin { way_in, clock, stays, says_late, .. }: &Origin| (*way_in, *clock, *stays, *says_late);
        self.when == other.when && self.badge == other.badge && said(&self.origin) == said(&other.origin)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DayFacts {
    /// In ascending order.
    pub punches: Vec<Punch>,
    /// In the order in which they were made.
    pub decisions: Vec<DayDecision>,
    /// A day that has these has no other facts.
    pub old_times: Option<OldTimes>,
}

impl DayFacts {
    pub fn is_empty(&self) -> bool {
        self.punches.is_empty() && self.decisions.is_empty() && self.old_times.is_none()
    }

    pub fn counting(&self) -> impl Iterator<Item = &Punch> + Clone {
        self.punches.iter().filter(|punch| punch.counts())
    }

    pub fn times(&self) -> Option<Times> {
        self.old_times.map_or_else(|| Times::of(self.counting().filter_map(Punch::at)), |old| old.times())
    }

    pub fn decide(&mut self, change: ChangeNo, what: Decided) {
        self.decisions.push(DayDecision { change, what });
    }

    /// False if that changes nothing. A file that is imported again and again must not fill the memory, so a punch that
    /// has come too often can no longer be undone, and is then kept once.
    pub fn add(&mut self, mut punch: Punch) -> bool {
        let first = self.punches.partition_point(|known| known.when < punch.when);
        let at_that_time = self.punches[first..].iter().take_while(|known| known.when == punch.when);
        // A row with no time that has been voided says nothing of one that a later upload brings.
        let is_past = |known: &Punch| known.is_void && known.at().is_none() && known.origin.change == ChangeNo::NONE;
        let mut copies = at_that_time.filter(|known| known.is_copy_of(&punch) && !is_past(known));
        if copies.clone().any(|copy| [ChangeNo::NONE, punch.origin.change].contains(&copy.origin.change)) {
            return false;
        }
        if let Some(copy) = copies.nth(limits::COPIES_TO_UNDO - 1) {
            punch = Punch { origin: Origin { change: ChangeNo::NONE, ..copy.origin.clone() }, ..copy.clone() };
            punch.is_held = self.punches.iter().all(|known| !known.is_copy_of(&punch) || known.is_held);
            self.punches.retain(|known| !known.is_copy_of(&punch));
        }
        self.punches.insert(self.punches.partition_point(|known| *known < punch), punch);
        true
    }

    /// True if the change brought any of the facts.
    pub fn has_any_of(&self, change: ChangeNo) -> bool {
        self.punches.iter().any(|punch| punch.origin.change == change)
            || self.decisions.iter().any(|decision| decision.change == change)
    }
}
