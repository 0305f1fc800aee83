const MAX_SUBJECT_BYTES = 160;

/** 64-bit FNV-1a, since workflow code has no crypto. It only has to tell long paths apart. */
function digest(bytes: Uint8Array): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of bytes) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}

/** `kind:subject[:suffix]`, readable in the Temporal UI and under its limit of 255 bytes. */
export function workflowIdFor(kind: string, subject: string, suffix?: string): string {
  const bytes = new TextEncoder().encode(subject);
  const shown =
    bytes.length <= MAX_SUBJECT_BYTES
      ? subject
      : `${digest(bytes)}…${[...subject].slice(-32).join('')}`;
  return [kind, shown, ...(suffix === undefined ? [] : [suffix])].join(':');
}
