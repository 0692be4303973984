//! Changing a roster.

use hashbrown::HashMap;

use super::{Command, Decision, LargeCommand, Prepared};
use crate::{
    ledger::{
        Background, Cost, Event, Ledger, Member, MemberPatch, Name, Refusal, Timestamp, UserId, state::roster::Roster,
    },
    limits,
};

/// All or nothing. A user who is named twice gets both changes, in order.
pub struct SaveMembers {
    pub activity: Name,
    pub members: Vec<(UserId, MemberPatch)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedMembers {
    /// How many distinct users were named.
    pub count: usize,
    /// How many of them were new to the roster, and how many of the others differ now.
    pub added: usize,
    pub changed: usize,
    /// The first of them, as saved.
    pub first: Option<Member>,
}

pub struct RosterBasis {
    roster: Roster,
    /// For each user, where their last change stands in the request.
    last_change: HashMap<UserId, u32>,
    /// For each change, where the same user's change before it stands.
    previous_change: Vec<Option<u32>>,
    pub saved: SavedMembers,
}

impl SaveMembers {
    /// A user's changes, the last of which stands at `last`, made to what is `recorded` of them.
    fn changed(&self, recorded: Option<&Member>, last: u32, previous: &[Option<u32>]) -> Result<Member, Refusal> {
        let places: Vec<u32> = std::iter::successors(Some(last), |place| previous[*place as usize]).collect();
        places.into_iter().rev().try_fold(recorded.cloned().unwrap_or_default(), |member, place| {
            let (user, patch) = &self.members[place as usize];
            member.patched(patch).map_err(|why| why.at(&format!("member `{user}`")))
        })
    }
}

impl LargeCommand for SaveMembers {
    type Reply = SavedMembers;
    type Basis = RosterBasis;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::of_ids(self.members.len())
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.activity.as_ref())
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<RosterBasis>, Refusal> {
        let roster = background.ledger.activities.get(&self.activity)?.roster.clone();
        let mut last_change = HashMap::with_capacity(self.members.len());
        // Both passes copy every member, so they end as soon as memory is full.
        let changes = || self.members.iter().take_while(|_| !background.stop.is_set());
        let previous_change: Vec<_> =
            (0..).zip(changes()).map(|(place, (user, _))| last_change.insert(user.clone(), place)).collect();
        let numbers = background.numbers(self.members.iter().map(|(user, _)| user.clone()));
        let (mut members, mut newcomers, mut first) = (Vec::new(), 0, None);
        let first_changes = changes().zip(numbers).zip(&previous_change).filter(|(_, previous)| previous.is_none());
        for (((user, _), number), _) in first_changes {
            let recorded = number.and_then(|number| roster.get(number));
            let member = self.changed(recorded, last_change[user], &previous_change)?;
            newcomers += usize::from(recorded.is_none());
            first.get_or_insert_with(|| member.clone());
            members.extend((recorded != Some(&member)).then(|| (user.clone(), Some(member))));
        }
        Refusal::check_limit(roster.len() + newcomers, limits::MEMBERS, "members of a roster")?;
        let saved =
            SavedMembers { count: last_change.len(), added: newcomers, changed: members.len() - newcomers, first };
        let event = (!members.is_empty()).then(|| Event::MembersChanged { activity: self.activity.clone(), members });
        Ok(Prepared::new(event, RosterBasis { roster, last_change, previous_change, saved }))
    }

    /// The members who have changed since the snapshot get their changes made again, to what is recorded now.
    fn confirm(&self, basis: &RosterBasis, ledger: &Ledger, now: Timestamp) -> Result<Decision<SavedMembers>, Refusal> {
        let activity = ledger.activities.get(&self.activity)?;
        activity.check_closed(now)?;
        let roster = &activity.roster;
        let (mut members, mut saved) = (Vec::new(), basis.saved.clone());
        for (count, number) in roster.changed_since(&basis.roster).enumerate() {
            let user = ledger.dictionary.text_ids().id(number);
            // An erased id can no longer be told, so it may be one that the request names.
            if Cost::of_ids(count) > Cost::ONE_COMMAND || ledger.dictionary.number(&user) != Some(number) {
                return Err(Refusal::Outdated);
            }
            let Some(&last) = basis.last_change.get(&user) else { continue };
            let member = self.changed(roster.get(number), last, &basis.previous_change)?;
            let (then, now) = (basis.roster.get(number), roster.get(number));
            let as_prepared = self.changed(then, last, &basis.previous_change)?;
            saved.added = saved.added + usize::from(now.is_none()) - usize::from(then.is_none());
            saved.changed = saved.changed + usize::from(now.is_some_and(|now| *now != member))
                - usize::from(then.is_some_and(|then| *then != as_prepared));
            if user == self.members[0].0 {
                saved.first = Some(member.clone());
            }
            members.push((user, Some(member)));
        }
        Refusal::check_limit(roster.len() + saved.added, limits::MEMBERS, "members of a roster")?;
        let event = (!members.is_empty()).then(|| Event::MembersChanged { activity: self.activity.clone(), members });
        Ok(Decision::new(event, saved))
    }
}

pub struct RemoveMember {
    pub activity: Name,
    pub user: UserId,
}

impl Command for RemoveMember {
    /// The member as they were.
    type Reply = Option<Member>;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let history = ledger.closed_history(&self.activity, &self.user, now)?;
        let member = history.number.and_then(|number| history.activity.roster.get(number));
        let members = vec![(self.user.clone(), None)];
        let event = member.map(|_| Event::MembersChanged { activity: self.activity.clone(), members });
        Ok(Decision::new(event, member.cloned()))
    }
}
