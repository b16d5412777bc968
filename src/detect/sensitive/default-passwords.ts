// Every copy of a masked value is masked too, so masking `postgres` would ruin `image: postgres:16`.
import { at, matchEnd, words } from './characters';
import { report, type Scan } from './scan';
import { looksRandom } from './secret-values';

const WELL_KNOWN = new Set(
	words(`admin administrator root toor guest user username test tests testing example demo default
		development develop local localhost docker vagrant ubuntu debian raspberry alpine public
		postgres postgresql pgadmin mysql mariadb mongo mongodb redis valkey oracle system manager
		mssql cassandra couchdb clickhouse influxdb neo4j elastic elasticsearch opensearch kibana
		rabbitmq kafka minio minioadmin grafana keycloak airflow superset jenkins sonar tomcat
		wordpress drupal django laravel rails symfony homestead database anonymous`),
);
const REACH = 300;
const MOST_COPIES = 8;
const LONGEST_NAME = 40;
const USER_BEFORE =
	/(?<=(?:(?:user(?:[_ ]?(?:name|id))?|login|uid)["']? ?[:=>]{1,2} {0,9}|\buser | -u ?|:\/\/)["']?)/iy;
const KEY_BEFORE = /(?<=([\w.-]{1,60})["']? ?[:=>]{1,2} {0,9}["']?)/y;

/** `GRAFANA_PASSWORD=grafana`, `shopPassword: shop_password`. */
function repeatsKey(value: string, key: string): boolean {
	const joined = (name: string): string =>
		`_${name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_').toLowerCase()}_`;
	return joined(key).includes(joined(value));
}

function isUserNameNearby(text: string, start: number, value: string): boolean {
	const near = text.slice(Math.max(0, start - REACH), start + REACH);
	let index = near.indexOf(value);
	for (let copies = 0; index >= 0 && copies < MOST_COPIES; copies++) {
		const end = index + value.length;
		if (matchEnd(USER_BEFORE, near, index) >= 0 && !/[\w@.-]/.test(at(near, end))) return true;
		index = near.indexOf(value, end);
	}
	return false;
}

/** Whether the password is one that everybody knows, or only repeats its user's or key's name. */
function isDefault(text: string, start: number, value: string): boolean {
	if (value.length > LONGEST_NAME || (value.length >= 16 && looksRandom(value))) return false;
	if (WELL_KNOWN.has(value.toLowerCase())) return true;
	KEY_BEFORE.lastIndex = start;
	const key = KEY_BEFORE.exec(text)?.[1];
	return (key !== undefined && repeatsKey(value, key)) || isUserNameNearby(text, start, value);
}

export function reportUnlessDefault(scan: Scan, start: number, end: number): void {
	if (!isDefault(scan.text, start, scan.text.slice(start, end))) report(scan, start, end, 'secret');
}
