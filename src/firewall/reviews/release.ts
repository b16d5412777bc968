import { inGroups } from '../../store/prepared';
import type { Core } from '../core';
import type { Caller } from '../judge/case';
import type { Judge } from '../judge/judge';
import { afterRelease } from '../outbox/callbacks';
import { failedReleases, type Release, type ReviewStatus } from '../review';
import { refusal, type Refusal } from './refusal';
import { heldOf, REVIEWS_PER_COMMIT, rowsOf, settle, type LightRow } from './rows';
import { outcomeOf } from './sealed';

/** Hands each review's outcome to the one caller that claims it. */
export class Releaser {
	constructor(
		private readonly core: Core,
		private readonly judge: Judge,
		private readonly onSettled: () => void,
	) {}

	async release(ids: string[], claim: string, caller: Caller = {}): Promise<Release[]> {
		const releases: Release[] = [];
		try {
			const claimKey = this.core.keyring.digest('claim', claim);
			const { labelOf } = await this.core.settings.current();
			const rows = await this.claim(
				ids,
				claimKey,
				caller.agent === undefined ? undefined : labelOf(caller.agent),
			);
			for (const group of inGroups(ids, REVIEWS_PER_COMMIT))
				releases.push(...(await this.releaseClaimed(group, rows, claimKey, caller)));
		} catch (error) {
			return releases.concat(failedReleases(ids.slice(releases.length), error));
		}
		return releases;
	}

	/** One transaction for all, so that no callback is sent for a part of them. */
	private async claim(
		ids: string[],
		claim: string,
		onlyAgent?: string,
	): Promise<Map<string, LightRow>> {
		const found = await this.core.trailWriter.write(async (db, append) => {
			const all: LightRow[] = [];
			for (const group of inGroups([...new Set(ids)])) {
				const rows = (await rowsOf(db, group)).filter(
					({ agent }) => onlyAgent === undefined || agent === onlyAgent,
				);
				await settle(
					db,
					this.core.keyring,
					append,
					rows.filter(({ status }) => status === 'pending'),
					'expired',
					{},
				);
				const unclaimed = rows.filter((row) => row.claim === null).map(({ id }) => id);
				if (unclaimed.length)
					await db.updateTable('reviews').set({ claim }).where('id', 'in', unclaimed).execute();
				all.push(...rows);
			}
			await afterRelease(
				db,
				all.filter((row) => row.claim === null),
			);
			return all;
		});
		this.onSettled();
		return new Map(found.map((row) => [row.id, row]));
	}

	private async releaseClaimed(
		ids: string[],
		rows: Map<string, LightRow>,
		claim: string,
		caller: Caller,
	): Promise<Release[]> {
		const releases = ids.map((reviewId) => {
			const row = rows.get(reviewId);
			const used = row?.status === 'approved' && (row.claim ?? claim) !== claim;
			const status = used ? 'used' : ((row?.status as ReviewStatus | undefined) ?? 'unknown');
			// An id that is named twice is released once.
			if (row && !used) rows.set(reviewId, { ...row, claim: 'named twice' });
			return { reviewId, status, ...(row && outcomeOf(this.core.keyring, row)) } as Release;
		});
		const approvedReviews = releases
			.filter(({ status }) => status === 'approved')
			.map(({ reviewId }) => reviewId);
		// Judged again, as a block rule or the kill switch may have come since.
		const events = (await heldOf(this.core, approvedReviews)).map(({ event }, index) => ({
			...event,
			id: `release:${this.core.keyring.digest(approvedReviews[index])}`,
		}));
		const verdicts = await this.judge(events, { ...caller, approvedReviews });
		for (const release of releases)
			release.verdict =
				release.status === 'approved' ? verdicts.shift()! : refusal(release.status as Refusal);
		return releases;
	}
}
