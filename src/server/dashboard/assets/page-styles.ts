/** What is particular to single pages. */
export const PAGE_STYLES = /* css */ `
.titled { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.2rem 0.6rem; }
.review > header > :last-child { flex: none; margin-left: auto; }
.review h2 a { color: inherit; }
.review > footer, .decision { padding-top: 1rem; border-top: 1px solid var(--line); }
.review blockquote { margin-top: 0.4rem; padding-left: 0.75rem; border-left: 3px solid var(--line); }
.decision { display: flex; flex-wrap: wrap; align-items: start; gap: 0.6rem; }
.decision textarea { flex: 1 1 20rem; width: auto; field-sizing: content; resize: none; }
.findings { display: grid; gap: 0.6rem; padding: 0; list-style: none; }
.findings li { padding-left: 0.75rem; border-left: 3px solid var(--fill); }
/* Stacked accents must not spill over the buttons. */
.content { padding: 0.75rem 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--sunken); overflow: hidden; }
.content dl { display: grid; grid-template-columns: fit-content(30%) 1fr; align-items: baseline; gap: 0.3rem 1.25rem; }
.content dl dl { padding-left: 0.75rem; border-left: 1px solid var(--edge); column-gap: 0.75rem; }
.content dt { color: var(--quiet); font-size: 0.8rem; }
.content .text { font-family: var(--mono); font-size: 0.825rem; }
.literal { color: var(--warned); }
mark { margin: 0 1px; padding: 0 0.3em; border: 1px dashed var(--bad); border-radius: 4px; background: color-mix(in srgb, var(--bad-fill) 14%, var(--card)); color: var(--bad); font: 0.9em var(--mono); unicode-bidi: isolate; }

.tiles { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1rem; }
.tiles a { display: grid; padding: 1rem 1.25rem; text-decoration: none; }
.tiles a:hover { border-color: var(--edge); }
.tiles strong { font-size: 1.7rem; line-height: 1.3; letter-spacing: -0.02em; white-space: nowrap; }
.dot::before { content: ''; display: inline-block; width: 0.6em; height: 0.6em; margin-right: 0.45em; border-radius: 50%; background: var(--fill); }
.chart > svg { display: block; width: calc(100% - 2.75rem); margin: 0.5rem 0 0 2.25rem; overflow: visible; }
.chart line { stroke: var(--line); shape-rendering: crispEdges; }
.chart text { fill: var(--quiet); font-size: 0.7rem; }
.chart rect { fill: var(--fill, transparent); }
.bar:hover .slot { fill: color-mix(in srgb, var(--ink) 7%, transparent); }
.halves { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }
.ranking { display: grid; gap: 0.5rem; padding: 0; }
.ranking li { display: grid; grid-template-columns: 1fr 32% 3.75rem; align-items: center; gap: 0.75rem; }
.ranking svg { width: 100%; height: 8px; fill: var(--accent); opacity: 0.55; }

small { display: block; color: var(--quiet); font-size: 0.78rem; }
.records { font-size: 0.85rem; }
.records :is(th, td) { padding: 0.55rem 0.6rem; vertical-align: baseline; }
.records :is(th, td):first-child { padding-left: 1rem; }
.records td:nth-child(3) { width: 34%; }
.records td:nth-child(n + 4) a { color: var(--quiet); }
.records tbody tr:is(:hover, :focus-within) { background: var(--sunken); }
:is(.records, .steps) time { color: var(--quiet); font-size: 0.8rem; font-variant-numeric: tabular-nums; }
.steps > li { display: grid; grid-template-columns: 7rem 5rem 1fr; align-items: baseline; gap: 0.25rem 0.75rem; padding: 0.75rem 1.25rem; }
.steps > li + li, .changes li { border-top: 1px solid var(--line); }
.steps > li > .badge { justify-self: start; }
.steps .stack { gap: 0.6rem; }
.steps small { font-family: var(--mono); }
.exception { padding: 0.6rem 0.85rem; border: 1px solid var(--line); border-radius: 8px; background: var(--sunken); }
.exception summary { width: fit-content; color: var(--accent); cursor: pointer; }
.exception details .offer { margin-top: 0.5rem; }
.offer { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 1rem; }
.offer span { flex: 1 1 16rem; }
.listing td:first-child { font-weight: 600; }
.listing td:last-child { text-align: right; }
.listing td { height: 3.5rem; padding-block: 0.4rem; }
#new-key, .code { font-family: var(--mono); }

.workbench { display: grid; grid-template-columns: 1fr 22rem; align-items: start; gap: 1rem; }
.editor { display: grid; grid-template-columns: 3rem 1fr; border: 1px solid var(--edge); border-radius: 12px; background: var(--card); overflow: hidden; }
.editor:focus-within { outline: 2px solid var(--accent); outline-offset: -1px; }
.editor > * { padding: 0.75rem; border: 0; border-radius: 0; outline: 0; font: 0.825rem/1.35rem var(--mono); }
.editor pre { height: 0; min-height: 100%; padding: 0.75rem 0.5rem 2rem 0; color: var(--quiet); text-align: right; white-space: pre; overflow: hidden; }
.editor textarea { height: 25rem; tab-size: 2; }
.editor ::placeholder { font-style: italic; opacity: 0.75; }
.newer { width: 100%; max-height: 14rem; overflow: auto; }
[data-line] { text-decoration: underline; }
#try { gap: 0.75rem; }
#try > label[for] { margin-bottom: -0.5rem; }
#preview { outline: 0; }
#preview > .spread { flex-wrap: nowrap; padding: 1rem; }
.changes { padding: 0; }
.changes li { display: flex; flex-wrap: wrap; gap: 0.25rem 1rem; padding: 0.6rem 1rem; }
.changes li > span { width: 10rem; white-space: nowrap; }
.changes li > div { flex: 1 1 14rem; }

@media (max-width: 68rem) {
	.workbench, .halves { grid-template-columns: 1fr; }
}
@media (max-width: 50rem) {
	.tiles { grid-template-columns: 1fr 1fr; }
	.filters > label { flex-basis: 40%; }
	.filters > :is(button, .button) { flex: 1 0 40%; }
	:is(.records, .listing) thead { display: none; }
	:is(.records, .listing) tr { display: flex; flex-wrap: wrap; align-items: center; gap: 0.2rem 0.6rem; padding: 0.7rem 1rem; }
	:is(.records, .listing) tr + tr { border-top: 1px solid var(--line); }
	.card :is(.records, .listing) td { height: auto; padding: 0; border: 0; }
	.records td:nth-child(2), .listing td:last-child { margin-left: auto; }
	.records td:nth-child(3), .listing td:first-child { width: 100%; }
	.records td:empty { display: none; }
	.steps > li { grid-template-columns: 1fr auto; padding-inline: 1rem; }
	.steps > li > .stack { grid-column: 1 / -1; }
	.decision > :is(button, .button) { flex: 1 1 auto; }
	.review > header h2 { order: 1; width: 100%; }
	.content .fields { grid-template-columns: 1fr; row-gap: 0; }
	.fields > dd + dt { margin-top: 0.4rem; }
}
`;
