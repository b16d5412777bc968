import { WAIT_NODE_TYPE, type INode, type IRunExecutionData } from 'n8n-workflow';
import { engineOf, type NodeContext } from './engine';
import { savedValue, textReader, type Reader } from './parameters';

export const REVIEW_OUTPUT = 2;

const RESUME_URL_EXPRESSION = /^=\s*\{\{\s*\$execution\.resumeUrl\s*\}\}\s*$/;

export function isReviewConnected(context: NodeContext): boolean {
	return nodesOnReview(context).length > 0;
}

/** The Review Callback URL option, else the resume URL of the Wait that Review leads to. */
export function callbackUrlReader(context: NodeContext): Reader<string | undefined> {
	const option = 'options.reviewCallbackUrl';
	const wait = waitAfterReview(context);
	if (RESUME_URL_EXPRESSION.test(String(savedValue(context, option)))) {
		const url = resumeUrl(context, wait);
		return () => url;
	}
	const read = textReader(context, option, 'Review Callback URL');
	const url = wait && resumeUrl(context, wait);
	return (itemIndex) => read(itemIndex) ?? url;
}

// n8n builds all of an expression's variables to give this one.
const resumeUrls = new WeakMap<IRunExecutionData, string>();

export function resumeUrl(context: NodeContext, wait?: INode): string {
	const url = resumeUrls.getOrInsertComputed(
		engineOf(context).runExecutionData,
		() => context.getWorkflowDataProxy(0).$execution.resumeUrl,
	);
	const { webhookSuffix = '' } = (wait?.parameters.options ?? {}) as { webhookSuffix?: string };
	if (!webhookSuffix) return url;
	const suffix = webhookSuffix.startsWith('=')
		? context.evaluateExpression(webhookSuffix.slice(1), 0)
		: webhookSuffix;
	const withSuffix = new URL(url);
	withSuffix.pathname += `/${String(suffix).replace(/^\/|\/$/g, '')}`;
	return withSuffix.href;
}

function nodesOnReview(context: NodeContext): string[] {
	const { workflow, node } = engineOf(context);
	const connections = workflow.connectionsBySourceNode[node.name]?.main?.[REVIEW_OUTPUT];
	return connections?.map((connection) => connection.node) ?? [];
}

/** The nearest Wait that a webhook call resumes. */
function waitAfterReview(context: NodeContext): INode | undefined {
	const { workflow, node: self } = engineOf(context);
	const reached = new Set(nodesOnReview(context));
	for (const name of reached) {
		const node = workflow.getNode(name);
		if (!node || name === self.name) continue;
		if (node.type === WAIT_NODE_TYPE && node.parameters.resume === 'webhook' && !node.disabled) {
			return node;
		}
		for (const connection of workflow.connectionsBySourceNode[name]?.main?.flat() ?? []) {
			if (connection) reached.add(connection.node);
		}
	}
	return undefined;
}
