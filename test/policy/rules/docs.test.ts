import { readFileSync } from 'node:fs';
import { RULES_PAGE, rulesPage } from '../../../scripts/docs/rules-page';

test('docs/rules.md is current: if not, run "npm run docs:rules"', () => {
	expect(readFileSync(RULES_PAGE, 'utf8').replaceAll('\r\n', '\n')).toBe(rulesPage());
});
