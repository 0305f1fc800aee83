import type { Names } from '../names.js';
import { calleeName, receiverOf, type Call, type Outline } from '../outline.js';
import type { Entry } from './routing.js';

/** Commander's `.command('name')….action(handler)`. */
export function commanderEntries({ calls }: Outline, names: Names): Entry[] {
  function nameBefore(call: Call): string | undefined {
    const earlier = names.resolve(receiverOf(call));
    if (earlier.kind !== 'result') return undefined;
    const isNamed = /^(command|Command|name)$/.test(calleeName(earlier.call));
    return isNamed
      ? names.textOf(earlier.call.arguments[0]?.value)?.split(' ')[0]
      : nameBefore(earlier.call);
  }
  return calls.flatMap((call): Entry[] => {
    const handler = call.arguments[0]?.value;
    const name = calleeName(call) === 'action' ? nameBefore(call) : undefined;
    const { file, offset, line } = call;
    if (!name || !handler) return [];
    return [
      {
        kind: 'command',
        method: '',
        paths: [`command ${name}`],
        hooks: [],
        handler,
        file,
        offset,
        line,
        frames: [],
      },
    ];
  });
}
