import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Firewall } from '../firewall/firewall';
import type { Verdict } from '../policy/verdict';

/** Counts only: no label holds a name or any content, so the page needs no key. */
export class Metrics {
	private readonly registry = new Registry();
	private hasProcessMetrics = false;

	private readonly requests = new Histogram({
		name: 'a2a_firewall_request_duration_seconds',
		help: 'Time to answer an API request.',
		labelNames: ['route', 'status'],
		buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
		registers: [this.registry],
	});

	private readonly verdicts = new Counter({
		name: 'a2a_firewall_verdicts_total',
		help: 'Verdicts given; "error" is a block of what could not be judged.',
		labelNames: ['decision'],
		registers: [this.registry],
	});

	private readonly storeUp = new Gauge({
		name: 'a2a_firewall_store_up',
		help: 'Whether the store answers.',
		registers: [this.registry],
	});

	private readonly pendingReviews = new Gauge({
		name: 'a2a_firewall_pending_reviews',
		help: 'Reviews that wait for a decision, in the whole workspace.',
		registers: [this.registry],
	});

	constructor(private readonly firewall: Firewall) {}

	countRequest(route: string, status: number, startedAt: number): void {
		this.requests.observe({ route, status }, (performance.now() - startedAt) / 1000);
	}

	countVerdicts(verdicts: Verdict[]): void {
		for (const { decision, error } of verdicts)
			this.verdicts.inc({ decision: error ? 'error' : decision });
	}

	async page(): Promise<Response> {
		// These keep timers and observers running, which only a server that is scraped should pay for.
		if (!this.hasProcessMetrics) collectDefaultMetrics({ register: this.registry });
		this.hasProcessMetrics = true;
		const pending = await this.firewall.reviews.countPending().catch(() => undefined);
		this.storeUp.set(Number(pending !== undefined));
		this.pendingReviews.set(pending ?? NaN);
		return new Response(await this.registry.metrics(), {
			headers: { 'content-type': this.registry.contentType },
		});
	}
}
