import type { Child, PropsWithChildren } from 'hono/jsx';
import { currentLink, link } from '../context';
import { useVisit, type JSX } from './visit';

export type Tone = 'good' | 'bad' | 'held' | 'warned' | 'plain';

/** The words and colours of verdicts and of reviews' outcomes. */
export const OUTCOMES: Record<string, { label: string; tone: Tone }> = {
	allow: { label: 'Allowed', tone: 'good' },
	block: { label: 'Blocked', tone: 'bad' },
	review: { label: 'Held', tone: 'held' },
	warned: { label: 'Warned', tone: 'warned' },
	pending: { label: 'Pending', tone: 'held' },
	approved: { label: 'Approved', tone: 'good' },
	rejected: { label: 'Rejected', tone: 'bad' },
	expired: { label: 'Expired', tone: 'plain' },
	altered: { label: 'Altered', tone: 'bad' },
};

const numbers = new Intl.NumberFormat('en-US');

export const number = (value: number): string => numbers.format(value);

export function counted(count: number, noun: string): string {
	return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `tool_call` as "Tool call". */
export function spelled(name: string): string {
	return name.charAt(0).toUpperCase() + name.slice(1).replace(/[_-]/g, ' ');
}

export function Badge({ tone, children }: PropsWithChildren<{ tone: Tone }>): JSX.Element {
	return <span class={`badge ${tone}`}>{children}</span>;
}

export function Outcome({ of }: { of: string }): JSX.Element {
	const { label, tone } = OUTCOMES[of] ?? { label: 'Change', tone: 'plain' };
	return <Badge tone={tone}>{label}</Badge>;
}

export function Banner({ tone, children }: PropsWithChildren<{ tone: Tone }>): JSX.Element {
	return (
		<div class={`banner ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
			{children}
		</div>
	);
}

export function Empty({ title, children }: PropsWithChildren<{ title: string }>): JSX.Element {
	return (
		<div class="empty">
			<h2>{title}</h2>
			<p>{children}</p>
		</div>
	);
}

interface FormProps {
	action: string;
	values?: Record<string, string | number>;
	class?: string;
	/** A question that the browser asks before it sends the form. */
	confirm?: string;
}

/** Every change goes through one of these. */
export function Form(props: PropsWithChildren<FormProps>): JSX.Element {
	const c = useVisit();
	const values = { token: c.var.viewer.formToken, back: currentLink(c), ...props.values };
	return (
		<form
			method="post"
			action={link(props.action)}
			class={props.class}
			data-confirm={props.confirm}
		>
			{Object.entries(values).map(([name, value]) => (
				<input type="hidden" name={name} value={value} />
			))}
			{props.children}
		</form>
	);
}

export function Tabs({
	tabs,
}: {
	tabs: { label: string; href: string; current: boolean }[];
}): JSX.Element {
	return (
		<nav class="tabs" aria-label="Views">
			{tabs.map(({ label, href, current }) => (
				<a href={href} aria-current={current ? 'true' : undefined}>
					{label}
				</a>
			))}
		</nav>
	);
}

/** Leaves out the links that lead nowhere. */
export function Pager({ links }: { links: Record<string, string | false> }): JSX.Element {
	const shown = Object.entries(links).filter((entry): entry is [string, string] => !!entry[1]);
	return (
		<nav class="pager" aria-label="Pages" hidden={!shown.length}>
			{shown.map(([label, href]) => (
				<a class="button" href={href}>
					{label}
				</a>
			))}
		</nav>
	);
}

/** Leaves out the facts that are empty. */
export function Facts({ facts }: { facts: Record<string, Child> }): JSX.Element {
	return (
		<dl class="facts">
			{Object.entries(facts)
				.filter(([, value]) => value)
				.map(([name, value]) => (
					<div>
						<dt>{name}</dt>
						<dd>{value}</dd>
					</div>
				))}
		</dl>
	);
}

export const agentLink = (agent: string): Child =>
	agent && <a href={link('trail', { agent })}>{agent}</a>;

export const sessionLink = (name: string): Child =>
	name && <a href={link('session', { name })}>{name}</a>;

interface SelectProps {
	label: string;
	name: string;
	/** Pairs of value and label. */
	options: string[][];
	chosen?: string;
}

export function Select({ label, name, options, chosen }: SelectProps): JSX.Element {
	return (
		<label>
			{label}
			<select name={name}>
				{options.map(([value, text]) => (
					<option value={value} selected={value === chosen}>
						{text}
					</option>
				))}
			</select>
		</label>
	);
}

/** For code. Browsers drop one line break at its start, so it is given one to drop. */
export function TextArea({
	text,
	...attributes
}: { text: string } & JSX.IntrinsicElements['textarea']): JSX.Element {
	return (
		<textarea class="code" spellcheck={false} autocapitalize="none" {...attributes}>
			{`\n${text}`}
		</textarea>
	);
}

export function Table(
	props: PropsWithChildren<{ class: string; headings: string[] }>,
): JSX.Element {
	return (
		<div class="card flush">
			<table class={props.class}>
				<thead>
					<tr>
						{props.headings.map((heading) => (
							<th>{heading}</th>
						))}
					</tr>
				</thead>
				<tbody>{props.children}</tbody>
			</table>
		</div>
	);
}
