import type { FirewallError } from '../common/errors';
import type { FirewallEvent } from '../policy/event';
import type { Verdict } from '../policy/verdict';
import { Agents } from './agents';
import { BackgroundWork } from './background';
import type { Core } from './core';
import type { Caller } from './judge/case';
import { judgeEvents, type Judge } from './judge/judge';
import { Recorder } from './judge/recorder';
import { Keys } from './keys';
import { Policies } from './policies';
import { Reviews } from './reviews/reviews';
import { Secrets } from './secrets';
import { SettingsCache } from './settings';
import { Trail } from './trail/trail';
import { TrailWriter } from './trail/writer';
import { trialOf, type Trial } from './trial';
import { openWorkspace, type WorkspaceOptions } from './workspace';

export interface FirewallOptions extends WorkspaceOptions {
	/** How long another process's change of policy or keys may go unnoticed. Default: not at all. */
	settingsMaxAgeMs?: number;
}

/** The firewall of one workspace. Its methods throw `FirewallError`, except those that judge. */
export class Firewall {
	readonly trail: Trail;
	readonly reviews: Reviews;
	readonly policies: Policies;
	readonly keys: Keys;
	readonly agents: Agents;
	readonly secrets: Secrets;
	private readonly pipeline: Judge;
	private readonly background: BackgroundWork;

	private constructor(readonly core: Core) {
		const recorder = new Recorder(core);
		this.pipeline = (events, options) =>
			judgeEvents(
				events,
				{
					workspace: core,
					settings: () => core.settings.current(options?.overlay),
					record: (batch) => recorder.record(batch),
				},
				options,
			);
		this.trail = new Trail(core);
		this.reviews = new Reviews(core, this.pipeline, () => this.background.wake());
		this.policies = new Policies(core);
		this.keys = new Keys(core);
		this.agents = new Agents(core, this.trail);
		this.secrets = new Secrets(core);
		this.background = new BackgroundWork(core, this.reviews);
	}

	static async open(options: FirewallOptions): Promise<Firewall> {
		const workspace = await openWorkspace(options);
		const settings = new SettingsCache(workspace, options.settingsMaxAgeMs ?? 0);
		return new Firewall({ ...workspace, settings, trailWriter: new TrailWriter(workspace) });
	}

	/** One verdict for each event, after its record is committed. A failure gives `block`. */
	judge(events: FirewallEvent[], caller?: Caller): Promise<Verdict[]> {
		return this.pipeline(events, caller);
	}

	/** Judges without recording, under the stored policy or under the given text in its place. */
	async trial(policyText?: string): Promise<Trial> {
		return trialOf(this.core, await this.core.settings.current(), policyText);
	}

	/** From now on, this process expires reviews and delivers callbacks. */
	startBackgroundWork(onError?: (error: FirewallError) => void): void {
		this.background.start(onError);
	}

	/** One attempt at all that is due, for a process that is about to end. */
	deliverNow(): Promise<void> {
		return this.background.runOnce();
	}

	async close(): Promise<void> {
		await this.background.stop();
		await this.core.store.close();
	}
}
