//! The limits that are too large to reach through HTTP in a test.

use std::sync::Arc;

use super::{prelude::*, stored::StoredLedger};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn user(number: u64) -> UserId {
    number.to_string().parse().unwrap()
}

#[track_caller]
fn assert_past_a_million<T: std::fmt::Debug>(outcome: Result<T, Refusal>) {
    assert!(
        matches!(&outcome, Err(Refusal::Because(Code::TooLarge, why)) if why.params["limit"] == 1_000_000),
        "{outcome:?}"
    );
}

#[test]
fn a_roster_has_at_most_a_million_members() {
    let (mut stored, patch) = (StoredLedger::default(), SettingsPatch::default());
    stored.execute_large(Configure::new(Name::SIGN, patch), NOW).unwrap();
    let activity = Arc::make_mut(stored.ledger.activities.0.get_mut(&Name::SIGN).unwrap());
    activity.roster.members.extend((1..1_000_000_u64).map(|number| (number, Member::default())));
    let save = |ids: &[u64]| SaveMembers {
        activity: Name::SIGN,
        members: ids.iter().map(|id| (user(*id), MemberPatch::default())).collect(),
        of_one: None,
        effective: None,
        is_import: false,
    };
    assert_past_a_million(stored.execute_large(save(&[1_000_000, 1_000_001]), NOW));
    assert_eq!(stored.execute_large(save(&[1, 1_000_000, 1_000_000]), NOW).unwrap().count, 2);
    assert_past_a_million(stored.execute_large(save(&[1_000_001]), NOW));

    stored.execute(RemoveMember { activity: Name::SIGN, user: user(1) }, NOW).unwrap();
    assert_eq!(stored.execute_large(save(&[1_000_001]), NOW).unwrap().count, 1);
}
