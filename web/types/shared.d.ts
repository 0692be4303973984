// The parts of the API's replies that several views read. openapi.yaml describes them.

type Children = import("preact").ComponentChildren;
type TextKey = keyof typeof import("../texts/all.js").en;
type Params = Record<string, string | number | boolean | null | undefined>;
type FieldEvent = Event & { currentTarget: HTMLInputElement };
type Period = "day" | "week" | "month";
type Status = "signed" | "excused" | "frozen" | "off" | "absent" | "pending";
type Mark = Status | "late" | "made_up";

/** Each pattern matches the detail of an error, and its named groups fill the text that says the same. */
type Causes = [RegExp, string][];
type Versioned<T> = { value: T; etag: string };
type BadRow = { line: number; detail: string };

type Role = "read" | "write" | "admin" | "manage" | "punch" | "backup";
type Restrictions = {
  activities: string[] | null;
  bitmap_prefix: string | null;
  group: string | null;
  user: string | null;
  allow_from: string[] | null;
};
type Service = { version: string; scope: Role; now: string; restrictions: Restrictions };
type Reward = {
  name: string;
  when: string;
  reaches: number;
  every: number | null;
  once: boolean;
  from?: string | null;
  to?: string | null;
  within_days?: number | null;
  payload?: unknown;
  freezes?: number;
  unit?: string | null;
};
type Shift = { name: string; starts: string; ends: string; grace_minutes: number };
type RedisView = { pattern: string; first_offset: number; epoch: string | null; backfill: boolean };
type Activity = {
  name: string;
  time_zone: string;
  day_starts_at: string;
  late_after: string | null;
  early_before: string | null;
  workdays: string[];
  earlier_workdays: { until: string; workdays: string[] }[];
  holidays: string[];
  extra_workdays: string[];
  make_up: { window_days: number; per_month: number; after_first_day: boolean };
  keep_days: number | null;
  rewards: Reward[];
  redis_views: RedisView[];
  remember_zones: boolean;
  max_freezes: number;
  days_per_week: number | null;
  week_starts: string;
  feed_days: number;
  keep_times: boolean;
  shifts: Shift[];
  leave_kinds: string[];
  locked_through: string | null;
  members_only: boolean;
};
type Schedule = { from: string; cycle: (string | null)[] | null; works_holidays: boolean };
type Member = {
  user: string;
  name: string | null;
  joined: string | null;
  left: string | null;
  group: string | null;
  schedules: Schedule[];
};
type Group = { name: string; members: number };
type Leave = { kind: string | null; part: "am" | "pm" | null };
type DayRow = {
  day: string;
  status: Status;
  late: boolean;
  made_up: boolean;
  rewards: string[];
  first_at: string | null;
  last_at: string | null;
  late_minutes: number;
  left_early: boolean;
  shift: string | null;
  leave: Leave | null;
};
type AuditEntry = {
  at: string;
  action: string;
  user: string | null;
  day: string | null;
  reason: string | null;
  actor: string | null;
  before: Record<string, unknown> | null;
  after: Record<string, unknown> | null;
};
type Stats = {
  day: string;
  today: number;
  all_7_days: number;
  any_7_days: number;
  any_30_days: number;
  all_month: number;
  any_month: number;
};
type DayCount = { day: string; count: number };
type UserList = { count: number; users: string[]; next: string | null };
type Leader = { user: string; value: number };
type MemberList = { count: number; members: Member[]; next: string | null };
/** What every view is given. */
type Session = {
  service: Service;
  activity: Activity;
  activities: Activity[];
  /** The activity's path in the API. */
  base: string;
  stats: Stats;
  /** The activity's today, by the service's clock. */
  today: string;
  /** False while the stats cannot be kept fresh. */
  isLive: boolean;
  can: ReturnType<typeof import("../abilities.js").abilitiesOf>;
  uses: ReturnType<typeof import("../abilities.js").featuresOf>;
  groups: Group[];
  isDark: boolean;
  query: URLSearchParams;
  /** Reads the activities, the stats and the groups again. */
  refresh: () => void;
};
