// The parts of the API's replies that Import reads, and what it asks. openapi.yaml describes the replies.

type ImportWarning = { code: string; detail: string };
type ColumnUse = { name: string; used_as: string | null };
type StatusUse = { text: string; rows: number; read_as: "signed" | "late" | "excused" | "skip"; known: boolean };
type PreviewDay = { user: string; day: string; status: "signed" | "excused"; late: boolean };
type PreviewMember = Omit<Member, "schedules"> & { cycle: (string | null)[] | null; cycle_from: string | null };

type ImportFindings = { added: number; columns: ColumnUse[]; bad_rows: BadRow[]; warnings: ImportWarning[] };
type Imported = ImportFindings & {
  rows: number;
  already: number;
  kept: number;
  locked: number;
  skipped: number;
  first_day: string | null;
  last_day: string | null;
  layout: "rows" | "grid";
  statuses: StatusUse[];
  preview: PreviewDay[];
};
type RosterImported = ImportFindings & { saved: number; changed: number; unchanged: number; preview: PreviewMember[] };
type ImportOutcome = Imported | RosterImported;

/** The API's parameters by their names, and the meaning of a status word as `status:WORD`. An empty value is no choice. */
type ImportChoices = Record<string, string>;
/** What a control needs. `outcome` is the dry run for these very choices, and `names` are the last columns that were seen. */
type ImportReading = {
  choices: ImportChoices;
  set: (name: string, value: string) => void;
  names: string[];
  outcome?: ImportOutcome;
};
/** `controls` names the choices that settle it. `original` is the service's account, where the text says less. */
type ImportQuestion = {
  id: string;
  text: TextKey;
  values: Record<string, string>;
  controls: string[];
  original?: string;
};
