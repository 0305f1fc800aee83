import type { AnswerTo, Question } from '../../domain/round/events.js';
import { PULL_TYPE } from '../../domain/round/ids.js';
import type { RoundContext } from './context.js';
import { applyProposal, readContent, type RoundHead } from './document.js';
import { applyEdit } from './editing.js';
import { findPassage } from './passages.js';
import { expandHandles, rosterFor } from './people.js';
import { readPullContent } from './pull/content.js';
import { endOfPostponement, finalPeriodFromNow, ownRemindersFor, periodFor } from './times.js';

export async function answerQuestion(
  context: RoundContext,
  round: RoundHead,
  question: Question,
): Promise<AnswerTo[Question['kind']]> {
  switch (question.kind) {
    case 'period':
      return periodFor(context, round.settings, question);
    case 'reminders':
      return ownRemindersFor(context, round.settings, question);
    case 'final_period':
      return finalPeriodFromNow(context, round.settings);
    case 'postponement':
      return endOfPostponement(context, round.settings, question);
    case 'roster':
      return rosterFor(context, round.settings, question.names);
    case 'people':
      return expandHandles(context, round, question.handles);
    case 'document':
      return (round.document.type === PULL_TYPE ? readPullContent : readContent)(
        context,
        round,
        question,
      );
    case 'passage':
      return findPassage(context, round, question);
    case 'edit':
      return applyEdit(context, round, question);
    case 'revision':
      return applyProposal(context, round, question);
  }
}
