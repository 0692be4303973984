// The parts of the API's replies that the sheet reads. openapi.yaml describes them.

type SheetRow = {
  user: string;
  name: string | null;
  group: string | null;
  statuses: Status[];
  late_days: string[];
  required: number;
  signed: number;
  signed_off_days: number;
  late: number;
  excused: number;
  absent: number;
  pending: number;
  left_early: number;
  late_minutes: number;
  minutes_present: number;
  leave: { kind: string | null; days: number }[];
};
type Sheet = { days: string[]; count: number; rows: SheetRow[]; next: string | null };
/** The days of a sheet. `month` is null for a pay period. */
type SheetPeriod = { from: string; to: string; month: string | null };
