/** What is particular to single pages. */
export const PAGE_STYLES = /* css */ `
.review > header { display: flex; align-items: baseline; gap: 0.6rem; }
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

@media (max-width: 50rem) {
	.decision > :is(button, .button) { flex: 1 1 auto; }
	.content dl { grid-template-columns: 1fr; row-gap: 0; }
	.content dd + dt { margin-top: 0.4rem; }
}
`;
