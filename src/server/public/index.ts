import { dlpRoutes } from './dlp';
import { evidenceRoutes } from './evidence';
import { identityRoutes } from './identity';
import { inspectResponseRoute, inspectRoute } from './inspect';
import { publicReviewRoutes } from './review';

/** The protocol of the public A2A Firewall backend, for its nodes and SDKs. */
export const publicRoutes = [
	inspectRoute,
	inspectResponseRoute,
	...dlpRoutes,
	...publicReviewRoutes,
	...evidenceRoutes,
	...identityRoutes,
];
