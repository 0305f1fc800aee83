import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ANSWER_KEYS, answerSchema } from '../../../domain/participant/answer.js';
import { readJsonReply } from '../../../domain/participant/json-reply.js';

const DRAFT = '{"comment": "draft", "vote": "READY"}';
const FINAL = '{"comment": "final", "vote": "CHANGES"}';
const read = (text) => readJsonReply(text, answerSchema, ANSWER_KEYS);

describe('reading a JSON reply', () => {
  it.each([
    ['bare', FINAL],
    ['a BOM and CRLF', `\uFEFF${FINAL}\r\n`],
    ['prose', `Here {is} my "review": ${FINAL} Thanks!`],
    ['a fence', `\`\`\`json\n${FINAL}\n\`\`\``],
    ['a draft in reasoning', `<think>${DRAFT}</think>\n${FINAL}`],
    ['a fenced draft in reasoning', `<THINKING>\`\`\`json\n${DRAFT}\n\`\`\`</THINKING>${FINAL}`],
    ['reasoning that the template opened', `Maybe ${DRAFT}\n</think>\n${FINAL}`],
    ['half a draft in such reasoning', `Maybe {"comment": "dra\n</think>\n${FINAL}`],
    ['reasoning after it', `${FINAL}<think>${DRAFT}</think>`],
    ['a draft in prose before a fence', `First ${DRAFT}, but:\n\`\`\`json\n${FINAL}\n\`\`\``],
    ['other objects', `{"level": "info"}\n${FINAL}\n{"ms": 3}`],
    ['a repeat', `${FINAL}\n${FINAL}`],
    ['a vote in lower case', '{"comment": "final", "vote": " changes"}'],
  ])('understands %s', (_case, text) => {
    expect(read(text)).toEqual({ output: { comment: 'final', vote: 'CHANGES', findings: [] } });
  });

  it.each([
    ['nothing', '', 'no JSON object'],
    ['only reasoning', `<think>${DRAFT}`, 'no JSON object'],
    ['cut-off JSON', '{"vote": "READY", "comment": "It is', 'cut off'],
    ['a whole object inside cut-off JSON', `{"findings": [${DRAFT}, {"te`, 'cut off'],
    ['a draft before cut-off JSON', `${DRAFT}\n{"comment": "On second th`, 'cut off'],
    ['a draft before JSON cut off in its first key', `${DRAFT}\n{"comm`, 'cut off'],
    ['two answers', `${DRAFT}\n${FINAL}`, 'several different answers'],
    ['an unknown vote', '{"comment": "x", "vote": "MAYBE"}', 'vote: '],
    ['no comment', '{"verdict": "READY"}', 'comment: '],
  ])('refuses %s', (_case, text, problem) => {
    expect(read(text)).toEqual({ problem: expect.stringContaining(problem) });
  });

  it('keeps any comment intact, and takes no vote from a reply cut off anywhere', () => {
    const pieces = fc.constantFrom('<think>', '</think>', '```', '{"', '}', '\\', '"', DRAFT, 'a');
    fc.assert(
      fc.property(fc.array(pieces), fc.nat(), (parts, cut) => {
        const comment = parts.join('');
        const json = JSON.stringify({ vote: 'CHANGES', comment });
        expect(read(`<think>${DRAFT}</think>${json}`)).toMatchObject({ output: { comment } });
        expect(read(json.slice(0, cut % json.length))).toHaveProperty('problem');
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});
