// The site's data, as webui/*.c write it and assets/*.js read it. A file is named by its key in
// Site.files, a symbol by its key in URLs, and a number for a kind, role, edge or type of fact is
// an index into that list of Site.

interface Site {
    shards: Record<"symbols" | "records" | "locks" | "messages" | "lines", number>;
    linesInCallData: number;
    kinds: string[];
    roles: string[];
    edges: string[];
    factTypes: string[];
    accessRoles: string[];
    valueSteps: string[];
    resultKinds: string[];
    drivers: [provider: string, driver: string, id: string][];
    trees: [name: string, folder: string][];
    /** The driver counts from 1, and is 0 for common code. */
    files: Record<
        string,
        [
            tree: number,
            path: string,
            linesBefore: number,
            lines: number,
            driver: number,
            page?: string | null,
        ]
    >;
}

type Place = [file: string, line: number];
/** Without a file, its line counts the steps that are left out there. */
type Step = [file: string | null, line: number, around: string | null];

/** The rows themselves, or the data that hold them, with how many have each file and role or edge. */
type Rows<Row> =
    | Row[]
    | {
          count: number;
          parts: [name: string, ...tallies: [file: string, sort: number, count: number][]][];
      };
/** What is left out at the end is as in the row before. */
type UseRow = [line: number, role: number, text: string, around?: string, file?: string];
type CallerRow = [line: number, column: number, edge: number, caller?: string, file?: string];

/** A member's owner is left out if it is the start of the member's label. */
type SymbolRow = [
    key: string,
    kind: number,
    tree: number,
    defs: SymbolData["defs"],
    rest: Partial<SymbolData>,
];

interface SymbolData {
    key: string;
    kind: number;
    tree: number;
    isStatic?: boolean;
    isBuiltIn?: boolean;
    /** The name of the data with its flow. */
    flow?: string;
    owner: string | null;
    runsAs?: string;
    defs: [file: string, line: number, kind: number, isResolved: number, text: string | null][];
    /** An enumerator's value, a member's bit offset, a record's size. */
    value?: string;
    comment?: string;
    /** Enumerators with their values, or the members of a record without a layout with their types. */
    parts?: [key: string, text?: string | null][];
    isClass?: boolean;
    isVirtual?: boolean;
    /** Its bases, or the methods that it overrides; and the other way round. */
    above?: [label: string, key: string | null][];
    below?: [label: string, key: string | null][];
    /** A class's methods, types and static data. Only a virtual method counts its overriders. */
    scoped?: [key: string, name: string, kind: number, text: string | null, overriders?: number][];
    holdings?: [other: string | null, store: Step][];
    callees?: [key: string, edge: number][];
    escapes?: [through: string | null, place: Step][];
    uses?: Rows<UseRow>;
    callers?: Rows<CallerRow>;
}

/** The value of a lock is its class. */
type Fact = [
    type: number,
    parameter: number,
    key: string,
    value: string,
    symbolic?: string,
    assumesIndexedCallers?: number,
    ...steps: number[],
];
/** Flags: 1 if the callee is a symbol's key, 2 if the call goes through a pointer. */
type Call = [
    line: number,
    column: number,
    callee: string,
    flags: number,
    facts: number[],
    ...targets: [key: string, edge: number][],
];

/** Calls name their facts, and facts their steps, by index. */
interface CallData {
    calls: Call[];
    facts: Fact[];
    steps: Step[];
}

/** A name in these is its label, a letter for its kind, and one for how much it is used. */
interface SearchData {
    pages: [firstText: string, name: string][];
    popular: string[];
}

type FormatRow = [
    format: string,
    file: string,
    line: number,
    around: string | null,
    endsLine: number,
];

interface VerbList {
    /** Those that are no kernel. */
    trees: number[];
    /** With the name of each below traces/ and errors/. */
    functions: [label: string, name: string][];
}

/** An answer is a depth and the index of a row, for each of its rows. */
interface Sheet<Row> {
    rows: Row[];
    answers: Record<string, number[]>;
}

interface Hop {
    key: string | null;
    place: Place | null;
    site: Place | null;
    edge?: string;
    through?: string;
    driver?: string;
    note?: string;
    goesOn?: "above" | "below";
    crosses?: boolean;
}

/** A call has no text, and its key is the callee's. */
interface ResultRow {
    kind: number;
    key: string | null;
    place: Place | null;
    brief?: string;
    text?: string;
    error?: string;
    condition?: string;
    message?: string;
    through?: string;
    within?: string[];
    isInErrno?: boolean;
    isRepeated?: boolean;
    crosses?: boolean;
}

type ValueStep = [
    kind: number,
    place: Place | null,
    around: string | null,
    detail: string | null,
    text: string,
];

/** Its size is in bytes, and all other measures of a layout are in bits. */
interface LayoutHead {
    place: Place | null;
    size: number;
    tail: number;
    isCutShort?: boolean;
}

type Guard = [
    lock: string,
    held: number,
    all: number,
    ...others: [place: Place | null, around: string | null, role: number, isEarly: number][],
];

/** The key is "" if it is the record's label, a dot and the name. */
type LaidMember = [
    name: string,
    key: string | null,
    type: string,
    offset: number,
    size: number,
    holeBefore: number,
    tail: number,
    flags: number,
    guard?: Guard,
];

type LockRow = [
    name: string,
    tree: string,
    kind: string,
    taken: number,
    outer: number,
    inner: number,
    /** Plain names: of its class, then of the lock as it is written. */
    spellings: string[],
];

interface LockData {
    name: string;
    tree: string;
    kind: string;
    taken: Step[];
    outer: string[];
    /** With a witness for each. */
    inner: Record<string, Step[]>;
}

type Content = Node | string | number | false | null | undefined | Content[];

interface GraphNode {
    text: string;
    href: string;
    /** Of its edge, if that is no plain call. */
    note?: string;
}
