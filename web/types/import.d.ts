// What the parts of the view Import share.

type ImportOutcome = Imported | RosterImported;

/** The API's parameters by their names, and the meaning of a status word as `status:WORD`. An empty value is no choice. */
type ImportChoices = Record<string, string>;
/** What a control needs. `outcome` is the dry run for these very choices, and `names` are the last columns that were seen. */
type ImportReading = {
  choices: ImportChoices;
  set: (name: string, value: string) => void;
  names: string[];
  sheets: string[];
  outcome?: ImportOutcome;
};
/** `controls` names the choices that settle it. `text` stands in for the cause's, where the doubt is the page's own. */
type ImportQuestion = { id: string; title: TextKey; text?: string; doubt: Message; controls: string[] };
