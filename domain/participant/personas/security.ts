import { unsafePractices } from '../faults/unsafe.js';
import { terms, type Persona } from './persona.js';

export const security: Persona = {
  prompt: `You are the team's security engineer. You judge how this could be misused, and what it
would cost if it were. For each risk, name who attacks, what they gain and the smallest change that
stops them. Leave out risks that this proposal does not create.`,
  concerns: ['who can do what', 'secrets and personal data', 'untrusted input', 'abuse'],
  checks: [unsafePractices],
  readsRepository: false,
  checklist: [
    {
      topic: 'Authentication',
      question: 'How does a caller prove who they are?',
      applies_when: terms(`new endpoint, add an endpoint, public api, admin page, admin panel,
        admin dashboard, user account`),
      covered_by: terms(`authenticat*, authn, sign in, signs in, signed in, log in, logs in,
        logged in, login, sso, oauth*, oidc, saml, mtls, passkey, api key, bearer, jwt,
        session cookie`),
    },
    {
      topic: 'Access control',
      question:
        "Who may see and change this, and what stops one user from reaching another's data?",
      applies_when: terms(`add an endpoint, new endpoint, multi tenant, staff see, staff can,
        admin panel, admin dashboard, download link`),
      covered_by: terms(`authoriz*, authoris*, authz, permission, role, rbac, acl, access control,
        least privilege, only the owner, only owner, only admin*, only their own, only see,
        can only, row level, scoped to, restricted to`),
    },
    {
      topic: 'Secrets',
      question: 'Where are these credentials kept, and how is a leaked one revoked?',
      applies_when: terms(`api key, private key, signing key, client secret, service account`),
      covered_by: terms(`vault, kms, secret* manager, secret store, keychain, rotat*, revok*,
        revocation, hashed, bcrypt, argon2*, scrypt, environment variable`),
    },
    {
      topic: 'Personal data',
      question: 'How long is this personal data kept, and how is it deleted on request?',
      applies_when: terms(`personal data, personal information, pii, phone number, home address,
        postal address, date of birth, passport, location data, medical record, health data`),
      covered_by: terms(`retention, retain*, deleted after, delete* on request, deletion, erase*,
        erasure, purge*, anonymi*, pseudonymi*, kept for, gdpr, delete* their, delete* account`),
    },
    {
      topic: 'Card data',
      question: 'Do card details ever touch your servers or logs, and if not, who holds them?',
      applies_when: terms(`card number, cvv, credit card detail, enter* card detail,
        their card detail, stor* card detail, and card detail`),
      isPlain: true,
      covered_by:
        terms(`pci, stripe, tokeniz*, tokenis*, hosted checkout, hosted field, hosted payment,
        never see, never touch*, never store, never reach*`),
    },
    {
      topic: 'Untrusted input',
      question: 'What checks the type, size and content of what comes in from outside?',
      applies_when: terms(`file upload, upload* a file, upload* a photo, user supplied,
        user generated, csv import`),
      covered_by: terms(`validat*, saniti*, escap*, allowlist*, allow list, whitelist*, size limit,
        maximum size, virus, malware, parameteriz*, parameteris*`),
    },
    {
      topic: 'Forged calls',
      question:
        'How does the receiver know that a webhook or callback is genuine and not a replay?',
      applies_when: terms('webhook, callback url, callback endpoint'),
      covered_by: terms('signature, hmac, signed with, is signed, are signed, mtls, shared secret'),
    },
    {
      topic: 'Open links',
      question: 'Can such a link be guessed or forwarded, and when does it stop working?',
      applies_when: terms(`anyone with the link, public link, public url, share link,
        shareable link, download link, magic link, reset link, invite link, with a link,
        send* a link, get* a link`),
      covered_by: terms('expir*, single use, one time, unguessable, valid for, revok*'),
    },
    {
      topic: 'Abuse',
      question: 'What limits someone who calls this in a loop?',
      applies_when: terms(`public endpoint, unauthenticated, anonymous user, sms code,
        password reset`),
      covered_by: terms('rate limit*, throttl*, quota, captcha, lockout, locked out'),
    },
    {
      topic: 'Audit trail',
      question: 'After an incident, what record shows who did this, and when?',
    },
    {
      topic: 'Worst case',
      question: 'What is the worst that an outsider or a careless insider could do with this?',
    },
  ],
};
