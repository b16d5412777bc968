import { Firewall } from '../../../src/firewall/firewall';
import { createDashboard } from '../../../src/server/dashboard';
import { temporaryFolder } from '../../support/firewall';
import { describeWithPostgres, usePostgres } from '../../support/postgres';
import { atTime, call } from './sample-workspace';
import { REFUND_POLICY, Visitor } from './support';

describeWithPostgres('the dashboard of two replicas on PostgreSQL', () => {
	const postgres = usePostgres();
	const replicas = [];
	afterEach(() => Promise.all(replicas.map((replica) => replica.close())));

	test('a sign-in on one serves every page of the other, until the key is revoked', async () => {
		const store = { ...(await postgres.newStore()), settingsMaxAgeMs: 500 };
		const open = () => Firewall.open({ home: temporaryFolder(), ...store });
		replicas.push(await open(), await open());
		const [first, second] = replicas;
		await first.policies.apply(REFUND_POLICY, 'test');
		const { id, key } = await first.keys.create('workspace', 'night-shift', 'test');
		const small = call('refund', { amount: 5 });
		await atTime(Date.now() - 5 * 3_600_000, () => first.judge([small]));
		const [{ reviewId }] = await first.judge([call('refund', { amount: 900 }), small]);

		const visitor = await new Visitor(createDashboard(first, jest.fn())).signIn(key);
		visitor.app = createDashboard(second, jest.fn());
		for (const [path, words] of Object.entries({
			'/?period=month': 'Allowed 2 66.6%',
			'/reviews': 'amount 900',
			'/trail?show=change': 'was created',
			'/trail?show=review&rule=large-refund&agent=billing&period=day': 'refund {amount}',
			'/trail?show=allow&session=chat-1&before=999999999999': 'refund {amount}',
			'/session?name=chat-1%00': 'Allow in this session',
			'/record?number=4': 'Refunds above 500',
			'/agents': 'billing Active 3',
			'/policy': 'Version 1',
			'/policy?version=999999999999': 'no policy version',
			'/keys': 'night-shift You',
		}))
			expect(await visitor.read(path)).toContain(words);
		expect(await visitor.submit('/decide', { id: reviewId, decision: 'approve' })).toContain(
			'Approved',
		);

		await first.keys.revoke(id, 'test');
		expect((await visitor.request('/reviews')).status).toBe(303);
	});
});
