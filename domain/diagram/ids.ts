/** Words that some Mermaid or PlantUML grammar reads as a keyword where an id stands. */
const KEYWORDS = new Set(
  `accdescr acctitle activate actor alt and as autoactivate autonumber boundary box break call
   caption class classdef click collections control create critical database deactivate default
   destroy details else end endif entity flowchart footer graph group header hide hnote href
   interpolate left legend link links linkstyle loop mainframe newpage note off opt option over
   par participant properties queue rect ref return right rnote root scale sequencediagram show
   skin skinparam sprite state statediagram style subgraph title together`.split(/\s+/),
);

const MAX_ID_LENGTH = 40;

function pascalCase(text: string): string {
  const unaccented = text.normalize('NFKD').replace(/\p{M}/gu, '');
  const words = unaccented.match(/[A-Za-z0-9]+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

function readableId(hint: string): string {
  const name = pascalCase(hint).slice(0, MAX_ID_LENGTH);
  if (!/^[A-Z]/.test(name)) return `N${name}`;
  // "direction" and a next line that starts with TB or LR would be read as one statement.
  const isKeyword = KEYWORDS.has(name.toLowerCase()) || /direction$/i.test(name);
  return isKeyword ? `${name}_` : name;
}

/** Hands out the ids of one diagram: readable, distinct, and valid in Mermaid and PlantUML. */
export class DiagramIds {
  private readonly byKey = new Map<string, string>();
  private readonly taken = new Set<string>();

  /** The same key always gets the same id, which is made from the hint of its first use. */
  idFor(key: string, hint: string = key): string {
    const known = this.byKey.get(key);
    if (known !== undefined) return known;
    const base = readableId(hint);
    let id = base;
    for (let count = 2; this.taken.has(id); count++) id = `${base}_${count}`;
    this.byKey.set(key, id);
    this.taken.add(id);
    return id;
  }
}
