// The parts of the API's replies that Import reads. openapi.yaml describes them.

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
