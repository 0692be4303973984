//! Changing a roster.

use super::{Command, Decision};
use crate::{
    ledger::{Event, Ledger, Member, MemberPatch, Name, Refusal, Timestamp, UserId},
    limits,
};

/// All or nothing. A user who is named twice gets both changes, in order.
pub struct SaveMembers {
    pub activity: Name,
    pub members: Vec<(UserId, MemberPatch)>,
}

impl Command for SaveMembers {
    /// Each distinct user, as saved.
    type Reply = Vec<(UserId, Member)>;

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let roster = &ledger.activities.get(&self.activity)?.roster;
        let recorded = |user: &UserId| ledger.dictionary.number(user).and_then(|number| roster.get(number));
        let (mut saved, mut places) = (Vec::<(UserId, Member)>::new(), hashbrown::HashMap::new());
        for (user, patch) in &self.members {
            let place = *places.entry(user).or_insert_with(|| {
                saved.push((user.clone(), recorded(user).cloned().unwrap_or_default()));
                saved.len() - 1
            });
            saved[place].1 = saved[place].1.patched(patch).map_err(|why| why.at(&format!("member `{user}`")))?;
        }
        let newcomers = saved.iter().filter(|(user, _)| recorded(user).is_none()).count();
        Refusal::check_limit(roster.len() + newcomers, limits::MEMBERS, "members of a roster")?;

        let changed = saved.iter().filter(|(user, member)| recorded(user) != Some(member));
        let members: Vec<_> = changed.map(|(user, member)| (user.clone(), Some(member.clone()))).collect();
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

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let roster = &ledger.activities.get(&self.activity)?.roster;
        let member = ledger.dictionary.number(&self.user).and_then(|number| roster.get(number));
        let members = vec![(self.user.clone(), None)];
        let event = member.map(|_| Event::MembersChanged { activity: self.activity.clone(), members });
        Ok(Decision::new(event, member.cloned()))
    }
}
