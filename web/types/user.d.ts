// The parts of the API's replies that a user's page and the audit trail read. openapi.yaml describes them.

type Summary = {
  today: string;
  streak: number;
  longest_streak: number;
  total_days: number;
  month_days: number;
  year_days: number;
  first_day: string | null;
  last_day: string | null;
  make_ups_left: number;
  time_zone: string | null;
  streak_expires_at: string | null;
  freezes: number | null;
  week_streak: number | null;
};
type RewardProgress = { name: string; progress: number; next_at: number | null; due_today: boolean };
type AuditPage = { entries: AuditEntry[]; next: string | null };

/** The user whose page is open. */
type Subject = {
  user: string;
  /** Their path in the API. */
  path: string;
  /** Their name, or else their id. */
  name: string;
  member?: Member;
  summary: Summary;
  /** The zone in which their punches are shown. */
  zone: string;
  /** Null if the activity keeps all days. */
  firstKeptDay: string | null;
};
type UserDialogProps = {
  session: Session;
  subject: Subject;
  onChanged: (outcome?: string) => void;
  onClose: () => void;
};
/** One value of an audit entry, in words. */
type Change = { label: string; before?: string; after: string };
