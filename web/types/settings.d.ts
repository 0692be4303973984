// What the parts of the view Settings share.

type Settings = Partial<Activity>;
type SettingName = keyof Activity;
type PartName =
  | "time"
  | "calendar"
  | "holidayLists"
  | "hours"
  | "shifts"
  | "leave"
  | "makeUps"
  | "freezes"
  | "weeks"
  | "offline"
  | "rewards"
  | "redis"
  | "feed";
/** A reward in the form. `origin` is the name that it is stored under, or marks it as new. Without it, that is `name`. */
type RewardRow = Reward & { origin?: string };
/** What a part's fields are given. `draft` is the activity with the part's unsaved changes. */
type PartProps = { draft: Activity; change: (settings: Settings) => void; session: Session };
/** `onImported` takes the activity once days have been added to it outside the form. */
type BelowProps = PartProps & { onImported: (latest: Activity) => void };
/** Settings as they hold from a day on, and as they were before it. */
type DatedChange = { from: string; settings: Settings; replaced: Settings };
/** A card of settings that is saved by itself. */
type SettingsPart = {
  name: PartName;
  Fields: (props: PartProps) => Children;
  /** Shown below the card, outside its form. */
  Below?: (props: BelowProps) => Children;
  /** Those of its settings whose earlier values the service keeps. */
  dated?: SettingName[];
  /** Without it, the part is always shown. */
  isUsed?: (activity: Activity) => boolean;
  /** Without it, a part that is not in use is always offered. */
  isOffered?: (session: Session) => boolean;
  /** What the form starts from when the part is switched on. */
  start?: Settings;
};
/** A save that is about to be made. `after` is `before` with the `edits`. */
type SettingsChange = { base: string; before: Activity; edits: Settings; after: Activity; today: string };
/** A change to ask about. With `keepsPast`, it holds from today unless a day is given. With `needsDay`, the service
 * refuses it until one is. */
type Impact = SettingsChange & { keepsPast: boolean; needsDay: boolean };
type HolidayDays = Pick<Activity, "holidays" | "extra_workdays">;
