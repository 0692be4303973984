// What the parts of the sheet share.

/** The days of a sheet. `month` is null for a pay period. */
type SheetPeriod = { from: string; to: string; month: string | null };
/** A pay period. `by` is how it was stepped to, since four weeks in February look like a month. */
type PayPeriod = { from: string; to: string; by?: string | null };
/** A column of totals. `ofAll` is for one that is not the sum of its rows. */
type SheetTotal = {
  label: string;
  of: (row: SheetRow) => number | null;
  ofAll?: (rows: SheetRow[]) => number | null;
  show?: (value: number) => string;
};
