import { useEffect, useRef, type ReactNode } from 'react';
import { ActionButton } from '../ui/action-button.js';
import { Card } from '../ui/card.js';
import { Notice } from '../ui/notice.js';

function Copyable({ title, what, text }: Record<'title' | 'what' | 'text', string>): ReactNode {
  return (
    <div className="copyable">
      <h3>{title}</h3>
      {/* A page on plain HTTP has no clipboard. One click selects the text instead. */}
      {isSecureContext && (
        <ActionButton
          label={`Copy ${what}`}
          look="link"
          done="Copied"
          onClick={() => navigator.clipboard.writeText(text)}
        />
      )}
      <pre>
        <code>{text}</code>
      </pre>
    </div>
  );
}

interface NewTokenProps {
  name: string;
  token: string;
  onDone(): void;
}

export function NewToken({ name, token, onDone }: NewTokenProps): ReactNode {
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.focus(), [token]);
  const env = { PLENUM_URL: location.origin, PLENUM_TOKEN: token };
  const commands = Object.entries(env).map(([key, value]) => `export ${key}=${value}`);
  const mcp = { mcpServers: { plenum: { command: 'plenum', args: ['mcp'], env } } };
  return (
    <Card title="Your new token">
      <div className="stack new-token" ref={top} tabIndex={-1}>
        <Notice tone="warn">
          Copy the token for <bdi>{name}</bdi> now, because it is shown only once. Whoever has it
          can act as you.
        </Notice>
        <Copyable title="The token" what="token" text={token} />
        <Copyable
          title="In a terminal"
          what="commands"
          text={[...commands, 'plenum inbox'].join('\n')}
        />
        <Copyable title="In an MCP client" what="settings" text={JSON.stringify(mcp, null, 2)} />
        <div className="buttons end">
          <button type="button" className="button primary" onClick={onDone}>
            Done
          </button>
        </div>
      </div>
    </Card>
  );
}
