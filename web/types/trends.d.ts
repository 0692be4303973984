// The parts of the API's replies that Trends reads. openapi.yaml describes them.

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
