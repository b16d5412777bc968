export const AGENT_NAMES = ['claude', 'codex', 'cursor', 'gemini', 'copilot'] as const;

export type AgentName = (typeof AGENT_NAMES)[number];

export const isAgentName = (name: string | undefined): name is AgentName =>
	AGENT_NAMES.includes(name as AgentName);
