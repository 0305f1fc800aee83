import { type Passage, Passages, type Span } from '../../domain/document/passage.js';
import { textNodesOf } from './render.js';

/** The words of a rendered text, for going between quotes and places on the page. */
export class PageText {
  private readonly nodes: { node: Text; start: number }[] = [];
  readonly passages: Passages;

  constructor(root: HTMLElement) {
    let text = '';
    for (const node of textNodesOf(root)) {
      this.nodes.push({ node, start: text.length });
      text += node.data;
    }
    this.passages = new Passages(text);
  }

  rangeOf({ start, end }: Span): Range {
    const range = new Range();
    const first = this.nodes.findLast((each) => each.start <= start);
    const last = this.nodes.findLast((each) => each.start < end);
    if (first) range.setStart(first.node, start - first.start);
    if (last) range.setEnd(last.node, end - last.start);
    return range;
  }

  /** What a selection holds of the text. Undefined if it holds none of its words. */
  passageIn(range: Range): Required<Passage> | undefined {
    const touched = this.nodes.filter(({ node }) => range.intersectsNode(node));
    const [first, last] = [touched[0], touched.at(-1)];
    if (!first || !last) return undefined;
    const passage = this.passages.at({
      start: first.start + (first.node === range.startContainer ? range.startOffset : 0),
      end: last.start + (last.node === range.endContainer ? range.endOffset : last.node.length),
    });
    return /[\p{L}\p{N}]/u.test(passage.quote) ? passage : undefined;
  }
}
