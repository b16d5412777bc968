import { nodeVersionProblem } from '../../src/common/node-version';

test('an old Node.js is named, with the one that is needed', () => {
	expect(nodeVersionProblem('24.16.0')).toMatch(/needs Node\.js 26 .* runs on 24\.16\.0/);
	expect(nodeVersionProblem('26.0.0')).toBeUndefined();
	expect(nodeVersionProblem('100.1.0')).toBeUndefined();
});
