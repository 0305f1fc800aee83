import { describe, expect, it } from 'vitest';
import {
  agentKey,
  distinctPeople,
  includesPerson,
  type People,
  type Person,
  personKey,
  personNamed,
  samePerson,
} from '../../domain/people.js';

const people: People = { Ann: { aliases: ['Ann Lee', 'alee'] }, bo: { aliases: [] } };
const agents = ['architect'];
const named = (name: string): Person => personNamed(name, people, agents);

describe('personNamed', () => {
  it.each(['Ann', '@ann', ' ANN  LEE ', '@ALee', 'Ａｎｎ'])('finds Ann as "%s"', (name) => {
    expect(named(name)).toEqual({ login: 'Ann', aliases: ['Ann Lee', 'alee'], agent: false });
  });

  it.each(['Cy', 'constructor', 'aisha', 'Ai-Ling'])(
    'keeps the spelling of the stranger %s',
    (login) => {
      expect(named(`@${login}`)).toEqual({ login });
    },
  );

  it.each(['Architect', 'AI-Architect', 'ai_linter', 'AI-Ann'])('knows the agent %s', (login) => {
    expect(named(`@${login}`)).toEqual({ login, agent: true });
  });

  it('never takes a configured person for an agent', () => {
    expect(personNamed('ai-wei', { 'ai-wei': { aliases: [] } }).agent).toBe(false);
    expect(personNamed('bo', people, ['AI-Bo']).agent).toBe(false);
  });
});

describe('samePerson', () => {
  type Case = [why: string, a: Person | string, b: Person | string, same: boolean];
  it.each<Case>([
    ['case and @ do not matter', '@Ann', 'aNN', true],
    ['other logins differ', 'ann', 'anna', false],
    ['an alias names its person', named('ann'), '@ann lee', true],
    ['a renamed account stays', { login: 'ann', id: 1 }, { login: 'lee', id: 1 }, true],
    ['a reused login is someone else', { login: 'ann', id: 1 }, { login: 'ann', id: 2 }, false],
    ['one id alone decides nothing', { login: 'ann', id: 1 }, 'Ann', true],
    ['AI-Ann is not ann', 'AI-Ann', 'ann', false],
    ['the agent AI-Ann is not Ann', named('AI-Ann'), named('ann'), false],
    ['an agent is not its namesake', named('architect'), 'architect', false],
    ['an agent has two spellings', named('architect'), named('AI-Architect'), true],
    ['the prefix names an agent', named('architect'), 'ai_architect', true],
    ['agents differ', named('architect'), named('AI-Linter'), false],
    ['a login may start like an agent', { login: 'ai-wei', id: 3 }, '@AI-Wei', true],
    ['a given name is no agent', 'Ai-Ling', named('AI-Ling'), false],
    ['an account is no agent', { login: 'ai-wei', id: 3 }, named('AI-Wei'), false],
  ])('%s', (_, a, b, same) => {
    expect([samePerson(a, b), samePerson(b, a)]).toEqual([same, same]);
  });
});

describe('lists and maps of people', () => {
  it('finds someone under any of their names', () => {
    expect(includesPerson(['bo', 'ALEE'], named('ann'))).toBe(true);
    expect(includesPerson(['bo', 'AI-Ann'], named('ann'))).toBe(false);
  });

  it('keeps the first spelling of each', () => {
    expect(distinctPeople(['Bo', '@bo', named('ann'), 'alee', 'AI-Bo'])).toEqual([
      'Bo',
      named('ann'),
      'AI-Bo',
    ]);
  });

  it('gives one key to each person and each agent', () => {
    const keys = ['alee', '@ANN', 'AI-Ann', 'architect', 'AI_Architect'].map(named).map(personKey);
    expect(keys).toEqual(['ann', 'ann', 'AI-ann', 'AI-architect', 'AI-architect']);
  });

  it('gives the name that an agent is configured under', () => {
    expect(['AI-Architect', '@architect'].map(agentKey)).toEqual(['architect', 'architect']);
  });
});
