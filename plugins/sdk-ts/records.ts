// The records that the run has made. One is named by a mark, or by any text that holds its mark.

import * as reading from "explore:plugin/reading@1.1.0";
import type { Field, KnownRecord } from "explore:plugin/records@1.1.0";

export { all, namedIn } from "explore:plugin/records@1.1.0";
export type { Field, KnownRecord };

/** A row or card among its siblings, a page or dialog of its own, or a form that holds its values. */
export type View = "list" | "page" | "form";

/** Which values `Script.writeRecord` enters. The `distinct` ones are for a blank form. */
export type Change = "distinct" | "distinct-edges" | "distinct-alone" | "plain" | "edges" | "empty";

/** A form that was filled in and sent. */
export interface Write {
  /** What it held when it was opened, and when it was sent. */
  old: Field[];
  fields: Field[];
  /** The first mark that this write has typed, which names the record from now on. */
  mark: string;
}

/** Whether a text is the value that was written, however the app spells it. Undefined if they cannot be compared. */
export function agrees(field: Field, read: string): boolean | undefined {
  return reading.agrees(field.kind, field.value, read);
}
