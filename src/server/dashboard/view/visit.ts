import { createContext, useContext } from 'hono/jsx';
import type { Visit } from '../context';

export type { JSX } from 'hono/jsx/jsx-runtime';

export const VisitContext = createContext<Visit | undefined>(undefined);

export function useVisit(): Visit {
	return useContext(VisitContext)!;
}
