// What a key may do, and what an activity uses. Views show nothing else.

/** @param {Service} service */
export function abilitiesOf({ scope, restrictions }) {
  const isAdmin = scope === "admin";
  const isRestricted = restrictions.activities !== null || restrictions.bitmap_prefix !== null;
  return {
    read: scope !== "punch" && scope !== "backup",
    /** Sign in, make up, and give freezes. */
    sign: isAdmin || scope === "write",
    /** Corrections, leave, notes, swaps and the audit trail. */
    manage: isAdmin || scope === "manage",
    /** Settings, members and imports. */
    configure: isAdmin,
    /** Keys, terminals, backup, erasure and new activities. */
    runService: isAdmin && !isRestricted,
    backUp: scope === "backup" || (isAdmin && !isRestricted),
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
    zones: activity.remember_zones,
  };
}
