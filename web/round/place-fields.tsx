import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { readSections } from '../../domain/document/sections.js';
import { shorten } from '../../domain/words.js';
import { queries } from '../api/queries.js';
import { render, textNodesOf } from '../content/render.js';
import { Select } from '../ui/fields.js';
import { useKeptField } from '../ui/form-memory.js';
import { useRound } from './use-round.js';

const SECTION_LENGTH = 200;
const OPTION_LENGTH = 120;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:.*/gm;

/** `text` is the whole document, which defines the section's links and footnotes. */
function sentencesOf(body: string, text: string): string[] {
  const { root } = render([body, ...(text.match(DEFINITION) ?? [])].join('\n\n'), '', true);
  root.querySelector('.footnotes')?.remove();
  const blocks = new Map<Element | null | undefined, string>();
  for (const { parentElement, data } of textNodesOf(root)) {
    const block = parentElement?.closest('p, li, tr, pre, dd, dt, summary');
    if (block) blocks.set(block, (blocks.get(block) ?? '') + data);
  }
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'sentence' });
  const sentences = [...blocks.values()].flatMap((words) =>
    [...segmenter.segment(words.replace(/\s+/g, ' '))].map(({ segment }) => segment.trim()),
  );
  return [...new Set(sentences)].filter(Boolean);
}

interface PlaceFieldsProps {
  sentence: string;
  onSentence(sentence: string): void;
}

/** Points at a section or one of its sentences, for those who do not select with a pointer. */
export function PlaceFields({ sentence, onSentence }: PlaceFieldsProps): ReactNode {
  const text = useQuery(queries.roundDocument(useRound().round)).data?.text;
  const sections = useMemo(() => readSections(text ?? ''), [text]);
  const [chosen, choose] = useState('');
  // Kept apart from the lists, which may no longer offer them when the form opens again.
  const keep = useKeptField('place', 'choice', (kept) => {
    const [section = '', quote = ''] = JSON.parse(kept) as string[];
    choose(section);
    onSentence(quote);
  });

  function point(section: string, quote: string): void {
    keep(JSON.stringify([section, quote]));
    choose(section);
    onSentence(quote);
  }

  const body = sections.find(({ heading }) => heading === chosen)?.body;
  const sentences = useMemo(() => sentencesOf(body ?? '', text ?? ''), [body, text]);
  // A choice stays when it leaves the document, and the service then warns of it.
  const headings = [...new Set([...sections.map(({ heading }) => heading), chosen])].filter(
    (heading) => heading && heading.length <= SECTION_LENGTH,
  );
  const quotes = [...new Set([...sentences, sentence])].filter(Boolean);
  return (
    <>
      <Select
        label="Section"
        name="section"
        options={[
          ['', 'The whole document'],
          ...headings.map((name): [string, string] => [name, name]),
        ]}
        value={chosen}
        data-forget
        onChange={({ target }) => point(target.value, '')}
      />
      {quotes.length > 0 && (
        <Select
          label="Passage"
          options={[
            ['', 'The whole section'],
            ...quotes.map((quote): [string, string] => [quote, shorten(quote, OPTION_LENGTH)]),
          ]}
          value={sentence}
          data-forget
          onChange={({ target }) => point(chosen, target.value)}
        />
      )}
    </>
  );
}
