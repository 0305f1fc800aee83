import { Passages, type Span } from '../../domain/document/passage.js';
import { textNodesOf } from './render.js';

/** The words of a rendered text, for going between quotes and places on the page. */
export class PageText {
  private readonly nodes: { node: Text; start: number }[] = [];
  readonly text: string;
  readonly passages: Passages;

  constructor(root: HTMLElement) {
    let text = '';
    let lastCell: Element | null | undefined;
    for (const node of textNodesOf(root)) {
      // These part two words without any white space.
      const cell = node.parentElement?.closest('td, th, li, p');
      if (cell !== lastCell || node.previousSibling?.nodeName === 'BR') text += '\n';
      lastCell = cell;
      this.nodes.push({ node, start: text.length });
      text += node.data;
    }
    this.text = text;
    this.passages = new Passages(text);
  }

  /** One for each text node, so that none takes in a note that stands between two paragraphs. */
  rangesOf({ start, end }: Span): Range[] {
    return this.nodes
      .filter((each) => each.start < end && each.start + each.node.length > start)
      .map(({ node, start: offset }) => {
        const range = new Range();
        range.setStart(node, Math.max(start - offset, 0));
        range.setEnd(node, Math.min(end - offset, node.length));
        return range;
      });
  }

  /** What a selection holds of the text. Undefined if it holds none of its words. */
  spanOf(range: Range): Span | undefined {
    const touched = this.nodes.filter(({ node }) => range.intersectsNode(node));
    const [first, last] = [touched[0], touched.at(-1)];
    if (!first || !last) return undefined;
    const start = first.start + (first.node === range.startContainer ? range.startOffset : 0);
    const end =
      last.start + (last.node === range.endContainer ? range.endOffset : last.node.length);
    return /[\p{L}\p{N}]/u.test(this.text.slice(start, end)) ? { start, end } : undefined;
  }
}
