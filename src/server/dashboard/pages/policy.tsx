import { Hono } from 'hono';
import { FirewallError } from '../../../common/errors';
import type { PolicyVersion } from '../../../firewall/policies';
import { previewPolicy } from '../../../firewall/tuning';
import { field, link, query, wholeNumber, type DashboardEnv, type Visit } from '../context';
import { change } from '../notice';
import { render } from '../view/layout';
import { Banner, Form } from '../view/parts';
import { Conflict, Editor, Preview, Problems, type PreviewResult } from '../view/policy-editor';
import { When } from '../view/time';
import { TryEvent, tryEvent, type Tried } from '../view/try-event';

/** What stands in the editor, and what became of it. */
interface Draft {
	text: string;
	basedOn: number;
	/** The earlier version that the text comes from. */
	loaded?: number;
	problem?: string;
	preview?: PreviewResult;
	tried?: Tried;
}

export const policyPages = new Hono<DashboardEnv>()
	.get('/policy', async (c) => {
		const { policies } = c.var.firewall;
		const newest = await policies.show();
		const { text, version } = await policies.show(wholeNumber(query(c, 'version')));
		const loaded = version === newest.version ? undefined : version;
		return policyPage(c, newest, { text, basedOn: newest.version, loaded });
	})
	.post('/policy', submitDraft)
	.post('/pause', (c) =>
		change(c, async () => {
			await c.var.firewall.policies.pause(c.var.viewer.name);
			return 'The policy is paused for 24 hours.';
		}),
	)
	.post('/resume', (c) =>
		change(c, async () => {
			await c.var.firewall.policies.resume(c.var.viewer.name);
			return 'The pause is over.';
		}),
	);

/** Every answer but success shows the editor again, so that no typing is lost. */
async function submitDraft(c: Visit): Promise<Response> {
	const { firewall, viewer } = c.var;
	const text = field(c, 'text');
	const draft: Draft = {
		text,
		basedOn: wholeNumber(field(c, 'merged') || field(c, 'basedOn')) ?? 0,
	};
	const digest = firewall.core.keyring.digest('previewed', text);
	try {
		if (field(c, 'try')) draft.tried = await tryEvent(c, await firewall.trial(text));
		// Only the very text that was previewed is applied.
		else if (field(c, 'apply') === digest) {
			const version = await firewall.policies.apply(text, viewer.name, draft.basedOn);
			return await change(c, async () => `Policy version ${version} is in force.`, link('policy'));
		} else draft.preview = { digest, ...(await previewPolicy(firewall, text)) };
	} catch (error) {
		if (!(error instanceof FirewallError)) throw error;
		c.var.onError(error);
		c.status(error.code === 'conflict' ? 409 : 422);
		if (error.code !== 'conflict') draft.problem = error.message;
	}
	return policyPage(c, await firewall.policies.show(), draft);
}

async function policyPage(c: Visit, newest: PolicyVersion, draft: Draft): Promise<Response> {
	const { mode, pausedUntil } = await c.var.firewall.policies.current();
	const { text, basedOn, loaded, problem, preview, tried } = draft;
	const overtaken = basedOn !== newest.version;
	const earlier = (loaded ?? newest.version) - 1;
	return render(
		c,
		{
			section: 'Policy',
			lead: newest.version ? (
				<>
					Version {newest.version}, in {mode} mode, applied by {newest.author}{' '}
					<When time={newest.createdAt} />.
				</>
			) : (
				'No policy of your own yet: the built-in rules apply, in enforce mode.'
			),
			tools: !pausedUntil && (
				<Form action="pause" confirm="Let all that the policy would stop pass, for 24 hours?">
					<button>Pause enforcing for 24 hours</button>
				</Form>
			),
		},
		<Form action="policy" values={{ basedOn }} class="workbench">
			<section class="stack">
				{loaded && (
					<Banner tone="plain">
						<span>This is version {loaded}. To go back to it, check and apply it.</span>
						<a href={link('policy')}>Show the version in force</a>
					</Banner>
				)}
				{problem && <Problems message={problem} />}
				{overtaken && <Conflict newest={newest} />}
				<Editor text={text} />
				<div class="spread">
					<button class={preview ? undefined : 'primary'} data-default>
						Check changes
					</button>
					<span class="quiet small">
						{earlier > 0 && (
							<a href={link('policy', { version: earlier })}>Load version {earlier}</a>
						)}
					</span>
				</div>
				{preview && !overtaken && <Preview {...preview} unchanged={text === newest.text} />}
			</section>
			<TryEvent tried={tried} />
		</Form>,
	);
}
