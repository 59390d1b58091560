// The site's data, as webui/*.c write it and assets/*.js read it. A file is named by its key in
// Site.files, a symbol by its key in URLs, and a number for a kind, role, edge or type of fact is
// an index into that list of Site.

interface Site {
    symbolShards: number;
    lockShards: number;
    linesInCallData: number;
    kinds: string[];
    roles: string[];
    edges: string[];
    factTypes: string[];
    trees: [name: string, folder: string][];
    files: Record<string, [tree: number, path: string, page?: string | null]>;
}

type Place = [file: string, line: number];
type Step = [file: string | null, line: number, around: string | null];

/** The rows themselves, or the names of the data that hold them. */
type Rows<Row> = Row[] | { count: number; parts: string[] };
/** What is left out at the end is as in the row before. */
type UseRow = [line: number, role: number, text: string, around?: string, file?: string];
type CallerRow = [line: number, column: number, edge: number, caller?: string, file?: string];

interface SymbolData {
    key: string;
    kind: number;
    tree: number;
    isStatic?: boolean;
    owner?: string;
    runsAs?: string;
    defs: [file: string, line: number, kind: number, isResolved: number, text: string | null][];
    /** An enumerator's value, a member's bit offset, a record's size. */
    value?: string;
    comment?: string;
    parts?: [key: string, value: string | null, type?: string, size?: number, bits?: number][];
    holdings?: [other: string | null, store: Step][];
    callees?: [key: string, edge: number][];
    /** How many uses have each role, if they come in parts. */
    roles?: number[];
    uses?: Rows<UseRow>;
    callers?: Rows<CallerRow>;
}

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

interface TraceList {
    /** Those that are no kernel. */
    trees: number[];
    functions: [label: string, name: string][];
    drivers: [provider: string, driver: string][];
}

interface Hop {
    id: number;
    depth: number;
    key?: string | null;
    place?: Place;
    site?: Place;
    edge?: string;
    through?: string;
    driver?: string;
    note?: string;
    crosses?: boolean;
}

type LockRow = [
    name: string,
    tree: string,
    kind: string,
    taken: number,
    outer: number,
    inner: number,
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
