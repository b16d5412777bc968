/** UTF-16 offsets; the end is exclusive. */
export interface Range {
	start: number;
	end: number;
}

export interface Span extends Range {
	/** An entity type such as `email` or `secret`, or the name of a user's own pattern. */
	type: string;
}
