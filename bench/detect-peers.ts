import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';

/** Whether secretlint, with its recommended rules, reports anything. */
export async function secretlintFlags(content: string): Promise<boolean> {
	const { messages } = await lintSource({
		source: { content, filePath: 'text.txt', contentType: 'text' },
		options: {
			config: { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] },
			noPhysicFilePath: true,
		},
	});
	return messages.length > 0;
}
