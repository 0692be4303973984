//! Every limit that a caller can meet. `docs/operations.md` lists those to plan for.

const MIB: u64 = 1 << 20;

pub const USER_ID_BYTES: usize = 128;
/// The name of an activity, a named bitmap or a reward.
pub const NAME_CHARS: usize = 64;
/// The name of a workspace or a database.
pub const WORKSPACE_NAME_CHARS: usize = 40;
pub const WORKSPACES: usize = 10_000;
/// A workspace may take `--max-memory` divided by this, unless it is given a limit of its own.
pub const WORKSPACE_MEMORY_DIVISOR: u64 = 4;
pub const LEAST_WORKSPACE_MEMORY_BYTES: u64 = MIB;
/// Of one database's workspaces, this many write or poll at once, and as many do other work.
pub const WORKSPACE_TURNS: usize = 8;
/// Of the limit on open files: 8 for a workspace on SQLite, and as many left for connections.
pub const FILES_PER_OPEN_WORKSPACE: u64 = 16;
/// Past this many on one replica, small ones are closed as others open, since even an empty one takes up to 0.5 MB.
pub const MANY_OPEN_WORKSPACES: usize = 300;
pub const MEMBER_NAME_CHARS: usize = 256;
/// The reason that a correction gives for the audit trail.
pub const REASON_CHARS: usize = 1_000;

/// A request's line and headers.
pub const HEADER_BYTES: usize = 64 << 10;
pub const JSON_BODY_BYTES: u64 = 8 * MIB;
/// An uploaded file.
pub const UPLOAD_BYTES: u64 = 2_048 * MIB;
/// A workbook, as `.xlsx` or `.xls`.
pub const XLSX_BYTES: u64 = 64 * MIB;
pub const XLSX_UNCOMPRESSED_BYTES: u64 = 1_024 * MIB;
/// Users in a sheet as a workbook, and rows of its worksheet of days. Excel takes 1,048,576 rows.
pub const XLSX_ROWS: usize = 1_000_000;
/// A workbook's table of texts, and its styles, uncompressed. They are held in memory.
pub const XLSX_SHARED_BYTES: u64 = 256 * MIB;
/// Columns of a workbook that are read, and of any file that are judged by what they hold.
pub const XLSX_COLUMNS: usize = 1_024;
/// Records that the table of texts of an `.xls` workbook takes. The time to read it grows with their square.
pub const XLS_TEXT_RECORDS: usize = 32_768;
pub const FILE_ROW_BYTES: u64 = MIB;
/// The first rows of a file, in which its header is sought and from which its layout is learnt.
pub const FILE_HEAD_ROWS: usize = 100;
/// What an import's reply lists: user-days or members, distinct statuses, bad rows and warnings.
pub const PREVIEW_ROWS: usize = 20;
pub const IMPORT_STATUSES: usize = 100;
pub const IMPORT_BAD_ROWS: usize = 1_000;
pub const IMPORT_WARNINGS: usize = 100;
/// The members whose changes the import of a roster lists.
pub const IMPORT_CHANGES: usize = 1_000;
/// How much of a header or a status the reply repeats.
pub const ECHOED_CELL_CHARS: usize = 200;
/// How much of a text a problem's `params` repeat.
pub const PARAM_CHARS: usize = 256;
/// An iCalendar file of holidays, which is held in memory.
pub const CALENDAR_BYTES: u64 = 4 * MIB;
/// Days in such a file. A day counts once for each event that covers it.
pub const CALENDAR_DAYS: usize = 20_000;
/// Characters of an event's summary that a dry run shows.
pub const CALENDAR_SUMMARY_CHARS: usize = 100;
/// The years that its rules span, summed over all of them.
pub const CALENDAR_RULE_YEARS: usize = 20_000;
/// Semicolons in a line that names one of its events or decides that event's days.
pub const CALENDAR_LINE_PARTS: usize = 1_000;

/// Ids or rows in one JSON request, and the largest page.
pub const ROWS: usize = 100_000;
/// Sets in one set expression, the inner ones included.
pub const SET_NODES: usize = 256;
/// Levels of nesting in a set expression.
pub const SET_DEPTH: usize = 16;
/// Days in the range of a report or a calendar.
pub const RANGE_DAYS: usize = 3_660;
/// Days that a rolling count looks back.
pub const WINDOW_DAYS: usize = 366;
/// Rows of a retention table.
pub const COHORTS: usize = 400;

pub const ACTIVITIES: usize = 1_000;
/// The last days, which always stay in memory.
pub const WARM_DAYS: i32 = 35;
/// Reads of one user's older days that may wait for the disk at once, and as many for sign-ins.
pub const COLD_READERS: usize = 8;
/// Members on one activity's roster.
pub const MEMBERS: usize = 1_000_000;
/// The name of a group, a shift or a kind of leave.
pub const LABEL_CHARS: usize = 64;
/// Of one activity: its groups, shifts, kinds of leave and `earlier_workdays`.
pub const GROUPS: usize = 10_000;
pub const SHIFTS: usize = 256;
pub const LEAVE_KINDS: usize = 64;
/// Rewards that have grants, and were taken out of the settings.
pub const REMOVED_REWARDS: usize = 2_000;
/// Different payloads that one reward has had since its first grant.
pub const PAYLOADS: usize = 5_000;
pub const EARLIER_WEEKS: usize = 100;
/// Days on which an activity's zone, hours or `members_only` have changed.
pub const EARLIER_RULES: usize = 1_000;
/// For how many days a change can be undone.
pub const UNDO_DAYS: i32 = 90;
/// A punch or a day that more uploads than this have brought stays, whichever of them are undone.
pub const COPIES_TO_UNDO: usize = 16;
/// A user's day that has this many punches takes no further sign-in.
pub const LIVE_PUNCHES: usize = 5_000;
/// An activity's `holiday_lists`, and the holidays and extra workdays of each.
pub const HOLIDAY_LISTS: usize = 64;
pub const HOLIDAY_LIST_DAYS: usize = 20_000;
/// Distinct cycles and phases in one activity. Each is kept as a set of members.
pub const ROTAS: usize = 1_000;
/// Schedules of one member, and the days in the cycle of each.
pub const SCHEDULES: usize = 256;
pub const CYCLE_DAYS: usize = 366;
/// The badges that one member has at a time.
pub const BADGES: usize = 16;
/// What is kept of one member: earlier stints, badges with their days, and changes of group and of holiday list, each.
pub const MEMBER_CHANGES: usize = 1_000;
/// The ids that have been merged into one account.
pub const MERGED_IDS: usize = 1_000;
pub const GRACE_MINUTES: u16 = 1_440;
/// Days in the range of one request for leave.
pub const LEAVE_DAYS: usize = 1_100;
/// Days in a dry run's preview of rewards. Each day counts those before it.
pub const PREVIEW_DAYS: usize = 735;
/// Days in an attendance sheet.
pub const SHEET_DAYS: usize = 366;
/// The text that members are searched for.
pub const SEARCH_CHARS: usize = 256;
/// An audit entry's `before`, and its `after`, as JSON. Past this, the longest fields are left out.
pub const AUDIT_STATE_BYTES: usize = 64 << 10;
/// Rewards of one activity.
pub const REWARDS: usize = 64;
/// A reward's payload, as compact JSON.
pub const PAYLOAD_BYTES: usize = 1_024;
/// Streak freezes that one user can hold.
pub const FREEZES: u8 = 15;
/// The id that a caller gives to an order of freezes or to a make-up.
pub const ORDER_ID_BYTES: usize = 256;
/// How long the id of an order is remembered.
pub const ORDER_DAYS: i64 = 400;
/// How long ago a sign-in can have been made, and how far ahead its clock can be.
pub const LATE_SIGN_IN_HOURS: u8 = 72;
pub const EARLY_SIGN_IN_MINUTES: i64 = 10;
/// Users' own sign-ins in one request.
pub const LIVE_SIGN_INS: usize = 1_000;
/// A sign-in or a make-up changes a remembered zone no sooner than this after the last change.
pub const HOURS_BETWEEN_ZONES: u32 = 12;
/// How many days a change of zone can save a user, and in how many.
pub const RESCUES: usize = 2;
pub const RESCUE_DAYS: u32 = 30;
/// Orders that one user can have in memory at once, in one activity.
pub const ORDERS_PER_USER: usize = 10_000;
pub const FEED_DAYS: u32 = 366;
/// Entries in one page of the feed, and how long its reply may wait for one.
pub const FEED_PAGE: usize = 10_000;
pub const FEED_WAIT_SECONDS: u64 = 30;
/// Users in one request for summaries.
pub const SUMMARIES: usize = 1_000;
/// How far ahead `at_risk` looks, and the end of a streak is sought.
pub const AT_RISK_HOURS: u32 = 366 * 24;
/// How far ahead a named bitmap's expiry may be.
pub const TTL_SECONDS: u64 = 100 * 365 * 86_400;

/// Keys that are stored in the database, and those of them that belong to one user.
pub const STORED_KEYS: usize = 1_000_000;
pub const KEYS_PER_USER: usize = 100;
/// Token issuers of a workspace, and webhooks of an activity.
pub const ISSUERS: usize = 64;
pub const WEBHOOKS: usize = 16;
/// The URL of a webhook or a JWKS, and each text of a token issuer.
pub const URL_BYTES: usize = 2_048;
pub const LEAST_TOKEN_SECRET_BYTES: usize = 32;
pub const TOKEN_BYTES: usize = 16 << 10;
pub const JWKS_BYTES: usize = 256 << 10;
pub const JWKS_KEYS: usize = 32;
/// For one user's tokens and keys together, on one replica.
pub const USER_REQUESTS_PER_MINUTE: u32 = 600;
/// The name of a key or a terminal.
pub const DISPLAY_NAME_CHARS: usize = 256;
/// Addresses and ranges in one `allow_from`.
pub const ADDRESS_RANGES: usize = 256;
pub const TERMINALS: usize = 1_000;
pub const SERIAL_CHARS: usize = 64;
pub const STAMP_CHARS: usize = 32;
/// How far a terminal's clock may be ahead. It allows for an hour of daylight saving, and for drift.
pub const CLOCK_AHEAD_MINUTES: i64 = 90;
/// More than the bytes of a batch can hold as punches, so that only junk reaches it.
pub const NEW_LINES_IN_A_BATCH: usize = 400_000;
/// A terminal that has this many rejected lines gets no more acknowledged. It is above what a terminal's log holds.
pub const REJECTED_LINES: usize = 500_000;
/// How long a rejected line is kept, and how much of it.
pub const REJECTED_LINE_DAYS: i64 = 90;
pub const REJECTED_LINE_CHARS: usize = 200;

/// A key of the Redis port.
pub const KEY_BYTES: usize = 8_192;
pub const KEY_PATTERN_BYTES: usize = 512;
/// Views over all activities. Every key of the Redis port is held against each.
pub const REDIS_VIEWS: usize = 256;
/// How many days after today a view can sign, for a client whose zone or clock is ahead.
pub const VIEW_DAYS_AHEAD: i32 = 2;
/// A string of the Redis port, and so one argument of a request. It holds the offsets up to 2^32-1.
pub const STRING_BYTES: u64 = 512 * MIB;
pub const BITOP_SOURCES: usize = 4_096;
/// Arguments of one request to the Redis port.
pub const REQUEST_ARGUMENTS: usize = 1 << 20;
/// The same before AUTH, and the length of each.
pub const REQUEST_ARGUMENTS_BEFORE_AUTH: usize = 10;
pub const ARGUMENT_BYTES_BEFORE_AUTH: u64 = 16 << 10;
/// A request that is one line of text.
pub const INLINE_REQUEST_BYTES: usize = 64 << 10;
/// Commands between MULTI and EXEC, and the bytes of their requests.
pub const MULTI_COMMANDS: usize = 100_000;
pub const MULTI_BYTES: u64 = 64 * MIB;
/// Replies that a connection to the Redis port has not read. Past this, its next commands wait.
pub const UNREAD_REPLY_BYTES: u64 = 256 * MIB;

/// Commands in one batch of the journal.
pub const BATCH_COMMANDS: usize = 1_024;
/// Writes that may wait for the writer, and reads that may wait for a replica to catch up.
pub const QUEUED_REQUESTS: usize = 8_192;
/// Bytes of JSON bodies held at once, over all requests of a workspace.
pub const BODY_BYTES_IN_FLIGHT: u64 = 128 * MIB;
/// Only sign-ins may fill the last part of `--max-memory`, which is that limit divided by this.
pub const SIGN_IN_MEMORY_DIVISOR: u64 = 10;
/// Requests may take the memory past `--max-memory` by that limit divided by this, so that a full service still answers.
pub const SPARE_MEMORY_DIVISOR: u64 = 8;
/// They may always go past it by this much.
pub const LEAST_SPARE_MEMORY_BYTES: u64 = 32 * MIB;
/// Large work stops once the resident size is past `--max-memory` by the spare memory, or by this if it is more.
/// With the program's own pages, and what work allocates before it stops, the process stays within 100 MiB of the limit.
pub const LEAST_UNCOUNTED_MEMORY_BYTES: u64 = 56 * MIB;
/// A request that needs no more than this may use the spare memory even while larger ones fill the rest.
pub const SMALL_RESERVATION_BYTES: u64 = MIB;
/// Open connections. Further ones wait to be accepted.
pub const CONNECTIONS: usize = 10_000;
/// Reports that are computed at once.
pub const REPORTS_RUNNING: usize = 4;
/// Reports that may wait for their turn.
pub const REPORTS_WAITING: usize = 64;
/// Large JSON bodies and replies that are parsed or written at once, apart from those of reports. Others wait.
pub const JSON_THREADS: usize = 2;
/// Pages of feeds and of the audit trail that are read at once, each with a thread and a connection. Others wait.
pub const PAGE_READERS: usize = 4;
/// Uploads and downloads of whole files that run at once in a workspace, and in all together.
pub const TRANSFERS: usize = 8;
pub const ALL_TRANSFERS: usize = 256;

/// How long a connection may take to send a request's headers, and how long it may idle between requests.
/// It is above the 60 seconds for which load balancers keep idle connections.
pub const HEADER_SECONDS: u64 = 75;
/// How long a JSON body may take in all, and how long an upload or a reply may stall.
pub const BODY_SECONDS: u64 = 30;
