// The parts of the API's replies that the dashboard reads. openapi.yaml describes them.

type Children = import("preact").ComponentChildren;
type TextKey = keyof typeof import("./texts/en.js").default;
type Params = Record<string, string | number | boolean | null | undefined>;
type FieldEvent = Event & { currentTarget: HTMLInputElement };
type Period = "day" | "week" | "month";
type Status = "signed" | "excused" | "frozen" | "off" | "absent" | "pending";
type Mark = Status | "late" | "made_up";

type Service = { version: string; scope: "read" | "write" | "admin"; now: string };
type Reward = {
  name: string;
  when: string;
  reaches: number;
  every: number | null;
  once: boolean;
  unit?: string | null;
};
type Activity = {
  name: string;
  time_zone: string;
  day_starts_at: string;
  late_after: string | null;
  workdays: string[];
  holidays: string[];
  extra_workdays: string[];
  make_up: { window_days: number; per_month: number };
  keep_days: number | null;
  week_starts: string;
  rewards: Reward[];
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
type Member = { user: string; name: string | null; joined: string | null; left: string | null };
type MemberList = { count: number; members: Member[]; next: string | null };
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
type UsersByDays = { days: number; users: number };
type Summary = {
  streak: number;
  longest_streak: number;
  total_days: number;
  month_days: number;
  year_days: number;
  first_day: string | null;
  last_day: string | null;
  make_ups_left: number;
};
type DayRow = { day: string; status: Status; late: boolean; made_up: boolean; rewards: string[] };
type AuditEntry = { at: string; action: string; day: string | null; reason: string | null };
type SheetRow = {
  user: string;
  name: string | null;
  statuses: Status[];
  late_days: string[];
  required: number;
  signed: number;
  late: number;
  excused: number;
  absent: number;
};
type Sheet = { days: string[]; count: number; rows: SheetRow[]; next: string | null };
type ImportWarning = { code: string; detail: string };

type Imported = {
  rows: number;
  added: number;
  already: number;
  kept: number;
  skipped: number;
  first_day: string | null;
  last_day: string | null;
  user_column: string;
  time_column: string;
  warnings: ImportWarning[];
};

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
  isAdmin: boolean;
  isDark: boolean;
  query: URLSearchParams;
  /** Reads the activities and the stats again. */
  refresh: () => void;
};
