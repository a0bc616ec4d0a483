// What `data.rs` writes. A number stands for a unit or a sentence, by its position in the cluster's list.

interface Cluster {
  name: string;
  verdict: string;
  summary: string;
  units: Unit[];
  edges: Edge[];
  findings: Finding[];
  criticalPath: number[];
  delays: string[];
  raceCosts: [unit: number, cost: string][];
  sentences: [text: string, place: string][];
}

interface Unit {
  kind: string;
  namespace: string;
  name: string;
  place: string;
  standing: "ready" | "blocked" | "deadlock" | "suspended";
  wave: number | null;
  chain: number[];
}

interface Edge {
  waiter: number;
  supplier: number;
  basis: "structural" | "declared" | "inferred";
  marks: ("deadlock" | "race" | "critical" | "redundant")[];
  idle: string | null;
  reasons: number[];
  more: number;
}

interface Finding {
  severity: string;
  class: string;
  message: string;
  chain: number[];
  remarks: string[];
  waiters: number[];
  blocks: number[];
}

/** What is on show, and how to change that. */
interface Scene {
  cluster: Cluster;
  selected: number | null;
  select: (unit: number | null) => void;
}
