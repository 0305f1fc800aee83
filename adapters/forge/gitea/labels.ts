import pLimit from 'p-limit';
import type { GiteaClient } from './client.js';
import { noneIf } from './failures.js';
import { labelPayload } from './payloads.js';

const COLOR = '#ededed';

/** Gitea's labels go by id, and must be made before they are used. */
export class Labels {
  private readonly inTurn = pLimit(1);

  constructor(private readonly client: GiteaClient) {}

  async idOf(name: string): Promise<number | undefined> {
    // In a path, Gitea takes digits for an id, and dots would lead elsewhere.
    if (/^([+-]?\d+|\.*)$/.test(name)) {
      const { items } = await this.client.list('labels', labelPayload);
      return items.find((label) => label.name === name)?.id;
    }
    return (await this.client.find(`labels/${encodeURIComponent(name)}`, labelPayload))?.id;
  }

  /** Makes those that are missing, and leaves out any that Plenum may not make. */
  async ensure(names: string[]): Promise<number[]> {
    const ids = await Promise.all(
      names.map(async (name) => (await this.idOf(name)) ?? this.inTurn(() => this.create(name))),
    );
    return ids.filter((id) => id !== undefined);
  }

  private async create(name: string): Promise<number | undefined> {
    const earlier = await this.idOf(name);
    if (earlier) return earlier;
    const made = await this.client
      .write('POST', 'labels', { name, color: COLOR }, labelPayload)
      .catch(noneIf(403, 422));
    // Another worker may have been first. Gitea allows both, but then finds no issue by that name.
    const first = made && (await this.idOf(name));
    if (first && first !== made.id) await this.client.write('DELETE', `labels/${made.id}`);
    return first;
  }
}
