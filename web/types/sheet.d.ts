// The parts of the API's replies that the sheet reads. openapi.yaml describes them.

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
