import type { JsonObject } from '../../common/json';
import { objectsOf } from '../wire/json';
import type { Format } from './format';

export function hasTokenNumbers({ input, prompt }: JsonObject): string | undefined {
	if (![input ?? prompt].flat(2).some((item: unknown) => typeof item === 'number'))
		return undefined;
	return 'Text that comes as token numbers cannot be screened. Send it as text (in LangChain for Python, set check_embedding_ctx_length=False).';
}

/** Every provider's embedding requests, and OpenAI's moderations. */
export const embeddings: Format = {
	unscreenable: hasTokenNumbers,
	collect(body, request) {
		for (const holder of [body, ...objectsOf(body.requests), ...objectsOf(body.instances)]) {
			for (const key of ['input', 'inputText', 'texts', 'prompt', 'title', 'content']) {
				request.text(holder, key, 'data');
			}
			for (const content of objectsOf(holder.content)) request.text(content, 'parts', 'data');
		}
	},
};
