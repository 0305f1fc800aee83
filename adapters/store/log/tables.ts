import {
  type Decision,
  decisionOf,
  type Linked,
  timeOf,
} from '../../../domain/decision/decision.js';
import type { Facts, Reading } from '../../../domain/decision/facts.js';
import type { DecisionHeading, DecisionState } from '../../../domain/decision/schemas.js';
import { indexed, MARKS, snippetOf, unindexed } from '../../../domain/decision/words.js';
import { numberOfPath } from '../../../domain/document/kinds.js';
import type { Duty } from '../../../domain/inbox/work.js';
import { PULL_TYPE } from '../../../domain/round/ids.js';
import type { RoundRow } from '../../../domain/round/schemas.js';
import type { IndexDatabase } from './database.js';
import type { Source } from './sources.js';

/** How much a match counts in the title, the path, the text and the feedback. */
const RANK = 'bm25(words, 8, 2, 1, 1)';
const IS_OPEN = 'path IN (SELECT value FROM json_each(:open))';

export interface KnownFile {
  path: string;
  stamp: string;
  role: Source['role'];
  /** For a record: its documents, each with its kind. */
  recorded: [path: string, kind: string][];
}

export type Entry = DecisionHeading & Linked & { summary: string };

export interface Selection {
  /** Undefined for the whole log, newest first. */
  match?: string;
  /** Of the matches, the document with this number comes before those that only cite it. */
  number?: number;
  kind?: string;
  states?: DecisionState[];
  person?: string;
  /** The paths of the documents that have an open round. */
  open: string[];
  limit?: number;
  offset?: number;
}

/** Each word is quoted, so that none is read as syntax. */
export function matching(words: string[], operator: 'AND' | 'OR'): string {
  return words.map((word) => `"${indexed(word).replaceAll('"', '""')}"`).join(` ${operator} `);
}

/**
 * The index's SQL. A row of `files` is one file, and one of `about` is what it says of one
 * decision. A row of `decisions` and `words` joins all about one path.
 */
export class LogTables {
  constructor(
    private readonly db: IndexDatabase,
    private readonly personKey: (name: string) => string,
  ) {}

  known(): KnownFile[] {
    const sql = 'SELECT path, stamp, role, recorded FROM files';
    return this.db
      .all<Omit<KnownFile, 'recorded'> & { recorded: string }>(sql)
      .map((file) => ({ ...file, recorded: JSON.parse(file.recorded) as KnownFile['recorded'] }));
  }

  /** In one transaction, so that no process sees a decision that disagrees with its files. */
  save(gone: string[], read: [KnownFile, Reading][]): void {
    this.db.write(() => {
      const subjects = new Set<string>();
      for (const path of [...gone, ...read.map(([file]) => file.path)]) {
        const sql = 'DELETE FROM about WHERE path = :path RETURNING subject';
        for (const row of this.db.all<{ subject: string }>(sql, { path }))
          subjects.add(row.subject);
        this.db.run('DELETE FROM files WHERE path = :path', { path });
        this.db.run('DELETE FROM actions WHERE path = :path', { path });
      }
      for (const [file, { about = [], listed, actions = [], problem = null }] of read) {
        this.db.run(
          'INSERT INTO files VALUES (:path, :stamp, :role, :recorded, :problem, :listed)',
          {
            ...{ ...file, problem, recorded: JSON.stringify(file.recorded) },
            listed: listed ? JSON.stringify(listed) : null,
          },
        );
        for (const { path: subject, facts, text } of about) {
          subjects.add(subject);
          this.db.run('INSERT INTO about VALUES (:path, :role, :subject, :facts, :text)', {
            ...{ path: file.path, role: file.role, subject },
            ...{ facts: JSON.stringify(facts), text: indexed(text) },
          });
        }
        for (const duty of actions) {
          const row = {
            path: file.path,
            person: this.personKey(duty.name),
            duty: JSON.stringify(duty),
          };
          this.db.run('INSERT INTO actions VALUES (:path, :person, :duty)', row);
        }
      }
      for (const subject of subjects) this.join(subject);
    });
  }

  decision(path: string): Decision | undefined {
    const sql = 'SELECT facts AS json FROM about WHERE subject = :path ORDER BY path';
    return decisionOf(path, this.parsed<Facts>(sql, { path }));
  }

  /** The rows for a list: of all files in this role, or of those at `paths`. */
  listed<Row>(role: Source['role'], paths?: string[]): Row[] {
    const among = paths ? 'AND path IN (SELECT value FROM json_each(:paths))' : '';
    return this.parsed(
      `SELECT listed AS json FROM files WHERE role = :role AND listed IS NOT NULL ${among} ORDER BY path`,
      { role, paths: JSON.stringify(paths ?? []) },
    );
  }

  /** The closed rounds on a path, or on a document with this content or title. */
  roundsLike(like: Pick<RoundRow['document'], 'path' | 'title' | 'content_hash'>): RoundRow[] {
    return this.parsed(
      `WITH rounds AS (
         SELECT iif(listed ->> '$.document.type' = '${PULL_TYPE}', facts -> 'round', listed) AS json
         FROM files LEFT JOIN about USING (path) WHERE files.role = 'record')
       SELECT json FROM rounds WHERE json ->> '$.document.path' = :path
         OR json ->> '$.document.title' = :title
         OR json ->> '$.document.content_hash' = :content_hash`,
      like,
    );
  }

  /** The open actions of one person, or of everyone. A postponement ends with the next record. */
  actions(name?: string): Duty[] {
    const whose = name === undefined ? '' : 'person = :person AND';
    const isTakenUp = `EXISTS (
      SELECT 1 FROM about own JOIN about later USING (subject)
      WHERE own.path = actions.path AND later.role = 'record'
        AND later.facts ->> 'date' > own.facts ->> 'date')`;
    const sql = `SELECT duty AS json FROM actions
      WHERE ${whose} (duty ->> 'postponed' IS NULL OR NOT ${isTakenUp}) ORDER BY rowid`;
    return this.parsed(sql, { person: this.personKey(name ?? '') });
  }

  problems(): { role: Source['role']; problem: string }[] {
    return this.db.all('SELECT role, problem FROM files WHERE problem IS NOT NULL ORDER BY path');
  }

  entries(): Entry[] {
    return this.parsed('SELECT entry AS json FROM decisions ORDER BY path');
  }

  select(selection: Selection): Entry[] {
    const { match, number, kind, states, person, open, limit = -1, offset = 0 } = selection;
    const isNamed = `id IN (SELECT rowid FROM words WHERE words MATCH 'name : ${number}')`;
    const score = number === undefined ? RANK : `${RANK} - iif(${isNamed}, 1000, 0)`;
    const conditions = [
      match && 'words MATCH :match',
      kind && 'kind = :kind',
      states && `iif(${IS_OPEN}, 'open', state) IN (SELECT value FROM json_each(:states))`,
      person && 'instr(people, :person)',
    ].filter(Boolean);
    const rows = `
      SELECT id, ${match ? score : '0'} AS score, time, path
      FROM ${match ? 'words CROSS JOIN decisions ON id = words.rowid' : 'decisions'}
      WHERE ${conditions.join(' AND ') || 'true'}
      ORDER BY ${match ? 'score,' : ''} time DESC, path DESC LIMIT :limit OFFSET :offset`;
    return this.parsed(
      `SELECT entry AS json FROM (${rows}) AS found JOIN decisions USING (id)
       ORDER BY score, found.time DESC, found.path DESC`,
      {
        ...{ match: match ?? null, kind: kind ?? null, limit, offset },
        ...{ states: JSON.stringify(states ?? []), open: JSON.stringify(open) },
        person: JSON.stringify(this.personKey(person ?? '')),
      },
    );
  }

  /** The passage of a decision that matches best, unless only its title or path does. */
  snippet(path: string, match: string): string | undefined {
    const [row] = this.db.all<{ said: string; body: string }>(
      `SELECT highlight(words, 2, :from, :to) AS body, highlight(words, 3, :from, :to) AS said
       FROM words WHERE words MATCH :match AND rowid = (SELECT id FROM decisions WHERE path = :path)`,
      { path, match, from: MARKS[0], to: MARKS[1] },
    );
    return row && snippetOf(`${row.body}\n\n${row.said}`);
  }

  /** The text of a decision's own file, or else of its records. */
  text(path: string): string {
    const [row] = this.db.all<{ text: string }>(
      `SELECT iif(body = '', said, body) AS text FROM words
       WHERE rowid = (SELECT id FROM decisions WHERE path = :path)`,
      { path },
    );
    return unindexed(row?.text ?? '');
  }

  /** How many decisions match, or how many there are. */
  count(match?: string): number {
    const from = match ? 'words WHERE words MATCH :match' : 'decisions';
    const sql = `SELECT count(*) AS count FROM ${from}`;
    return this.db.all<{ count: number }>(sql, { match: match ?? null })[0]?.count ?? 0;
  }

  private parsed<Row>(sql: string, values?: Record<string, string | number | null>): Row[] {
    return this.db.all<{ json: string }>(sql, values).map(({ json }) => JSON.parse(json) as Row);
  }

  private join(path: string): void {
    const id = '(SELECT id FROM decisions WHERE path = :path)';
    this.db.run(`DELETE FROM words WHERE rowid = ${id}`, { path });
    this.db.run('DELETE FROM decisions WHERE path = :path', { path });
    const decision = this.decision(path);
    if (!decision) return;
    const { heading, main, records } = decision;
    const { summary, supersedes, supersededBy } = main;
    const people = [main, ...records].flatMap((facts) => facts.people).map(this.personKey);
    this.db.run(
      'INSERT INTO decisions VALUES (NULL, :path, :kind, :state, :time, :people, :entry)',
      {
        ...{ path, kind: heading.kind, state: heading.state, time: timeOf(decision) },
        people: JSON.stringify([...new Set(people)]),
        entry: JSON.stringify({ ...heading, summary, supersedes, supersededBy } satisfies Entry),
      },
    );
    const textOf = (role: string): string =>
      `(SELECT ifnull(group_concat(text, char(10, 10)), '') FROM about INDEXED BY about_by_subject WHERE subject = :path AND role ${role})`;
    this.db.run(
      `INSERT INTO words (rowid, title, name, body, said)
       VALUES (${id}, :title, :name, ${textOf("!= 'record'")}, ${textOf("= 'record'")})`,
      {
        path,
        title: indexed(heading.title),
        name: indexed(`${heading.kind} ${numberOfPath(path) ?? ''} ${path}`),
      },
    );
  }
}
