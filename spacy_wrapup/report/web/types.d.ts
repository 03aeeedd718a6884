// The data that Python gives the page: see report/entries.py, report/markup.py and review/views.py.

/** Where words start and end. Offsets count code points, as Python's do. */
type Place = [number, number];
type Verdict = "right" | "spurious" | "missed";
type State = "new" | "changed" | "skipped" | "confirmed";
type Child = Node | string | false | null | undefined | 0 | Child[];

interface SlotType {
  name: string;
  kind: string;
  many: boolean;
  required: boolean;
  to: string[];
  members: string[];
  ask: string;
}

interface RecordType {
  name: string;
  key: string;
  /** Every document has exactly one. */
  once: boolean;
  slots: SlotType[];
}

interface Value {
  slot: string;
  value: string;
  coded?: string;
  normal?: string;
  alternatives?: string[];
  start?: number;
  end?: number;
  page?: number;
  evidence?: { start: number; end: number }[];
  /** Where it was found, if it has no offsets and no evidence of its own. */
  spans?: Place[];
  confidence?: number;
  inferred?: boolean;
  negated?: boolean;
  hypothetical?: boolean;
  unlisted?: boolean;
  status?: Verdict;
  cause?: string;
  note?: string;
  foreign?: boolean;
  why?: Candidate[];
  just_taken?: boolean;
}

interface Candidate {
  value: string;
  reported: boolean;
  sentences: { text: string; passages?: Place[] }[];
  patterns: string[];
  steps: number[];
}

interface Step {
  stage: string;
  question: string;
  accepted: boolean;
  score: number;
  verdict: string;
  reasons: string[];
}

interface Rec {
  id: string;
  type: string;
  values: Value[];
  inferred?: boolean;
  negated?: boolean;
  hypothetical?: boolean;
  status?: Verdict;
}

/** As much of a document as the list needs. */
interface Row {
  id: string;
  records: Rec[];
  text?: string;
  opening?: string;
  scored?: boolean;
  unread?: boolean;
  certainty?: number;
  state?: State;
}

interface Doc extends Row {
  date?: string;
  pages?: number[];
  note?: string;
  steps?: Step[];
  revision?: string;
  /** Its first draft is still to come. */
  drafting?: boolean;
  /** The number of the pipeline that drafted it. */
  pipeline?: number;
  offers?: Offer[];
}

/** Something that the pipeline weighed for a slot, or that has the shape of its values. */
interface Offer {
  type: string;
  slot: string;
  value: string;
  span: Place | null;
  score?: number;
}

/** The place of one value in a record. It may be empty. */
interface Cell {
  record: string;
  slot: string;
  index: number;
}

type Passes = (record: Rec, value: Value) => boolean;

/** What the report and the review each give the viewer. */
interface Source {
  rows(): Row[];
  /** `then` are the documents that are likely to be opened next. */
  open(id: string, then: string[]): Promise<Doc | undefined>;
  /** The ids of the documents whose id or text has the words. */
  search(words: string): Promise<Set<string>>;
  /** The view beside that of the documents is about to be shown. */
  showFigures?(): void;
  /** The ways to change the chosen cell. */
  tools?(): Child;
  edit?(): void;
  drawn?(): void;
  keys?: { [key: string]: () => unknown };
}

interface Counts {
  precision: number;
  recall: number;
  f1: number;
  correct: number;
  predicted: number;
  found: number;
  gold: number;
}

interface CurvePoint {
  threshold: number;
  precision: number;
  recall: number;
  f1: number;
}

interface Scores {
  documents: number;
  overall: Counts;
  values: Counts;
  pointers: Counts;
  per_slot: [string, Counts][];
  curve: CurvePoint[];
  causes: { name: string; description: string; stage: string; counts: number[] }[];
}

interface About {
  types: RecordType[];
  language: string;
  editable: boolean;
  single?: boolean;
  model?: boolean;
  notes?: string[];
  scores?: Scores | null;
}

interface Training {
  busy: boolean;
  error: string | null;
  pipeline: number | null;
  keys: number | null;
  /** The F1 of the given pipeline and of the newest, while the first is the better. */
  outdone: [number, number] | null;
  /** Documents to confirm before the next training. */
  until: number | null;
  folder: string;
}

interface Status {
  run: string;
  tick: number;
  rows: Row[];
  sequence: string[] | null;
  order: string;
  training: Training;
}

interface Trust {
  documents: number;
  checked: number;
  threshold?: number;
  right: number;
  above: number;
  lowest: number;
  missed: number;
  drafts: number;
  drafts_above: number;
  values: number;
  values_above: number;
}

interface Progress {
  window: number;
  points: (Counts & { documents: number; unchanged: number })[];
  slots: { label: string; points: (Counts & { documents: number })[] }[];
  trainings: number[];
  orders: { [order: string]: number };
  trust: Trust;
}

/** A line of the picker. */
interface Choice {
  label: string;
  note?: string;
  /** Lit in the text while the line is. */
  span?: Place | null;
  /** The same choice with other words of the text, if it can have them. */
  over?(span: Place): Choice;
  take(): void;
  asTyped?: boolean;
}
