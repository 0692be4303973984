// What the parts of the view Service share.

/** Somebody who was searched for, and the activity on whose roster they are, if any. */
type FoundUser = { user: string; name: string | null; activity: string | null };
type TokenIssuer = Api["TokenIssuer"];
type Webhook = Api["Webhook"];
type Workspace = Api["Workspace"];
/** What each section is given. A key that cannot list the workspaces gets an empty list. */
type ServiceSession = Session & { workspaces: import("../hooks.js").Load<Workspace[]> };
type TerminalSetup = Pick<Terminal, "name" | "activity" | "allow_from" | "time_zone" | "since">;
