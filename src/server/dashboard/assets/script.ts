/** Comforts only: every page works without it. */
export const SCRIPT = /* js */ String.raw`'use strict';
const POLL_MS = 5000;
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

const zone = one('[name=timeZone]');
if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

addEventListener('submit', (event) => {
	const form = event.target;
	if (form.method !== 'post') return;
	const question = form.dataset.confirm;
	const doubleClick = event.timeStamp - form.sentAt < 600;
	if (doubleClick || (question && !confirm(question))) event.preventDefault();
	else form.sentAt = event.timeStamp;
});

// After a decision the next review slides under the pointer, where a second click would land.
addEventListener('click', (event) => {
	if (event.detail > 1 && event.target.closest('.decision button')) event.preventDefault();
});

addEventListener('change', ({ target }) => {
	if (target.matches('.filters select')) target.form.requestSubmit();
});

function step(by) {
	const stops = all('[data-stop]');
	const at = stops.indexOf(document.activeElement.closest('[data-stop]'));
	stops[Math.max(0, at + by)]?.focus();
}

let lastKey;
addEventListener('keydown', (event) => {
	const { key, target } = event;
	const usual = one('[data-default]', target.closest('section') ?? target);
	if (key === 'Enter' && usual && (event.ctrlKey || event.metaKey || target.matches('input'))) {
		event.preventDefault();
		return usual.click();
	}
	if (target.matches('input, textarea, select')) {
		if (key === 'Escape') (target.closest('[data-stop]') ?? target).focus(), target.blur();
		return;
	}
	if (event.ctrlKey || event.metaKey || event.altKey) return;
	const going = lastKey === 'g';
	lastKey = key;
	const named = (attribute) => '[' + attribute + '="' + CSS.escape(key) + '"]';
	if (going) one(named('data-go'))?.click();
	else if (key === 'j' || key === 'k') step(key === 'j' ? 1 : -1);
	else if (key === '?') one('#shortcuts')?.togglePopover();
	else {
		const review = target.closest('.review') ?? document;
		const control = one(named('data-key'), review);
		if (!control) return;
		event.preventDefault();
		control.focus();
	}
});

const count = one('[data-pending]');
async function followQueue() {
	if (document.hidden) return;
	const reply = await fetch('./pending', { redirect: 'manual' }).catch(() => undefined);
	if (!reply?.ok) return;
	const pending = await reply.json();
	count.textContent = pending.toLocaleString('en-US');
	count.hidden = !pending;
	const offer = one('[data-queue-changed]');
	if (!offer || pending === Number(count.dataset.pending)) return;
	// A queue that moved by itself could put another Approve button under the pointer.
	if (one('.review')) offer.hidden = false;
	else location.reload();
}
if (count) {
	setInterval(followQueue, POLL_MS);
	document.addEventListener('visibilitychange', followQueue);
}

for (const button of all('[data-copy]')) {
	button.addEventListener('click', () => {
		one(button.dataset.copy).select();
		// The newer clipboard interface is missing over plain HTTP.
		if (document.execCommand('copy')) button.textContent = 'Copied';
	});
}

const editor = one('.editor textarea');
if (editor) {
	const gutter = one('.editor pre');
	const lines = () => editor.value.split('\n');
	const follow = () => (gutter.scrollTop = editor.scrollTop);
	const number = () => {
		gutter.textContent = lines().map((_, index) => index + 1).join('\n');
		follow();
	};
	number();
	editor.addEventListener('scroll', follow);
	editor.addEventListener('input', () => {
		number();
		// What was checked is no longer what stands in the editor.
		one('#preview')?.remove();
		one('[data-default]').classList.add('primary');
	});
	for (const button of all('[data-line]')) {
		button.addEventListener('click', () => {
			const index = button.dataset.line - 1;
			const start = lines().slice(0, index).join('\n').length + Math.sign(index);
			editor.focus();
			editor.setSelectionRange(start, start + (lines()[index] ?? '').length);
			editor.scrollTop = (index - 3) * parseFloat(getComputedStyle(editor).lineHeight);
		});
	}
}
`;
