import type { Json, JsonObject } from '../../common/json';
import { roleOf, type RequestEditor } from '../request-editor';
import { objectOf, objectsOf, stringOf } from '../wire/json';
import type { Format } from './format';
import { fieldOf, isResult, toolOf, withoutRefusalIds } from './responses-items';
import { ResponsesReply } from './responses-reply';

function collect(body: JsonObject, request: RequestEditor): void {
	const tools = new Map<Json | undefined, string>();
	request.text(body, 'instructions', 'system');
	const variables = objectOf(objectOf(body.prompt).variables);
	for (const name of Object.keys(variables)) request.text(variables, name, 'user');

	for (const item of request.objects(body, 'input')) {
		const field = fieldOf(item);
		if (field) {
			tools.set(item.call_id, toolOf(item));
			if (field === 'arguments') request.callArguments(item, field, toolOf(item));
			else request.value(item, field, 'assistant', toolOf(item));
		} else if (isResult(item)) {
			// A screenshot holds no text.
			if (item.type !== 'computer_call_output')
				request.result(item, 'output', tools.get(item.call_id));
		} else if (item.type !== 'reasoning') {
			request.text(item, 'content', roleOf(item));
			request.text(item, 'reason', 'data');
		}
	}
}

export const responses: Format = {
	collect,

	unscreenable: ({ background }) =>
		background
			? 'A background response is fetched later, where its calls cannot be judged. Switch background mode off.'
			: undefined,

	continues: ({ previous_response_id: previous, conversation }) =>
		stringOf(previous ?? objectOf(conversation).id ?? conversation) || undefined,

	repair(body, owed) {
		const cleaned = withoutRefusalIds(body.input);
		if (!cleaned && !owed.length) return false;
		const { input } = body;
		const items = typeof input === 'string' ? [{ role: 'user', content: input }] : objectsOf(input);
		body.input = [...owed, ...(cleaned ?? items)];
		return true;
	},

	replies: (editor) => new ResponsesReply(editor),
};
