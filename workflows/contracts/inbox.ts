export const DIGEST_SCHEDULE = 'plenum-daily-digest';
export const DIGEST_WORKFLOW = 'dailyDigest';

/** A slow mail server must not crowd the main queue. */
export const DIGEST_ACTIVITY_QUEUE = 'plenum-digest';

/** The result of one run of the digest's Schedule. */
export interface DigestReport {
  /** In the configured time zone. */
  date: string;
  working_day: boolean;
  /** Who was e-mailed by this run. */
  sent: string[];
  warnings: string[];
}
