// What the page reads of the schemas in ../openapi.json. Only the type checker sees this file.

interface Size {
  width: number;
  height: number;
}
interface Box extends Size {
  x: number;
  y: number;
}
interface Choice {
  name: string;
  summary: string;
}
interface Progress {
  stage: string;
  done: number;
  total: number;
}
interface Category {
  name: string;
  items: number;
  sources: string[];
}
interface Notice {
  name: string;
  reason: string;
}
interface WordMatch {
  words: string;
  source: string;
  context: string;
}

/** x and y in one picture, then in another, as fractions of each one's width and height. */
type PointPair = [number, number, number, number];

interface Info {
  items: number;
  folders: { name: string; files: number; offline: boolean }[];
  methods: { name: string; items: number }[];
  choices: Record<"methods" | "metrics" | "routes" | "rerankers" | "kinds", Choice[]>;
  limits: { upload_bytes: number; clues: number; results: number };
}

interface Indexing {
  running: boolean;
  revision: number;
  progress?: Progress;
  error?: string;
  report?: { skipped: Notice[]; passed_over: { kind: string; files: number; install: string }[] };
}

type Photos = Record<"item" | "width" | "height" | "date" | "stack" | "offline", number[]> & {
  kind?: string[];
};

/** A tile of a grid: a hit, or a row of Photos. */
interface Entry extends Size {
  item: number;
  date: number;
  stack: number;
  kind?: string;
  offline?: boolean;
  name?: string;
  score?: number;
  distance?: number;
  matches?: WordMatch[];
  points?: number;
  box?: [number, number, number, number];
  seconds?: number;
}

interface Results {
  results: Entry[];
  more: boolean;
  method?: string;
  metric?: string;
}

interface Item extends Size {
  item: number;
  name: string;
  kind: string;
  format: string;
  duration?: number;
  date: number;
  dated: boolean;
  camera?: string;
  rating?: number;
  files: { name: string; item: number; bytes: number; offline: boolean }[];
  tags: { name: string; people: number }[];
  labels: { source: string; text: string }[];
}

interface Copy extends Size {
  name: string;
  item: number;
  relation: string;
  via?: string;
  bytes: number;
  offline?: boolean;
}

interface Group {
  why: string;
  waste: number;
  files: Copy[];
}
interface Dupes {
  total: number;
  waste: number;
  groups: Group[];
}
