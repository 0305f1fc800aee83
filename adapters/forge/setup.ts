/** `branch` is given if pull requests into it are to be checked. */
export interface SetupWanted {
  isStore: boolean;
  branch?: string;
  webhookUrl?: string;
}

/** One finding of `plenum doctor`. A `detail` that is not `ok` says how to mend it. */
export interface SetupFinding {
  name: 'permissions' | 'webhook' | 'required check';
  /** `unknown` where the credentials may not look. */
  state: 'ok' | 'wrong' | 'unknown';
  detail: string;
}

export type Finding = Omit<SetupFinding, 'name'>;

export const ok = (detail: string): Finding => ({ state: 'ok', detail });
export const wrong = (detail: string): Finding => ({ state: 'wrong', detail });
export const unknown = (detail: string): Finding => ({ state: 'unknown', detail });
