import {
	WAIT_INDEFINITELY,
	type AssignmentCollectionValue,
	type IDataObject,
	type IExecuteFunctions,
	type INodeExecutionData,
	type INodeType,
} from 'n8n-workflow';

type Step = (context: IExecuteFunctions) => INodeExecutionData[] | Promise<INodeExecutionData[]>;

/** A node with one output, whose parameters are kept as they were saved. */
export function standIn(name: string, parameters: string[], step: Step): INodeType {
	return {
		description: {
			name,
			displayName: name,
			description: name,
			group: ['transform'],
			version: 1,
			defaults: {},
			inputs: ['main'],
			outputs: ['main'],
			properties: parameters.map((key) => ({
				name: key,
				displayName: key,
				type: 'json',
				default: '',
			})),
		},
		async execute() {
			return [await step(this)];
		},
	};
}

const passOn: Step = (context) => context.getInputData();

const wait: Step = async (context) => {
	await context.putExecutionToWait(WAIT_INDEFINITELY);
	return context.getInputData();
};

const set: Step = (context) =>
	context.getInputData().map(({ json }, item) => {
		const read = (name: string) => context.getNodeParameter(name, item);
		const fields =
			read('mode') === 'raw'
				? JSON.parse(read('jsonOutput') as string)
				: Object.fromEntries(
						(read('assignments') as AssignmentCollectionValue).assignments.map((field) => [
							field.name,
							field.value,
						]),
					);
		return {
			json: { ...(read('includeOtherFields') ? json : {}), ...fields },
			pairedItem: { item },
		};
	});

const splitOut: Step = (context) =>
	context.getInputData().flatMap((_, item) => {
		const field = context.getNodeParameter('fieldToSplitOut', item);
		const rows = context.evaluateExpression(`{{ $json.${field} }}`, item) as IDataObject[];
		return rows.map((json) => ({ json, pairedItem: { item } }));
	});

/**
 * The engine is n8n's own, but its standard nodes are a far larger download. These few stand in
 * for them; `npm run test:e2e` runs the same workflows with the real ones.
 */
export const STAND_INS: Record<string, INodeType> = Object.fromEntries(
	[
		standIn('manualTrigger', [], passOn),
		standIn('noOp', [], passOn),
		standIn('stickyNote', [], passOn),
		standIn('wait', ['resume', 'options'], wait),
		standIn('set', ['mode', 'jsonOutput', 'assignments', 'includeOtherFields'], set),
		standIn('splitOut', ['fieldToSplitOut'], splitOut),
	].map((type) => [`n8n-nodes-base.${type.description.name}`, type]),
);
