import { answerSchema } from '../../domain/participant/answer.js';
import { withoutReasoning } from '../../domain/participant/json-reply.js';
import type { ModelPersona } from '../../domain/participant/prompt-text.js';
import { personaPrompt, qualify } from '../../domain/participant/prompt.js';
import { markUnverifiedQuotes, replyFrom } from '../../domain/participant/reply.js';
import type { Model } from '../models/model.js';
import type { Participant } from './participant.js';

/** `agents` are all the configured names, which the persona must not learn from its peers' text. */
export function modelParticipant(
  persona: ModelPersona,
  model: Model,
  agents: readonly string[],
): Participant {
  const { name } = persona;
  return {
    name,
    kind: 'model',
    async review(review, signal) {
      const prompt = personaPrompt(persona, agents, review, model.promptTokens(answerSchema));
      const { output, tokens } = await model.generate({
        system: prompt.system,
        prompt: prompt.prompt,
        schema: answerSchema,
        signal,
      });
      const comment = markUnverifiedQuotes(withoutReasoning(output.comment), review);
      const { answer, notices } = qualify({ ...output, comment }, prompt);
      return replyFrom(answer, { name, review, notices, tokens });
    },
  };
}
