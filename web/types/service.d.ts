// Stored keys and punch terminals, as the API gives them.

type ApiKey = Restrictions & { id: string; name: string; role: Role; expires_at: string | null };
type NewKey = ApiKey & { secret: string };
type TerminalSetup = {
  name: string | null;
  activity: string;
  allow_from: string[];
  time_zone: string | null;
  since: string | null;
};
type Terminal = TerminalSetup & { serial: string; last_seen: string | null; punches: number; rejected: number };
type RejectedLine = { line: string; reason: string };
/** Somebody who was searched for. They need not be on a roster. */
type FoundUser = { user: string; name: string | null; isMember: boolean };
