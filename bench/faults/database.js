// Compares the rows of an SQLite file at two moments.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Each table's rows, by primary key or else by row id. @typedef {Record<string, Record<string, Record<string, string>>>} Snapshot */
/** @typedef {{table: string, added: number, removed: number, changed: number, columns: string[]}} Difference */

// Node 20 has no node:sqlite.
const DUMP = `
import json, pathlib, sqlite3, sys
db = sqlite3.connect(pathlib.Path(sys.argv[1]).resolve().as_uri() + "?mode=ro", uri=True, timeout=30)
db.text_factory = lambda text: text.decode(errors="replace")
db.execute("begin")
tables = {}
for (table,) in db.execute("select name from sqlite_master where type = 'table' and name not like 'sqlite_%' and rootpage > 0").fetchall():
    columns = db.execute("select name, pk from pragma_table_info(?)", [table]).fetchall()
    names, keys = [name for name, _ in columns], [name for name, key in columns if key]
    if not keys:
        keys = ["rowid"]
        names += keys
    select = ", ".join(f'"{name}"' for name in names)
    rows = [dict(zip(names, map(repr, row))) for row in db.execute(f'select {select} from "{table}"')]
    tables[table] = {",".join(row[key] for key in keys): row for row in rows}
json.dump(tables, sys.stdout)
`;

/** @param {string} file @returns {Promise<Snapshot>} */
export async function snapshot(file) {
  const { stdout } = await promisify(execFile)("python3", ["-c", DUMP, file], { maxBuffer: 1 << 28 }).catch((error) => {
    const reason = error.stderr?.trim().split("\n").at(-1) || error.message;
    throw new Error(`Could not read ${file}: ${reason}. --database needs an SQLite file and python3.`);
  });
  return JSON.parse(stdout);
}

/** @param {Snapshot} before @param {Snapshot} after @returns {Difference[]} */
export function differences(before, after) {
  return Object.keys({ ...before, ...after })
    .map((table) => {
      const [old, now] = [before[table] ?? {}, after[table] ?? {}];
      const stayed = Object.keys(old).filter((key) => key in now);
      const changes = stayed.map((key) => Object.keys(old[key]).filter((name) => old[key][name] !== now[key][name]));
      return {
        table,
        added: Object.keys(now).length - stayed.length,
        removed: Object.keys(old).length - stayed.length,
        changed: changes.filter((columns) => columns.length > 0).length,
        columns: [...new Set(changes.flat())],
      };
    })
    .filter(({ added, removed, changed }) => added + removed + changed > 0);
}
