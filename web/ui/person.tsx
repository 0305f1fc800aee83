import type { CSSProperties, ReactNode } from 'react';

interface PersonProps {
  name: string;
  agent?: boolean;
}

/** `AI-Architect` and `architect` are one participant, and are shown alike. */
export function displayName({ name, agent }: PersonProps): string {
  if (!agent) return name;
  const bare = name.replace(/^ai[-_]/i, '');
  return bare.charAt(0).toUpperCase() + bare.slice(1);
}

function hueOf(name: string): number {
  return [...name.toLowerCase()].reduce(
    (hue, letter) => (hue * 47 + letter.charCodeAt(0)) % 360,
    0,
  );
}

export function Avatar(person: PersonProps): ReactNode {
  const name = displayName(person);
  return (
    <span
      className={person.agent ? 'avatar agent' : 'avatar'}
      style={{ '--hue': hueOf(name) } as CSSProperties}
      data-initial={[...name][0]}
      aria-hidden="true"
    />
  );
}

export function Person(person: PersonProps): ReactNode {
  return (
    <span className="person">
      <Avatar {...person} />
      <bdi className="name">{displayName(person)}</bdi>
      {person.agent && <span className="agent-mark">Agent</span>}
    </span>
  );
}
