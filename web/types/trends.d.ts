// What Today and Trends read of the API's replies, which openapi.yaml describes, and what they pass to their cards.

type TrendRow = {
  start: string;
  complete: boolean;
  active: number;
  first_time: number;
  returning: number;
  resurrected: number;
  dormant: number;
};
type Cohort = { start: string; size: number; retained: number[] };
type RetentionTable = { cohorts: Cohort[]; average: { users: number; retained: number }[] };
type UsersByDays = { days: number; users: number };
type RollingCount = DayCount & { rolling: number };

/** `group` is the one that was chosen, or empty. */
type GroupSession = Session & { group: string };
/** The parameters that every report of Trends is asked with. The range is of whole periods. */
type TrendScope = { from: string; to: string; segment: string; group: string; made_up: "exclude" | null };
