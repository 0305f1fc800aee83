import type { SignInFailure } from '../../domain/admission.js';

export interface Failure {
  title: string;
  text: string;
  tone: 'bad' | 'warn';
}

const REFUSED = 'You cannot sign in';
const UNFINISHED = 'The sign-in did not finish';

function wordsFor(provider: string, account: string): Record<SignInFailure, Failure> {
  const refused = (text: string): Failure => ({ title: REFUSED, text, tone: 'bad' });
  const unfinished = (text: string): Failure => ({ title: UNFINISHED, text, tone: 'warn' });
  return {
    not_allowed: refused(
      `${account} is not among the people who may use this Plenum. Ask whoever runs it to add you, or switch to another account at ${provider} and try again.`,
    ),
    unusable_name: refused(
      `The name that ${provider} gives you cannot be a login in Plenum. Tell whoever runs Plenum.`,
    ),
    name_reserved: refused(
      `${account} has a name that means an agent or another person here. Whoever runs Plenum can put that right in its list of people.`,
    ),
    admin_not_listed: refused(
      `${account} has an admin's name, and a group alone does not admit an admin. Ask whoever runs Plenum to add you to the allowed logins.`,
    ),
    login_taken: refused(
      `${account} has a name under which another account at ${provider} has signed in before. If both are yours, ask whoever runs Plenum to forget the old one.`,
    ),
    unverified_email: refused(
      `${provider} does not say that your e-mail address is verified. Verify it there and try again, or tell whoever runs Plenum.`,
    ),
    cancelled: unfinished(`It was cancelled or declined at ${provider}.`),
    expired: unfinished(
      'This attempt was used already, took too long, or began in another browser. Signing in also needs cookies.',
    ),
    provider_down: unfinished(`Plenum gets no answer from ${provider}. Try again in a moment.`),
    provider_refused: unfinished(
      `${provider} did not confirm who you are. If that happens again, tell whoever runs Plenum, whose log has the reason.`,
    ),
    busy: unfinished('There have been too many attempts. Try again in a minute.'),
    failed: unfinished('Plenum met a fault. If that happens again, its log has the reason.'),
  };
}

/** Anyone can write such an address, so it picks from fixed words and may add only a name. */
export function failureIn(query: URLSearchParams, provider: string): Failure | undefined {
  const login = query.get('login') ?? '';
  const account = /^[^\s/]{1,100}$/.test(login) ? `The account ${login}` : 'Your account';
  return new Map(Object.entries(wordsFor(provider, account))).get(query.get('failure') ?? '');
}
