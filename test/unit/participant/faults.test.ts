import { describe, expect, it, onTestFinished } from 'vitest';
import { readSurroundings } from '../../../adapters/participants/surroundings.js';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { readPage } from '../../../domain/participant/faults/page.js';
import { BUILT_IN_PERSONAS } from '../../../domain/participant/personas/built-in.js';
import { documentReview } from '../../../domain/participant/review.js';
import { findingsOn, GOOD, LOST, reviewer } from '../../fixtures/participant/lockers.js';
import { tempFolder } from '../../support/folder.js';

/** The topics, with an exclamation mark on those that block. */
async function topicsOn(text, files = {}) {
  const findings = await findingsOn(text, files);
  return findings.map((each) => each.text.split(':')[0] + (each.type === 'concern' ? '!' : ''));
}
const adding = (text) => `${GOOD}\n## Details\n\nIt runs all day.\n\n${text}\n`;
const textOf = async (text, files = {}) => (await findingsOn(adding(text), files))[0]?.text;
const flow = (lead, step) =>
  `${lead}\n\n1. The clerk scans the band.\n2. The system checks the account.\n3. ${step}\n4. The system prints a receipt.`;

const FAULTY = {
  'Placeholder!': [
    '<explain how the doors lock>',
    'TK: count the doors.',
    'The fitter should fill this part in.',
    'Phone: 555 0100 (replace me)',
    '- Colour of the doors: TODO, ask the painter',
    'Lockers above $??? need a key.',
    'A locker holds up to <insert limit> in weight.',
    'TODO(bo): measure the doors.',
    'TODO measure the doors',
    'It is slower. TODO: say by how much.',
    '| Part | Owner |\n|---|---|\n| Doors | TBD |',
    '### Costs\n\n???',
    'The fee is [TODO add the fee].',
    'The supplier is still to be decided.',
    '- Owner: TBD',
    '<describe the failure modes here>',
  ],
  Placeholder: [
    'Door sizes to be confirmed after the survey.',
    "I'll add the floor plan tomorrow.",
    'These figures are not final.',
    'Most swimmers bring a towel. [needs source]',
    'The fitting takes about N weeks.',
    'A club has at most XYZ lockers.',
    'The fee is {{FEE}} euros.',
    'The plan of the hall is at <link>.',
    '- Fire check: not yet decided',
    'Approver: <name>',
    'Need to work out who dries the floor.',
    'The rota is to be agreed.',
    'Cleaning plan to be written.',
    'This needs more thought.',
    'The rent is still being negotiated.',
    'We still do not know how deep the lockers are.',
    'I am not sure this is the right hinge.',
    'The door sizes will be added here.',
    'More details will follow.',
    'Ask the fitter for the weight and update this.',
    '(finish this list)',
    'Signage - todo',
    'Doors lock after __ minutes.',
    'Until firmware vX.Y, both bands work.',
    'Will write this up after the pilot.',
    "I'll fill in the numbers later.",
    '- Fee for a lost band: tbc, waiting on the pilot.',
    'Bands are kept for XX days.',
    'Bands are kept for N days (exact number to be confirmed).',
    'Bands are kept for [X] days.',
    'Bands are kept for ___ days.',
    'The fee is $X a visit.',
    'More details to follow.',
    'We have not decided who empties them.',
    'Owner: {{owner}}',
    'Date: YYYY-MM-DD',
    'The contact is [name of the supplier], by phone.',
    '{describe the rollout here}',
    '_This section is not written yet._',
    'We open on <date>.',
    '(placeholder: the numbers go here)',
    '@bo can you fill in the details here?',
    'We do not know the fee yet.',
    'Launch date: TBD',
    'A refund takes XX working days.',
    'A club has at most XX lockers.',
    'Faults go to the <duty manager name> desk.',
    'We have not yet worked out who dries the floor.',
    'The colour of the doors is not settled.',
    'The lost-band fee is still being discussed.',
    'Not sure how many doors we need.',
    '_Add the floor plan here._',
    '- Lock supplier: [to be chosen]',
  ],
  'Unanswered question': [
    'If the power fails, do the doors open?',
    'In which hall do we start?',
    'Would a key be cheaper?',
    'Bands are kept at the desk (which drawer?).',
    'Does a wet band still scan? Not tested.',
    '(Is there a socket in the hall?)',
    'Unclear: who owns the old keys?',
    'Old bands stay. (Do we need to recode them? Not sure.)',
    '**Open:** whether old bands stay.',
    'Old bands stay. Should we recode them?',
    '> Open question: who pays for a lost band?',
    'Old bands stay (do we still need the spare keys?).',
    'Does a wet band count as lost, or is that for the desk to say?',
    'The doors lock at ten. Is that late enough for the clubs?',
    '**Q:** Who pays for a lost band?\n\n**A:**',
    'Where do the spare bands live?',
    'Who dries the bands at night? No one has said.',
    'Can two bands open one door? Someone should try.',
    'Do we log each scan, or only the refusals?\n\n```text\nscan ok\n```',
  ],
  'Nothing to test': [
    '| Id | Need | Why |\n|---|---|---|\n| FR-1 | The kiosk must be fast | Users asked for it often |',
    '| Id | Acceptance criterion |\n|---|---|\n| FR-1 | The kiosk must be fast |',
    'The band must not drain the battery.',
    'The reader shall be robust against wet bands.',
    'The reader must not slow down the queue.',
    'The kiosk must use paper sparingly.',
    'The reader must not be much slower than a key.',
    'The reader must not hurt performance.',
    'The upkeep must be cost-effective.',
    'Visits must be stored securely.',
    'The kiosk must scale to our future needs.',
    'The report should load in a reasonable time on large sites.',
    'These queries must be performant and scale well as use grows.',
    'It counts visits. The count must be accurate enough that staff trust it.',
    '### Non-functional requirements\n\n- **Availability**: Highly available, with minimal downtime.',
    'The kiosk needs to feel snappy.',
    'The kiosk must stay snappy even with lots of swimmers.',
    'The hinges must be sturdy.',
    'The kiosk must be airport-grade.',
    'The kiosk shall provide superb accuracy.',
    'The kiosk must:\n\n- Print receipts\n- Cope well with a school class',
    'The check must not add noticeable overhead.',
    '- FR-3: The kiosk scales to a large number of swimmers.',
    'The reader must not noticeably slow the queue.',
    'The system shall handle a large number of swimmers.',
    'Error messages should be clear and helpful.',
    'The kiosk must not be sluggish.',
    'The kiosk must work well on busy days.',
    'The sync has to finish quickly.',
    '- FR-3: The kiosk should provide a good user experience.',
    'The overhead of the check should be kept low.',
    'Readers MUST treat a wet band appropriately.',
    '`DoorQueue` must work well with long queues.',
    '### Quality requirements\n\n| Area | Need | When |\n|---|---|---|\n| Doors | The doors open quickly for everyone | Phase 2 |',
  ],
  'Broken reference': [
    'The sizes are listed in the "Door sizes" section.',
    'The rules are in the "Access control" section below.',
    'See the Rollout Plan section for dates.',
    'The sizes are listed in Appendix B.',
    'The steps are in the "Staff guide" section below.',
  ],
  'Broken id': ['- R1: Doors\n- R2: Bands\n- R3: Fees\n- R4: Towels\n\nKeys work as R9 says.'],
  'Broken link!': [
    '![The door](images/door.png)',
    '<img width="90" src="images/door.png">',
    '<div>\n<!-- the door -->\n<img src="images/door.png">\n</div>',
    'Ask [the supplier]().',
  ],
  'Broken link': [
    'See [the door survey][survey].',
    'The doors are metal.[^3]',
    'See [the survey](door-survey).',
  ],
  'Two figures': [
    '- A lamp hangs over each of the 12 doors\n- One key opens all 14 doors',
    'The dryer takes ~40 wet bands.\n\nThe dryer takes 60 wet bands.',
    '## Problem\n\nThe desk clerk needs 5 minutes to cut a spare key.\n\n## Keys\n\nCutting a spare key takes the desk clerk 12 minutes.',
    '## Aims\n\n| Measure | Aim |\n|---|---|\n| Door lag (p99) | < 2 seconds |\n\n## Limits\n\n| Need | Bound |\n|---|---|\n| Door lag (p99) | < 3 seconds |',
    '## Photo upload\n\n- Size limit: 10MB maximum\n\n## Errors\n\nA photo larger than 25MB is refused at upload.',
    '## Towels\n\nThe towel search returns results in under 5 seconds.\n\n## Staff\n\nStaff wait up to 12 seconds for a towel search.',
    'We assume that fitting the door readers takes 2 weeks.\n\nFitting the door readers takes 5 weeks.',
    'A scan is answered within 1–2 seconds.\n\nEach scan is answered within 6 seconds.',
    'The door camera records at 15 FPS.\n\nThe door camera records at 30 FPS.',
    'After a second scan, the door opens within 2 seconds.\n\nThe door opens within 500ms of a second scan.',
    'Visits are retained for 90 days in cold storage.\n\nWe purge visits after 30 days.',
    'Sessions expire after 30 minutes of inactivity.\n\nIdle sessions time out after 15 minutes.',
    'Billing runs over a recent window (500 visits).\n\nOnly the most recent 200 visits are billed.',
    '`door_open_seconds: float = 20.0`\n\nA door is open for 45 seconds.',
    'A family cabin takes 3 children.\n\nWith 5 children, a family cabin is full.',
    'Door logs take 5 GB a site and 1 TB a region.\n\nA site keeps 9 GB of door logs.',
    'The trial lasts 14 days.\n\nNew members get a 30-day trial.',
    'A club can have at most 20 members.\n\nClubs are capped at 50 members.',
    'The reader waits `500ms` for the band.\n\nAt worst the reader waits 2s for the band.',
    '- Towel deposit: $5\n\nAt $8, the deposit covers a lost towel.',
    'The appeal period lasts 10 days.\n\nObjections come in the two-week appeal period.',
    'The queue holds up to 1 000 swipes.\n\nOnce 500 swipes wait, the queue drops the oldest.',
    'A wet door is blocked for 90 minutes.\n\nWe block a wet door for half an hour.',
    'The floor is mopped hourly.\n\nStaff mop the floor every 20 minutes.',
    'A refused scan is retried twice.\n\nThe reader gives a refused scan five attempts.',
    'The 64-slot rack holds the bands.\n\nThe rack for bands has forty-eight slots.',
    'The weekly usage report prints in 4 seconds.\n\nPrinting the weekly usage report takes 9 seconds.',
    'The queue depth is 8.\n\nEach queue has a depth of 12.',
    'The kiosk has 99.5% uptime.\n\nThe kiosk is available 99.9% of the time.',
    'A towel costs ₹40.\n\nTowels are ₹60.',
    '## Guest bands\n\n- Expire after 2 hours\n\n## Safety\n\n- Cancel guest bands after 30 minutes',
    'There are three sizes:\n\n- Small\n- Large',
    'A repair of a door takes 2–4 days.\n\nEach door repair takes 2–9 days.',
    '| Aim | Now |\n|---|---|\n| 90% of lockers in working order | 71% |\n\nWe want 80% of lockers in working order.',
  ],
  'Open branch': [
    flow('At the desk:', 'If the clerks reject the band, the swimmer is told.'),
    'The reader checks the band. If it is valid, the door opens.',
    'The desk validates the form. If there are no errors, a band is made.',
    'Scan → the reader checks the band → if valid → open',
    'The desk calls the bank. On success the door opens. On failure',
    'If the bank answers, the door opens. If it does not',
    flow('At the desk:', 'Is the band dry?\n   - Yes → the door opens\n   - No →'),
    flow(
      'At the desk:',
      'The system checks the bag.\n   - If it is small, it goes in.\n   - If it is too large',
    ),
    flow('At the desk:', 'If the bag is too large, the user sees a warning.'),
    flow('At the desk:', 'If the door does not shut, an alert is raised.'),
    flow('At the desk:', 'The manager approves or rejects the hire.\n4. Approved hires get a key.'),
    '```mermaid\nflowchart TD\n  A --> B{Band known}\n  B -->|true| C\n```',
    flow(
      'It goes so:',
      'The system checks whether the locker is free.\n   - Free: it opens.\n   - Taken:',
    ),
    flow('### Checkout flow', 'If the payment succeeds, the user is redirected to the doors.'),
    '```mermaid\nflowchart TD\n  A[Scan] --> B{Band known?}\n  B -->|Yes| C[Open]\n```',
    flow('### Checkout flow', 'If the account is overdrawn, the system shows a warning.'),
    flow('### Checkout flow', 'If the account is valid, the system charges it.'),
    flow('### Typical visit', 'When the account is overdrawn, the system shows a warning.'),
    flow('It works as follows:', 'If the check fails, an error is logged.'),
    flow('At the desk:', 'If the band cannot be read, the clerk waits.'),
    flow('### Leaving', 'If the account is locked, ...'),
    flow('### Hire', 'If the bag is larger than the locker, the clerk asks a colleague.'),
    '### Hire flow\n\n- The clerk scans the band\n- If the band is valid, the door opens\n- The system prints a receipt',
    flow('### Leaving', 'If the account is locked:'),
    flow('At the desk:', 'When the bank accepts the card, the door opens.'),
    flow('### Release process', 'If the tests pass on all doors, ship the firmware.'),
    flow('At the desk:', 'On success, redirect to the map.'),
    flow('At the desk:', 'As long as the floor stays dry, the hall is kept open.'),
    flow('At the desk:', 'Provided there is no debt, the door opens.'),
    flow('At the desk:', 'When the account is found, the door opens.'),
    flow('At the desk:', 'The door opens if the account has credit.'),
    '```mermaid\nflowchart TD\n  A --> B{Band known}\n  B -- yes --> C\n```',
    flow('At the desk:', 'When it is paid, the door opens; otherwise...'),
    'A known band opens the door. If not, …',
    '- If it is wet, the reader will...\n- doors stay shut',
    flow(
      'At the desk:',
      'The system charges it.\n   - If it is paid, the door opens.\n   - If it is refused:',
    ),
    'At the desk:\n\n1. The clerk scans the band.\n2. The system checks whether the band is in use.\n3. When the band is spare, the clerk hands it out.',
    flow('At the desk:', 'The system calls the bank. The call may time out.'),
    'At the desk:\n\n1. The clerk scans the band.\n2. The system checks whether a locker is free.\n3. If it is free, the door opens.',
  ],
  'Superseded decision!': [
    'We build on the previous decision, ADR-1.',
    'We follow ADR_0001 for refunds.',
    'We rely on ADRs 0005 and 0001.',
    'As previously agreed in ADR-1, it takes coins.',
    'Fees are taken as defined in ADR 1.',
    'Per decision record 1, the slot takes coins.',
    'We replace the doors, and take fees according to ADR 1.',
    'Fees follow [the coins](https://example.org/pool/lockers/blob/main/adr/0001-coins.md).',
    'Fees are taken according to `0001-coins.md`.',
  ],
  'Superseded decision': [
    'The original slot from ADR-1 still fits.',
    'Because ADR-1 rejected cards, there is no reader.',
    'We extend the old slot of ADR-1.',
    'The slot stays (ADR-0001).',
    'A bent coin is rejected before it drops into the slot that ADR-1 gives us.',
    'As decided earlier in ADR 1, it takes coins.',
  ],
  'Unsafe practice!': [
    'Passwords are stored in plain text.',
    'We keep each password in the database as plaintext.',
    'Passwords are hashed with MD5.',
    'The API key is hard-coded in the kiosk.',
    'We disable certificate verification for the readers.',
  ],
  'Empty section!': [
    '## Consequences\n\n**Positive**\n\n**Negative**',
    '## Risks\n\n| Risk | Plan |\n|---|---|',
    '## Risks\n\n-\n-',
  ],
};

const SOUND = [
  'We use the bands instead of ADR-1.',
  'The scheme that we used under ADR-1 for coins is now deprecated.',
  'We keep the doors, unlike ADR-1.',
  'Since ADR-1 was replaced, the slot is shut.',
  'The worker must drain the queue before it exits.',
  'The worker must scale to zero when idle.',
  'The map must scale to fit the window.',
  'The reader must fail fast.',
  'Clerks must have access to any order detail.',
  'A confirmation email will follow.',
  'A draft invoice is not final.',
  'Disputes are to be settled.',
  '- Initial value: pending',
  '- Caller ID: unknown',
  'Users need to sign in, need to agree to the terms, and pay.',
  'Markers such as <explain plan> are parsed.',
  flow(
    'At the desk:',
    'The manager approves or rejects the hire.\n4. Approved hires get a key, and the others get a note.',
  ),
  flow('At the desk:', 'The check passes or fails.\n4. The user resets the password.'),
  'The server checks the token and returns 401 for a bad one. If it is valid, the door opens.',
  '<div>\n<!-- <img src="old.png"> -->\n</div>',
  '<img data-src="lazy.png" src="https://example.com/door.png">',
  '### Acceptance criteria\n\n- Fee totals are accurate\n- Charts scale to the month',
  'The table must support many bands per club.',
  'Nothing is loaded if the hall is not yet chosen.',
  '## 9. Approval\n\nDate: ____________',
  '### 1. Doors\n### 2. Bands',
  'The timer should be fitted as soon as possible.',
  'The hall needs to be defined with its own key.',
  'We want a 40% increase in band returns.\n\nBand returns reach 80%.',
  'The desk makes 10 new bands per week.\n\nThe desk makes 50 new bands per hour.',
  'A locker opens in 2 seconds.\n\nA locker opens in 2 seconds when dry, and a locker opens in 4 seconds when wet.',
  '- Status: To Do',
  '- Placeholder: "Band number"',
  'The call is OpenXXXXDoor, where XXXX is the hall.',
  'It is a new class (name TBD).',
  'Once the hinge is in, the FIXME no longer holds.',
  'It takes $n$ scans.',
  '## Document approval\n\n| Role | Name |\n|---|---|\n| Manager | TBD |',
  'The hinge is still being discussed (see the open questions).',
  '### Demo scenario\n\nWhich door is used most?',
  'See [the reader](src/reader.ts:25).',
  'See also ADR-1.',
  '### Success criteria\n\n- The kiosk is stable and documented',
  'Changes to the kiosk should be minimal.',
  'The kiosk shall support high contrast mode.',
  'The kiosk shall free any resources at night.',
  '- FR-3: The kiosk should show a map after the readers are stable.',
  '| Id | Need | Check |\n|---|---|---|\n| FR-3 | The kiosk shall fail gracefully | It shows a retry button |',
  flow('At the desk:', 'If the colour changed, repaint the door.'),
  flow('At the desk:', 'The map is drawn from provided details.'),
  flow(
    'At the desk:',
    'The manager approves or rejects the hire.\n4. Approved hires get a key, and rejected ones a note.',
  ),
  'The reader checks the band. If it is valid, the door opens.\n\nOtherwise it beeps.',
  '```mermaid\nflowchart TD\n  B{Known?}\n  -- No --> D\n  B -- Yes --> C\n```',
  '## Doors\n\nFitting time: 2 days\n\n## Bands\n\nFitting time: 3 days\n\n## Desk\n\nFitting time: 4 days',
  '### Hall\n\n- Target: 100 scans an hour in the hall\n\n### Gym\n\n- Target: 300 scans an hour in the gym',
  '## Use\n\n90% of users swim.\n\n## Aims\n\n80% of users are content.',
  'The door code is 2 bytes.\n\n## Wire\n\nThe door code opens with its 3rd byte.',
  '- Column: TODO, in progress or done',
  '- Claims awaiting a decision',
  'The reminder reads:\n\nDear [Guest Contact Name],\n\nReturn by: [Return Date]',
  ['open', 'shut', 'wet', 'dry'].map((word) => `- The door ___ often ${word}.`).join('\n'),
  'The seed is the 32 byte digest of S.\n\n### Doors\n\nThe seed is the 16 byte digest of T.',
  'The band header is 32 bytes.\n\n### Doors\n\nThe band header is 2 + 32 = 34 bytes.',
  'Every week, the clerk files a door report.\n\n### Reports\n\nThe clerk files the door report 48 hours before the meeting.',
  'A check should not take excessive time. It is routine. Plan for 10 minutes.',
  '- A lamp hangs over all 12 tall doors\n- One key opens all 14 small doors',
  [...'ABCDEFGHIJKLMN'].map((letter) => `## Door ${letter}x`).join('\n'),
  '### Hall page\n\n| View | Size |\n|---|---|\n| wide, lazy photos | 240 kB |\n\n### Shop page\n\n| View | Size |\n|---|---|\n| wide photos | 530 kB |',
  flow('At the desk:', 'If a card, use the slot; if a band, use the reader.'),
  'The booking page must be fully responsive.',
  'See [the bands](0002-wristbands), [the folder](../adr/) and [Bo](@bo).',
  'The hinges are not decided yet, because the fitter chooses them.',
  '## Context\n\nThe old doors had to be cheap, and the oil should be cheap.',
  '## Reviews\n\n| Who | When |\n|---|---|\n| Bo | TBD |',
  '- Ticket: TBD',
  '### Kiosk requirements\n\n- Style: Modern and clean\n- Shows friendly errors',
  'The spare reader does not need to be as reliable.',
  'How is the code worked out?\n\nA hash of the serial gives it.',
  '## To be resolved before the pilot\n\n- Should we keep the keys?',
  flow('At the desk:', 'Once the fee is confirmed, the door opens.'),
  '### Hire flow\n\n1. Scan\n   - If signed out, shows a form\n   - If signed in, shows the map\n2. Pay',
  '## Unresolved Questions and Bikeshedding\n\n- Do we keep the coin lockers?',
  '## Still to decide\n\nWho pays for a lost band? No one has said.',
  '**Open questions**\n\n- Who pays?',
  '## Problem\n\nThe desk clerk needs 5 minutes to cut a spare key.\n\n## Keys\n\nThe desk clerk will need 2 minutes to cut a spare key.',
  'Moving the doors is done in three stages:\n\n```\na\n```\n\nMoving the doors back is done in four stages:\n\n```\nb\n```',
  'The door log has a 2-second debounce.\n\nThe door log is written in 500ms.',
  'The reader answers with a status of 200.\n\nA broken reader answers with a status of 500.',
  flow('### Checkout flow', 'If the account is missing, the system creates it.'),
  flow('At the desk:', 'The system checks the band provided to the swimmer.'),
  'The pool board has five members.\n\nMembers of the pool board have four duties.',
  '## 1 Doors\n\nA.\n\n## 2 Bands\n\nB.\n\n## 3 Fees\n\nA club moves from Section 7B to the hall.',
  '- [Fees (TBD)](#details)',
  '## Implementation history',
  'The kiosk serves 100 swimmers.\n\nIn V2 the kiosk serves 900 swimmers.',
  'The reader is 3 times faster.\n\nWhen dry, the reader is 9 times faster.',
  'Take a child with two bands. Which door would it open?',
  'Do we really need a second reader?',
  'The manager wants to see:\n\n- Do we have doors that stick?\n- Which row is the busiest?',
  '### Reader\n\n- Scan a band\n- How are two bands handled?\n- What does the reader show?',
  '### Future work\n\nShould we add lockers for bikes?',
  '- Do the old bands still work?\n\nYes. They have the same chip.',
  '## Open questions\n\n- Is there a kind of swimmer that we have overlooked?',
  '## Open questions\n\n- The kiosk asks "Same locker?" on a second visit.',
  'The hinges are discussed later.',
  'A swimmer still has to choose a locker.',
  '## Alternatives\n\nKeys would do, but we have not decided who would cut them.',
  'The bracket must be galvanic.',
  'The kiosk app MUST be written in Swift.',
  'The kiosk must keep enough history to undo a charge.',
  'The receipt page must be printer-friendly.',
  '### Success criteria\n\n- Doors open reliably\n- Quick tour for new staff\n- Easy to clean',
  '### Kiosk requirements\n\n- A large number of scans can be a sign of a stuck door.',
  '### Decision drivers\n\nThe doors should be easy to clean.',
  'The pilot counted 40 wet bands.\n\nThe dryer takes 60 wet bands.',
  'The main hall has 317 lockers.\n\nThe main hall has 342 lockers.',
  'A towel deposit is $2 for a child, $4 for an adult, $9 for a club.\n\nThe towel deposit for an adult guest is $6.',
  'The pool is full by 1 PM on Sundays.\n\nThe pool is full on 10 Sundays, not at 1 PM.',
  flow('At the desk:', 'The clerk can skip the scan if the account is valid.'),
  flow('### Checkout flow', 'If the account is overdrawn, do not open the door.'),
  'Most swimmers bring a band, but if not...',
  '- POOL-412: Towels\n- POOL-455: Doors\n\nKeys are in POOL-470.',
  'Towels can be added in ADR-0009.',
  'The board shows card details for each repair.',
  'Little changes, so the present tests should be sufficient.',
  'A busy pool is 60–79% full.\n\nA very busy pool is 80–100% full.',
  '### Persona: the coach\n\nShe has one worry. Is there room for her team?',
  '## Open questions\n\n- Do we keep the keys? (Currently no; the desk has a master band.)',
  '## Open questions\n\n- Who pays? (The club does, at the end of term.)',
  '### Dryness\n\nWas the floor dry at closing time?',
  'Each band code must be unique, and the log must be encrypted.',
  'The log must be append-only.',
  'ADR-1 brought the slot, and ADR-2 brought the bands.',
  'Unlike ADR-1, this needs no coins.',
  'Fees are 5 euros a month.\n\nFees are refunded within 10 days.',
  'Phase 2 adds doors.\n\nPhase 3 adds doors too.',
  flow('At the desk:', 'If the account does not exist, create it.'),
  'Is that too slow?\n\nNo, the queue is short.',
  'Why not keys? They get lost.',
  '- [Is it safe?](#drawbacks)',
  'If it is lost, we charge for the band, the key, the towel, ...',
  'A day pass lasts 8 hours.\n\nA night pass lasts 10 hours.',
  'The screen says "Towel due in 2 days".\n\nA towel is due in 7 days.',
  'A PIN has at least 4 digits.\n\nA PIN has at most 8 digits.',
  flow('### Checkout flow', 'If receipts are enabled, load the paper.'),
  '- Proposed: 2030-01-02\n- Approved: TBD\n- Shipped in: TBD\n- Implementation PR: TBD',
  '| Event | Date |\n|---|---|\n| Merged | TBD |',
  '### Doors\n\nThe frame ends in a checksum of 8 bytes.\n\n### Bands\n\nThe frame ends in a checksum of 2 bytes.',
  '### Doors\n\n| Field | Size |\n|---|---|\n| serial code | 8 bytes |\n\n### Bands\n\n#### Wire\n\n| Field | Size |\n|---|---|\n| serial code | 4 bytes |',
  'The club discount is 5%.\n\nFor a club discount of 20%, the fee is lower.',
  'The club discount is 5%.\n\nSuppose the club discount is 20%.',
  '### Quality requirements\n\n| Need | Priority |\n|---|---|\n| Doors are blue | Low |',
  flow('At the desk:', 'The call may time out. If it does, the flow ends.'),
  flow('At the desk:', 'If the account is locked:\n   - the flow ends'),
  'The mail starts with Hello {{first_name}}, and ends with {{ footer }}.',
  'Subject: {{subject}}',
  'The form has a [Save][Cancel] bar.',
  '<h2>Raw title</h2>\n\nSee [it](#raw-title).',
  '## Unresolved questions',
  '## References',
  '## Migration (optional)',
  '## Status\n\nPending',
  '### Placeholder\n\nAn empty locker shows a grey box.',
  'Blocks allow for more behaviour to be added later.',
  'Rules are short (they tend to be written in haste).',
  'Document it in the manual.',
  'It is slow, because we need to find out where the code ends.',
  "The FIXME's condition no longer holds, and it is TODO'd in the chart.",
  "Fees follow the gym's ADR-0001.",
  '## Alternatives\n\n### Keep the coins\n\n### Use keys',
  'k16 has a code of 16 bits.\n\nk64 has a code of 64 bits.',
  '| Page | Size |\n|---|---|\n| Large desktop page | 400 kB |\n| Large desktop page | 900 kB |',
  flow('### Checkout flow', 'Is the band wet? If so, the clerk dries it.'),
  '~~The trial lasts 14 days.~~\n\nThe trial lasts 30 days.',
  'The card shows a photo (placeholder for guests).',
  '- [x] Doors ordered\n- [X] Bands ordered',
  'This should be fast, because the list is short.',
  'The reader must be fast. It answers in 200 ms.',
  'The system must warn the clerk when the battery is low.',
  'Passwords are never stored in plain text.',
  'Today passwords are stored in plain text.',
  '## Problem\n\nPasswords are stored in plain text.',
  'It must not:\n\n- store passwords in plain text',
  'Staff tap a band in the Lockers section.',
  'There are two sizes:\n\n- Small\n- Large',
  'The first tier keeps visits for 7 days.\n\nThe second tier keeps visits for 30 days.',
  'A future ADR-0009 will cover towels.',
  'See [ADR-0077](https://example.org/other/0077.md).',
  '## References\n\n- [Coins](0001-coins.md)',
  '```mermaid\nflowchart TD\n  A --> B{Known?}\n  B -->|Yes| C\n  B -- No --> D\n```',
  flow('### Checkout flow', 'If the account is valid, the system charges it. Otherwise it beeps.'),
  'The doors are metal.[^3]\n\n[^3]: Steel, to be exact.',
  'The doors are metal.[^3]\n\n[^3]: Steel.',
];

describe('the ways in which people write a fault', () => {
  const cases = Object.entries(FAULTY).flatMap(([topic, texts]) =>
    texts.map((text) => [topic, text]),
  );
  it.each(cases)('%s: %j', async (topic, text) => {
    expect(await topicsOn(adding(text))).toEqual([topic]);
  });

  it.each(SOUND)('nothing is said of %j', async (text) => {
    expect(await topicsOn(adding(text))).toEqual([]);
  });
});

describe('a quote shows the fault', () => {
  it('of a link, its target', async () => {
    expect(await textOf('See [the doors](doors.md).')).toContain('“[the doors](doors.md)”');
  });

  it('of a long sentence, the placeholder', async () => {
    expect(await textOf(`${'Many doors and '.repeat(20)}locks cost $??? each.`)).toContain('$???');
  });

  it('of a status, nothing after it', async () => {
    const old = '# Coins\n\n**Status:** Superseded by ADR-2\n**Date:** 2030-01-01\n';
    expect(await textOf('We follow ADR-1.', { 'adr/0001-coins.md': old })).toContain(
      '“Superseded by ADR-2” (',
    );
  });
});

describe('the sections of a kind', () => {
  const WITHOUT = GOOD.replace(`## Drawbacks\n\n${LOST}`, '').replace('#drawbacks', '#flow');
  const TEMPLATE = '# Title\n\n## Summary\n\n## Requirements\n\n## Flow\n\n## Drawbacks\n';
  const NONE = { 'adr/0000-template.md': null };

  it.each([
    ['a template one folder up', { ...NONE, 'template.md': TEMPLATE }, ['Missing section!']],
    [
      'discussions and summaries are no neighbours',
      {
        'adr/0000-template.md': TEMPLATE,
        'adr/0006-a.discussion.md': '# A',
        'adr/0006-a.discussion.sum.md': '# A',
      },
      ['Missing section!'],
    ],
    [
      'its heading there is a blank to fill in',
      { 'adr/0000-template.md': TEMPLATE.replace('## Drawbacks', '## (Drawbacks)') },
      [],
    ],
    [
      'the template makes it optional',
      { 'adr/0000-template.md': `${TEMPLATE}\nThis section might not always exist.` },
      [],
    ],
    [
      'a comment above the heading makes it optional',
      {
        'adr/0000-template.md': TEMPLATE.replace(
          '## Draw',
          'Steps.\n\n<!-- Optional -->\n\n## Draw',
        ),
      },
      [],
    ],
    [
      'it follows a second template, which lacks it',
      { 'adr/adr-short-template.md': TEMPLATE.replace('## Drawbacks\n', '') },
      [],
    ],
    [
      'a second template is of another kind',
      {
        'adr/0000-template.md': TEMPLATE,
        'adr/prd-template.md': '# Title\n\n## Users\n\n## Goals\n',
      },
      ['Missing section!'],
    ],
    [
      'later documents lack it, but earlier ones have it',
      {
        'adr/0000-template.md': TEMPLATE,
        'adr/0003-a.md': GOOD,
        'adr/0004-b.md': GOOD,
        'adr/0006-c.md': WITHOUT,
      },
      ['Missing section'],
    ],
    ['no template and few neighbours', NONE, []],
    [
      'no template, and every neighbour has it',
      {
        ...NONE,
        'adr/0001-coins.md': GOOD,
        'adr/0002-wristbands.md': `${GOOD}\n### Reading\n\nA.`,
        'adr/0003-a.md': GOOD,
        'adr/0004-b.md': GOOD,
      },
      ['Missing section'],
    ],
  ])('%s', async (_case, files, topics) => {
    expect(await topicsOn(WITHOUT, files)).toEqual(topics);
  });

  it('may go by another name', async () => {
    expect(await topicsOn(`${WITHOUT}## Downsides\n\n${LOST}`)).toEqual([]);
  });

  it('do not block where they may stand under a heading of the author', async () => {
    expect(await topicsOn(`${WITHOUT}## Thoughts\n\n${LOST}`)).toEqual(['Missing section']);
  });
});

it.each([
  ['\n## Seaside Pools\n', []],
  ['\n\n## A Dry Place for Every Towel\n', []],
  ['\n\n## Product Requirements Document\n', []],
  ['\n\n## Goals and Measures\n', ['Empty section!']],
])('tells a subtitle from an empty first section: %j', async (heading, topics) => {
  expect(await topicsOn(GOOD.replace('\n', heading))).toEqual(topics);
});

it("does not take a document's own title for a citation", async () => {
  expect(await topicsOn(GOOD.replace('# Lockers', '# ADR-0031: Lockers'))).toEqual([]);
});

it("does not take other documents of the title's series for ids", async () => {
  const text = adding('- POOL-2: Towels\n\nKeys are in POOL-9.');
  expect(await topicsOn(text.replace('# Lockers', '# POOL-5: Lockers'))).toEqual([]);
});

it('asks for the "Yes" of a question that has only a "No"', async () => {
  const text = flow('At the desk:', 'Is the band blocked?\n   - No: the door opens.');
  expect(await textOf(text)).toContain('What happens on “Yes”?');
});

it('misses no number among files that are mostly named by their date', async () => {
  const folder = tempFolder({
    'adr/0001-keys.md': '# Keys',
    'adr/2030-01-02-coins.md': '# ADR-3: Coins',
  });
  onTestFinished(folder.remove);
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  expect(
    (await readSurroundings(store, 'adr/2030-02-01-bands.md', 'It follows ADR-3.', [])).files.size,
  ).toBe(0);
});

it.each([
  ['a later one', 9, ['Superseded decision']],
  ['the document itself', 5, []],
])('a plain citation of a decision that is superseded by %s', async (_case, number, topics) => {
  const files = { 'adr/0001-coins.md': `# Coins\n\nStatus: Superseded by ADR-${number}\n` };
  expect(await topicsOn(adding('The slot from ADR-1 stays.'), files)).toEqual(topics);
});

it.each([
  ['its folder', 'withdrawn/0007-keys.md', '# Keys'],
  ['a mark in its title', 'old/0007-keys.md', '# Keys (superseded)'],
])('takes the status of a decision from %s', async (_case, path, text) => {
  const topics = await topicsOn(adding(`We follow [the keys](../${path}).`), { [path]: text });
  expect(topics).toEqual(['Superseded decision!']);
});

it.each([
  ['accepted', []],
  ['text', ['Broken link']],
])('an RFC that is not beside one in %s/', async (name, topics) => {
  const [path, text] = [`${name}/0009-doors.md`, '# Doors\n\nThe bands are those of RFC 0004.\n'];
  const folder = tempFolder({
    [path]: text,
    [`${name}/0008-fees.md`]: '# Fees',
    'implemented/0004-bands.md': '# Bands',
  });
  onTestFinished(folder.remove);
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  const review = documentReview({ title: 'Doors', text, path });
  const { findings } = await reviewer('architect', store).review(review);
  expect(findings.map((each) => each.text.split(':')[0])).toEqual(topics);
});

it.each([
  'State: Obsolete',
  'Status: No longer valid',
  '**Deprecated**',
  'This policy has been superseded by ADR-2.',
  'This design is replaced by ADR-2.',
  'Status — Superseded',
  '> **Deprecated.** Use the bands.',
  'This decision is no longer in effect.',
  'This ADR has been retired and has been superseded by ADR-2.',
  '## Status\n\n2030-01-01 accepted\n\n2030-03-01 superseded',
  '| Status | Date |\n|---|---|\n| Superseded | 2030-03-01 |',
])('takes %j for the end of a decision', async (status) => {
  const files = { 'adr/0001-coins.md': `# Coins\n\n${status}\n` };
  expect(await topicsOn(adding('We follow ADR-1.'), files)).toEqual(['Superseded decision!']);
});

it.each([
  ['This ADR is partly superseded by ADR-2.', 'The slot from ADR-1 stays.'],
  ['Deprecated coins are melted down.', 'We follow ADR-1.'],
  ['Status: Rejected', 'Bands are lighter than the coins of ADR-1.'],
])('where a decision says %j, says nothing of %j', async (status, text) => {
  const files = { 'adr/0001-coins.md': `# Coins\n\n${status}\n` };
  expect(await topicsOn(adding(text), files)).toEqual([]);
});

it.each([
  'This ADR is about deprecated endpoints.',
  'This RFC is a plan to remove obsolete flags.',
  'This decision is valid until superseded.',
  'This ADR has never been superseded.',
  'This ADR has deprecated the tokens.',
  'This endpoint is deprecated.',
  '- Active\n- Deprecated\n- Retired',
  '## Deprecated\n\nTokens.',
  'Status: No longer a draft, accepted',
])('takes an accepted decision to stand though it says %j', async (text) => {
  const files = { 'adr/0001-coins.md': `# Coins\n\nStatus: Accepted\n\n${text}\n` };
  expect(await topicsOn(adding('We follow ADR-1.'), files)).toEqual([]);
});

it("decodes the entities in an image's address", async () => {
  const text = adding('<img src="a&amp;b.png">');
  expect(await topicsOn(text, { 'adr/a&b.png': 'image' })).toEqual([]);
});

it('reads the whole of a long paragraph for the other way of a check', async () => {
  const check = `The reader checks it. If it is valid, it opens.\n\n${'door '.repeat(200)}`;
  expect(await topicsOn(adding(check))).toEqual(['Open branch']);
  expect(await topicsOn(adding(check + 'if '.repeat(30_000)))).toEqual([]);
});

it('finds an empty first section where there is no title', async () => {
  const text = '# Summary\n\n# Requirements\n\nDoors lock.\n\n# Drawbacks\n\nThey jam.\n';
  expect(await topicsOn(text)).toEqual(['Empty section!']);
});

it('does not take "Related decisions" for "Decision"', async () => {
  const template = { 'adr/0000-template.md': '# T\n\n## Summary\n\n## Drawbacks\n\n## Decision\n' };
  expect(await topicsOn(`${GOOD}\n## Related decisions\n\nNone.\n`, template)).toEqual([
    'Missing section',
  ]);
});

it('leaves a question alone that the template asks', async () => {
  const ask = 'Does this change the fees?';
  const template = { 'adr/0000-template.md': `# T\n\n## Summary\n\n${ask} If so, say how.\n` };
  expect(await topicsOn(adding(ask), template)).toEqual([]);
});

it('takes the date of a rejection for a status', async () => {
  const old = '# Coins\n\n- Accepted: 2030-01-01\n- Withdrawn: 2030-03-01\n';
  expect(await topicsOn(adding('We follow ADR-1.'), { 'adr/0001-coins.md': old })).toEqual([
    'Superseded decision!',
  ]);
});

it.each([
  ['one folder', {}, 'docs/adr/0007-coins.md'],
  ['two folders', { 'docs/gym/adr/0007-mats.md': '# Mats' }, undefined],
])('looks up an id elsewhere, where ADRs are in %s', async (_case, others, found) => {
  const folder = tempFolder({ 'docs/adr/0007-coins.md': '# Coins', ...others });
  onTestFinished(folder.remove);
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  for (const path of ['docs/product/prd.md', 'prd.md']) {
    const { files } = await readSurroundings(store, path, 'It follows ADR 0007.', []);
    expect(files.get('ADR 0007')?.path).toBe(found);
  }
});

it('reads no private file, however its path is spelled', async () => {
  const files = { '.private/x.md': '# X\n\nStatus: Superseded by the secret plan\n' };
  expect(await textOf('We follow [x](a%5C..%5C..%5C.private%5Cx.md).', files)).toBeUndefined();
});

it.each([
  ['Use [add ', 'some more words ', '] here.'],
  ...[
    '[',
    '[a]',
    '<',
    '{{',
    '(',
    '"',
    '“',
    '?',
    '1',
    '1, ',
    '1.',
    'A',
    'A-',
    'a',
    '_',
    'X',
    '. A',
    'open ',
    'must be ',
    'see the A ',
    'password stored ',
    'TBD. ',
    'It must be fast. ',
    'ADR-1 ',
    '5 days, ',
    'one ',
    'if a, ',
    'check. If ',
    '<img ',
    'this ADR is ',
    'not yet ',
    'a? (',
    '<h2>',
    'id=',
    'A: b\n',
    ' ',
    '| ',
    '-',
  ].map((piece) => ['A ', piece, ' b:']),
])('a long line of %j%j%j hides no fault below it', (start, piece, end) => {
  const line = start + piece.repeat(20_000 / piece.length) + end;
  const text = `# T\n\n## Requirements\n\n${line}\n\n- ${line}\n\n## ${line}\n\n\`\`\`mermaid\ngraph TD\n${line}\n\`\`\``;
  const page = readPage(`${text}\n\n## Price\n\nSee [the fees](#no-such-section).\n`);
  const surroundings = { files: new Map(), template: { path: 't.md', text } };
  const faults = [...BUILT_IN_PERSONAS.values()].flatMap(({ checks }) =>
    checks.flatMap((check) => check(page, surroundings)),
  );
  expect(JSON.stringify(faults)).toContain('no-such-section');
});

it("reports a template's placeholder that was left as it is only once", async () => {
  const prompt = '[Describe why we should not do this]';
  const template = {
    'adr/0000-template.md': `# Title\n\n## Summary\n\n## Drawbacks\n\n${prompt}\n`,
  };
  expect(await topicsOn(GOOD.replace(LOST, prompt), template)).toEqual(['Unfilled section!']);
});

it.each([
  ['This proposal is under review by the team.', []],
  ['This proposal is either a draft or accepted.', ['Unfilled section!']],
])("of a template's status %j, reports %j", async (status, topics) => {
  const section = `\n## Status\n\n${status}\n`;
  const template = { 'adr/0000-template.md': `# Title\n\n## Summary\n${section}` };
  expect(await topicsOn(GOOD + section, template)).toEqual(topics);
});

it.each([
  ['2030-03-01-doors.md', ['Superseded decision']],
  ['2030-02-01-bands.md', []],
])('among files named by date, tells the successor from %s', async (path, topics) => {
  const old = '# Coins\n\nSuperseded by: 2030-02-01-bands.md\n';
  const folder = tempFolder({ 'adr/2030-01-01-coins.md': old });
  onTestFinished(folder.remove);
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  const text = '# Doors\n\nSlots are as wide as [the coins](2030-01-01-coins.md).';
  const review = documentReview({ title: 'Doors', text, path: `adr/${path}` });
  const { findings } = await reviewer('architect', store).review(review);
  expect(findings.map((each) => each.text.split(':')[0])).toEqual(topics);
});
