/** Colours, type, controls and the frame around every page. */
export const BASE_STYLES = /* css */ `
:root {
	color-scheme: light dark;
	--page: #f6f7f8; --card: #fff; --sunken: #f3f5f6; --line: #e1e5e8; --edge: #c3cad0;
	--ink: #17212b; --quiet: #5a6672; --accent: #0f766e; --on-accent: #fff;
	--good: #0d7355; --bad: #bd2637; --held: #935800; --warned: #6a44c2;
	--good-fill: #56bfa3; --bad-fill: #e0485a; --held-fill: #f0ac35; --warned-fill: #9877e6;
	--mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', monospace;
}
@media (prefers-color-scheme: dark) {
	:root {
		--page: #0e1317; --card: #161d23; --sunken: #10161b; --line: #27313a; --edge: #44515c;
		--ink: #e5eaee; --quiet: #98a5b1; --accent: #4fd1bd; --on-accent: #06231f;
		--good: #5bd3a8; --bad: #ff8d98; --held: #f2bb5c; --warned: #bba3fa;
		--good-fill: #2f8f78; --bad-fill: #ee6473;
	}
}
.good { --tone: var(--good); --fill: var(--good-fill); }
.bad { --tone: var(--bad); --fill: var(--bad-fill); }
.held { --tone: var(--held); --fill: var(--held-fill); }
.warned { --tone: var(--warned); --fill: var(--warned-fill); }
.plain { --tone: var(--quiet); --fill: var(--edge); }

* { box-sizing: border-box; margin: 0; min-width: 0; }
[hidden] { display: none !important; }
html { scroll-padding: 5rem 0; }
body {
	background: var(--page); color: var(--ink); overflow-wrap: anywhere;
	font: 0.92rem/1.5 -apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Noto Sans', Arial, sans-serif;
}
h1 { font-size: 1.5rem; line-height: 1.25; letter-spacing: -0.015em; }
h2 { font-size: 1rem; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
p a, .banner a { text-decoration: underline; }
code, pre, kbd { font-family: var(--mono); font-size: 0.92em; }
pre { background: var(--sunken); border-radius: 6px; padding: 0.6rem 0.75rem; white-space: pre-wrap; }
time { white-space: nowrap; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.quiet { color: var(--quiet); }
.small { font-size: 0.8rem; }
.text { white-space: pre-wrap; }
.stack { display: flex; flex-direction: column; gap: 1rem; }
.row { display: flex; flex-wrap: wrap; align-items: end; gap: 0.6rem; }
.row > label { flex: 1 1 9rem; }
.spread { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.6rem 1rem; }
.card { background: var(--card); color: inherit; border: 1px solid var(--line); border-radius: 12px; padding: 1.25rem; }

label { display: grid; gap: 0.25rem; font-size: 0.8rem; font-weight: 600; }
input, select, textarea, button, .button {
	font: inherit; font-size: 0.875rem; font-weight: 400; color: var(--ink); background: var(--card);
	border: 1px solid var(--edge); border-radius: 8px; padding: 0.45rem 0.7rem; min-height: 2.35rem;
}
input, select, textarea { width: 100%; }
:is(input, select, textarea):focus-visible { outline-offset: -1px; }
textarea { resize: vertical; }
::placeholder { color: var(--quiet); }
button, .button { display: inline-flex; align-items: center; justify-content: center; flex: none; padding-inline: 1rem; font-weight: 600; white-space: nowrap; cursor: pointer; }
button:hover, .button:hover { background: var(--sunken); text-decoration: none; }
.primary, .primary:hover { background: var(--accent); border-color: var(--accent); color: var(--on-accent); }
.primary:hover { filter: brightness(1.1); }
.danger { color: var(--bad); }
button.link { border: 0; padding: 0; min-height: 0; background: none; color: var(--accent); font: inherit; }
button.link:hover { text-decoration: underline; }

.badge, .banner { background: color-mix(in srgb, var(--fill) 16%, var(--card)); }
.badge { display: inline-block; flex: none; padding: 0.1rem 0.55rem; border-radius: 1rem; color: var(--tone); font-size: 0.75rem; font-weight: 600; white-space: nowrap; }
.banner {
	display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.5rem 1rem;
	padding: 0.65rem 1rem; border: 1px solid color-mix(in srgb, var(--fill) 45%, var(--card)); border-radius: 10px; color: var(--ink);
}
.floating { position: fixed; z-index: 1; top: 1rem; left: 50%; translate: -50%; white-space: nowrap; box-shadow: 0 4px 16px #0003; }
.empty { padding: 3.5rem 1.5rem; border: 1px dashed var(--edge); border-radius: 12px; text-align: center; }
.empty p { max-width: 30rem; margin: 0.35rem auto 0; color: var(--quiet); }
.tabs { display: flex; padding: 3px; border-radius: 10px; background: var(--line); }
.tabs a { padding: 0.35rem 0.9rem; border-radius: 8px; color: var(--ink); text-decoration: none; }
.tabs [aria-current] { background: var(--card); font-weight: 600; }
.pager { display: flex; justify-content: center; gap: 0.6rem; }
.facts { display: flex; flex-wrap: wrap; gap: 0.5rem 2rem; }
.facts dt { color: var(--quiet); font-size: 0.75rem; }

table { width: 100%; border-collapse: collapse; }
th { color: var(--quiet); font-size: 0.75rem; font-weight: 600; text-align: left; }
th, td { padding: 0.6rem 1rem; }
td { border-top: 1px solid var(--line); }
.figure { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.flush { padding: 0; overflow: hidden; }

.brand { display: flex; align-items: center; gap: 0.5rem; color: var(--ink); font-size: 1rem; font-weight: 700; white-space: nowrap; }
.brand:hover { text-decoration: none; }
.alone { display: grid; justify-items: center; gap: 1.5rem; max-width: 32rem; margin: 14vh auto 0; padding: 1rem; }
.alone .card { width: 100%; padding: 1.75rem; }
.shell { display: grid; grid-template-columns: 13.5rem 1fr; min-height: 100vh; }
.shell > main { width: 100%; max-width: 74rem; margin: 0 auto; padding: 2rem; }
.skip { position: fixed; z-index: 2; top: -4rem; left: 1rem; }
.skip:focus { top: 1rem; }
.heading { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.75rem; margin-bottom: 0.25rem; }
.side { position: sticky; top: 0; height: 100vh; display: flex; flex-direction: column; gap: 1.5rem; padding: 2rem 0.75rem 1.25rem; background: var(--card); border-right: 1px solid var(--line); }
.side .brand { padding: 0 0.5rem; }
.sections { display: grid; gap: 2px; }
.sections a { position: relative; display: flex; align-items: center; gap: 0.65rem; padding: 0.5rem 0.75rem; border-radius: 8px; color: var(--quiet); text-decoration: none; }
.sections a:hover { color: var(--ink); }
.sections a[aria-current] { background: color-mix(in srgb, var(--accent) 11%, var(--card)); color: var(--accent); font-weight: 600; }
.sections svg { width: 18px; height: 18px; fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round; }
.count { margin-left: auto; padding: 0 0.45rem; border-radius: 1rem; background: var(--held-fill); color: #2b1a00; font-size: 0.75rem; font-weight: 700; white-space: nowrap; }
.account { display: flex; flex-wrap: wrap; gap: 0.15rem 1rem; margin-top: auto; padding: 0 0.75rem; font-size: 0.8rem; }
.account .name { width: 100%; overflow: hidden; font-weight: 600; text-overflow: ellipsis; white-space: nowrap; }
#shortcuts { margin: auto; box-shadow: 0 12px 48px #0004; }
#shortcuts dl { display: grid; grid-template-columns: auto 1fr; gap: 0.5rem 1.5rem; margin-top: 1rem; }

@media (max-width: 50rem) {
	.shell { display: block; }
	.shell > main { padding: 1.25rem 1rem 5.5rem; }
	.card:not(.flush) { padding: 1rem; }
	.side { position: static; height: auto; flex-direction: row; align-items: center; gap: 0.5rem; padding: 0.6rem 0.5rem; border-right: 0; border-bottom: 1px solid var(--line); }
	.side .brand { flex: none; }
	.account { flex-wrap: nowrap; margin: 0 0 0 auto; }
	.account [popovertarget] { display: none; }
	.sections { position: fixed; z-index: 1; inset: auto 0 0; grid-template-columns: repeat(6, 1fr); padding: 0.3rem; background: var(--card); border-top: 1px solid var(--line); }
	.sections a { flex-direction: column; gap: 0.1rem; padding: 0.45rem 0; font-size: 0.7rem; }
	.count { position: absolute; top: 0; left: 55%; }
	/* Phones zoom in on a field whose text is smaller. */
	input, select, textarea { font-size: 1rem; }
	input, select, button, .button { min-height: 2.6rem; }
	th, td { padding-inline: 0.65rem; }
	.card.row > label { flex-basis: 100%; }
	.wide-only { display: none; }
}
`;
