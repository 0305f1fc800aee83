import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { kindNoun } from '../../domain/document/kind-noun.js';
import type { Round } from '../../domain/round/schemas.js';
import { pullInWords } from '../../domain/round/shown.js';
import { pageOf } from '../links.js';
import { Badge } from '../ui/badge.js';
import { Icon } from '../ui/icon.js';
import { Warnings } from '../ui/notice.js';
import { ExternalLink, PageHeader } from '../ui/page.js';
import { Stepper } from '../ui/stepper.js';
import { Tabs, type Tab } from '../ui/tabs.js';
import { Actions } from './actions.js';
import { LiftedBlocks } from './blocks.js';
import { Versions } from './changes.js';
import { Comments } from './comments.js';
import { Deadline } from './deadline.js';
import { FeedbackDialog, GiveFeedback, subjectOfDraft, type Subject } from './give-feedback.js';
import { History } from './history.js';
import { Items } from './items.js';
import { LoadedRound } from './loaded-round.js';
import { roundLook } from './looks.js';
import { NextStep } from './next-step.js';
import { OwnerActions } from './owner-actions.js';
import { Proposals } from './proposals.js';
import { PullDocuments } from './pull-request.js';
import { RelatedDecisions } from './related-decisions.js';
import { Review } from './review.js';
import { Stakeholders } from './stakeholders.js';
import { useRound } from './use-round.js';
import { VerdictCard } from './verdict.js';

/** Such a warning stands with its item. */
const ABOUT_AN_ITEM = /^F\d+ is recorded, but /;

const STAGES = {
  feedback: 'Feedback',
  synthesis: 'Synthesis',
  signoff: 'Sign-off',
  closed: 'Verdict',
};

function documentTab({ pull_request: pull }: Round): Tab {
  if (!pull) return { name: 'document', label: 'Document', panel: <Review /> };
  const panel = <PullDocuments pull={pull} />;
  return { name: 'document', label: 'Documents', count: pull.documents.length, panel };
}

function tabsOf(round: Round): Tab[] {
  const { items, comments, proposals, versions = [] } = round;
  const open = proposals.filter(({ status }) => status === 'open');
  return [
    documentTab(round),
    { name: 'feedback', label: 'Feedback', count: items.length, panel: <Items /> },
    ...(comments
      ? [{ name: 'comments', label: 'Comments', count: comments.length, panel: <Comments /> }]
      : []),
    ...(proposals.length > 0
      ? [{ name: 'proposals', label: 'Proposals', count: open.length, panel: <Proposals /> }]
      : []),
    ...(versions.length > 1 ? [{ name: 'changes', label: 'Changes', panel: <Versions /> }] : []),
    { name: 'history', label: 'History', panel: <History /> },
  ];
}

function RoundHeader(): ReactNode {
  const { round, isOpen, leads } = useRound();
  const { document, number, owner, issue, pull_request: pull, record, temporal_url } = round;
  const [resumed, setResumed] = useState<Subject>();

  function resume(key: string): (() => void) | undefined {
    const subject = isOpen ? subjectOfDraft(key) : undefined;
    return subject && (() => setResumed(subject));
  }

  return (
    <PageHeader
      title={document.title}
      resume={resume}
      parent={{ href: '/rounds', label: 'Rounds' }}
      name={`${kindNoun(document.type)} ${document.key}, round ${number}`}
      actions={
        isOpen && (
          <>
            {leads && !pull && (
              <Link className="button" href={pageOf.edit(pageOf.round(round.permanent_id))}>
                <Icon name="pen" /> Edit
              </Link>
            )}
            <GiveFeedback />
            {resumed && <FeedbackDialog subject={resumed} onClose={() => setResumed(undefined)} />}
          </>
        )
      }
    >
      <Badge {...roundLook(round)} />
      {!document.version_assumed && <span>Version {document.version}</span>}
      <span>Owned by {owner}</span>
      {pull ? (
        <span>
          <ExternalLink href={pull.url}>{`Pull request #${pull.number}`}</ExternalLink>{' '}
          {pullInWords(round)}
        </span>
      ) : (
        <Link href={pageOf.decision(document.path)}>In the decision log</Link>
      )}
      {record && <Link href={pageOf.file(record)}>Record</Link>}
      {issue && <ExternalLink href={issue.url}>{`Issue #${issue.number}`}</ExternalLink>}
      {temporal_url && <ExternalLink href={temporal_url}>View in Temporal</ExternalLink>}
      <a className="to-aside" href="#standing">
        Sign-off and people
      </a>
    </PageHeader>
  );
}

function Stages(): ReactNode {
  const { stage, outcome, pull_request } = useRound().round;
  // Reviews count in any stage, so a pull request need not pass through them.
  if (pull_request || (outcome && outcome !== 'approved')) return null;
  const index = Object.keys(STAGES).indexOf(stage);
  return (
    <Stepper label="Stages" steps={Object.values(STAGES)} current={outcome ? index + 1 : index} />
  );
}

function RoundView(): ReactNode {
  const { round } = useRound();
  return (
    <>
      <RoundHeader />
      <Stages />
      <Warnings warnings={round.warnings.filter((warning) => !ABOUT_AN_ITEM.test(warning))} />
      <NextStep />
      <Actions />
      <div className="with-aside round">
        <div className="main-column">
          <Tabs label="Parts of the round" tabs={tabsOf(round)} />
        </div>
        <div className="stack aside" id="standing">
          <VerdictCard />
          <Deadline />
          <Stakeholders />
          <LiftedBlocks />
          <OwnerActions />
          <RelatedDecisions />
        </div>
      </div>
    </>
  );
}

export function RoundPage({ id }: { id: string }): ReactNode {
  return (
    <LoadedRound id={id}>
      <RoundView />
    </LoadedRound>
  );
}
