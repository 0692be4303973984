// What the kiosk and a user's own page read of the API's replies, and what their modules pass to each other.

export type Page = "kiosk" | "me";
export type DoorText = keyof typeof import("./texts/en.js").default;

export type ServiceInfo = {
  scope: string;
  now: string;
  restrictions: { activities: string[] | null; user: string | null };
};
export type Receipt = {
  user: string;
  name: string | null;
  day: string;
  first: boolean;
  late: boolean;
  rewards: { name: string }[];
};
export type OwnSummary = {
  today: string;
  signed_today: boolean;
  streak: number;
  longest_streak: number;
  total_days: number;
  first_day: string | null;
  make_ups_left: number;
};
export type OwnDay = {
  day: string;
  status: string;
  late: boolean;
  made_up: boolean;
  rewards: string[];
  first_at: string | null;
  last_at: string | null;
};
export type RewardPreview = { name: string; progress: number; next_at: number | null; due_today: boolean };

/** A reply, or the code of the problem. Only `isRefused` means that the service did nothing. */
export type Answer<T> = { ok: true; value: T } | { ok: false; code: string; isRefused: boolean };

/** What became of a punch. `recorded` is a success that may or may not be the day's first. */
export type Outcome =
  { kind: "first" | "again" | "recorded"; receipt: Receipt } | { kind: "refused" | "unknown"; code: string };

/** A key that suits its page, and what it reaches. */
export type Access = {
  key: string;
  activity: string;
  user: string | null;
  /** How far the service's clock is ahead of the device's. */
  clockOffsetMs: number;
};

/** An id that was entered at the kiosk. It has no outcome while it is on its way. */
export type Scan = { serial: number; id: string; at: number; outcome?: Outcome };
