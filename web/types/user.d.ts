// The parts of the API's replies that a user's page reads. openapi.yaml describes them.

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
