import { fieldOf, labelOf, withoutNumbering } from '../prd/labels.js';
import { descendants, lineage, type Block } from '../prd/outline.js';
import { roleOf } from '../prd/roles.js';
import { ARROW, masked, sentencesOf, splitAll, tidy } from '../prd/sentences.js';
import type { StateMachine, Transition } from '../process.js';
import { isFlow, numberedRuns } from './numbered.js';

const FROM = /^(from|current|source)( (state|status))?$/;
const TO = /^(to|next|new|target)( (state|status))?$/;
const ART = /[\u2500-\u257F↓↑←↘↗]|^[ \t]*(→|->)/m;

const STATUS =
  /\bstate$|\b(?:status|state machine|life ?cycle|estados?|statuts?|durum)\b|статус|trạng thái|状态|狀態|状態|ステータス|상태/i;

/** A field in a tree of text, which belongs to the last line above it that is none. */
const isTwig = ({ text }: Block): boolean => /^[├└]/.test(text);

function isName(text: string): boolean {
  return text.split(' ').length <= 4 && !/[.:;]/.test(text);
}

/** "Held → Paid: the deposit is charged", or a row with the columns From and To. */
function transitionsIn({ cells }: Block, text: string): Transition[] {
  const cell = (column: RegExp): string | undefined =>
    cells?.find(([name]) => column.test(name))?.[1];
  const [from, to] = [cell(FROM), cell(TO)];
  if (cells && from && to) {
    const trigger = cell(/trigger|event|when|condition|action|cause/) || null;
    return isName(from) && isName(to) ? [{ from, to, trigger }] : [];
  }
  const [, chain = '', trigger] =
    /^(.*?)(?:(?:: | [·–—-] | \()(.*?)\)?)?\.?$/.exec(sentencesOf(text)[0] ?? '') ?? [];
  const stages = splitAll(chain, ARROW).map((stage) => splitAll(stage, / ?[|/] ?| or |, /));
  // A chain that goes on after a choice does not say from which of the states.
  if (!stages.flat().every(isName) || stages.slice(0, -1).some((stage) => stage.length > 1))
    return [];
  const cause = stages.length === 2 && trigger ? tidy(trigger) : null;
  return stages.flatMap(([from = ''], at) =>
    (stages[at + 1] ?? []).map((to) => ({ from, to, trigger: cause })),
  );
}

/** Lines such as "failed → the payment did not go through" explain states, and change none. */
function isGlossary(entries: Block[]): boolean {
  const pairs = entries.map(({ text }) => splitAll(text, ARROW)).filter(({ length }) => length > 1);
  const terms = new Set(pairs.map(([term = '']) => term.toLowerCase()));
  const explains = ([, meaning = '', ...more]: string[]): boolean =>
    more.length === 0 &&
    !terms.has((fieldOf(meaning)?.name ?? meaning).toLowerCase().replace(/ \(.*/, ''));
  return pairs.length > 1 && terms.size === pairs.length && pairs.every(explains);
}

/** "Buttons: plain, pressed, greyed" is a thing that has states, and not one of them. */
function hasOwnStates({ text }: Block): boolean {
  const parts = splitAll(masked(fieldOf(text)?.value ?? '').replaceAll(' _', '_'), /, | \/ /);
  return parts.length > 2 && parts.every((part) => !part.includes(' '));
}

function machineOf(block: Block, shown: Set<number>): StateMachine[] {
  const own = labelOf(block.text)?.rest ?? withoutNumbering(block.text);
  const isHeading = block.isTitle && (block.children.length > 0 || !ARROW.test(own));
  const field = isHeading ? undefined : fieldOf(own.replace(/^(\S+) \((.*)\)$/, '$1: $2'));
  const title = field?.name ?? own;
  const isStatus = STATUS.test(title) && splitAll(field?.value ?? '', ARROW).length > 2;
  if (!isStatus && (field ? roleOf(title) : block.role) !== 'states') return [];
  const entries = descendants(block).filter(
    (entry) =>
      entry.kind !== 'code' &&
      lineage(entry).find(({ role }) => role === 'states') === (block.role ? block : undefined),
  );
  const sources = isGlossary(entries) ? [] : [block, ...entries];
  const inWords = sources.filter(
    (it) => (isStatus && isTwig(it)) || !ART.test(it.parent?.source ?? ''),
  );
  const changesIn = (entry: Block): Transition[] =>
    transitionsIn(entry, entry === block ? (field?.value ?? '') : entry.text);
  const changes = inWords.flatMap(changesIn);
  const [first] = block.children;
  const list = first?.kind === 'text' && first.isTitle ? first : block;
  // Numbered stages are drawn as a flow.
  const stages = numberedRuns(list).flatMap((run) => (isFlow(run, list) ? run : []));
  const listed = field?.value
    ? splitAll(field.value.replace(/\.$/, ''), /,? (?:and|or) |, | ?[|/] ?/)
    : entries
        .filter(({ kind, parent }) => parent === list && kind !== 'text' && kind !== 'heading')
        .filter((entry) => !hasOwnStates(entry) && !stages.includes(entry))
        .map(({ text, cells }) => cells?.[0]?.[1] ?? fieldOf(text)?.name ?? tidy(text));
  const named =
    listed.length > 1 && listed.every((state) => isName(state) && !ARROW.test(state)) ? listed : [];
  const all = [...changes.flatMap(({ from, to }) => [from, to]), ...named];
  const spellings = new Map(all.map((state) => [state.toLowerCase(), state]));
  const spelled = (state: string): string => spellings.get(state.toLowerCase()) ?? state;
  const section = block.isTitle ? block : block.parent;
  const isDrawn = section?.children.some((child) => drawnMachine(child).length > 0);
  if (all.length === 0 || (isDrawn && changes.length === 0)) return [];
  for (const entry of inWords) if (changesIn(entry).length > 0) shown.add(entry.line);
  const transitions = changes.map((it) => ({ ...it, from: spelled(it.from), to: spelled(it.to) }));
  const name = tidy(
    title.replace(/( \w+ through)? (states|status(es)?|life ?cycle|state machine)\W*$/i, ''),
  );
  const above = block.parent?.children.findLast((it) => it.line < block.line && !isTwig(it));
  const owner = withoutNumbering((isTwig(block) ? above : block.parent)?.text ?? '');
  // "Status" alone does not say of what.
  const subject = owner && STATUS.exec(name)?.[0] === name ? `${tidy(owner)}: ${name}` : name;
  return [{ subject, states: [...spellings.values()], transitions, line: block.line }];
}

function drawnMachine({ kind, text, source = '', line, parent, children }: Block): StateMachine[] {
  const isPicture = text === 'text' && (ART.test(source) || isGlossary(children));
  const isOwnSection = parent?.role === 'states' && (text === 'mermaid' || isPicture);
  const isChart = text === 'mermaid' && /^[ \t]*stateDiagram/m.test(source);
  if (kind !== 'code' || !(isOwnSection || isChart)) return [];
  // A sentence that leads in to the drawing is not its name.
  const title =
    parent && lineage(parent).find((it) => it.kind === 'heading' || isName(tidy(it.text)));
  const subject = tidy(withoutNumbering(title?.text ?? '')) || 'States';
  const drawing = { language: text === 'mermaid' ? text : 'text', source, line } as const;
  return [{ subject, states: [], transitions: [], line, drawing }];
}

/** The states that the PRD lists, with an arrow only where it has one, and the lines of those arrows. */
export function stateMachinesOf(blocks: Block[]): { machines: StateMachine[]; lines: Set<number> } {
  const lines = new Set<number>();
  const machines = blocks.flatMap((block) => [...machineOf(block, lines), ...drawnMachine(block)]);
  return { machines, lines };
}
