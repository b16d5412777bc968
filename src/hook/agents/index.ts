import type { Adapter } from '../adapter';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import type { AgentName } from './names';

export const ADAPTERS: Record<AgentName, Adapter> = { claude, codex, cursor, gemini, copilot };
