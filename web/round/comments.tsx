import type { ReactNode } from 'react';
import { Markdown } from '../content/markdown.js';
import { Card } from '../ui/card.js';
import { LongList } from '../ui/long-list.js';
import { Person } from '../ui/person.js';
import { RelativeTime } from '../ui/time.js';
import { useRound } from './use-round.js';

export function Comments(): ReactNode {
  const { comments = [], document } = useRound().round;
  return (
    <Card title="Comments that are neither feedback nor a decision">
      <LongList items={comments} first={20} className="thread">
        {({ author, at, text }, index) => (
          <li key={index} className="comment">
            <div className="comment-header">
              <Person name={author} />
              <RelativeTime at={at} />
            </div>
            <Markdown text={text} path={document.path} />
          </li>
        )}
      </LongList>
    </Card>
  );
}
