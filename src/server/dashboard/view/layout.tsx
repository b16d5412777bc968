import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import { assetLink } from '../assets';
import { link, type Visit } from '../context';
import { takeNotice } from '../notice';
import { Banner, Form, number } from './parts';
import { When } from './time';
import { VisitContext, type JSX } from './visit';

const SECTIONS = {
	Overview: { page: '', icon: 'M4 20V11M10 20V4M16 20v-6M21 20H3' },
	Reviews: { page: 'reviews', icon: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5' },
	Trail: { page: 'trail', icon: 'M9 6h12M9 12h12M9 18h12M4 6h.5M4 12h.5M4 18h.5' },
	Agents: { page: 'agents', icon: 'M5 8h14v11H5zM12 8V4M9.5 13v1M14.5 13v1M2 13v2M22 13v2' },
	Policy: { page: 'policy', icon: 'M6 3h8l5 5v13H6zM14 3v5h5M10 13h5M10 17h5' },
	Keys: { page: 'keys', icon: 'M12 16a4 4 0 1 1-8 0 4 4 0 0 1 8 0M11 13l9-9M16 8l3 3' },
};

const SHORTCUTS = {
	'g then o, r, t, a, p, k': 'Go to the page with that initial',
	'j, k': 'Next or previous review or record',
	'n, a, r': "Move to a review's note, Approve or Reject; Enter then decides",
	'/': 'Move to the filters',
	'Ctrl+Enter': 'Check the policy, or try the event',
	'?': 'Show this list',
};

export interface Page {
	section: keyof typeof SECTIONS;
	/** Default: the section's name. */
	title?: string;
	lead?: Child;
	/** Stands beside the title. */
	tools?: Child;
}

function renderDocument(c: Visit, title: string, body: Child): Response | Promise<Response> {
	return c.html(
		<VisitContext.Provider value={c}>
			{raw('<!doctype html>')}
			<html lang="en">
				<head>
					<meta charset="utf-8" />
					<meta name="viewport" content="width=device-width, initial-scale=1" />
					<title>{`${title} · A2A Firewall`}</title>
					<link rel="icon" href={assetLink('logo.svg')} />
					<link rel="stylesheet" href={assetLink('dashboard.css')} />
					<script src={assetLink('dashboard.js')} defer />
				</head>
				<body>{body}</body>
			</html>
		</VisitContext.Provider>,
	);
}

function Brand(): JSX.Element {
	return (
		<a class="brand" href="./">
			<img src={assetLink('logo.svg')} alt="" width="28" height="28" />
			A2A Firewall
		</a>
	);
}

/** A page for someone who may not be signed in. */
export function renderAlone(c: Visit, title: string, body: Child): Response | Promise<Response> {
	return renderDocument(
		c,
		title,
		<main class="alone">
			<Brand />
			<div class="card stack">
				<h1>{title}</h1>
				{body}
			</div>
		</main>,
	);
}

export async function render(c: Visit, page: Page, body: Child): Promise<Response> {
	const { firewall, viewer } = c.var;
	const { section, title = section, lead, tools } = page;
	const [pending, policy] = await Promise.all([
		firewall.reviews.countPending(),
		firewall.policies.current(),
	]);
	const notice = takeNotice(c);
	return renderDocument(
		c,
		title,
		<div class="shell">
			<a class="skip button" href="#main">
				Skip to the content
			</a>
			<header class="side">
				<Brand />
				<Sections current={section} pending={pending} />
				<Form action="sign-out" class="account">
					<span class="name" title="The key that you signed in with">
						{viewer.name}
					</span>
					<button type="button" class="link" popovertarget="shortcuts">
						Shortcuts
					</button>
					<button class="link">Sign out</button>
				</Form>
			</header>
			<main id="main" class="stack">
				<Relaxation mode={policy.mode} pausedUntil={policy.pausedUntil} />
				<div class="heading">
					<div>
						<h1>{title}</h1>
						{lead && <p class="quiet">{lead}</p>}
					</div>
					{tools}
				</div>
				{notice && <Banner tone={notice.tone}>{notice.text}</Banner>}
				{body}
			</main>
			<Shortcuts />
		</div>,
	);
}

function Sections({ current, pending }: { current: string; pending: number }): JSX.Element {
	return (
		<nav class="sections" aria-label="Sections">
			{Object.entries(SECTIONS).map(([name, { page, icon }]) => (
				<a
					href={link(page)}
					data-go={name[0].toLowerCase()}
					aria-current={name === current ? 'page' : undefined}
				>
					<svg viewBox="0 0 24 24" aria-hidden="true">
						<path d={icon} />
					</svg>
					{name}
					{name === 'Reviews' && (
						<span class="count" data-pending={pending} hidden={!pending}>
							{number(pending)}
						</span>
					)}
				</a>
			))}
		</nav>
	);
}

/** On every page, because a firewall that stops nothing must not look like one that does. */
function Relaxation({ mode, pausedUntil }: { mode: string; pausedUntil?: number }): JSX.Element {
	if (pausedUntil)
		return (
			<Banner tone="warned">
				<span>
					<strong>Paused.</strong> The policy records what it would stop, and lets it pass. The
					pause ends <When time={pausedUntil} />.
				</span>
				<Form action="resume">
					<button>Resume now</button>
				</Form>
			</Banner>
		);
	if (mode !== 'observe') return <></>;
	return (
		<Banner tone="warned">
			<span>
				<strong>Observe mode.</strong> The <a href={link('policy')}>policy</a> records what it would
				stop, and lets it pass.
			</span>
		</Banner>
	);
}

function Shortcuts(): JSX.Element {
	return (
		<div id="shortcuts" class="card" popover="auto">
			<h2>Keyboard shortcuts</h2>
			<dl>
				{Object.entries(SHORTCUTS).map(([keys, effect]) => (
					<>
						<dt>
							<kbd>{keys}</kbd>
						</dt>
						<dd>{effect}</dd>
					</>
				))}
			</dl>
		</div>
	);
}
