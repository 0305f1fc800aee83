import type { ReactNode } from 'react';
import type { KeptComment } from '../../domain/round/schemas.js';
import { Markdown } from '../content/markdown.js';
import { Card } from '../ui/card.js';
import { LongList } from '../ui/long-list.js';
import { Person } from '../ui/person.js';
import { RelativeTime } from '../ui/time.js';
import { useRound } from './use-round.js';

export function Comment({ comment, path }: { comment: KeptComment; path: string }): ReactNode {
  return (
    <li className="comment">
      <div className="comment-header">
        <Person name={comment.author} />
        <RelativeTime at={comment.at} />
      </div>
      <Markdown text={comment.text} path={path} />
    </li>
  );
}

export function Comments(): ReactNode {
  const { comments = [], document } = useRound().round;
  return (
    <Card title="Comments that are neither feedback nor a decision">
      <LongList items={comments} first={20} className="thread">
        {(comment, index) => <Comment key={index} comment={comment} path={document.path} />}
      </LongList>
    </Card>
  );
}
