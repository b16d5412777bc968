import type { PolicyVersion } from '../../../firewall/policies';
import { EXAMPLE_POLICY } from '../../../policy/example';
import type { VerdictChange } from '../../../firewall/tuning';
import { Banner, counted, number, Outcome, TextArea } from './parts';
import { outlineOf, RecordTime, subjectOf } from './records';
import { When } from './time';
import type { JSX } from './visit';

const CHANGES_LISTED = 50;

const EXAMPLE = `# Empty means the built-in rules. For example:\n${EXAMPLE_POLICY}`;

export interface PreviewResult {
	/** Of the text that was previewed. */
	digest: string;
	tried: number;
	changes: VerdictChange[];
}

export function Editor({ text }: { text: string }): JSX.Element {
	return (
		<div class="editor">
			<pre aria-hidden="true" />
			<TextArea name="text" text={text} aria-label="Policy" placeholder={EXAMPLE} wrap="off" />
		</div>
	);
}

/** Each "line N" in the message leads to that line. */
export function Problems({ message }: { message: string }): JSX.Element {
	return (
		<Banner tone="bad">
			<span>
				{message.split(/\bline (\d+)(?=:)/).map((part, index) =>
					index % 2 ? (
						<button type="button" class="link" data-line={part}>
							line {part}
						</button>
					) : (
						part
					),
				)}
			</span>
		</Banner>
	);
}

export function Conflict({ newest }: { newest: PolicyVersion }): JSX.Element {
	const { version, author, createdAt, text } = newest;
	return (
		<Banner tone="bad">
			<span>
				<strong>Your text was not applied.</strong> While you were editing, {author} applied version{' '}
				{version} (<When time={createdAt} />
				), shown here. Copy what you want to keep into your text below.
			</span>
			<pre class="newer">{text}</pre>
			<button name="merged" value={version}>
				I have merged version {version}
			</button>
		</Banner>
	);
}

export function Preview(props: PreviewResult & { unchanged: boolean }): JSX.Element {
	const { digest, tried, changes, unchanged } = props;
	const loosened = changes.filter(({ after }) => after === 'allow').length;
	const effect = tried
		? `It changes ${changes.length ? number(changes.length) : 'none'} of ${counted(tried, 'recent verdict')}.`
		: 'There are no recent events to try it on.';
	if (unchanged) return <Banner tone="plain">This is the text that is in force.</Banner>;
	return (
		<div id="preview" class="card flush" tabindex={-1} autofocus>
			<div class="spread" role="status">
				<p>
					<strong>The policy is valid.</strong> {effect}
					{loosened > 0 && ` ${number(loosened)} that it stops now would pass.`}
				</p>
				<button class="primary" name="apply" value={digest}>
					Apply
				</button>
			</div>
			<ul class="changes">
				{changes.slice(0, CHANGES_LISTED).map(({ record, before, after, rule }) => (
					<li>
						<span>
							<Outcome of={before} /> → <Outcome of={after} />
						</span>
						<div>
							{subjectOf(record)} <code class="quiet">{rule}</code>
							<small>
								<RecordTime record={record} />
								{[record.agent, outlineOf(record)].map((part) => part && ` · ${part}`)}
							</small>
						</div>
					</li>
				))}
				{changes.length > CHANGES_LISTED && (
					<li class="quiet">And {number(changes.length - CHANGES_LISTED)} more.</li>
				)}
			</ul>
		</div>
	);
}
