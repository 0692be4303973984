// What the parts of a user's page and of the audit trail share.

/** The user whose page is open. */
type Subject = {
  user: string;
  /** Their path in the API. */
  path: string;
  /** Their name, or else their id. */
  name: string;
  member?: Member;
  summary: Summary;
  /** The zone in which that day's punches are shown. */
  zoneOn: (day: string) => string;
};
type UserDialogProps = {
  session: Session;
  subject: Subject;
  onChanged: (outcome?: string) => void;
  onClose: () => void;
};
type TimeField = "first_at" | "last_at";
/** What was entered for a day's times. A date that was not chosen follows from the clock. */
type TimeEdits = Partial<Record<TimeField, { clock?: string; date?: string }>>;
type PunchTime = { clock: string; date: string; at: string | null; isChanged: boolean };
/** A request that signs a day with its rewards. */
type Earning = "sign-in" | "make-up";
/** One value of an audit entry, in words. */
type Change = { label: string; before?: string; after: string };
