// What a key may do, and what an activity uses. Views show nothing else.

/** Each ability is named for what it shows, and stands for one of the operations behind that. @param {ServiceInfo} service */
export function abilitiesOf({ operations }) {
  const may = (/** @type {OperationId} */ operation) => operations.includes(operation);
  return {
    read: may("list_activities"),
    /** Sign in, make up, and give freezes. */
    sign: may("add_freezes"),
    /** Corrections, leave, notes, swaps and the audit trail. */
    manage: may("correct_user_day"),
    /** Settings, members and imports. */
    configure: may("put_activity"),
    /** Keys, terminals, erasure and new activities. */
    runService: may("create_key"),
    backUp: may("get_backup"),
    runWorkspaces: may("list_workspaces"),
  };
}

/** @param {Activity} activity @param {number} members How many its roster has. */
export function featuresOf(activity, members) {
  const shifts = activity.shifts.length > 0;
  const makeUps = activity.make_up.window_days > 0;
  const checkIn = activity.rewards.length > 0 || makeUps || activity.max_freezes > 0 || activity.days_per_week !== null;
  const lateness = activity.late_after !== null || shifts;
  const leave = activity.leave_kinds.length > 0;
  return {
    roster: members > 0,
    /** Somebody is expected to come, or is about to be. */
    attendance: members > 0 || lateness || leave || activity.keep_times || activity.members_only,
    lateness,
    times: activity.keep_times,
    shifts,
    leave,
    checkIn,
    rewards: activity.rewards.length > 0,
    makeUps,
    freezes: activity.max_freezes > 0,
    feed: activity.feed_days > 0,
  };
}
